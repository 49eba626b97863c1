import type { WorkItem } from '../evidence/types.ts';
import { needsOperator } from '../policy/calls.ts';
import { known, nameOf, onePer, type Pane, type Sourced } from '../policy/facts.ts';
import type { JudgedPane, Judgement } from '../policy/judge.ts';
import { isSeen, signsOf } from '../policy/news.ts';
import { excerpt } from '../text/excerpt.ts';
import { redactAll } from '../text/secrets.ts';
import { plural, someOf } from '../text/words.ts';
import type { LiveSwarm, SeenAgent, Standing } from './stored.ts';

const MOST = { items: 1000, commits: 200, files: 200, characters: 600 };
const STOPS_WORK = ['rate-limited', 'held-up', 'stuck'];

/** A reason's own count is out of date by the time that the wait ends. */
const SO_FAR = /(?<=no progress) for .*| \d+ times$/;

/** What only the supervisor knows of a pane. */
export type Whereabouts = (pane: Pane) => { host: string; startedAt?: number };

/** A swarm as it is now, in the form that the db keeps. */
export function liveSwarm(judgement: Judgement, whereabouts: Whereabouts): LiveSwarm {
  const agents = judgement.panes.map((judged) => seenAgent(judged, judgement, whereabouts(judged.pane)));
  const startedAt = Math.min(judgement.swarm.memory.startedAt, ...agents.map((agent) => agent.startedAt));
  return { standing: redactAll(standingOf(judgement, startedAt)), agents };
}

/** Why a pane does no work, unless that is because it has none. */
export const holdUpOf = (judged: JudgedPane): string | undefined =>
  STOPS_WORK.includes(judged.finding.branch) || judged.attention === 'asked'
    ? brief(judged.finding.reason.replace(SO_FAR, ''))
    : undefined;

export const brief = (text = ''): string | undefined => excerpt(text, MOST.characters) || undefined;

function seenAgent(judged: JudgedPane, { swarm }: Judgement, where: ReturnType<Whereabouts>): SeenAgent {
  const { pane, finding } = judged;
  const { host, startedAt = swarm.memory.startedAt } = where;
  const trail = pane.trail.value;
  const isOnlyDone = finding.branch === 'nudge' && !finding.needsPerson && judged.attention !== 'asked';
  const holdUp = holdUpOf(judged);
  return {
    id: pane.key,
    formerKeys: pane.record.formerKeys ?? [],
    swarm: swarm.name,
    pane: pane.id,
    name: nameOf(pane),
    holder: pane.name,
    agent: pane.agent,
    host,
    root: pane.root,
    repo: pane.repo,
    branch: pane.history.value?.branch,
    startedAt,
    seenAt: swarm.now,
    state: pane.state,
    needs: needsOperator(judged) && !isOnlyDone ? brief(finding.reason) : undefined,
    waiting: holdUp ? { reason: holdUp, since: pane.memory.since } : undefined,
    asked: brief(trail?.firstPrompt ?? pane.reading.lastPrompt),
    said: brief(trail?.lastAnswer ?? pane.reading.answer),
    commits: (pane.history.value?.commits ?? [])
      .filter(({ at }) => at + 1000 > Math.min(startedAt, swarm.memory.startedAt))
      .slice(0, MOST.commits)
      .map((commit) => ({ ...commit, subject: brief(commit.subject) ?? '' })),
    work: pane.work && { own: pane.work.own.slice(0, MOST.files), lines: pane.work.lines },
    hasCheck: pane.work && !!pane.check,
    signs: signsOf(pane).map(({ id, key, evidence, at = startedAt, over }) => ({
      id,
      key,
      evidence,
      at,
      open: !over && !isSeen(pane, key),
    })),
    usage: trail && trail.turns.length > 0 ? trail.usage : undefined,
  };
}

