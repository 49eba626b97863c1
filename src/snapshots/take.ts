import { basename, join } from 'node:path/posix';
import { Failure } from '../errors.ts';
import { gitFailure, splitNul } from '../git/run.ts';
import { type FileStat, foldersAbove, statFiles } from './file-stats.ts';
import type { LeftOut } from './history.ts';
import { LIMITS } from './limits.ts';
import { nulJoined, type ObjectStore, runScript } from './object-store.ts';

export interface Snapshot {
  tree: string;
  commit: string;
  leftOut: LeftOut[];
  hasIgnored?: boolean;
  /** The files that were stored anew, as they were just before. */
  stats: Map<string, FileStat>;
}

/** The ignored files that a snapshot holds all the same. */
interface Ignored {
  /** The user's git tracks these. */
  tracked: string[];
  /** These are wanted for once. */
  also: string[];
  /** A turn that has changed what is ignored may go on to delete or overwrite those files, so they stay until it ends. */
  isStillIgnoring: boolean;
}

export const isIgnoreFile = ({ path }: { path: string }): boolean => basename(path) === '.gitignore';

const MOST_IGNORED_DATED = 2000;
const MOST_UNREADABLE = 50;
const STATUS = ['status', '--porcelain', '-z', '--untracked-files=all', '--ignored=matching', '--no-renames'];

/**
 * Stores the files as they are now. The store's HEAD is the snapshot before, so its own `git status` names what to
 * store anew.
 */
export async function takeSnapshot(
  objects: ObjectStore,
  { tracked, also, isStillIgnoring }: Ignored,
  before: Omit<Snapshot, 'stats'> | undefined,
  ownFolder: string,
): Promise<Snapshot> {
  const { git } = objects;
  let entries = splitNul(await git(STATUS));
  const kept = new Set([...tracked, ...also]);
  const rules = entries.filter((entry) => isIgnoreFile({ path: entry.slice(3) }));
  // A cache folder ignores itself with a file of its own, which is always listed.
  const hasNewRules = rules.some((entry) => !entry.startsWith('!!'));
  const held =
    before && (rules.length > 0 || before.hasIgnored)
      ? splitNul(await git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']))
      : [];
  const newlyIgnored = held.filter((path) => !kept.has(path));
  const theyStay = (hasNewRules || isStillIgnoring) && newlyIgnored.length <= LIMITS.newlyIgnored;
  const hasIgnored = also.length > 0 || (theyStay && newlyIgnored.length > 0) || undefined;
  if (!theyStay && newlyIgnored.length > 0) {
    await remove(objects, newlyIgnored);
    entries = splitNul(await git(STATUS));
  }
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

  const leftOut = [
    ...ignored.map((path) => leaveOut(path, 'ignored')),
    ...[...refused].map(([path, why]) => leaveOut(path, why)),
  ];
  const isSame = before && wanted.length === 0 && !entries.some((entry) => !/^[!?]/.test(entry));
  const tree = isSame ? before.tree : await git(['write-tree']);
  if (tree === before?.tree) return { tree, commit: before.commit, leftOut, hasIgnored, stats };
  const commit = await git(['commit-tree', '-m', 'snapshot', tree]);
  await git(['update-ref', '--no-deref', 'HEAD', commit]);
  return { tree, commit, leftOut, hasIgnored, stats };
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
