import { netRounds } from './edits.ts';
import { type Change, historyOf, type Interval, intervalsOf, type TurnRef, trailIdOf, turnOf } from './history.ts';
import { signsIn } from './signs.ts';
import type { Checkout, Work } from './types.ts';

/** One turn's changes, oldest first, and the intervals that it ran in. */
export interface TurnChanges {
  turn: TurnRef;
  changes: (Change & { interval: number })[];
  intervals: Interval[];
}

/** The turns of an agent that snapshots have seen, oldest first. `keys` are those of every pane that it has run in. */
export function turnsOf(intervals: Interval[], keys: string[]): TurnChanges[] {
  const turns = new Map<string, TurnChanges>();
  for (const interval of intervals) {
    for (const turn of interval.turns.filter(({ agent }) => keys.includes(agent))) {
      const known = turns.get(turn.id) ?? { turn, changes: [], intervals: [] };
      for (const change of interval.changes)
        if (change.by === turn.id) known.changes.push({ ...change, interval: Number(interval.id) });
      known.intervals.push(interval);
      turns.set(turn.id, { ...known, turn });
    }
  }
  return [...turns.values()];
}

/** A turn that only put back what it had done changed nothing. */
export const hasChanges = ({ changes }: TurnChanges): boolean => netRounds(changes).length > 0;

/** The turn that changed something last. */
export const latestOf = <One extends TurnChanges>(turns: One[]): One | undefined =>
  turns
    .filter(hasChanges)
    .toSorted((a, b) => (a.changes.at(-1)?.interval ?? 0) - (b.changes.at(-1)?.interval ?? 0))
    .at(-1);

/** From the db alone, so it costs next to nothing. Undefined until the checkout has a snapshot. */
export function readWork(checkout: Checkout, keys: string[]): Work | undefined {
  const history = historyOf(checkout);
  const { snapshot, uncommitted, lines, problem } = history.state.read();
  if (!snapshot && !problem) return undefined;
  const intervals = intervalsOf(history);
  const turns = turnsOf(intervals, keys);
  const seen = seenUpTo(checkout, keys);
  const latest = latestOf(turns);
  const ignored = new Map(snapshot?.lingering);
  const pathsOf = (changes: Change[]) => new Set(changes.map(({ path }) => path));
  const sum = (side: 'added' | 'removed') => keys.reduce((total, key) => total + (lines[key]?.[side] ?? 0), 0);
  return {
    own: ownFiles(intervals, new Map(uncommitted), keys).filter((path) => !ignored.has(path)),
    lines: { added: sum('added'), removed: sum('removed') },
    unseenFiles: pathsOf(turns.flatMap(({ changes }) => changes.filter(({ interval }) => interval > seen))).size,
    latest: latest && { id: trailIdOf(latest.turn), number: latest.turn.number, files: pathsOf(latest.changes).size },
    signs: signsIn(turns),
    problem,
  };
}

export const seenUpTo = (checkout: Checkout, keys: string[]): number =>
  Math.max(0, ...keys.map((key) => historyOf(checkout).seen.read()[key] ?? 0));

/** `cursor` is that of the diff which the operator saw. */
export function markSeen(checkout: Checkout, key: string, cursor: number): void {
  historyOf(checkout).seen.update((marks) => ((marks[key] ?? 0) >= cursor ? marks : { ...marks, [key]: cursor }));
}

function ownFiles(intervals: Interval[], uncommitted: Map<string, number>, keys: string[]): string[] {
  const oldest = Number(intervals[0]?.id);
  const isOwn = new Map<string, boolean>();
  const putAway = new Set<string>();
  for (const interval of intervals) {
    for (const change of interval.changes) {
      const isBack = putAway.has(`${change.by} ${change.path} ${change.after}`);
      if (change.uncommittedSince !== undefined && change.isClean)
        putAway.add(`${change.by} ${change.path} ${change.before}`);
      const since = uncommitted.get(change.path) ?? 0;
      if (since < oldest || Number(interval.id) < since) continue;
      const turn = turnOf(interval, change);
      // What an undo or a stash puts back may be anyone's work.
      const isByAgent = !!turn && !isBack && !turn.undoes && keys.includes(turn.agent);
      isOwn.set(change.path, isOwn.get(change.path) !== false && isByAgent);
    }
  }
  return [...isOwn].flatMap(([path, own]) => (own ? path : []));
}
