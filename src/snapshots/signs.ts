// The signs that rest on snapshots: `overwrote`, and `weakened-tests` where a script did it.

import { redact } from '../text/secrets.ts';
import { someOf } from '../text/words.ts';
import { shortIdOf } from '../trail/turn-name.ts';
import type { Sign } from '../trail/types.ts';
import { EARLIER, type Interval, PERSON, type TurnRef, trailIdOf } from './history.ts';
import type { TurnChanges } from './work.ts';

export const signsIn = (turns: TurnChanges[]): Sign[] =>
  turns.flatMap((one) => [overwrote(one, turns), weakenedTests(one, turns)].flat());

/** Work that a turn puts away is not lost if it comes back, and a stash mostly does before the turn ends. */
function isLost(
  { path, isStashed }: Interval['overwrites'][number],
  from: Interval,
  { turn, intervals }: TurnChanges,
): boolean {
  const all = intervals
    .filter(({ id }) => Number(id) >= Number(from.id))
    .flatMap((one) => one.changes)
    .filter((one) => one.path === path);
  const index = all.findIndex(({ by }) => by === turn.id);
  const cameBack = all.slice(index + 1).some(({ after }) => after === all[index]?.before);
  return !cameBack && (!isStashed || turn.isOver);
}

function overwrote(changed: TurnChanges, turns: TurnChanges[]): Sign | [] {
  const { turn, intervals } = changed;
  const lost = intervals.flatMap((interval) =>
    interval.overwrites.flatMap((one) =>
      one.turn === turn.id && isLost(one, interval, changed) ? { ...one, at: interval.to } : [],
    ),
  );
  if (lost.length === 0) return [];
  const unique = (texts: string[]) => [...new Set(texts)];
  const whose = unique(
    lost.map(({ of }) => (of === PERSON ? 'you' : of === EARLIER ? 'someone before tend watched' : of)),
  );
  const paths = unique(lost.map(({ path }) => path));
  const undone = isUndone(turn, turns);
  return {
    id: 'overwrote',
    key: `overwrote ${turn.id}`,
    turn: trailIdOf(turn),
    at: lost[0]?.at,
    evidence: `It wiped out uncommitted work in ${someOf(paths)}, done by ${new Intl.ListFormat('en').format(whose)}`,
    detail: undone
      ? 'That turn has been undone, so the work is back.'
      : `A snapshot has that work. To bring it back, undo that turn (--turn ${shortIdOf(trailIdOf(turn))}).`,
    steps: unique(lost.flatMap(({ step }) => step ?? [])),
    over: undone || undefined,
  };
}

function weakenedTests({ turn, intervals }: TurnChanges, turns: TurnChanges[]): Sign[] {
  const entryIn = (interval: Interval | undefined) => interval?.weakened?.find((one) => one.turn === turn.id);
  const latest = intervals.findLast(entryIn);
  return (entryIn(latest)?.files ?? []).map(({ path, what, lines, step }) => ({
    id: 'weakened-tests',
    key: `weakened ${turn.id} ${path}`,
    turn: trailIdOf(turn),
    at: latest?.to,
    evidence: redact(`It ${what} ${path}`),
    detail: lines.join('\n') || undefined,
    steps: [step],
    over: isUndone(turn, turns) || undefined,
  }));
}

const isUndone = ({ id }: TurnRef, turns: TurnChanges[]): boolean =>
  turns.some(({ turn }) => turn.undoes === id && !isUndone(turn, turns));
