import { MINUTE } from '../text/duration.ts';
import type { SeenAgent, Standing } from './stored.ts';
import type { AgentTally } from './tally.ts';
import type { AgentReport, Report, ReportedCommit } from './types.ts';

const MOST_ASKED = 5;
/** Agents often close an item first and commit a moment later. */
const COMMIT_AFTER_CLOSING_MS = 5 * MINUTE;

/** All that the db has of one agent. */
export interface AgentHistory {
  swarm: string;
  seen?: SeenAgent;
  isRunning: boolean;
  /** It was running when its tmux server stopped, and has not been brought back. */
  isLost: boolean;
  tally: AgentTally;
}

export function placeOf({ seen, tally: { known } }: AgentHistory) {
  const root = seen?.root ?? known.root;
  return root === undefined
    ? undefined
    : {
        host: seen?.host ?? known.host ?? /^(.*):%/.exec(known.pane ?? '')?.[1] ?? 'local',
        root,
        repo: seen?.repo ?? known.repo ?? root,
      };
}

export function agentReport(history: AgentHistory, commits: ReportedCommit[], since: number, now: number): AgentReport {
  const { seen, tally, isRunning } = history;
  const { turns } = tally;
  const last = turns.at(-1);
  if (seen?.waiting && seen.state !== 'gone')
    tally.addWait({
      reason: seen.waiting.reason,
      ms: (isRunning ? now : seen.seenAt) - Math.max(since, seen.waiting.since),
    });
  const signs = [...tally.signs, ...(seen?.signs.filter(({ at }) => at >= since) ?? [])];
  const prompts = [
    ...new Set([
      ...(turns.some(({ number }) => number === 1) ? [] : [seen?.asked]),
      ...turns.map(({ prompt, isCorrection }) => (isCorrection ? undefined : prompt)),
    ]),
  ];
  const asked = prompts.filter((prompt): prompt is string => Boolean(prompt));
  const ownRun = turns.findLast(({ check }) => check?.passed !== undefined)?.check;
  const actions = [...tally.actions.values()];
  const taken = Object.values(tally.counts).flatMap(({ refused, ...others }) => Object.values(others));
  return {
    name: seen?.name ?? tally.known.name ?? tally.known.pane ?? 'an agent',
    pane: seen?.pane ?? tally.known.pane,
    agent: seen?.agent ?? last?.agent,
    repo: placeOf(history)?.repo,
    root: placeOf(history)?.root,
    branch: seen?.branch,
    state: isRunning && seen ? seen.state : 'gone',
    asked: asked.length > MOST_ASKED ? [...asked.slice(0, 1), ...asked.slice(1 - MOST_ASKED)] : asked,
    askedMore: Math.max(0, asked.length - MOST_ASKED) + tally.droppedPrompts || undefined,
    said: seen?.said ?? last?.answer,
    cutShort: last?.ending === 'finished' ? undefined : last?.ending,
    commits,
    ...changesOf(history, since),
    check: tally.check
      ? {
          command: tally.check.command,
          status: tally.check.status,
          outdated: tally.changedAt > tally.check.at || undefined,
        }
      : ownRun && {
          command: ownRun.command,
          status: ownRun.passed ? 'passed when it ran it' : 'failed when it ran it',
        },
    signs: [...new Map(signs.map(({ id, key, evidence }) => [key, { id, evidence }])).values()],
    actions,
    earlierActions: sum(taken) - sum(actions.map(({ times }) => times)),
    waits: tally.waits,
    waitedMs: tally.waitedMs,
    ...usageOf(history, since),
  };
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function changesOf({ tally, seen }: AgentHistory, since: number): Pick<AgentReport, 'files' | 'leastFiles' | 'lines'> {
  const isInTurn = seen?.state === 'working' || seen?.state === 'dialog';
  const work = isInTurn && seen.startedAt >= since ? seen.work : undefined;
  const files = [...new Set([...tally.files, ...(work?.own ?? [])])];
  return {
    files,
    leastFiles: tally.leastFiles && Math.max(tally.leastFiles, files.length),
    lines: work?.lines ?? tally.lines,
  };
}

function usageOf(
  { tally: { turns, tokens, cost }, seen }: AgentHistory,
  since: number,
): Pick<AgentReport, 'tokens' | 'cost'> {
  // Turns are summed up only while someone supervises, and the transcript's total covers just one conversation.
  const whole = seen && seen.startedAt >= since ? seen.usage : undefined;
  if (turns.length === 0 || (whole && whole.tokens.output > tokens.output)) return whole ?? {};
  return { tokens, cost: cost || undefined };
}

/** What the operator should deal with first. */
export function needsOf({ seen, isLost }: AgentHistory, report: AgentReport): string[] {
  const open = seen?.signs.filter((sign) => sign.open).map(({ evidence }) => evidence) ?? [];
  const needs = seen?.needs && !open.some((evidence) => seen.needs?.includes(evidence)) ? [seen.needs] : [];
  const check =
    report.check?.status === 'failed' && seen?.hasCheck !== false && !seen?.needs?.includes(report.check.command);
  const lost = isLost ? ['it was running when tmux stopped. `tend restore` brings it back'] : [];
  return [...lost, ...needs, ...open, ...(check ? [`the check fails: ${report.check?.command}`] : [])];
}

/** The closed items that nothing shows to be done. */
export function unverified(
  closed: Standing['items'],
  agents: [AgentHistory, AgentReport][],
  all: ReportedCommit[],
): Report['unverified'] {
  return closed.flatMap(({ id, title, assignee, createdAt = 0, updatedAt = 0 }, index) => {
    const [, agent] = agents.find(([{ seen }]) => assignee !== undefined && seen?.holder === assignee) ?? [];
    const previous = closed.slice(0, index).findLast((item) => assignee && item.assignee === assignee)?.updatedAt ?? 0;
    const others = new Set(agents.flatMap(([, one]) => (agent && one !== agent ? one.commits : [])));
    const isFor = (commit: ReportedCommit) => {
      const at = Date.parse(commit.at);
      const inTime = at + 1000 > Math.max(createdAt, previous) && at < updatedAt + COMMIT_AFTER_CLOSING_MS;
      return commit.subject.split(/[^\w.-]+/).includes(id) || (inTime && !others.has(commit));
    };
    const isLatest = !closed.slice(index + 1).some((item) => item.assignee === assignee);
    const why = !all.some(isFor)
      ? 'no commit was made for it'
      : isLatest && agent?.check?.status === 'failed' && 'the check fails';
    return why ? { id, title, assignee, why } : [];
  });
}
