import type { CheckResult } from '../checks/results.ts';
import { covers } from '../coordination/glob.ts';
import { commitsSince, type Pane, type Swarm } from '../policy/facts.ts';
import type { Work } from '../snapshots/types.ts';
import { HOUR } from '../text/duration.ts';

/** What fronts show of a pane's worktree. JSON only, and small. */
export interface RepoView {
  gitBranch?: string;
  /** These two are its worktree's, so they may be the work of those that it shares it with. */
  commitsLastHour: number;
  changedFiles: number;
  sharesWorktree: boolean;
  /** Changed files that no reservation of this pane covers, where it holds any. */
  outsideReservation: string[];
  /** What its own turns changed, once the worktree has snapshots. */
  work?: Pick<Work, 'lines' | 'unseenFiles' | 'latest'>;
  check?: Pick<CheckResult, 'status' | 'command'>;
}

export const repoView = (pane: Pane & { work?: Work }, swarm: Swarm): RepoView => ({
  gitBranch: pane.history.value?.branch,
  commitsLastHour: commitsSince(pane, swarm.now - HOUR),
  changedFiles: pane.changes.value?.files.length ?? 0,
  sharesWorktree: swarm.panes.some((other) => other.root === pane.root && other.key !== pane.key),
  outsideReservation: outsideReservation(pane, swarm.panes),
  work: pane.work && { lines: pane.work.lines, unseenFiles: pane.work.unseenFiles, latest: pane.work.latest },
  check: pane.check && { status: pane.check.status, command: pane.check.command },
});

/** In a shared checkout a file may be a neighbour's, so only files that nobody there has reserved count, and with snapshots only its own. */
function outsideReservation(pane: Pane, members: Pane[]): string[] {
  const reservations = pane.coordination.value?.reservations ?? [];
  if (!reservations.some(({ holder }) => holder === pane.name)) return [];
  const here = new Set(members.filter(({ root }) => root === pane.root).map(({ name }) => name));
  const globs = reservations.filter(({ holder }) => here.has(holder)).map(({ glob }) => glob);
  const changed = here.size > 1 && pane.work ? pane.work.own : pane.changes.value?.files;
  return changed?.slice(0, 500).filter((file) => !globs.some((glob) => covers(glob, file))) ?? [];
}
