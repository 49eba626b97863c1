// Snapshots record a worktree's files while agents work in it, in a git object store of tend's own. What changed
// between two snapshots is given to the turn whose steps made it. Diffs, undo and the `overwrote` sign rest on that.

import type { Worktree } from '../git/types.ts';
import type { Host } from '../host/types.ts';
import type { Store } from '../store/types.ts';
import type { TurnName } from '../trail/turn-name.ts';
import type { Sign, Turn } from '../trail/types.ts';

/** One worktree on one machine, and the db that keeps its history. */
export interface Checkout {
  host: Host;
  store: Store;
  worktree: Worktree;
}

export interface Span {
  from: number;
  to: number;
}

/** An agent that works in a checkout. */
export interface Author {
  /** Its pane's key. */
  key: string;
  name: string;
  swarm: string;
  /** Its screen shows a turn under way. */
  isBusy: boolean;
  /** The latest turns that its screen has shown, on this machine's clock. They stand in for a transcript. */
  shownTurns?: { number: number; from: number; to?: number }[];
  /** The latest times at which its screen showed a permission dialog, on this machine's clock. */
  dialogs?: Span[];
  /** Its latest turns, read now. Undefined when it has no transcript that tend can read. */
  readTurns(): Promise<Turn[] | undefined>;
}

export interface LineCount {
  added: number;
  removed: number;
}

/** What one agent has done to a checkout. */
export interface Work {
  /** The uncommitted files that nobody else has changed since their last commit. */
  own: string[];
  /** Summed over its turns. */
  lines: LineCount;
  /** How many files it has changed since the operator last marked its diff as seen. */
  unseenFiles: number;
  /** Its latest turn that changed something, which is what `undo` takes back. `id` is as in the trail. */
  latest?: { id: string; number?: number; files: number };
  /** The signs that rest on snapshots. */
  signs: Sign[];
  /** Why the latest snapshot failed. */
  problem?: string;
}

/** Which of an agent's changes to show. With none of these, its latest turn that changed something. */
export interface Scope {
  turn?: TurnName;
  all?: boolean;
  unseen?: boolean;
}

export interface DiffLine {
  kind: 'added' | 'removed' | 'context';
  text: string;
  /** Its number in the old file and in the new one. */
  before?: number;
  after?: number;
}

export interface FileDiff extends LineCount {
  path: string;
  status: 'added' | 'deleted' | 'changed';
  /** Said in place of lines, or beside them: "binary", "a link", "now executable", "too long to show". */
  note?: string;
  hunks: { header: string; lines: DiffLine[] }[];
}

/** Every text is redacted. */
export interface Diff extends LineCount {
  /** Such as "turn 3: Keep carts for guests". */
  title: string;
  /** The turn's number, when the diff is of one turn. */
  turn?: number;
  /** What names that turn now, and those before and after it that changed something. */
  name?: TurnName;
  older?: TurnName;
  newer?: TurnName;
  files: FileDiff[];
  /** The same as a unified diff. */
  patch: string;
  /** What the diff lacks or cannot tell, in plain sentences. */
  notes: string[];
  /** Give it to `markSeen`, so that only what was shown counts as seen. */
  cursor: number;
}

export interface UndoPlan {
  /** What undo would do to the files as they are now. Its notes name what cannot be brought back. */
  diff: Diff;
  /** Why it cannot be done. */
  refusal?: string;
  /** Differs as soon as the undo would do anything else. */
  fingerprint: string;
}
