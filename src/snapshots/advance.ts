import { join } from 'node:path/posix';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, messageOf } from '../errors.ts';
import { inspectingGit, readingGit } from '../git/run.ts';
import { changedFiles } from '../git/status.ts';
import { MINUTE } from '../text/duration.ts';
import { headIn, readRefs } from './commits.ts';
import { statFiles } from './file-stats.ts';
import {
  type CheckoutState,
  historyOf,
  type Interval,
  intervalsOf,
  NO_SNAPSHOT,
  PERSON,
  type SnapshotHistory,
} from './history.ts';
import { intervalSince } from './interval.ts';
import { ignoredInIndex } from './newly-ignored.ts';
import { create, exists, type ObjectStore, openObjectStore, runScript } from './object-store.ts';
import { type Snapshot, takeSnapshot } from './take.ts';
import type { Checkout } from './types.ts';
import { noticedWrites } from './writes.ts';

/** A checkout whose snapshots this process alone may write for now. */
export interface LockedCheckout extends Checkout {
  objects: ObjectStore;
  history: SnapshotHistory;
  /** Files that its next snapshot is to hold even if they are ignored. */
  alsoIgnored?: string[];
}

/** What the caller already knows of a new interval. */
type Marks = (interval: Interval) => Partial<Interval>;

const LONGEST_WAIT_MS = 2 * MINUTE;
const MOST_NAMED = 200;
// Nobody else works here now. So a lock, or a HEAD that the db does not know, was left by a process that was killed.
const REPAIR = `cd "$1" && rm -f index.lock HEAD.lock && read -r head < HEAD &&
{ [ "$head" = "$2" ] || { echo "$2" > HEAD.new && mv HEAD.new HEAD; }; }`;

export async function whileLocked<Result>(
  checkout: Checkout,
  work: (locked: LockedCheckout) => Promise<Result>,
): Promise<Result> {
  const history = historyOf(checkout);
  const objects = await openObjectStore(checkout);
  for (const until = performance.now() + LONGEST_WAIT_MS; ; await sleep(25)) {
    const lease = checkout.store.lease(`snapshots/${history.name}`);
    if (!('heldBy' in lease)) return work({ ...checkout, objects, history }).finally(() => lease.release());
    if (performance.now() > until) throw new Failure(`another tend (pid ${lease.heldBy}) is busy with these snapshots`);
  }
}

/** Takes a snapshot, and stores what changed since the last one as an interval whose owners are still unknown. */
export async function advance(locked: LockedCheckout, marks?: Marks): Promise<Interval | undefined> {
  try {
    return await record(locked, marks);
  } catch (error) {
    const problem = `no snapshot of ${locked.worktree.root} could be taken: ${messageOf(error)}`;
    locked.history.state.update((now) => (now.problem === problem ? now : { ...now, problem }));
    throw new Failure(problem);
  }
}

async function record(locked: LockedCheckout, marks?: Marks): Promise<Interval | undefined> {
  const { objects, history, host, store } = locked;
  const [before, tracked] = await Promise.all([
    prepare(locked),
    ignoredInIndex(readingGit(host, locked.worktree.root)),
  ]);
  const [{ now: at }, refs] = await Promise.all([statFiles(objects, []), readRefs(locked)]);
  const clockOffset = host.isLocal ? 0 : at - Date.now();
  const wanted = { tracked, also: locked.alsoIgnored ?? [], at, generated: () => generatedIn(history) };
  const taken = await takeSnapshot(objects, wanted, before.snapshot, host.isLocal ? store.directory : '\0');
  const { interval, kept: between } =
    (await intervalSince(locked, objects, before, { ...taken, at, refs }, noticedWrites.get(history.name))) ?? {};
  const { stats, dropped, ...snapshot } = taken;
  const last = interval ? Number(interval.id) : before.last;

  const [uncommitted] = await Promise.all([
    uncommittedAfter(locked, before, { ...taken, refs }, interval),
    // The refs keep both ends of the interval from being pruned.
    interval &&
      objects.git(['update-ref', '--stdin'], {
        input: Object.entries({ from: before.snapshot?.commit, to: snapshot.commit, between })
          .map(([end, object]) => (object ? `update refs/${objects.id}/${last}-${end} ${object}\n` : ''))
          .join(''),
      }),
  ]);
  const isUncommitted = new Set(uncommitted.map(([path]) => path));
  const latest = new Map(interval?.changes.map((change) => [change.path, change]));
  for (const [path, change] of latest) if (!isUncommitted.has(path)) change.isClean = true;
  const stored = interval && { ...interval, ...marks?.(interval) };
  if (stored) history.intervals.update(() => ({ put: [stored] }));
  const place = { host: host.name, gitDir: objects.gitDir, id: objects.id };
  const firstAt = before.firstAt ?? at;
  history.state.update(() => ({
    ...before,
    snapshot,
    at,
    clockOffset,
    firstAt,
    last,
    refs,
    uncommitted,
    place,
    problem: undefined,
  }));
  return stored;
}

/** Makes the object store if it is missing, and gives how things stood at the last snapshot that it still has. */
async function prepare({ objects, history, host, worktree }: LockedCheckout): Promise<CheckoutState> {
  const before = history.state.read();
  if (await exists(objects)) {
    await runScript(host, REPAIR, [objects.gitDir, before.snapshot?.commit ?? 'ref: refs/heads/none']);
    if (before.snapshot) return before;
  } else {
    const home = (await runScript(host, 'cd && pwd -P || echo /', [])).trim();
    if (`${home}/`.startsWith(join(worktree.root, '/'))) throw new Failure('it holds the whole home folder');
    await create(objects, worktree.commonDir);
  }
  history.intervals.update((rows) => ({ drop: [...rows.keys()] }));
  return { ...NO_SNAPSHOT, last: before.last };
}

const generatedIn = (history: SnapshotHistory): Set<string> =>
  new Set(
    intervalsOf(history).flatMap(({ changes }) =>
      changes.flatMap(({ path, before, by }) => (before || by === PERSON ? [] : path)),
    ),
  );

async function uncommittedAfter(
  locked: LockedCheckout,
  before: CheckoutState,
  { refs, lingering = [], dropped }: Snapshot & Pick<CheckoutState, 'refs'>,
  interval?: Interval,
) {
  const touched = interval?.changes.map(({ path }) => path) ?? [];
  const asksAll = !before.snapshot || headIn(before.refs) !== headIn(refs) || touched.length > MOST_NAMED;
  const isDropped = new Set(dropped);
  const earlier = before.uncommitted.filter(([path]) => !isDropped.has(path));
  if (!asksAll && touched.length === 0) return earlier;
  const git = await inspectingGit(locked.host, locked.worktree.root);
  const [since, isTouched] = [new Map(earlier), new Set(touched)];
  // The user's git says nothing of ignored files, and no commit has them.
  const ignored = lingering.flatMap(([path]) => (asksAll || isTouched.has(path) ? path : []));
  const found = [...new Set([...(await changedFiles(git, asksAll ? [] : touched)), ...ignored])];
  const others = asksAll ? [] : earlier.filter(([path]) => !isTouched.has(path));
  const sinceOf = (path: string) => since.get(path) ?? (isTouched.has(path) ? Number(interval?.id) : 0);
  return [...others, ...found.map((path): [string, number] => [path, sinceOf(path)])];
}
