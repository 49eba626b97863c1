import { dequal } from 'dequal';
import { followReview, readReview } from '../checks/review.ts';
import type { Config } from '../config/schema.ts';
import { type Heartbeats, readHeartbeats } from '../coordination/heartbeats.ts';
import { readChildren } from '../evidence/children.ts';
import { followCoordination, followQueue, readCoordination } from '../evidence/coordination.ts';
import { predictConflicts, readChanges, readHistory, watchedPaths } from '../evidence/git.ts';
import { readQueue } from '../evidence/queue.ts';
import { readQuota } from '../evidence/quota.ts';
import type { Queue } from '../evidence/types.ts';
import { locateWorktree } from '../git/locate.ts';
import type { Worktree } from '../git/types.ts';
import type { Host } from '../host/types.ts';
import type { ObservedPane } from '../observer/types.ts';
import type { Sourced } from '../policy/facts.ts';
import type { LaunchRecord } from '../policy/launch-record.ts';
import { readSurroundings } from '../records/launch-surroundings.ts';
import { processOf } from '../records/sight.ts';
import type { Store } from '../store/types.ts';
import { readTemplates } from '../templates/override.ts';
import { MINUTE, SECOND } from '../text/duration.ts';
import { filesMark, readTrail } from '../trail/read.ts';
import type { Trail } from '../trail/types.ts';
import { type AgentOnMachine, machineWatch } from './machine-warnings.ts';
import type { Sources, Want } from './sources.ts';
import type { SupervisorOptions } from './types.ts';

type Agent = NonNullable<ObservedPane['agent']>;

const LOCKS: Record<string, RegExp> = {
  'registry-lock': /\/\.package-cache(-mutate)?$|\/\.cargo-lock$/,
  'queue-locked': /\/\.beads\/.*(\.db|lock)/i,
};

