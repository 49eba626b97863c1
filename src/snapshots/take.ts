import { basename, join } from 'node:path/posix';
import { Failure } from '../errors.ts';
import { gitFailure, splitNul } from '../git/run.ts';
import { type FileStat, foldersAbove, statFiles } from './file-stats.ts';
import type { LeftOut } from './history.ts';
import { LIMITS } from './limits.ts';
import { ignoredInIndex, type Lingering, sortIgnored } from './newly-ignored.ts';
import { nulJoined, type ObjectStore, runScript } from './object-store.ts';

export interface Snapshot {
  tree: string;
  commit: string;
  leftOut: LeftOut[];
  lingering?: Lingering;
  /** The ignored files that the snapshot before still held. */
  dropped: string[];
  /** The files that were stored anew, as they were just before. */
  stats: Map<string, FileStat>;
}

interface Wanted {
  /** Files that the user's git tracks although a pattern ignores them. */
  tracked: string[];
  /** Ignored files that are needed for once. */
  also: string[];
  /** The time, on the host's clock. */
  at: number;
  /** The files that were made while tend watched, and not by a person. */
  generated(): Set<string>;
}

const MOST_IGNORED_DATED = 2000;
const MOST_UNREADABLE = 50;
const STATUS = ['status', '--porcelain', '-z', '--untracked-files=all', '--ignored=matching', '--no-renames'];

/**
 * Stores the files as they are now. The store's HEAD is the snapshot before, so its own `git status` names what to
 * store anew.
 */
export async function takeSnapshot(
  objects: ObjectStore,
  { tracked, also, at, generated }: Wanted,
  before: Omit<Snapshot, 'stats' | 'dropped'> | undefined,
  ownFolder: string,
): Promise<Snapshot> {
  const { git } = objects;
  let entries = splitNul(await git(STATUS));
  const kept = new Set([...tracked, ...also]);
  const mayHoldIgnored =
    before?.lingering || (before && entries.some((one) => basename(one.slice(3)) === '.gitignore'));
  const { lingering = [], dropped = [] } = mayHoldIgnored
    ? await sortIgnored(git, kept, before?.lingering ?? [], { at, generated })
    : {};
  await remove(objects, dropped);
  if (dropped.length > 0) entries = splitNul(await git(STATUS));
  entries = entries.filter((entry) => !join(objects.root, entry.slice(3)).startsWith(`${ownFolder}/`));
  if (entries.length > LIMITS.files)
    throw new Failure(`it has more than ${LIMITS.files} files that git does not ignore`);

  const pathsWith = (code: RegExp) => entries.flatMap((entry) => (code.test(entry) ? entry.slice(3) : []));
  const [ignored, gone, written] = [pathsWith(/^!!/), pathsWith(/^.D/), pathsWith(/^.[^!D ]/)];
  const candidates = [...new Set([...written, ...kept])];
  const folders = [...new Set(candidates.filter((path) => !path.endsWith('/')).flatMap(foldersAbove))];
  const dated = ignored.filter((path) => !path.endsWith('/')).slice(0, MOST_IGNORED_DATED);
  const { stats } = await statFiles(objects, [
    ...candidates.map((path) => path.replace(/\/$/, '')),
    ...dated,
    ...folders,
  ]);
  const leaveOut = (path: string, why: LeftOut['why']): LeftOut => ({
    path,
    why,
    changedAt: stats.get(path)?.changedAt,
  });

  const refused = refusals(candidates, stats);
  await remove(objects, [...gone, ...written.filter((path) => refused.has(path) && !path.endsWith('/'))]);
  const wanted = candidates.filter((path) => stats.has(path) && !refused.has(path));
  for (const path of await add(objects, wanted)) refused.set(path, 'unreadable');
  await notePrivateFiles(objects, [...wanted, ...folders.filter((path) => path !== '.')], stats);
  const ignoredNow = new Set(also.length > 0 ? await ignoredInIndex(git) : []);
  for (const path of tracked) ignoredNow.delete(path);
  for (const path of also) if (ignoredNow.has(path)) lingering.push([path, at]);

  const leftOut = [
    ...ignored.map((path) => leaveOut(path, 'ignored')),
    ...[...refused].map(([path, why]) => leaveOut(path, why)),
  ];
  const rest = { leftOut, stats, dropped, lingering: lingering.length > 0 ? lingering : undefined };
  const isSame = before && wanted.length === 0 && !entries.some((entry) => !/^[!?]/.test(entry));
  const tree = isSame ? before.tree : await git(['write-tree']);
  if (tree === before?.tree) return { tree, commit: before.commit, ...rest };
  const commit = await git(['commit-tree', '-m', 'snapshot', tree]);
  await git(['update-ref', '--no-deref', 'HEAD', commit]);
  return { tree, commit, ...rest };
}

function refusals(paths: string[], stats: Map<string, FileStat>): Map<string, LeftOut['why']> {
  const refused = new Map<string, LeftOut['why']>();
  const sizeOf = (path: string) => stats.get(path)?.size ?? 0;
  let bytes = 0;
  for (const path of paths.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    const kind = stats.get(path)?.kind;
    bytes += sizeOf(path);
    if (path.endsWith('/') || kind === 'folder') refused.set(path, 'repo');
    else if (kind === 'other' || (!kind && path.includes('\ufffd'))) refused.set(path, 'unreadable');
    else if (sizeOf(path) > LIMITS.fileBytes || bytes > LIMITS.snapshotBytes) refused.set(path, 'large');
  }
  return refused;
}

async function remove({ git }: ObjectStore, paths: string[]): Promise<void> {
  if (paths.length > 0) await git(['update-index', '-z', '--force-remove', '--stdin'], { input: nulJoined(paths) });
}

/** Gives the files that could not be read. git stops at the first, so each costs another try. */
async function add(objects: ObjectStore, paths: string[]): Promise<string[]> {
  const unreadable: string[] = [];
  for (let rest = paths; rest.length > 0; rest = rest.filter((path) => path !== unreadable.at(-1))) {
    const args = ['update-index', '-z', '--add', '--remove', '--replace', '--stdin'];
    const result = await objects.git.attempt(args, { input: nulJoined(rest) });
    if (result.exitCode === 0) break;
    const denied = /open\("(.*)"\): Permission denied/s.exec(result.stderr)?.[1];
    if (!denied || unreadable.push(denied) > MOST_UNREADABLE) throw gitFailure('update-index', result);
  }
  await remove(objects, unreadable);
  return unreadable;
}

/** git keeps only whether a file is executable. Undo must not bring a private file back readable by all. */
async function notePrivateFiles({ host, gitDir }: ObjectStore, paths: string[], stats: Map<string, FileStat>) {
  const lines = paths.flatMap((path) => {
    const { kind, permissions = 0 } = stats.get(path) ?? {};
    if (kind === 'folder') return (permissions & 0o755) === 0o755 ? [] : `${permissions.toString(8)} ${path}/`;
    return kind === 'file' && (permissions & 0o644) !== 0o644 ? `${permissions.toString(8)} ${path}` : [];
  });
  if (lines.length > 0) await runScript(host, 'cat >> "$1"', [join(gitDir, 'permissions')], nulJoined(lines));
}
