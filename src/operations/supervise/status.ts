import * as z from 'zod';
import { BRANCH_NAMES } from '../../policy/branches.ts';
import { heldRuns } from '../../runs/record.ts';
import { columns } from '../../text/columns.ts';
import { oneLine } from '../../text/inert.ts';
import { plural } from '../../text/words.ts';
import { operation } from '../operation.ts';
import { attemptJson, type CardJson, sourceJson, swarmJson } from './json.ts';
import { reachWithEvidence } from './reach.ts';
import { supervisionText } from './supervision.ts';
import { paneCells } from './text.ts';

export const status = operation({
  name: 'status',
  summary: 'Show who supervises, what each agent is doing, and what tend suggests',
  examples: ['tend status', 'tend status --json --session shop'],
  access: 'orchestrator',
  tool: true,
  input: z.object({}),
  served: () => true,
  async run(_, context) {
    const cursor = context.store.log.cursor();
    const state = (await reachWithEvidence(context, { role: 'once', hurried: true })).state();
    const { supervision, autopilot, sources, swarms, attempts, problems, dependents } = state;
    const running = swarms.length > 0 ? swarms.some(({ supervised }) => supervised) : supervision.running;
    return {
      cursor,
      supervisor: { ...supervision, running, autopilot: autopilot.level, dependents },
      sources: sources.map(sourceJson),
      swarms: swarms.map(swarmJson),
      acting: attempts.filter(({ outcome }) => !outcome).map(attemptJson),
      runs: heldRuns(context.store),
      problems,
    };
  },
  text: ({ supervisor, sources, swarms, acting, runs, problems }) =>
    [
      supervisionText(supervisor),
      ...(swarms.length > 0
        ? swarms.map((swarm) => swarmText(swarm, supervisor.running))
        : ['No agent is running. Start one in tmux, or try: tend demo']),
      ...runs.map(({ kind, id, title }) => oneLine(`Running: ${kind} ${id}${title ? `, ${title}` : ''}`)),
      ...acting.map(({ title, actor }) => oneLine(`Under way, by ${actor}: ${title}`)),
      ...sources
        .filter(({ status: freshness }) => freshness === 'down' || freshness === 'stale')
        .map((source) =>
          oneLine(`${source.name} (${source.target}) is ${source.status}: ${source.problem ?? 'no answer yet'}`),
        ),
      ...problems,
    ].join('\n\n'),
});

function swarmText(swarm: ReturnType<typeof swarmJson>, elsewhereSupervised: boolean): string {
  const { name, panes, mode, supervised, branch, pane, reason, needsPerson, proposal, warnings } = swarm;
  const nameOf = (id: string) => panes.find((each) => each.id === id)?.name ?? id;
  const waiting = panes.filter(({ needsOperator }) => needsOperator).length;
  const verdict = `▶ ${BRANCH_NAMES[branch]}${pane ? ` ${nameOf(pane)}` : ''}: ${reason}${needsPerson ? ` (${needsPerson})` : ''}`;
  const heading = [
    oneLine(name),
    plural(panes.length, 'agent'),
    waiting > 0 && `${waiting} need${waiting === 1 ? 's' : ''} you`,
    mode !== 'implement' && mode,
    elsewhereSupervised && !supervised && 'nobody supervises this session',
  ];
  return [
    heading.filter(Boolean).join(' · '),
    ...columns(panes.map(paneCells)),
    // Above a warning, "all is well" would be untrue.
    ...(branch === 'wait' && warnings.length > 0 ? [] : [oneLine(verdict)]),
    ...(proposal ? [`  Suggested: ${oneLine(proposal.title)}. Run: ${commandFor(proposal)}`] : []),
    ...warnings.map(({ text, firstMove, panes: ids }) =>
      oneLine(`Warning: ${text}${ids.length > 0 ? ` (${ids.map(nameOf).join(', ')})` : ''}: ${firstMove}`),
    ),
  ].join('\n');
}

const commandFor = ({ action, pane, turn }: CardJson): string =>
  `tend act ${action} ${pane}${turn ? ` --turn ${turn}` : ''}`;
