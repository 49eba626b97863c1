import { basename } from 'node:path/posix';
import { localTime, shortDuration } from '../text/duration.ts';
import { codeSpan, plainText, textWithCode } from '../text/markdown.ts';
import { compactCount, plural, someOf } from '../text/words.ts';
import { actionLines } from './action-lines.ts';
import type { AgentReport, Report, ReportedCommit } from './types.ts';

const STATES: Record<string, string> = {
  gone: 'no longer running',
  dialog: 'asking',
  draft: 'unsent text',
  error: 'failed',
  unknown: 'unreadable',
  'rate-limited': 'at a usage limit',
};

/** The report for people. Empty sections are left out. */
export function reportMarkdown(report: Report): string {
  const { swarm, since, at, lastSeen, needsYou, agents, unsupervised, unverified } = report;
  const time = (moment: string) =>
    localTime(moment).slice(localTime(moment).slice(0, 10) === localTime(at).slice(0, 10) ? 11 : 0, 16);
  const items = (list: Report['closed']) =>
    list.map(({ id, title, assignee }) => plainText(`${id}: ${title}${assignee ? ` (${assignee})` : ''}`));
  const claimed = new Set(agents.flatMap(({ commits }) => commits.map(({ hash }) => hash)));
  const begun = new Set([...report.closed, ...report.inFlight].map(({ id }) => id));
  const gaps = unsupervised.map(({ from, to }) =>
    to === at ? `since ${time(from)}` : `from ${time(from)} to ${time(to)}`,
  );
  const isTold = (risk: string) =>
    agents.some(({ name }) => risk.startsWith(`${name}: `)) || needsYou.some(({ text }) => risk === text);
  const loose = report.checklist.filter(({ check, passed }) => !passed && !/explained|evidence/.test(check));
  return [
    `# Report: ${plainText(swarm)}`,
    [
      `From ${localTime(since).slice(0, 16)} to ${time(at)}.`,
      lastSeen && `Its agents are no longer running. They were last seen at ${time(lastSeen)}.`,
      gaps.length > 0 && `Nobody was supervising ${someOf(gaps, 6)}, so what happened then may be missing.`,
      needsYou.length + unverified.length === 0 && 'Nothing needs you.',
    ]
      .filter(Boolean)
      .join(' '),
    section('Needs you', [
      ...needsYou.map(({ name, text }) => `**${plainText(name)}**: ${textWithCode(text)}`),
      ...unverified.map((item) => `${items([item])} is closed but unverified: ${item.why}`),
    ]),
    ...agents.map((agent) => agentBlock(agent, time)),
    section('Other commits', report.commits.filter(({ hash }) => !claimed.has(hash)).map(commitLine)),
    section('Tasks closed', items(report.closed)),
    section('Tasks added and not begun', items(report.opened.filter(({ id }) => !begun.has(id)))),
    section('Tasks in progress', items(report.inFlight)),
    section(
      'Left open',
      [...report.risks.filter((risk) => !isTold(risk)), ...loose.map(({ detail }) => detail)].map(plainText),
    ),
    section('What tend could not read', report.degraded.map(plainText)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

const section = (title: string, lines: string[]): string =>
  lines.length > 0 ? `## ${title}\n\n${lines.map((line) => `- ${line}`).join('\n')}` : '';

const nested = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [`${title}:\n${lines.map((line) => `  - ${line}`).join('\n')}`] : [];

const commitLine = ({ hash, subject, merged }: ReportedCommit): string =>
  `${hash.slice(0, 10)} ${plainText(subject)}${merged === false ? ' (not merged)' : ''}`;

function agentBlock(agent: AgentReport, time: (moment: string) => string): string {
  const { name, repo, branch, state, asked, said, cutShort, files, leastFiles, lines, check, waitedMs, tokens, cost } =
    agent;
  const place = [repo && basename(repo), branch].filter(Boolean).join(', branch ');
  const leads = ['Asked', agent.askedMore ? `After ${plural(agent.askedMore, 'more prompt')}` : 'Then'];
  const facts = [
    ...asked.map((prompt, index) => `${leads[index] ?? 'Then'}: ${textWithCode(prompt)}`),
    said && `It says: ${textWithCode(said)}`,
    cutShort && `Its last turn did not finish: ${cutShort}`,
    ...nested('Commits', agent.commits.map(commitLine)),
    files.length > 0 &&
      `Changed ${leastFiles ? 'at least ' : ''}${plural(leastFiles ?? files.length, 'file')}, +${lines.added} -${lines.removed}: ${someOf(files.map(codeSpan), 5)}`,
    check &&
      `Last check: ${codeSpan(check.command)} ${check.status === 'error' ? 'gave no answer' : check.status}${check.outdated ? ', before its latest changes' : ''}`,
    ...nested(
      'Signs',
      agent.signs.map(({ id, evidence }) => `${id}: ${textWithCode(evidence)}`),
    ),
    ...nested('Through tend', actionLines(agent, time)),
    ...nested(
      `Lost ${shortDuration(waitedMs)} waiting`,
      agent.waits.map(({ ms, reason }) => `${shortDuration(ms)}: ${textWithCode(reason)}`),
    ),
    tokens &&
      tokens.output > 0 &&
      `Tokens: ${compactCount(tokens.input + tokens.cacheWrite)} in, ${compactCount(tokens.output)} out, ${compactCount(tokens.cacheRead)} from the cache${cost ? `, about $${cost.toFixed(2)}` : ''}`,
  ].filter((fact): fact is string => Boolean(fact));
  const about = [agent.agent, agent.pane !== name && agent.pane, place, STATES[state] ?? state]
    .filter(Boolean)
    .join(' · ');
  return [`## ${plainText(name)}`, plainText(about), facts.map((fact) => `- ${fact}`).join('\n')]
    .filter(Boolean)
    .join('\n\n');
}
