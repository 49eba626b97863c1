import type { State } from '../agents/types.ts';
import type { Action } from './actions.ts';
import type { Branch } from './branches.ts';
import { makeCard } from './card.ts';
import type { Pane, Swarm } from './facts.ts';
import { hasOnlySignsOf, turnMeant } from './news.ts';
import type { ActionRequest, Card, Finding } from './types.ts';

/** Besides its own proposal, the actions that a branch's evidence speaks for. */
const SUPPORTED: Partial<Record<Branch, Action[]>> = {
  'rate-limited': ['probe', 'resume', 'cool-down', 'rotate', 'handoff', 'choose', 'decline'],
  'held-up': ['accept', 'decline', 'choose', 'answer', 'flush', 'clear', 'retry', 'relaunch'],
  stuck: ['ping', 'interrupt', 'replace', 'restart'],
  signs: ['send', 'send-back', 'interrupt', 'replace'],
  'no-commits': ['ship-or-surface', 'interrupt', 'replace'],
  conflict: ['narrow', 'renew', 'release'],
  nudge: ['nudge', 'send', 'stand-down'],
};

const LAST_RESORTS: Action[] = ['kill', 'respawn', 'new-pane'];
const FOR_STATE: Record<State, Action[]> = {
  working: ['send', 'interrupt', 'replace', 'ping', 'ship-or-surface', 'handoff', 'restart', 'shutdown'],
  idle: ['nudge', 'send', 'stand-down', 'handoff', 'restart', 'shutdown'],
  draft: ['flush', 'clear', 'replace'],
  dialog: ['decline', 'accept'],
  'rate-limited': ['cool-down', 'probe', 'rotate', 'send', 'restart', 'shutdown'],
  error: ['retry', 'send', 'interrupt', 'handoff', 'restart', 'shutdown'],
  exited: ['relaunch'],
  unknown: [],
};

export function cardFor(request: ActionRequest, pane: Pane, swarm: Swarm, finding?: Finding): Card {
  const proposing = [finding, finding?.meanwhile].find(
    (one) =>
      one?.proposal?.action === request.action &&
      one.proposal.to === request.to &&
      turnMeant(pane, one.proposal.turn) === turnMeant(pane, request.turn),
  );
  const proposal = proposing?.proposal;
  // The reason for an undo must be about the turn that it takes back.
  const isAbout = request.action !== 'undo' || hasOnlySignsOf(pane, request.turn);
  const supporting = finding && isAbout && SUPPORTED[finding.branch]?.includes(request.action) ? finding : undefined;
  const { text, item, option } = request.text === undefined && proposal ? proposal : request;
  const filled = { ...request, text, item: request.item ?? item, option: request.option ?? option };
  return makeCard({ ...filled, about: request.about ?? proposal?.about }, pane, swarm, proposing ?? supporting);
}

export function offersFor(pane: Pane, swarm: Swarm, finding?: Finding): Card[] {
  const { dialog } = pane.reading;
  const proposal = finding?.proposal;
  const requests: Omit<ActionRequest, 'pane'>[] = [
    ...FOR_STATE[dialog ? 'dialog' : pane.state].map((action) => ({ action })),
    ...(dialog?.options.map(({ label, takesText }) =>
      takesText && dialog.kind === 'question'
        ? { action: 'answer' as const }
        : { action: 'choose' as const, option: label },
    ) ?? []),
    ...(pane.work?.latest ? [{ action: 'undo' as const }] : []),
    ...LAST_RESORTS.map((action) => ({ action })),
  ];
  const others = requests
    .filter(({ action, option }) => action !== proposal?.action || option !== proposal.option)
    .map((request) => cardFor({ ...request, pane: pane.id }, pane, swarm, finding));
  return proposal ? [proposal, ...others] : others;
}
