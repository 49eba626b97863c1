import { dequal } from 'dequal';
import type { LogEntry } from '../store/types.ts';
import { plural } from '../text/words.ts';
import type { LockedCheckout } from './advance.ts';
import { netRounds } from './edits.ts';
import { type Interval, intervalsOf, type Owner, type TurnRef, turnOf } from './history.ts';
import { countLines } from './line-counts.ts';

const MOST_FILES_LOGGED = 50;

/** Brings the agents' line counts up to date, and logs what each turn did, for the report. */
export async function publish(
  { objects, history, store, host, worktree }: LockedCheckout,
  revised: Interval[],
): Promise<void> {
  const intervals = intervalsOf(history);
  const owned = <Item extends Owner>(list: (one: Interval) => Item[], isWanted: (turn: TurnRef) => boolean) =>
    intervals.flatMap((one) => {
      const ids = one.turns.filter(isWanted).map(({ id }) => id);
      return ids.length > 0 ? list(one).filter(({ by }) => ids.includes(by)) : [];
    });
  const ownersIn = (one: Interval) => [...one.changes, ...one.commits].flatMap((item) => turnOf(one, item) ?? []);
  const turns = new Map(revised.flatMap(ownersIn).map((turn) => [turn.id, turn]));

  for (const agent of new Set([...turns.values()].map((turn) => turn.agent))) {
    const count = await countLines(
      objects,
      owned(
        (one) => one.changes,
        (turn) => turn.agent === agent,
      ),
    );
    history.state.update((now) =>
      dequal(now.lines[agent], count) ? now : { ...now, lines: { ...now.lines, [agent]: count } },
    );
  }
  const entries: LogEntry[] = [];
  for (const { id, agent, name, swarm, number } of [...turns.values()].filter(({ isOver }) => isOver)) {
    const changes = owned(
      (one) => one.changes,
      (turn) => turn.id === id,
    );
    const commits = owned(
      (one) => one.commits,
      (turn) => turn.id === id,
    ).map(({ hash, subject, at }) => ({ hash, subject, at }));
    const files = [...new Set(netRounds(changes).flatMap((round) => round.map(({ path }) => path)))];
    const made = commits.length > 0 ? ` and made ${plural(commits.length, 'commit')}` : '';
    entries.push({
      type: 'changes',
      ref: `changes ${id}`,
      actor: 'tend',
      summary: `${number ? name : `an undo for ${name}`} changed ${plural(files.length, 'file')}${made}`,
      swarm,
      paneKey: agent,
      name,
      turn: number,
      host: host.name,
      root: worktree.root,
      repo: worktree.repo,
      files: files.slice(0, MOST_FILES_LOGGED),
      fileCount: files.length,
      commits,
      ...(await countLines(objects, changes)),
    });
  }
  if (entries.length > 0) store.log.appendAll(entries);
}