/** Every source of evidence on one host, and how often each is read. `since` asks for an answer newer than that. */
export function wantsOn(host: Host, sources: Sources, store: Store, config: Config, options: SupervisorOptions) {
  const { hurried, withoutRepos } = options;
  // Reads that are under way together share their round trips.
  const slots = host.isLocal ? 4 : 64;
  const get = <Value>(kind: string, about: string, want: Omit<Want<Value>, 'id' | 'lane'>) =>
    sources.get({ id: `${kind} ${host.name} ${about}`, lane: { name: `${kind} ${host.name}`, slots }, ...want });
  const on = (name: string, target: string) => ({ name, target: host.isLocal ? target : `${host.name}:${target}` });
  const askMachine = machineWatch(host, store, config);

  return {
    machine: (swarm: string, agents: () => AgentOnMachine[]) =>
      get('machine', swarm, { everyMs: MINUTE, read: () => askMachine(swarm, agents()) }),

    // Nothing is asked about a repo until it is located.
    worktree: (cwd: string): Sourced<Worktree> =>
      withoutRepos
        ? { status: 'stale' }
        : get('worktree', cwd, { shown: on('git', cwd), everyMs: MINUTE, read: () => locateWorktree(host, cwd) }),

    history: (worktree: Worktree, since: number) =>
      get('history', worktree.root, {
        shown: on('git', worktree.root),
        everyMs: host.isLocal ? MINUTE : 15 * SECOND,
        freshAfter: since,
        read: () => readHistory(host, worktree),
        watch: host.isLocal ? (wake) => watchFolders(watchedPaths(worktree), wake) : undefined,
      }),

    changes: (worktree: Worktree, since: number) =>
      get('changes', worktree.root, {
        shown: on('git', worktree.root),
        everyMs: 5 * MINUTE,
        freshAfter: since,
        costly: true,
        read: () => readChanges(host, worktree),
      }),

    review: (worktree: Worktree, keys: string[]) =>
      get('review', `${worktree.root} ${keys}`, {
        everyMs: 10 * MINUTE,
        read: () => readReview({ host, store, worktree }, keys),
        watch: (wake) => followReview({ host, store, worktree }, wake),
      }),

    conflicts: (swarm: string, worktrees: Worktree[], since: number) =>
      get('conflicts', `${swarm} ${worktrees.map(({ root }) => root)}`, {
        shown: { name: 'merges', target: swarm },
        everyMs: 5 * MINUTE,
        freshAfter: since,
        costly: true,
        read: () => predictConflicts(host, worktrees),
      }),

    queue: (repo: string, since: number) =>
      get<Queue>('queue', repo, {
        shown: on('queue', repo),
        everyMs: MINUTE,
        freshAfter: since,
        costly: ({ kind }) => kind !== 'tasks',
        read: () => readQueue({ host, store, repo, settings: config.queue }),
        watch: (wake) => followQueue(store, repo, wake),
      }),

    coordination: (repo: string, since: number) =>
      get('coordination', repo, {
        shown: on('coordination', repo),
        everyMs: 30 * SECOND,
        freshAfter: since,
        read: () => readCoordination(store, repo),
        watch: (wake) => followCoordination(store, repo, wake),
      }),

    heartbeats: (swarm: string, conversations: string[], since: number) =>
      get<Heartbeats>('heartbeats', swarm, {
        shown: { name: 'heartbeats', target: swarm },
        everyMs: 30 * SECOND,
        freshAfter: since,
        read: () => {
          const found = readHeartbeats(store, { sessions: [swarm, ...conversations] });
          return found.beats.length + found.unreadable.length > 0 ? found : undefined;
        },
        flaw: ({ unreadable: [torn] }) => torn && `skipped ${torn.path}: ${torn.problem}`,
      }),

    trail: (pane: ObservedPane, { profile, process }: Agent, swarm: string, root: string | undefined, since: number) =>
      get<Trail>('trail', `${pane.key} ${processOf(pane)}`, {
        // Scripts know this source by its first name.
        shown: { name: 'side-channel', target: swarm },
        everyMs: pane.reading.state !== 'working' ? 10 * MINUTE : host.isLocal ? MINUTE : 5 * SECOND,
        freshAfter: hurried ? 0 : since,
        changeMark: host.isLocal ? filesMark : undefined,
        isRoutine: pane.reading.state === 'working' ? onlyWorkedOn : undefined,
        read: () => {
          const reading = hurried && !pane.reading.answer ? undefined : pane.reading;
          return readTrail(host, { profile, process, cwd: pane.cwd, root, reading });
        },
      }),

    children: (pane: ObservedPane, agent: Agent, swarm: string, conversation: string | undefined, since: number) =>
      get('children', `${pane.key} ${processOf(pane)}`, {
        shown: { name: 'processes', target: swarm },
        everyMs: MINUTE,
        freshAfter: since,
        read: () => readChildren(host, agent, conversation),
      }),

    surroundings: (pane: ObservedPane, launch: LaunchRecord | undefined) =>
      get('environment', `${pane.key} ${processOf(pane)}`, {
        everyMs: Number.POSITIVE_INFINITY,
        read: () => readSurroundings(pane, launch, config.agents),
      }),

    quota: (command: string[], about: { agent: string; pane: string; account?: string }, since: number) =>
      get('quota', `${about.agent} ${about.account}`, {
        shown: on('quota', [about.agent, about.account].filter(Boolean).join(' ')),
        everyMs: 5 * MINUTE,
        freshAfter: since,
        read: () => readQuota(host, command, about),
      }),

    lockHolders: (flag: string) => {
      const lock = LOCKS[flag];
      const read = async () =>
        (await host.processes.holdersOf(lock ?? /^$/)).map(
          ({ pid, argv }) => `pid ${pid} (${argv.slice(0, 2).join(' ')})`,
        );
      return lock && get('locks', flag, { everyMs: MINUTE, costly: true, read });
    },

    templates: (repo: string, since: number) =>
      get('templates', repo, {
        shown: on('templates', repo),
        everyMs: MINUTE,
        freshAfter: since,
        read: () => (host.isLocal ? readTemplates(repo) : undefined),
        flaw: ({ problem }) => problem,
      }),
  };
}

export type Wants = ReturnType<typeof wantsOn>;

/**
 * A working agent takes a step every few seconds, and may go straight on to another turn. Unless that raises a sign or
 * ends badly, the swarm need not be judged for it. When the agent stops, its screen says so.
 */
export function onlyWorkedOn(before: Trail, after: Trail): boolean {
  const withoutWork = (trail: Trail) => {
    const { turns, turn, pending, progress, lastAnswer, usage, contextUsedPercent, quota, ...rest } = trail;
    return [turn === 'ended' ? 'running' : turn, rest];
  };
  const first = after.turns.findIndex(({ id }) => id === before.turns.at(-1)?.id);
  const since = first < 0 ? [] : after.turns.slice(first);
  const wentWell = since.every(({ ending = 'finished' }) => ending === 'finished');
  return [1, 2].includes(since.length) && wentWell && dequal(withoutWork(before), withoutWork(after));
}

function watchFolders(paths: string[], wake: () => void): () => void {
  const ignored = (path: string) => !paths.includes(path) && !path.endsWith('/HEAD');
  const watcher = import('chokidar').then(({ watch }) =>
    // The poll covers for a watch that fails.
    watch(paths, { depth: 0, ignoreInitial: true, ignored })
      .on('all', wake)
      .on('error', () => {}),
  );
  return () => void watcher.then((opened) => opened.close());
}
