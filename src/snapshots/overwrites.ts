import { basename, join } from 'node:path/posix';
import { readingGit } from '../git/run.ts';
import type { Turn } from '../trail/types.ts';
import { withSubagents } from '../trail/with-subagents.ts';
import type { LockedCheckout } from './advance.ts';
import { textOf } from './contents.ts';
import { blobOf } from './edits.ts';
import { type Change, EARLIER, type Interval, PERSON, type TurnRef, turnOf } from './history.ts';

const MOST_CHECKED = 40;
const MOST_SEARCHED = 10;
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
  const atRisk = interval.changes.filter((change) => change.uncommittedSince !== undefined && turnOf(interval, change));
  for (const change of atRisk.slice(0, MOST_CHECKED)) {
    const turn = turnOf(interval, change) as TurnRef;
    if (
      turn.presumed ||
      turn.undoes ||
      !change.before ||
      isMoved(change) ||
      (await wasCommitted(locked, change, interval))
    )
      continue;
    const sofar = { ...interval, changes: interval.changes.slice(0, interval.changes.indexOf(change)) };
    const theirs = await contributions(locked, change, turn, [...earlier, sofar], interval, turns);
    const [before, after] =
      theirs.length > 0 ? [await textOf(locked, change.before), await textOf(locked, change.after)] : [];
    // git has both sides of a conflict, so whoever resolves it wipes out nobody's work.
    if (CONFLICT_MARK.test(before ?? '')) continue;
    const wasAsked = ({ of }: Contribution) =>
      [PERSON, EARLIER].includes(of) && turn.prompt.includes(basename(change.path));
    const gone = theirs.filter((one) => !wasAsked(one) && isWipedOut(one, before ?? '', after ?? '', change));
    const elsewhere = gone.length > 0 ? await linesPutElsewhere(locked, change, [...earlier, interval]) : new Set();
    const lost = gone.filter((one) => {
      const lines = linesAdded(one.before, one.after);
      return 2 * lines.filter((line) => elsewhere.has(line)).length < Math.max(lines.length, 1);
    });
    const step = turns.flatMap((one) => withSubagents(one?.steps ?? [])).find(({ id }) => id === change.step);
    const isStashed = /\bgit stash\b/.test(step?.command ?? '') || undefined;
    for (const of of new Set(lost.map((one) => one.of)))
      found.push({ turn: turn.id, step: change.step, path: change.path, of, isStashed });
  }
  return found;
}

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
  for (const entry of past.slice(-MOST_CHECKED)) {
    // Whoever brings work back, as from a stash, has not written it.
    const { after } = entry.change;
    const { one, change } = all.find((other) => other.change.after === after) ?? entry;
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

/** What other files gained in the same turn or moment. Work that was moved there, and then edited or joined, is not lost. */
async function linesPutElsewhere(locked: LockedCheckout, { path, by }: Change, intervals: Interval[]) {
  const others = intervals.flatMap((one) =>
    one.changes.filter((other) => other.after && other.path !== path && (other.by === by || one === intervals.at(-1))),
  );
  const gained = new Set<string>();
  for (const { before, after } of others.slice(-MOST_SEARCHED))
    for (const line of linesAdded(await textOf(locked, before), await textOf(locked, after))) gained.add(line);
  return gained;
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

/** Lines without what a formatter changes. */
const linesOf = (text: string): Set<string> =>
  new Set(
    text
      .split('\n')
      .map((line) => line.replace(/[\s'"`;,(){}[\]]/g, ''))
      .filter(Boolean),
  );

function linesAdded(before: string, after: string): string[] {
  const had = linesOf(before);
  return [...linesOf(after)].filter((line) => !had.has(line));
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
