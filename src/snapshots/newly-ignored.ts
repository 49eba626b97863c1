// An agent can ignore a file and then delete or overwrite it. So a file that snapshots hold stays in them for a while
// after it has become ignored.

import { isBuildOutput, isLog } from '../commands/file-kinds.ts';
import { type Git, splitNul } from '../git/run.ts';
import { LIMITS } from './limits.ts';

/** Ignored files that a snapshot still holds, and since when each has been ignored. */
export type Lingering = [path: string, since: number][];

/** These change all the time, and mostly hold nobody's work. */
export const isDisposable = (path: string): boolean => isLog(path) || isBuildOutput(path);

/** The files that a repo's index holds although a pattern ignores them. */
export const ignoredInIndex = async (git: Git): Promise<string[]> =>
  splitNul(await git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']));

/** Sorts the ignored files in the store's index, other than the `kept` ones, into those that stay and those that go. */
export async function sortIgnored(
  git: Git,
  kept: Set<string>,
  before: Lingering,
  { at: now, generated }: { at: number; generated(): Set<string> },
) {
  const held = (await ignoredInIndex(git)).filter((path) => !kept.has(path));
  const since = new Map(before);
  // A person may keep a script in a folder named `build`.
  const made = held.some(isBuildOutput) ? generated() : undefined;
  const goesAtOnce = (path: string) => isLog(path) || (isBuildOutput(path) && made?.has(path));
  const recent = held.filter((path) => !goesAtOnce(path) && now - (since.get(path) ?? now) < LIMITS.ignoredMs);
  const stay = new Set(recent.length > LIMITS.ignoredFiles ? recent.filter((path) => since.has(path)) : recent);
  const lingering: Lingering = [...stay].map((path) => [path, since.get(path) ?? now]);
  return { lingering, dropped: held.filter((path) => !stay.has(path)) };
}
