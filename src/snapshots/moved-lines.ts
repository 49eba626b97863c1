import type { LockedCheckout } from './advance.ts';
import { netRounds } from './edits.ts';
import type { Interval, TurnRef } from './history.ts';
import { treesOf } from './trees.ts';

const MOST_FILES = 500;
/** A line or two may be edited on the way. */
const SHARE_KEPT = 0.9;

/** Lines without what a formatter changes. */
export const linesOf = (text: string): Set<string> =>
  new Set(
    text
      .split('\n')
      .map((line) => line.replace(/[\s'"`;,(){}[\]]/g, ''))
      .filter(Boolean),
  );

export function linesAdded(before: string, after: string): string[] {
  const had = linesOf(before);
  return [...linesOf(after)].filter((line) => !had.has(line));
}

/** Gives a test of whether a turn has put some lines in other files, as it does to rename, split or join them. */
export function movedLines({ objects }: LockedCheckout, intervals: Interval[]) {
  const known = new Map<string, Promise<Set<string>>>();

  async function gainedIn(turn: TurnRef): Promise<Set<string>> {
    // In the latest interval, a new file may have no known owner.
    const changes = intervals.flatMap((one) =>
      one.changes.filter(({ by }) => by === turn.id || one === intervals.at(-1)),
    );
    const [edits = []] = netRounds(changes);
    const newFirst = edits.filter(({ after }) => after).toSorted((a, b) => Number(!!a.before) - Number(!!b.before));
    if (newFirst.length === 0) return new Set();
    const trees = await treesOf(objects, newFirst.slice(0, MOST_FILES));
    const patch = await objects.git(['diff-tree', '-r', '--patch', '--unified=0', '--no-renames', ...trees]);
    return linesOf(patch.match(/(?<=^\+).*/gm)?.join('\n') ?? '');
  }

  return async (turn: TurnRef, lines: string[]): Promise<boolean> => {
    if (lines.length === 0) return false;
    if (!known.has(turn.id))
      known.set(
        turn.id,
        gainedIn(turn).catch(() => new Set()),
      );
    const gained = await known.get(turn.id);
    return lines.filter((line) => gained?.has(line)).length >= SHARE_KEPT * lines.length;
  };
}
