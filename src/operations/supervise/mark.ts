import * as z from 'zod';
import type { Profile } from '../../agents/types.ts';
import { InputError } from '../../errors.ts';
import type { ObservedPane } from '../../observer/types.ts';
import { budget } from '../../policy/budget.ts';
import type { PaneRecord } from '../../policy/pane-record.ts';
import { swarmOf } from '../../records/panes.ts';
import { operation } from '../operation.ts';
import { paneField, reach, reachWithEvidence } from './reach.ts';

function bindingTo(agent: string, pane: ObservedPane, profiles: Profile[]): PaneRecord['binding'] {
  const names = profiles.map(({ name }) => name);
  if (!names.includes(agent)) throw new InputError(`there is no agent "${agent}"; tend knows ${names.join(', ')}`);
  if (pane.agent && !pane.agent.behind) throw new InputError(`tend sees the agent in ${pane.id} already`);
  if (pane.atShell || pane.dead || pane.isSelf || !pane.foreground)
    throw new InputError(`${pane.id} runs no program that an agent could be behind`);
  return { agent, process: pane.foreground.stamp };
}

export const mark = operation({
  name: 'mark',
  summary: 'Mark a pane hands-off, blocked or read, name it, or let its agent orchestrate',
  examples: [
    'tend mark %3 --hands-off',
    'tend mark %3 --blocked "needs the staging key" --taken-by ops',
    'tend mark %1 --grant --why "it coordinates the others"',
  ],
  access: 'operator',
  input: z.object({
    pane: paneField,
    handsOff: z.boolean().optional().describe('autopilot leaves it alone, and it is not nudged'),
    handsOn: z.boolean().optional().describe('tend it again'),
    blocked: z.string().trim().min(1).optional().describe('what blocks it; this lasts until its next turn'),
    takenBy: z.string().trim().min(1).default('operator').describe('who takes the blocker'),
    unblocked: z.boolean().optional().describe('end its blocker or stand-down'),
    grant: z.boolean().optional().describe('let its agent see status, wait and intervene'),
    revoke: z.boolean().optional().describe('take that grant back'),
    name: z
      .string()
      .regex(/^[a-z][\w.-]{0,63}$/i, 'a name starts with a letter and has only letters, digits, ".", "_" and "-"')
      .refine((name) => !/^(all|operator|tend|autopilot|rule)$/i.test(name), 'tend uses that name itself')
      .optional()
      .describe('the name that it goes by, also in tasks, reservations and mail'),
    budget: z
      .string()
      .refine((text) => budget.safeParse(text).success, 'expected tokens such as 20m, money such as 5usd, or "none"')
      .optional()
      .describe('what it may use, in place of the policy agent-budget'),
    agent: z.string().optional().describe('the agent that runs there behind ssh or an editor, so that tend may type'),
    unbind: z.boolean().optional().describe('take that back'),
    read: z.boolean().optional().describe('its latest answer and its signs have been read'),
    why: z.string().optional().describe('the reason, for the log'),
  }),
  positional: ['pane'],
  async run(input, context) {
    const { handsOff, handsOn, blocked, takenBy, unblocked, grant, revoke, name, read } = input;
    if ((handsOff && handsOn) || (grant && revoke) || (blocked && unblocked) || (input.agent && input.unbind))
      throw new InputError('those marks contradict each other');
    const change: Partial<PaneRecord> = {
      ...((handsOff || handsOn) && { handsOff }),
      ...((grant || revoke) && { granted: grant }),
      ...(blocked && { blocker: { reason: blocked, takenBy, at: Date.now() } }),
      ...(unblocked && { blocker: undefined, standDown: undefined }),
      ...(name && { name }),
      ...(input.unbind && { binding: undefined }),
      ...(input.budget && { budget: input.budget }),
    };
    if (Object.keys(change).length === 0 && !read && !input.agent)
      throw new InputError('give a mark, such as --hands-off; see tend mark --help');

    const supervisor = read
      ? await reachWithEvidence(context, { role: 'once', changesOf: [] })
      : await reach(context, { role: 'once', screensOnly: true });
    const observed = supervisor.observed(input.pane);
    const { id } = observed;
    if (input.agent) change.binding = bindingTo(input.agent, observed, await context.profiles());
    const swarm = input.agent ? swarmOf(observed) : supervisor.pane(id).swarm;
    const members = supervisor.state().swarms.flatMap(({ panes }) => panes);
    const namesake = members.find((pane) => pane.name === name && pane.id !== id && pane.swarm === swarm);
    if (namesake) throw new InputError(`${namesake.id} already has the name ${name}`);
    supervisor.mark(id, change, {
      actor: (await context.caller()).name,
      why: input.why ?? blocked ?? 'marked by the operator',
    });
    if (read) supervisor.markRead(id);
    if (input.agent) await supervisor.refresh();
    const { standing, record } = supervisor.pane(id);
    return {
      id,
      standing,
      handsOff: record.handsOff ?? false,
      granted: record.granted ?? false,
      name: record.name ?? id,
      budget: record.budget ?? null,
    };
  },
  text: ({ id, standing, handsOff, granted, name, budget }) =>
    [
      `${name.includes('%') ? id : `${id} is named ${name}, and`} is ${handsOff ? 'left alone' : 'supervised'}`,
      standing === 'blocked' && 'is blocked',
      granted && 'may orchestrate',
      budget && `has the budget ${budget}`,
    ]
      .filter(Boolean)
      .join(', '),
});