function standingOf({ swarm, panes, verdict, warnings }: Judgement, startedAt: number): Standing {
  const repos = onePer('repo', swarm.panes);
  const queues = repos.flatMap(({ queue }) => queue.value ?? []);
  const dated = (list: WorkItem[], closed: boolean) =>
    list.map(({ id, title, assignee, createdAt, updatedAt }) => ({
      id,
      title,
      assignee,
      createdAt,
      updatedAt,
      closed,
    }));
  const changedAt = ({ createdAt = 0, updatedAt = 0, closed }: Standing['items'][number]) =>
    closed ? updatedAt : createdAt;
  const queue = queueState(repos);
  const undecided = panes.filter(({ standing }) => standing === 'unexplained');
  const jobs = swarm.panes.flatMap((pane) => [
    ...(pane.record.owner && pane.process ? [`${pane.record.owner.workflow} still runs ${nameOf(pane)}`] : []),
    ...((pane.record.standDown?.until ?? 0) > swarm.now ? [`${nameOf(pane)} is due to be resumed`] : []),
  ]);
  return {
    swarm: swarm.name,
    startedAt,
    at: swarm.now,
    branch: verdict.branch,
    queue,
    items: queues
      .flatMap(({ ready, inFlight, blocked, closed }) => [
        ...dated([...ready, ...inFlight, ...blocked], false),
        ...dated(closed, true),
      ])
      .sort((a, b) => changedAt(a) - changedAt(b))
      .slice(-MOST.items),
    inFlight: queues.flatMap(({ inFlight }) => inFlight.map(({ id, title, assignee }) => ({ id, title, assignee }))),
    ticks: swarm.memory.tick.count,
    unchangedTicks: swarm.memory.inFlight.unchangedTicks,
    degraded: swarm.panes.flatMap((pane) =>
      [pane.history, pane.changes, pane.queue].flatMap(({ problem }: Sourced<unknown>) => problem ?? []),
    ),
    risks: [
      ...panes
        .filter(({ standing }) => standing === 'unexplained' || standing === 'blocked')
        .map(
          ({ pane, standing, reason }) => `${nameOf(pane)}${standing === 'blocked' ? ' is blocked' : ''}: ${reason}`,
        ),
      ...onePer('root', swarm.panes).flatMap(({ root, changes }) =>
        changes.value?.files.length ? `${plural(changes.value.files.length, 'uncommitted file')} in ${root}` : [],
      ),
      ...swarm.mergeConflicts.map(({ roots, files }) => `${roots.join(' and ')} would conflict in ${someOf(files)}`),
      ...warnings.map(({ text, panes: ids }) =>
        ids.length > 0 ? `${text}: ${someOf(swarm.panes.filter(({ id }) => ids.includes(id)).map(nameOf))}` : text,
      ),
    ],
    checklist: [
      checked('No job of tend is still running', jobs),
      checked(
        'Every pane is explained',
        undecided.map(({ pane }) => nameOf(pane)),
      ),
      checked('The state of the queue is known', queue === 'unknown' ? ['the queue does not answer'] : []),
      checked(
        'No reservation or mail is stale',
        repos.flatMap((pane) => leftovers(pane, swarm.panes)),
      ),
    ],
  };
}

export const checked = (check: string, faults: string[]) => ({
  check,
  passed: faults.length === 0,
  detail: someOf(faults, 8),
});

function queueState(repos: Pane[]): Standing['queue'] {
  if (!repos.every(({ queue }) => known(queue))) return 'unknown';
  const any = (list: 'inFlight' | 'ready' | 'blocked') => repos.some(({ queue }) => queue.value?.[list].length);
  return any('inFlight') ? 'active' : any('ready') ? 'ready' : any('blocked') ? 'blocked-only' : 'dry';
}

function leftovers({ coordination }: Pane, panes: Pane[]): string[] {
  if (!known(coordination)) return ['reservations and mail cannot be read'];
  const working = (name: string) => panes.some((pane) => pane.name === name && pane.state === 'working');
  const { reservations = [], unreadMail = {} } = coordination.value ?? {};
  return [
    ...reservations.filter(({ holder }) => !working(holder)).map(({ holder, glob }) => `${holder} holds ${glob}`),
    ...Object.entries(unreadMail)
      .filter(([name]) => !working(name))
      .map(([name, { count }]) => `${name} has ${count} unread`),
  ];
}
