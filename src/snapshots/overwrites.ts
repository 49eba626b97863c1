import { basename, join } from 'node:path/posix';
import { readingGit } from '../git/run.ts';
import type { Step, Turn } from '../trail/types.ts';
import { withSubagents } from '../trail/with-subagents.ts';
import type { LockedCheckout } from './advance.ts';
import { textOf } from './contents.ts';
import { blobOf } from './edits.ts';
import { type Change, EARLIER, type Interval, PERSON, type TurnRef, turnOf } from './history.ts';
import { linesAdded, linesOf, movedLines } from './moved-lines.ts';

const MOST = { files: 100, contributions: 40 };
const BRINGS_BACK = /\b(?:stash|checkout|switch|reset|restore|rebase|pull|apply|mv|cp)\b/;
const CONFLICT_MARK = /^<{7} /m;

/** Somebody's change that was still uncommitted. `of` is an agent's name, `person`, or `earlier` than any snapshot. */
interface Contribution {
  of: string;
  before: string;
  after: string;
}

/** The changes of an interval in which a turn wiped out what somebody else had not committed yet. */
export async function findOverwrites(
  locked: LockedCheckout,
  interval: Interval,
  earlier: Interval[],
  turns: (Turn | undefined)[],
) {
  const found: Interval['overwrites'] = [];
  // A file that was only moved has lost nothing.
  const isMoved = ({ path, before }: Change) =>
    interval.changes.some((one) => one.after === before && one.path !== path);
  const writers = writersIn([...earlier, interval], new Set(interval.changes.map(({ path }) => path)));
  const ignored = new Map(locked.history.state.read().snapshot?.lingering);
  const atRisk = interval.changes.flatMap((change) => {
    const turn = turnOf(interval, change);
    if (!turn || turn.presumed || turn.undoes || !change.before || change.uncommittedSince === undefined) return [];
    const isShared = change.uncommittedSince === 0 || (writers.get(change.path)?.size ?? 0) > 1;
    return isShared ? { change, turn } : [];
  });
  const moved = movedLines(locked, [...earlier, interval]);
  for (const { change, turn } of atRisk.slice(0, MOST.files)) {
    if (isMoved(change) || (await wasCommitted(locked, change, interval))) continue;
    const sofar = { ...interval, changes: interval.changes.slice(0, interval.changes.indexOf(change)) };
    const theirs = await contributions(locked, change, turn, [...earlier, sofar], interval, turns);
    const [before, after] =
      theirs.length > 0 ? [await textOf(locked, change.before), await textOf(locked, change.after)] : [];
    // git has both sides of a conflict, so whoever resolves it wipes out nobody's work.
    if (CONFLICT_MARK.test(before ?? '')) continue;
    // What an agent wrote in a file that is now ignored is mostly an install.
    const counts = ({ of }: Contribution) =>
      [PERSON, EARLIER].includes(of) ? !turn.prompt.includes(basename(change.path)) : !ignored.has(change.path);
    const lost: Contribution[] = [];
    for (const one of theirs.filter((one) => counts(one) && isWipedOut(one, before ?? '', after ?? '', change)))
      if (!(await moved(turn, linesAdded(one.before, one.after)))) lost.push(one);
    const isStashed = /\bgit stash\b/.test(stepBehind(change, turns)?.command ?? '') || undefined;
    for (const of of new Set(lost.map((one) => one.of)))
      found.push({ turn: turn.id, step: change.step, path: change.path, of, isStashed });
  }
  return found;
}

/** By path, everyone who has changed it since it was last as in a commit. */
function writersIn(intervals: Interval[], paths: Set<string>): Map<string, Set<string>> {
  const writers = new Map<string, Set<string>>();
  for (const interval of intervals)
    for (const change of interval.changes.filter(({ path }) => paths.has(path))) {
      const turn = turnOf(interval, change);
      const before = change.uncommittedSince === undefined ? undefined : writers.get(change.path);
      writers.set(change.path, (before ?? new Set()).add(turn?.number ? turn.agent : change.by));
    }
  return writers;
}

