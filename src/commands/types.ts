export type CommandClass = 'reads' | 'routine' | 'unknown' | 'harmful';

/** Where a command would run. All paths are absolute. */
export interface Place {
  cwd: string;
  /** The top of the agent's own worktree. Without one, `cwd` is taken for it. */
  root?: string;
  /** The agent's home folder, when it is known. */
  home?: string;
}

export interface Verdict {
  class: CommandClass;
  /** Plain words that follow the command's name, such as "discards uncommitted changes". */
  why: string;
  /** It deletes, overwrites or force-pushes. Removing build output does, and is still routine. */
  destructive?: boolean;
  /** It runs the project's tests, builds it, or checks its style or types. */
  check?: 'test' | 'build' | 'lint';
  /** It goes around git's hooks. */
  skipsHooks?: boolean;
}

/** One program that a command runs, or one file that it redirects to. */
export interface Part extends Verdict {
  /** The program and its arguments, without quotes and without wrappers such as `timeout`. */
  words: string[];
  /** The same with the wrappers. */
  written: string[];
  /** Its words say all that it does, and it runs in the worktree. Only then can a pattern allow it. */
  plain: boolean;
}

/** The worst part gives the class. `why` is a sentence without a full stop, and names that part. */
export interface Judgement extends Pick<Verdict, 'class' | 'why'> {
  destructive: boolean;
  parts: Part[];
  /** The files that it writes outside the worktree, other than temporary ones. `~` is a home folder that is not known. */
  outside?: { path: string; isHarmful: boolean }[];
}

/** One program of a command line, with its arguments and the folder that it starts in. A redirection has no program. */
export interface ProgramCall {
  program: string;
  args: string[];
  cwd: string;
  /** The files that output is sent to. */
  redirects: string[];
}
