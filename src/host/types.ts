import type { Traits } from './processes/confinement.ts';

export interface RunOptions {
  cwd?: string;
  input?: string;
  /** Added to the host's environment. Never appears in a process list. */
  env?: Record<string, string>;
  /** 10 seconds unless given. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface RunResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export interface Frequent {
  /** It is asked at each step of an agent, for a whole small file. On this machine, waiting would cost more than the work. */
  isFrequent?: boolean;
}

export interface FileInfo {
  name: string;
  size: number;
  modifiedAt: number;
  isDirectory: boolean;
}

/** The part of a process that is cheap to read. */
export interface ProcessStatus {
  pid: number;
  parent: number;
  group: number;
  /** Epoch milliseconds, for people. It moves when the clock is set, so compare `stamp` instead. */
  startedAt: number;
  /** Names this one process for good: the same from every tend process, and across clock jumps. */
  stamp: string;
  /** Equal for processes that share a controlling terminal. */
  terminal: string;
  /** In the process group that holds the terminal. */
  foreground: boolean;
  stopped: boolean;
  /** CPU time used by the process and by children that it has reaped. */
  cpuMs: number;
}

export interface ProcessInfo extends ProcessStatus {
  argv: string[];
  executable?: string;
  /** `argv` is the output of `ps` split at spaces, so an argument that holds a space reads as several. */
  joined?: boolean;
  /** The program has written its name over its command line, which had this many bytes. */
  erasedBytes?: number;
}

export interface Processes {
  /** Each root with all of its descendants, the root first. A root that is gone has an empty list. */
  trees(roots: number[]): Promise<Map<number, ProcessInfo[]>>;
  /** Those of the processes that still run. */
  statuses(pids: number[]): Promise<ProcessStatus[]>;
  /** The process and its parents, nearest first. */
  ancestry(pid: number): Promise<ProcessInfo[]>;
  /** As inexact as `argv` where that is `joined`. */
  environment(pid: number): Promise<Record<string, string> | undefined>;
  traits(pid: number): Promise<Traits>;
  directory(pid: number): Promise<string | undefined>;
  openFiles(pid: number): Promise<string[]>;
  /** The processes that have a matching file open. */
  holdersOf(path: RegExp): Promise<ProcessInfo[]>;
  /** A negative pid names a process group. */
  signal(pid: number, signal: 'SIGTERM' | 'SIGKILL'): Promise<void>;
}

/** Runs frequent small reads through one long-lived shell, which nothing else can hold up. */
export interface Lane {
  run: Host['run'];
  close(): void;
}

export interface Meter {
  /** The bytes written, to any file, since the last call. */
  take(): number;
  close(): void;
}

/** Learns of output without reading it, and with no effect on who writes it. */
export interface Terminals {
  /** Returns the way to stop. Throws when the terminal cannot be watched. */
  onWrite(tty: string, listener: () => void): () => void;
  meter(pids: number[]): Meter;
}

/** A machine: this one, or another over ssh. */
export interface Host {
  /** `local`, or the name given to ssh. */
  name: string;
  isLocal: boolean;
  /**
   * Resolves with any exit code, and with the output whole, final newline included. Rejects with `MissingProgram` or
   * `Unreachable` when nothing ran, and with `CutOff` (`TimedOut` is one) when the command may have had its effect.
   */
  run(argv: string[], options?: RunOptions): Promise<RunResult>;
  /** `run` for a command that changes nothing. A shell that stays open starts it, for far less than Node can. */
  read: Host['run'];
  /** Undefined when the file is missing. */
  readFile(path: string, part?: { firstBytes?: number; lastBytes?: number } & Frequent): Promise<string | undefined>;
  stat(path: string, options?: Frequent): Promise<FileInfo | undefined>;
  /** Empty when the folder is missing. */
  list(directory: string): Promise<FileInfo[]>;
  processes: Processes;
  /** Only on this machine, and only on Linux. */
  terminals?: Terminals;
  /** Only on another machine: its offset from UTC, such as `+09:00`. */
  zone?(): Promise<string | undefined>;
  openLane(): Lane;
  /** What to run here so that `argv` runs on the host with the operator's terminal. */
  interactive(argv: string[]): string[];
  close(): Promise<void>;
}