const stepBehind = ({ step }: Change, turns: (Turn | undefined)[]): Step | undefined =>
  step ? turns.flatMap((one) => withSubagents(one?.steps ?? [])).find(({ id }) => id === step) : undefined;

async function contributions(
  locked: LockedCheckout,
  { path, uncommittedSince = 0 }: Change,
  turn: TurnRef,
  earlier: Interval[],
  interval: Interval,
  turns: (Turn | undefined)[],
) {
  const all = earlier.flatMap((one) =>
    one.changes.filter((change) => change.path === path).map((change) => ({ one, change })),
  );
  const past = all.filter(({ one }) => Number(one.id) >= uncommittedSince);
  const theirs: Contribution[] = [];
  for (const entry of past.slice(-MOST.contributions)) {
    // Whoever brings work back, as from a stash, has not written it.
    const { after } = entry.change;
    const step = stepBehind(entry.change, turns);
    const wroteIt = entry.change.inPlace || (step && !BRINGS_BACK.test(step.command ?? ''));
    const { one, change } = (!wroteIt && all.find((other) => other.change.after === after)) || entry;
    const author = turnOf(one, change);
    // Until its turn ends, some CLIs have not written down the step that made a change.
    const isPersons = change.by === PERSON && (one.settled || !one.turns.some(({ id }) => id === turn.id));
    const maker = author ? author.agent !== turn.agent && author.number && author.name : isPersons && PERSON;
    const of = after && all[0]?.change.before === after && all[0].change.uncommittedSince === 0 ? EARLIER : maker;
    if (of) theirs.push({ of, before: await textOf(locked, entry.change.before), after: await textOf(locked, after) });
  }
  const firstAt = locked.history.state.read().firstAt ?? 0;
  const file = join(locked.worktree.root, path);
  const wasAnAgents = turns.some((one) => (one?.startedAt ?? firstAt) < firstAt && one?.edited.includes(file));
  if (uncommittedSince > 0 || wasAnAgents) return theirs;
  const first = past[0]?.change ?? interval.changes.find((change) => change.path === path);
  const committed = await readingGit(locked.host, locked.worktree.root).attempt([
    'cat-file',
    'blob',
    `${interval.head}:${path}`,
  ]);
  return [...theirs, { of: EARLIER, before: committed.stdout, after: await textOf(locked, first?.before) }];
}

/** The work may have been committed while the snapshot was taken, or between that and the step that replaced it. */
async function wasCommitted({ host, worktree }: LockedCheckout, { path, before = '' }: Change, interval: Interval) {
  for (const hash of [interval.head ?? 'HEAD', ...interval.commits.map((commit) => commit.hash)]) {
    const found = await readingGit(host, worktree.root).attempt([
      'rev-parse',
      '--verify',
      '--quiet',
      `${hash}:${path}`,
    ]);
    if (found.stdout.trim() === blobOf(before)) return true;
  }
  return false;
}

/** Editing a line that somebody else wrote is ordinary work. Losing all their lines at a stroke is not. */
function isWipedOut(theirs: Contribution, before: string, after: string, change: Change): boolean {
  const [base, written, had, has] = [theirs.before, theirs.after, before, after].map(linesOf) as [
    Set<string>,
    Set<string>,
    Set<string>,
    Set<string>,
  ];
  const isBackToBase = has.size === base.size && [...has].every((line) => base.has(line));
  const lines = linesAdded(theirs.before, theirs.after).filter((line) => had.has(line));
  if (lines.length === 0) return isBackToBase && had.size < base.size && written.size < base.size;
  const joined = [...has].join('');
  return (
    (isBackToBase || !change.inPlace) &&
    !lines.some((line) => has.has(line) || (line.length > 20 && joined.includes(line)))
  );
}
