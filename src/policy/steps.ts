import { askHeadline } from '../agents/reading/ask.ts';
import type { Dialog } from '../agents/types.ts';
import { shellLine } from '../host/quote.ts';
import { localTime, shortDuration } from '../text/duration.ts';
import { excerpt } from '../text/excerpt.ts';
import { plural, someOf } from '../text/words.ts';
import type { Action } from './actions.ts';
import { nameOf, type Pane, type Swarm } from './facts.ts';
import { optionFor, turnRuns } from './guards.ts';
import { launchSteps } from './launch.ts';
import type { ActionRequest, Card } from './types.ts';

const TITLES: Partial<Record<Action, (id: string, request: ActionRequest) => string>> = {
  nudge: (id, { item }) => (item ? `Give ${id} the task ${item}` : `Tell ${id} to carry on`),
  send: (id, { audience = 1 }) => `Send a prompt to ${audience > 1 ? `${id} and ${audience - 1} more` : id}`,
  probe: (id) => `Test whether ${id} is still limited`,
  'ship-or-surface': (id) => `Ask ${id} for a commit, or for what blocks it`,
  retry: (id) => `Tell ${id} to try again`,
  resume: (id) => `Tell ${id} to carry on after its limit`,
  ping: (id) => `Ask ${id} where it is`,
  'send-back': (id) => `Send the failure back to ${id}`,
  tell: (id) => `Send ${id} a prompt about it`,
  run: (id, { item }) => `Run your command for ${item} in ${id}`,
  flush: (id) => `Submit the text in ${id}`,
  clear: (id) => `Clear the input of ${id}`,
  accept: (id) => `Accept the dialog in ${id}`,
  decline: (id, { text }) => (text ? `Decline, and tell ${id} why` : `Decline the dialog in ${id}`),
  answer: (id) => `Answer the question of ${id}`,
  choose: (id, { option }) => `Choose "${option ?? ''}" in ${id}`,
  replace: (id) => `Interrupt ${id} and prompt it anew`,
  'cool-down': (id) => `Let ${id} wait for its limit to reset, then resume it`,
  rotate: (id) => `Switch ${id} to another account`,
  handoff: (id, { to }) => `Hand the work of ${id} to ${to ?? 'a fresh conversation'}`,
  kill: (id) => `Kill and relaunch ${id}`,
  'new-pane': (id) => `Move ${id} to a new pane`,
  undo: (id, { turn }) => `Undo ${turn ? `turn ${turn}` : 'the latest changes'} of ${id}`,
  narrow: (id) => `Ask ${id} to keep off contested files`,
  renew: (_, { item }) => `Renew reservation ${item ?? ''}`,
  release: (_, { item }) => `Release reservation ${item ?? ''}`,
  'stand-down': (id) => `Let ${id} rest until there is work`,
  shutdown: (id) => `Shut ${id} down`,
};

export function titleOf(request: ActionRequest, pane: Pane, swarm: Swarm): string {
  const { action } = request;
  if (action === 'stop') return `Stop ${swarm.name} and write its report`;
  const ask = action === 'accept' && pane.reading.dialog?.ask;
  if (ask) {
    const what = ask.kind === 'command' ? `run ${askHeadline(ask)}` : `${ask.change} ${someOf(ask.paths) || 'a file'}`;
    return `Let ${nameOf(pane)} ${excerpt(what, 80)}`;
  }
  return (
    TITLES[action]?.(nameOf(pane), request) ?? `${action.charAt(0).toUpperCase()}${action.slice(1)} ${nameOf(pane)}`
  );
}

/** What a dialog is about, in one line. */
export const subjectOf = (dialog: Dialog | undefined): string =>
  (dialog?.ask && askHeadline(dialog.ask)) || dialog?.subject || dialog?.question || '';

/** What will be done, in order. The text itself stands beside these on the card. */
export function stepsOf(
  card: ActionRequest & Pick<Card, 'until' | 'launch' | 'run'>,
  pane: Pane,
  swarm: Swarm,
): string[] {
  const { dialog, input } = pane.reading;
  const draft = () => `"${excerpt(input?.text ?? '', 200)}"`;
  const interrupt = turnRuns(pane) ? ['interrupt the turn'] : [];
  const type = card.text ? ['paste the text, check that the input holds it alone, submit it'] : [];

  switch (card.action) {
    case 'accept':
    case 'choose':
    case 'decline': {
      const label = card.action === 'decline' ? undefined : dialog && optionFor(dialog, card)?.label;
      return [
        `${label ? `choose "${label}"` : 'say no'} for: ${dialog?.subject || dialog?.question || 'no dialog'}`,
        ...(card.text ? ['give the agent the text as the reason'] : []),
      ];
    }
    case 'answer':
      return [`type the text as the answer to: ${dialog?.question ?? 'no dialog'}`];
    case 'run':
      return [`run ${shellLine(card.run ?? [])}`];
    case 'undo':
      return ['change the files as the diff shows; no commit or branch is touched'];
    case 'flush':
      return [`save the input, then submit ${draft()}`];
    case 'clear':
      return [`save the input, then delete ${draft()}`];
    case 'interrupt':
      return ['interrupt the turn'];
    case 'replace':
      return [
        ...interrupt,
        ...(pane.reading.queued.length > 0 ? ['send any message that a person has queued, as it is'] : []),
        'save and clear what the input holds',
        ...type,
      ];
    case 'cool-down':
      return [
        `stand down for ${shortDuration((card.until ?? 0) - swarm.now)}, until ${localTime(card.until ?? 0).slice(0, -3)}`,
        'then send one prompt to continue, unless the agent has resumed by itself',
      ];
    case 'stand-down':
      return ['record that the pane stands down; nothing is typed'];
    case 'stop':
      return [`stand ${plural(swarm.panes.length, 'pane')} down; nothing is typed`, 'save the report'];
    case 'renew':
    case 'release':
      return [
        `${card.action} ${pane.coordination.value?.reservations.find(({ id }) => id === card.item)?.glob ?? card.item}`,
      ];
    default:
      return launchSteps(card, pane) ?? type;
  }
}
