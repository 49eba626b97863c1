import { inspectingGit, splitNul } from '../git/run.ts';
import { someOf } from '../text/words.ts';
import type { LockedCheckout } from './advance.ts';
import { CLOCK_SLACK_MS } from './claims.ts';
import { unownedIn, unrecordedIn } from './diff.ts';
import { blobOf, type Edit, modeOf, netRounds } from './edits.ts';
import { foldersAbove, statFiles } from './file-stats.ts';
import type { Change } from './history.ts';
import { isDisposable } from './newly-ignored.ts';
import { type ObjectStore, runScript } from './object-store.ts';
import { editsBetween, treeOf } from './trees.ts';
import type { TurnChanges } from './work.ts';

/** The edits that take a turn back, and the tree that they lead to. Or why there are none. */
export type Reversal = { edits: Edit[]; from: string; to: string } | { refusal: string };

const CONFLICT = Symbol('conflict');
// It runs outside the worktree, and prints nothing when the sides overlap or are binary.
const MERGE = `cd "$1" && unset GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR &&
export GIT_DIR="$1" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 && umask 077 &&
git cat-file blob "$2" > ours && git cat-file blob "$3" > base && git cat-file blob "$4" > theirs || exit 1
if git merge-file --quiet ours base theirs 2>/dev/null; then git hash-object -w --no-filters ours || exit 1; fi
rm -f ours base theirs`;

/** Works out the undo against the latest snapshot. It touches no file of the worktree. */
export async function reversalOf(locked: LockedCheckout, chosen: TurnChanges): Promise<Reversal> {
  const { objects, history } = locked;
  const from = history.state.read().snapshot?.tree ?? '';
  const brought = broughtIn(chosen);
  const rounds = netRounds(chosen.changes.filter(({ path }) => !brought.includes(path)));
  const listed = splitNul(await objects.git(['ls-tree', '-r', '-z', from]));
  const present = new Map(listed.map((entry) => [entry.slice(53), `${entry.slice(0, 6)} ${entry.slice(12, 52)}`]));

  const wanted = new Map<string, string | undefined>();
  const overlapping = new Set<string>();
  for (const edit of rounds.reverse().flat()) {
    const result = await reverse(objects, edit, wanted.has(edit.path) ? wanted.get(edit.path) : present.get(edit.path));
    if (result === CONFLICT) overlapping.add(edit.path);
    else wanted.set(edit.path, result);
  }
  const edits = [...wanted]
    .map(([path, after]) => ({ path, before: present.get(path), after }))
    .filter(({ before, after }) => before !== after);
  const to = await treeOf(objects, edits, 'after', from);
  // A file that comes back in the place of a folder would take the folder's other files with it.
  for (const { path } of await editsBetween(objects, from, to)) if (!wanted.has(path)) overlapping.add(path);
  for (const path of await inTheWay(locked, edits, present)) overlapping.add(path);
  if (overlapping.size > 0)
    return { refusal: `later work in ${someOf([...overlapping], 8)} overlaps this turn's, and would be lost` };

  const git = await inspectingGit(locked.host, locked.worktree.root);
  const unmerged = splitNul(await git(['ls-files', '-z', '--unmerged'])).map((entry) => entry.replace(/^.*?\t/, ''));
  const conflicted = [...new Set(unmerged)].filter((path) => wanted.has(path));
  if (conflicted.length > 0)
    return { refusal: `git has a conflict in ${someOf(conflicted)}. Finish or abort the merge or rebase first` };
  if (edits.length > 0) return { edits, from, to };
  if (brought.length > 0) return { refusal: `${someOf(brought)} came from elsewhere, and may be the only copy` };
  const unrecorded = unrecordedIn(chosen.intervals);
  if (unrecorded.length > 0)
    return { refusal: `no snapshot holds ${someOf(unrecorded, 8)}, and nothing else is left to undo` };
  const unowned = unownedIn(chosen.intervals);
  if (unowned.length > 0)
    return { refusal: `tend cannot tell who changed ${someOf(unowned, 8)}, and nothing else is left to undo` };
  return { refusal: 'the files are already as they were before this turn' };
}

