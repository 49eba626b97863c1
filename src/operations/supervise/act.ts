import * as z from 'zod';
import { InputError } from '../../errors.ts';
import { ACTIONS } from '../../policy/actions.ts';
import { supervisorsOf } from '../../supervisor/presence.ts';
import { serverPath } from '../../tmux/server-path.ts';
import { turnName } from '../../trail/turn-name.ts';
import { operation } from '../operation.ts';
import { approvalFields, confirmAndCarryOut, outcomeCode, outcomeText } from './confirm.ts';
import { paneField, reachWithEvidence } from './reach.ts';
import { textFrom } from './text-from.ts';
import { untilResumed } from './until-resumed.ts';

const WITH_TEXT = [
  'nudge',
  'send',
  'probe',
  'retry',
  'resume',
  'ship-or-surface',
  'ping',
  'replace',
  'narrow',
  'decline',
  'answer',
  'tell',
  'send-back',
  'restart',
  'rotate',
  'relaunch',
  'kill',
  'respawn',
  'new-pane',
];

export const act = operation({
  name: 'act',
  summary: 'Act on an agent, after showing what will be done and why',
  examples: [
    'tend act decline %4 --yes',
    'tend act decline %4 --text "Open a pull request instead" --yes',
    'tend act answer %4 --text "Use Postgres" --yes',
    'tend act choose %4 --option "SQLite" --yes',
    'tend act restart %2 --dry-run',
    'tend act kill %2 --force --why "it ignores interrupts" --yes',
  ],
  access: 'orchestrator',
  tool: true,
  input: z.object({
    action: z.enum(ACTIONS).describe('what to do'),
    pane: paneField,
    text: z
      .string()
      .optional()
      .describe("a prompt in place of the action's own, the reason for a decline, or an answer; - reads it from stdin"),
    option: z.string().optional().describe('for choose: the label of the option, or a part that only it has'),
    item: z.string().optional().describe('for renew and release: the reservation'),
    to: z.string().optional().describe('for handoff: another agent, such as codex, that takes the work'),
    turn: turnName
      .optional()
      .describe('for undo: the turn, by its number or id; by default the latest that changed a file'),
    fresh: z.boolean().optional().describe('for restarts: start a new conversation'),
    wait: z
      .boolean()
      .default(true)
      .describe('for cool-down with no supervisor running: return at once, and never resume'),
    ...approvalFields,
  }),
  positional: ['action', 'pane'],
  async *run(input, context) {
    const { action, pane, option, item, fresh, to, turn } = input;
    if (input.text !== undefined && !WITH_TEXT.includes(action)) throw new InputError(`${action} takes no --text`);
    if (to !== undefined && action !== 'handoff') throw new InputError(`${action} takes no --to`);
    if (turn !== undefined && action !== 'undo') throw new InputError(`${action} takes no --turn`);
    const text = await textFrom(input.text, context);
    const waits =
      action === 'cool-down' &&
      input.wait &&
      !input.dryRun &&
      supervisorsOf(context.store, serverPath(context.options.socket)).length === 0 &&
      (await context.caller()).access === 'operator';
    // Only a stop rests on what the other worktrees hold.
    const changesOf = action === 'stop' ? undefined : [pane];
    const supervisor = await reachWithEvidence(
      context,
      waits ? { role: 'lead', auto: 0 } : { role: 'once', changesOf },
    );
    const card = await supervisor.preview(supervisor.prepare({ action, pane, text, option, item, fresh, to, turn }));
    if (action === 'choose' && card.option === undefined) throw new InputError('name the option with --option');

    for await (const output of confirmAndCarryOut(supervisor, [card], input, context)) {
      yield output;
      const leads = supervisor.state().swarms.some(({ name, leading }) => name === card.swarm && leading);
      if (waits && leads && output.outcome === 'landed')
        await untilResumed(supervisor, card.pane, card.until ?? 0, context);
    }
  },
  text: outcomeText,
  exitCode: outcomeCode,
});
