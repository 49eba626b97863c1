import { MINUTE, SECOND } from '../text/duration.ts';
import { activitiesOf } from './activities.ts';
import { advance, type LockedCheckout } from './advance.ts';
import { type Activity, type Circumstances, overlaps } from './claims.ts';
import { contentsOf } from './contents.ts';
import {
  type Change,
  historyOf,
  type Interval,
  intervalsOf,
  type Owner,
  PERSON,
  type TurnRef,
  turnOf,
  UNKNOWN,
} from './history.ts';
import { findOverwrites } from './overwrites.ts';
import { publish } from './publish.ts';
import type { Author, Checkout } from './types.ts';
import { findWeakened } from './weakened.ts';
import { ownerOf } from './whose.ts';
import { committerOf } from './whose-commit.ts';

/** How long a transcript may take to show a step. */
export const TRANSCRIPT_LAG_MS = 2 * SECOND;
const SAME_MOMENT_MS = 20;
const SETTLED_ANYWAY_MS = 30 * MINUTE;

/** The lease of whoever takes a checkout's snapshots as its files change. */
export const recordingLease = (checkout: Checkout) => checkout.store.lease(`recording/${historyOf(checkout).name}`);

/** Takes a snapshot and finds the owners, for a command that needs the present and may run with no supervisor. */
export async function catchUp(locked: LockedCheckout, authors: Author[]): Promise<void> {
  const lease = recordingLease(locked);
  const isRecorded = 'heldBy' in lease;
  if (!isRecorded) lease.release();
  await advance(locked, () => (isRecorded ? {} : { doubt: 'unsupervised' }));
  await attribute(locked, authors, !isRecorded);
}

/**
 * Gives each recent change its owner. A change is matched with steps by time and by path, so it does not matter that a
 * turn was seen late, or not at all. Only a caller that knows of every turn may make the owners `final`.
 */
export async function attribute(locked: LockedCheckout, authors: Author[], final: boolean): Promise<void> {
  const { history } = locked;
  const { clockOffset } = history.state.read();
  const intervals = intervalsOf(history);
  const oldest = intervals.find(({ settled }) => !settled);
  if (!oldest) return;

  const [since, now] = [oldest.from - SECOND, Date.now() + clockOffset];
  const read = await Promise.all(authors.map((author) => author.readTurns().catch(() => undefined)));
  const stored = intervals.flatMap(({ to, turns }) => (to < since ? [] : turns));
  const activities = authors.flatMap((author, index) =>
    activitiesOf(author, read[index] ?? [], clockOffset, locked, since, stored),
  );
  // A turn that only the screen shows so far may have begun in any open interval.
  const isLagging = ({ key, isBusy }: Author) =>
    isBusy && !activities.some(({ turn, to }) => turn.agent === key && to > now - TRANSCRIPT_LAG_MS);
  const settlesAt = final && !authors.some(isLagging) ? now : 0;
  const spent = new Set<string>();
  const recent = intervals.filter(({ to }) => to >= since);
  const around = circumstances(locked, activities, recent, spent);
  const [toPublish, revised]: [Interval[], Interval[]] = [[], []];
  for (const [index, before] of intervals.entries()) {
    if (before.to < since - MINUTE) continue;
    const after = before.settled ? before : await withOwners(before, around, settlesAt);
    for (const { step, path } of after.changes) spent.add(`${step} ${path}`);
    if (isSame(before, after)) continue;
    const earlier = intervals.slice(0, index);
    intervals[index] = {
      ...after,
      overwrites: await findOverwrites(locked, after, earlier, read.flat()),
      weakened: await findWeakened(locked, [...earlier, after], read),
    };
    revised.push(intervals[index]);
    if (ownersIn(before) !== ownersIn(after)) toPublish.push(before, after);
  }
  if (revised.length === 0) return;
  history.intervals.update(() => ({ put: revised }));
  await publish(locked, toPublish);
}

function circumstances(
  locked: LockedCheckout,
  activities: Activity[],
  recent: Interval[],
  spent: Set<string>,
): Circumstances {
  const changes = recent.flatMap((one) => one.changes);
  const commits = recent.flatMap((one) =>
    one.commits.map((made) => ({ ...made, ...committerOf(made, one, activities) })),
  );
  const byPath = new Map<string, Change[]>();
  for (const change of changes) if (!byPath.get(change.path)?.push(change)) byPath.set(change.path, [change]);
  const deleted = new Set(changes.flatMap(({ before, after }) => (after ? [] : before)));
  const slotOf = (at: number) => Math.round(at / SAME_MOMENT_MS);
  const slots = new Set(changes.flatMap(({ at, orEarlier }) => (orEarlier ? [] : slotOf(at))));
  return {
    root: locked.worktree.root,
    contents: contentsOf(locked),
    activities,
    isSpent: (step, path) => spent.has(`${step} ${path}`),
    wasWritten: (at) => [-1, 0, 1].some((beside) => slots.has(slotOf(at) + beside)),
    changesTo: (path) => byPath.get(path) ?? [],
    // git dates a commit to the second.
    othersCommitted: (turn, span) =>
      commits.some(({ by, at }) => by !== turn.id && overlaps({ from: at, to: at + SECOND }, span)),
    wasDeleted: (version) => deleted.has(version),
  };
}

const ownersIn = (one: Interval): string =>
  [...one.changes, ...one.commits].map((item) => `${item.by} ${turnOf(one, item)?.isOver}`).join();

const isSame = (one: Interval, other: Interval): boolean => JSON.stringify(one) === JSON.stringify(other);

async function withOwners(interval: Interval, around: Circumstances, now: number): Promise<Interval> {
  const all = around.activities;
  const running = all.filter((one) => overlaps(one, interval));
  const isKnown = (turn: TurnRef) => all.some((one) => one.turn.id === turn.id);
  const hasSuccessor = (turn: TurnRef) => turn.presumed && running.some((one) => one.turn.agent === turn.agent);
  const gone = interval.turns
    .filter((turn) => !isKnown(turn) && !hasSuccessor(turn))
    .map((turn) => (now > 0 ? { ...turn, isOver: true } : turn));
  const isOver = running.every(({ to }) => to <= now) && now - interval.to >= TRANSCRIPT_LAG_MS;
  // What an agent that has left was given stays its own, and nothing more can be ruled out.
  const merged = <Item extends Owner>(item: Item, owner: Owner): Item => {
    if (gone.some(({ id }) => id === item.by) || (item.step && owner.by === UNKNOWN && hasLostSteps(item))) return item;
    const by = owner.by === PERSON && gone.length > 0 ? UNKNOWN : owner.by;
    return { ...item, step: undefined, inPlace: undefined, ...owner, by };
  };
  const hasLostSteps = ({ by }: Owner) =>
    running.some(({ turn, knownFrom }) => turn.id === by && knownFrom > interval.from);
  const changes = await Promise.all(
    interval.changes.map(async (change) => merged(change, await ownerOf(change, interval, around))),
  );
  const commits = interval.commits.map((commit) => merged(commit, committerOf(commit, interval, all)));
  const owners = new Set([...changes, ...commits].map(({ by }) => by));
  const turns = [
    ...all.filter((one) => running.includes(one) || owners.has(one.turn.id)).map(({ turn }) => turn),
    ...gone,
  ];
  return {
    ...interval,
    turns,
    changes,
    commits,
    settled: isOver || now - interval.to > SETTLED_ANYWAY_MS || undefined,
  };
}
