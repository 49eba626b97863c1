import { Failure } from '../errors.ts';
import { localTime } from '../text/duration.ts';
import { someOf } from '../text/words.ts';
import { netRounds } from './edits.ts';
import { historyOf, type Interval, type LeftOut, UNKNOWN } from './history.ts';
import { besideTurn, chooseTurn, idsNote, namedTurns, titleOf } from './named-turns.ts';
import { isDisposable } from './newly-ignored.ts';
import { openObjectStore } from './object-store.ts';
import { describeRounds, onlyNamed } from './patch.ts';
import type { Author, Checkout, Diff, Scope } from './types.ts';
import { seenUpTo, type TurnChanges } from './work.ts';

const LEFT_OUT: Record<LeftOut['why'], string> = {
  ignored: 'that git ignores',
  large: 'that are too large',
  repo: 'in a submodule or another repo',
  unreadable: 'that tend cannot read',
};

/** What is known of a checkout whose agent still runs. */
export interface Present {
  /** Why no snapshot could be taken now. What was recorded earlier is still true. */
  problem?: string;
  authors?: Author[];
}

/** What an agent's turns changed. `keys` are those of every pane that it has run in. */
export async function readDiff(
  checkout: Checkout,
  keys: string[],
  scope: Scope,
  { problem, authors }: Present = {},
): Promise<Diff> {
  const { last, snapshot } = historyOf(checkout).state.read();
  if (problem && !snapshot) throw new Failure(problem);
  const all = await namedTurns(checkout, keys, authors);
  const isOne = !scope.all && !scope.unseen;
  const chosen = isOne ? chooseTurn(all, scope.turn) : undefined;
  const turns = chosen ? [chosen] : isOne ? [] : all;
  const seen = scope.unseen ? seenUpTo(checkout, keys) : 0;
  const changes = turns
    .flatMap((one) => one.changes.filter(({ interval }) => interval > seen))
    .sort((a, b) => a.interval - b.interval);
  const rounds = netRounds(changes);
  const described = await describeRounds(await openObjectStore(checkout), rounds).catch((error) =>
    onlyNamed(rounds, error),
  );
  const title = chosen ? titleOf(chosen) : scope.unseen ? 'since you last looked' : 'all turns';
  const later = chosen && scope.turn === undefined && lossAfter(all, chosen);
  const shown = turns.length > 0 ? turns : all.slice(-1);
  return {
    ...described,
    title,
    ...(chosen && { turn: chosen.turn.number, name: chosen.name, ...besideTurn(all, chosen) }),
    cursor: last,
    notes: [
      ...described.notes,
      ...gapsIn(checkout, shown, seen),
      ...(scope.all ? idsNote(all) : []),
      ...(later ? [`A ${later}.`] : []),
      ...(problem ? [`The latest changes are missing: ${problem}.`] : []),
    ],
  };
}

/** What went in that time and cannot come back. A log or build output that only changed is no loss. */
export function unrecordedIn(intervals: Interval[]): string[] {
  const missed = intervals.flatMap((one) => one.missed);
  return [
    ...new Set(missed.flatMap(({ path, why, gone }) => (gone || why !== 'ignored' || !isDisposable(path) ? path : []))),
  ];
}

/** Tells of later turns whose changes tend lacks. Whoever asks for the latest turn may mean one of those. */
export function lossAfter(turns: TurnChanges[], chosen: TurnChanges): string | undefined {
  const later = turns.filter(({ turn }) => turn.startedAt > chosen.turn.startedAt);
  const ownIntervals = new Set(chosen.changes.map(({ interval }) => String(interval)));
  const intervals = later.flatMap((one) => one.intervals).filter(({ id }) => !ownIntervals.has(id));
  const paths = [...new Set([...unrecordedIn(intervals), ...unownedIn(intervals)])];
  if (paths.length === 0) return undefined;
  return `later turn may have changed or deleted files that tend cannot bring back: ${someOf(paths, 8)}`;
}

export const unownedIn = (intervals: Interval[]): string[] =>
  intervals.flatMap(({ changes }) => changes.flatMap(({ by, path }) => (by === UNKNOWN ? path : [])));

/** What the snapshots of some turns lack or cannot tell, in sentences. */
export function gapsIn(checkout: Checkout, turns: TurnChanges[], after = 0): string[] {
  const { snapshot, firstAt = 0 } = historyOf(checkout).state.read();
  const intervals = [...new Set(turns.flatMap((one) => one.intervals))].filter(({ id }) => Number(id) > after);
  const named = (paths: string[]) => someOf([...new Set(paths)], 8);
  const unknown = unownedIn(intervals);
  const repos = snapshot?.leftOut.flatMap(({ path, why }) => (why === 'repo' ? path : [])) ?? [];
  const began = Math.min(...turns.map(({ turn }) => turn.startedAt));
  return [
    unknown.length > 0 && `These files changed meanwhile, but tend cannot tell who changed them: ${named(unknown)}.`,
    ...missedIn(intervals).map(([what, paths]) => `Snapshots leave out files ${what}: ${named(paths)}.`),
    repos.length > 0 && `Snapshots do not look inside submodules or other repos: ${named(repos)}.`,
    turns.some(({ turn }) => turn.presumed) &&
      "tend cannot read this agent's steps, so it counts all that changed while only this agent worked.",
    (turns.length === 0 || began < firstAt) &&
      `This covers what changed since ${localTime(firstAt)}, when tend took its first snapshot here.`,
    intervals.some(({ doubt }) => doubt === 'unsupervised') &&
      'Nobody was supervising for part of this time, so changes may be missing.',
  ].filter((note) => typeof note === 'string');
}

function missedIn(intervals: Interval[]): [what: string, paths: string[]][] {
  const groups = new Map<string, string[]>();
  for (const { path, why, gone } of intervals.flatMap(({ missed }) => missed)) {
    const what = `${LEFT_OUT[why]}, and these ${gone ? 'were deleted' : 'changed'}`;
    groups.set(what, [...(groups.get(what) ?? []), path]);
  }
  return [...groups];
}
