// What the db keeps of a checkout: how it stood at the latest snapshot, and what changed between each two.

import * as z from 'zod';
import type { Document, Store, Table } from '../store/types.ts';
import type { Checkout } from './types.ts';

/** A file's content as git names it: the mode, a space, and the blob's id. */
const version = z.string();

const leftOut = z.object({
  /** A folder ends in a slash. */
  path: z.string(),
  why: z.enum(['ignored', 'large', 'repo', 'unreadable']),
  changedAt: z.number().optional(),
});
export type LeftOut = z.infer<typeof leftOut>;

const turnRef = z.object({
  id: z.string(),
  /** The pane's key. */
  agent: z.string(),
  name: z.string(),
  swarm: z.string(),
  /** An undo is kept as a turn without a number. */
  number: z.number().optional(),
  prompt: z.string(),
  startedAt: z.number(),
  isOver: z.boolean(),
  /** The id of the turn that this undo took back. */
  undoes: z.string().optional(),
  /** Its steps could not be read, so it is given all that changed while it alone ran. */
  presumed: z.boolean().optional(),
  /** When its agent was seen at a dialog. They are kept, since only a supervisor sees that. */
  dialogs: z.array(z.object({ from: z.number(), to: z.number() })).optional(),
  /** Commands whose effect lies outside the worktree, such as a push. */
  outside: z.array(z.string()).optional(),
});
export type TurnRef = z.infer<typeof turnRef>;

/** A turn's id in its transcript. Here it has its agent's key in front. */
export const trailIdOf = ({ id, agent }: TurnRef): string => id.slice(agent.length + 1);

export const PERSON = 'person';
export const UNKNOWN = 'unknown';
/** Stands for whoever made what was uncommitted at the first snapshot. */
export const EARLIER = 'earlier';

const owned = z.object({
  /** A turn's id, `person` or `unknown`. */
  by: z.string(),
  /** The step that made it. */
  step: z.string().optional(),
  /** The step changed chosen lines, and did not write the file anew. */
  inPlace: z.boolean().optional(),
});
export type Owner = z.infer<typeof owned>;

const change = owned.extend({
  path: z.string(),
  before: version.optional(),
  after: version.optional(),
  /** When the file was written. */
  at: z.number(),
  /** Set when its content is older than this change, as after a move. */
  madeAt: z.number().optional(),
  /** When the version before it was written, where that was in the same interval. */
  since: z.number().optional(),
  /** It was deleted, or moved with its folder. Only the folder's time is known, which may be later. */
  orEarlier: z.boolean().optional(),
  /** When a write to it was first noticed, which is never before that write. */
  noticedAt: z.number().optional(),
  /** When it was written before that, also where that left it as it was. */
  previousAt: z.number().optional(),
  /** It was written again while the snapshot was taken, so its time may be that of other content. */
  isRacing: z.boolean().optional(),
  /** It was left as it is in the user's last commit. */
  isClean: z.boolean().optional(),
  /** The interval since which the file had been uncommitted: 0 from before the first snapshot. */
  uncommittedSince: z.number().optional(),
});
export type Change = z.infer<typeof change>;

const interval = z.object({
  /** Its number, from 1. */
  id: z.string(),
  /** On the host's clock. */
  from: z.number(),
  to: z.number(),
  /** The user's HEAD at its start. */
  head: z.string().optional(),
  /** Why a change that no step made need not be a person's: nobody was supervising, or the check command ran. */
  doubt: z.enum(['unsupervised', 'check']).optional(),
  /** Every turn that ran in it has ended, and its owners are final. */
  settled: z.boolean().optional(),
  turns: z.array(turnRef),
  changes: z.array(change),
  /** Files that changed or went while snapshots left them out. */
  missed: z.array(leftOut.extend({ gone: z.boolean() })),
  /** Commits that were made here, and those that a ref no longer leads to. */
  commits: z.array(owned.extend({ hash: z.string(), subject: z.string(), at: z.number() })),
  dropped: z.array(z.object({ ref: z.string(), hash: z.string(), subject: z.string() })),
  overwrites: z.array(
    z.object({
      turn: z.string(),
      step: z.string().optional(),
      path: z.string(),
      of: z.string(),
      isStashed: z.boolean().optional(),
    }),
  ),
  /** The tests that a turn's scripts have weakened up to here. A later interval's entry replaces this one. */
  weakened: z
    .array(
      z.object({
        turn: z.string(),
        files: z.array(z.object({ path: z.string(), what: z.string(), step: z.string(), lines: z.array(z.string()) })),
      }),
    )
    .optional(),
});
export type Interval = z.infer<typeof interval>;

const lineCount = z.object({ added: z.number(), removed: z.number() });

const checkoutState = z.object({
  snapshot: z
    .object({
      tree: z.string(),
      commit: z.string(),
      leftOut: z.array(leftOut),
      /** The ignored files that it still holds, and since when each has been ignored. */
      lingering: z.array(z.tuple([z.string(), z.number()])).optional(),
    })
    .optional(),
  /** When the latest snapshot began, on the host's clock. */
  at: z.number(),
  /** How far that clock is ahead of this machine's. */
  clockOffset: z.number(),
  firstAt: z.number().optional(),
  /** The number of the latest interval. */
  last: z.number(),
  refs: z.array(z.tuple([z.string(), z.string()])),
  /** Each uncommitted file, and the interval since which it has been. */
  uncommitted: z.array(z.tuple([z.string(), z.number()])),
  /** By pane key. */
  lines: z.record(z.string(), lineCount),
  /** Why the latest snapshot failed. */
  problem: z.string().optional(),
  /** For the sweep, which has no worktree at hand. */
  place: z.object({ host: z.string(), gitDir: z.string(), id: z.string() }).optional(),
});
export type CheckoutState = z.infer<typeof checkoutState>;

export const NO_SNAPSHOT: CheckoutState = { at: 0, last: 0, refs: [], uncommitted: [], clockOffset: 0, lines: {} };
const seenMarks = z.record(z.string(), z.number());
const NONE_SEEN = {};

export interface SnapshotHistory {
  name: string;
  state: Document<CheckoutState>;
  intervals: Table<Interval>;
  /** By pane key, the latest interval that the operator has seen. */
  seen: Document<Record<string, number>>;
}

export const historyNamed = (store: Store, name: string): SnapshotHistory => ({
  name,
  state: store.document(`snapshots/${name}`, checkoutState, NO_SNAPSHOT),
  intervals: store.table(`snapshots/${name}`, interval),
  seen: store.document(`diffs-seen/${name}`, seenMarks, NONE_SEEN),
});

export const historyOf = ({ store, host, worktree }: Checkout): SnapshotHistory =>
  historyNamed(store, `${host.name}${worktree.root}`);

/** Oldest first. */
export const intervalsOf = ({ intervals }: SnapshotHistory): Interval[] => [...intervals.read().values()];

export const turnOf = ({ turns }: Interval, { by }: Owner): TurnRef | undefined => turns.find(({ id }) => id === by);