/** By path, the turn's first change to each file. */
const firstChanges = ({ changes }: TurnChanges): Map<string, Change> =>
  new Map(changes.toReversed().map((change) => [change.path, change]));

/**
 * The files that a turn left, and that the latest snapshot lacks only because they have become ignored. An undo needs
 * them, but for the logs and build output that the turn made.
 */
export async function ignoredSince({ objects, history }: LockedCheckout, chosen: TurnChanges) {
  const { leftOut = [] } = history.state.read().snapshot ?? {};
  const ignored = new Set(leftOut.flatMap(({ path, why }) => (why === 'ignored' ? path.replace(/\/$/, '') : [])));
  const last = new Map(chosen.changes.map(({ path, after }) => [path, after]));
  const first = firstChanges(chosen);
  const paths = [...first.keys()].filter(
    (path) => last.get(path) && [path, ...foldersAbove(path)].some((place) => ignored.has(place)),
  );
  const { stats } = paths.length > 0 ? await statFiles(objects, paths) : {};
  const files = paths.filter((path) => stats?.has(path) && stats.get(path)?.kind !== 'folder');
  const isNeeded = (path: string) => !!first.get(path)?.before || !isDisposable(path);
  return { needed: files.filter(isNeeded), staying: files.filter((path) => !isNeeded(path)) };
}

/** Files from before the turn that no snapshot had, such as an ignored one that it moved. Each may be the only copy. */
export function broughtIn(chosen: TurnChanges): string[] {
  const { turn, changes } = chosen;
  const recorded = new Set([...firstChanges(chosen).values()].map(({ before }) => before && blobOf(before)));
  const brought = new Set<string>();
  for (const { path, after, madeAt = Number.POSITIVE_INFINITY } of changes) {
    if (!after) brought.delete(path);
    else if (madeAt < turn.startedAt - CLOCK_SLACK_MS && !recorded.has(blobOf(after))) brought.add(path);
  }
  return [...brought];
}

/** A file's version without one edit, keeping what was done to it since. */
async function reverse(objects: ObjectStore, { before, after }: Edit, now: string | undefined) {
  if (now === after || now === before) return before;
  if (!before || !after || !now || [before, after, now].some((version) => !version.startsWith('100'))) return CONFLICT;
  const mode = modeOf(before) === modeOf(after) ? modeOf(now) : modeOf(before);
  const [ours, base, theirs] = [now, after, before].map(blobOf) as [string, string, string];
  if (base === theirs || base === ours) return `${mode} ${base === ours ? theirs : ours}`;
  const merged = (await runScript(objects.host, MERGE, [objects.gitDir, ours, base, theirs])).trim();
  return merged ? `${mode} ${merged}` : CONFLICT;
}

/** Files that no snapshot has, such as ignored ones, and that restoring a deleted file would replace. */
async function inTheWay(
  { objects, history }: LockedCheckout,
  edits: Edit[],
  present: Map<string, string>,
): Promise<string[]> {
  const created = new Set(edits.flatMap(({ path, before }) => (before ? [] : path)));
  // What seems to lie below a link lies elsewhere.
  const paths = [...new Set([...created].flatMap((path) => [path, ...foldersAbove(path)]))].filter(
    (path) => !foldersAbove(path).some((folder) => present.has(folder)),
  );
  const { stats } = await statFiles(objects, paths);
  const leftOut = history.state.read().snapshot?.leftOut.map(({ path }) => path.replace(/\/$/, '')) ?? [];
  return [
    ...paths.filter((path) => stats.has(path) && stats.get(path)?.kind !== 'folder' && !present.has(path)),
    ...leftOut.filter((path) => [path, ...foldersAbove(path)].some((place) => created.has(place))),
  ];
}
