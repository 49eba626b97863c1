// News is what the operator should hear of once, whatever the agent does next: signs, declines and budgets.

import { DAY } from '../text/duration.ts';
import { excerpt } from '../text/excerpt.ts';
import { shortIdOf, type TurnName } from '../trail/turn-name.ts';
import type { Sign } from '../trail/types.ts';
import { LOOP } from './actions.ts';
import { isUnattended } from './actors.ts';
import { budgetUses } from './budget.ts';
import { flagged, lastAction, latestTurn, type Pane, type PaneFacts, progressMark, type Swarm } from './facts.ts';
import type { PaneRecord, PastAction } from './pane-record.ts';

const KEPT_SEEN = 300;

export interface News {
  key: string;
  text: string;
}

export const signsOf = (pane: PaneFacts): Sign[] => [...(pane.trail.value?.signs ?? []), ...(pane.work?.signs ?? [])];

export const isSeen = ({ record }: PaneFacts, key: string): boolean => !!record.seenNews?.includes(key);

export const unseenSigns = (pane: PaneFacts): Sign[] => signsOf(pane).filter(({ key }) => !isSeen(pane, key));

/** The short id of the turn with this name, or of the latest that changed something. */
export function turnMeant({ trail, work }: PaneFacts, name: TurnName | undefined): string | undefined {
  if (typeof name === 'string') return name;
  const id = name ? trail.value?.turns.find(({ number }) => number === name)?.id : work?.latest?.id;
  return id && shortIdOf(id);
}

export function hasOnlySignsOf(pane: PaneFacts, name: TurnName | undefined): boolean {
  const meant = turnMeant(pane, name);
  return unseenSigns(pane).every(({ turn }) => shortIdOf(turn) === meant);
}

/** The ids that a row shows: the signs of the latest turn, and any that the operator has not seen. */
export function shownSigns(pane: PaneFacts): Sign[] {
  const latest = pane.trail.value?.turns.at(-1)?.id;
  return signsOf(pane).filter(({ key, turn }) => turn === latest || !isSeen(pane, key));
}

/** Names one showing of a flag. Its phrase stays on screen for some time, and counts once for each turn. */
export const flagKey = ({ memory }: Pane, id: string): string => `flag:${id}:${memory.turnStartedAt ?? 0}`;

/** The latest dialog that tend declined by itself, until the operator has seen that or has talked to the agent. */
export function unseenDecline(pane: Pane): PastAction | undefined {
  const past = lastAction(pane, ({ action, item }) => action === 'decline' && item !== LOOP);
  if (!past?.declined || !isUnattended(past) || isSeen(pane, past.id)) return undefined;
  const answered = lastAction(pane, (other) => other.at > past.at && !!other.typed && !isUnattended(other));
  return answered || (pane.memory.personAt ?? 0) > past.at ? undefined : past;
}

/** What was declined in the latest turn, by anyone. */
export function latestDecline(pane: Pane): string | undefined {
  const step = latestTurn(pane)?.steps.findLast(({ outcome }) => outcome === 'declined');
  if (step) return excerpt(step.command ?? (step.files.join(', ') || step.tool));
  const last = lastAction(pane);
  return last && (pane.memory.personAt ?? 0) < last.at ? last.declined : undefined;
}

/** What to store when the operator has looked at an agent. */
export function asSeen(pane: Pane): Pick<PaneRecord, 'seen' | 'seenNews'> {
  const keys = [
    ...signsOf(pane).map(({ key }) => key),
    ...pane.flags.map(({ id }) => flagKey(pane, id)),
    ...(pane.check && pane.check.status !== 'running' ? [pane.check.key] : []),
    ...[unseenDecline(pane)].flatMap((past) => past?.id ?? []),
  ];
  const seenNews = [...new Set([...(pane.record.seenNews ?? []), ...keys])];
  return { seen: progressMark(pane), seenNews: seenNews.slice(-Math.max(KEPT_SEEN, keys.length)) };
}

/** Whether there is anything that `asSeen` would clear. */
export const hasUnseenNews = (pane: Pane, { moves = {} }: Swarm): boolean =>
  unseenSigns(pane).length > 0 ||
  !!unseenDecline(pane) ||
  (!!pane.check && !['running', 'passed'].includes(pane.check.status) && !isSeen(pane, pane.check.key)) ||
  Object.keys(moves).some((id) => flagged(pane, id) && !isSeen(pane, flagKey(pane, id)));

export function declineNews(pane: Pane): News[] {
  const past = unseenDecline(pane);
  if (!past) return [];
  const earlier = lastAction(
    pane,
    (other) => other !== past && other.action === 'decline' && other.about === past.about,
  );
  if (earlier) return [{ key: `again:${past.about}`, text: `asked again for what was declined: ${past.declined}` }];
  const stopped = pane.state === 'idle' && !!past.endedAt;
  return stopped ? [{ key: past.id, text: `stopped after tend declined: ${past.declined}` }] : [];
}

const BUDGET_WORDS = {
  near: 'is near its budget',
  over: 'is over its budget, and gets no more prompts',
  unpriced: 'uses a model whose price is not known, so a budget in money cannot hold it',
};

/** The swarm's budget is told once, for its first pane. */
export const budgetNews = (pane: Pane, swarm: Swarm): News[] =>
  budgetUses(pane, swarm).flatMap(({ whose, status, text, key }) =>
    status === 'within' || (whose === 'swarm' && pane !== swarm.panes[0])
      ? []
      : [{ key, text: `${BUDGET_WORDS[status]}: ${text}` }],
  );

/** A machine that runs out of disk or memory is told of once a day, for the swarm's first pane. */
export const machineNews = (pane: Pane, { machine = [], panes, now }: Swarm): News[] =>
  machine
    .filter(({ id }) => pane === panes[0] && id !== 'leftovers')
    .map(({ id, text }) => ({ key: `${id}:${Math.floor(now / DAY)}`, text }));
