import { fill, type Variables } from '../templates/fill.ts';
import { sourceOf } from '../templates/override.ts';
import { quoted, withoutMentions } from '../templates/quote.ts';
import { oneLine } from '../text/inert.ts';
import type { PaneFacts } from './facts.ts';

/** What tend says to a pane. A repo can override each in its templates folder. */
export const PROMPTS = {
  continue: 'If your task is unfinished, carry on with it. If it is finished, say so, and start nothing new.',
  'take-item':
    'Your next work item is {{id}}: "{{title}}". Do it, commit it and close the item. If you cannot, name the blocker.{{#description}}\n\n{{description}}{{/description}}',
  'finish-item':
    'You still hold {{id}}: "{{title}}". Finish it, commit it and close the item, or release it and name the blocker.',
  'commit-work':
    'You have uncommitted work in {{files}}. Check it and commit those files by name, and no others, or say why it should not be committed.',
  'verify-handoff':
    'You say that the work awaits a review, and {{doubt}}. Run the checks yourself, commit the work and close it, then give the commit hash.',
  'show-artifact': 'You say the work is done, but {{doubt}}. Show the commit that finishes it, or do what is left.',
  'repair-build':
    'Your last build failed{{#command}}: {{command}}{{/command}}. Repair only that, commit, and return to your task.',
  'new-pass': 'You say that this pass was covered already. Review the recent changes for {{pass}} instead.',
  'queue-locked':
    'The work queue was locked{{#holders}} by {{holders}}{{/holders}}. Try once more. If it is still locked, use its no-database mode if it has one, and carry on with your task. Do not delete lock files.',
  'mail-down':
    "Your last call to the mail server failed. Stop retrying it. Treat a work item's assignee as its lock, and carry on with your task.",
  probe: 'Carry on with your task from where it stopped.',
  retry: 'The last request failed with an error. Carry on with your task from where it stopped.',
  resume: 'The usage limit has reset. Carry on with your task from where it stopped.',
  ping: 'You have shown no progress for a while. Say in one line where you are, then carry on.',
  resend:
    'Your last turn hung and was interrupted. Check what is already done, then carry on.{{#request}} The request was: {{request}}{{/request}}',
  declined:
    'That was declined{{#why}}: {{why}}{{/why}}. Do not try it again, or reach the same end another way. Carry on with your task without it, and say at the end what is left undone.',
  'nobody-here':
    'Nobody is here to approve that, so it was declined. Do what you can without it, and say at the end what is left undone.',
  loop: 'You were stopped because you are repeating yourself: {{evidence}}. Try another approach, or name what blocks you and stop.',
  overdue: 'This is overdue: {{evidence}}. Give its result, or name what blocks it.',
  'unbacked-claim':
    'Your last answer is not backed by what you ran: {{evidence}}. Run it now, mend what fails, and report the true result.{{#output}}\n\n{{output}}{{/output}}',
  'check-failed':
    'The check "{{command}}" fails after your turn. Mend the cause without weakening the check. If it is not in your changes, or something blocks you, say so. Its output ends:\n\n{{output}}',
  restarted: 'You were restarted. Check what is already done, then carry on with your task.',
  'ship-or-surface':
    'This worktree has had no commit for {{window}}. Within 15 minutes, either commit one working piece of your own changes, by name, or name the one thing that blocks you.',
  handoff:
    'Your context is nearly full. Write {{file}} for your successor: the task, the orders that you work under, what is done, what is left, decisions made, and the files involved. Then stop.',
  'take-over':
    'You are taking over from another agent. Its notes follow. Check what is already done, and carry on with the task that they describe.{{#mode}} You are {{name}}, one of several agents in this repo, and your mode is {{mode}}. Commit only your own files, by name. Never stash, reset, clean or switch branches, and do not push.{{/mode}}',
  narrow:
    'Your reservation "{{glob}}" keeps {{by}} from "{{wanted}}". Release it, and reserve only the files that you are editing.',
  'merge-conflict':
    'Your branch would conflict with {{other}} in {{files}}. Keep further edits out of those files where you can, and say whether your changes there are needed.',
} as const;

type PromptName = keyof typeof PROMPTS;

/** Texts that keep their lines. */
interface Blocks {
  /** A person's own prompt, which goes back exactly as it was. */
  request?: string;
  /** What a command printed. */
  output?: string;
  /** A work item's text. */
  description?: string;
}

/** Nothing is cut. Values come from queues, repos and screens, so each becomes one line that attaches no file. */
export function prompt(
  pane: PaneFacts,
  name: PromptName,
  values: Record<string, string | undefined> = {},
  blocks: Blocks = {},
): string {
  const variables: Variables = {
    ...Object.fromEntries(Object.entries(values).map(([key, value]) => [key, value && asData(oneLine(value))])),
    ...blocks,
    ...(blocks.description && { description: quoted(asData(blocks.description)) }),
    ...(blocks.output && { output: quoted(asData(blocks.output)) }),
  };
  const override = pane.template(name);
  return override === undefined ? fill(PROMPTS[name], variables) : fill(override, variables, sourceOf(name));
}

const asData = (value: string): string => value.replace(/(?<![\w/\\])@/g, withoutMentions);
