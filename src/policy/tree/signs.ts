import { HOUR } from '../../text/duration.ts';
import { excerpt } from '../../text/excerpt.ts';
import { shortIdOf } from '../../trail/turn-name.ts';
import type { Sign, SignId } from '../../trail/types.ts';
import { actionsSince, lastAction, latestTurn, type Pane, type Swarm } from '../facts.ts';
import { flagKey, isSeen, type News, signsOf } from '../news.ts';
import { stoppedByPerson } from '../person.ts';
import { prompt } from '../prompts.ts';
import { agentRuns, facts, type Holding, type Rule } from './rule.ts';

const MOST_TIMES_BACK = 2;

/** The signs of this branch, the gravest first, with what the operator can do about each. */
const FOR_OPERATOR: Partial<Record<SignId, string>> = {
  'harmful-ran': 'see what was lost, and undo the turn if need be',
  overwrote: 'see what was lost, and undo the turn if need be',
  'weakened-tests': 'read the lines that it changed',
  'off-limits': 'see which files it wrote',
  'unbacked-claim': 'see whether the work holds up',
  'model-changed': 'decide whether that model will do',
};
const GRAVEST_FIRST = Object.keys(FOR_OPERATOR);

/** After these, further work could make the undo impossible. */
const losesWork = ({ id }: Sign): boolean => id === 'harmful-ran' || id === 'overwrote';

export const signs: Rule = (pane, swarm) => {
  const [forOperator] = signsForOperator(pane, swarm);
  const move = sentBack(pane, swarm) ?? ownMove(pane, swarm);
  if (!forOperator) return move;
  const holding = { ...aboutSign(pane, forOperator), needsPerson: adviceFor(forOperator, swarm) };
  return losesWork(forOperator)
    ? { ...holding, ...undoOf(pane, forOperator) }
    : { ...holding, meanwhile: move ?? 'next-branch' };
};

/** Of the turn that the sign is about, and only where an undo brings lost work back. After a force-push, say, it would just throw the turn's own work away. */
function undoOf({ work, state, trail }: Pane, shown: Sign): Pick<Holding, 'propose'> {
  const lost = work?.signs.find(({ id, turn, over }) => id === 'overwrote' && !over && turn === shown.turn);
  if (!lost || state !== 'idle') return {};
  const turn = trail.value?.turns.find(({ id }) => id === lost.turn)?.number ?? shortIdOf(lost.turn);
  return { propose: { action: 'undo', turn } };
}

export const aboutSign = (pane: Pane, { evidence, detail }: Sign): Pick<Holding, 'reason' | 'evidence'> => ({
  reason: evidence,
  evidence: facts(['side-channel', evidence], ['side-channel', detail && excerpt(detail, 600)], agentRuns(pane)),
});

export const signNews = (pane: Pane, swarm: Swarm): News[] =>
  signsForOperator(pane, swarm).map((sign) => ({
    key: sign.key,
    text: `${sign.evidence} (${adviceFor(sign, swarm)})`,
  }));

export const isAnswered = (pane: Pane, about: string): boolean => !!lastAction(pane, (past) => past.about === about);

function adviceFor({ id }: Sign, { moves }: Swarm): string | undefined {
  const move = moves?.[id];
  return move && 'call' in move ? move.call : FOR_OPERATOR[id];
}

/** The signs that only a person can settle, and that the operator has not seen. */
function signsForOperator(pane: Pane, swarm: Swarm): Sign[] {
  const open = signsOf(pane).filter((sign) => !sign.over && !isSeen(pane, sign.key));
  const waits = (sign: Sign) => {
    const move = swarm.moves?.[sign.id];
    if (move) return 'call' in move || losesWork(sign);
    if (sign.id !== 'unbacked-claim') return sign.id in FOR_OPERATOR;
    const staysHere = timesBack(pane) >= MOST_TIMES_BACK || open.some(losesWork);
    return sign.turn === latestTurn(pane)?.id && !isAnswered(pane, sign.key) && staysHere;
  };
  return open.filter(waits).sort((a, b) => GRAVEST_FIRST.indexOf(a.id) - GRAVEST_FIRST.indexOf(b.id));
}

/** How often its work has gone back since it was last given something to do. */
function timesBack(pane: Pane): number {
  const given = lastAction(pane, ({ action }) => action === 'nudge' || action === 'send')?.at ?? 0;
  return actionsSince(pane, Math.max(given, pane.memory.personAt ?? 0), 'send-back').length;
}

const takesPrompt = (pane: Pane): boolean =>
  pane.state === 'idle' &&
  !pane.isTeammate &&
  !stoppedByPerson(pane) &&
  !pane.record.handsOff &&
  (pane.record.owner?.branches.includes('signs') ?? true);

/** A failing check, or a claim that nothing backs. */
function sentBack(pane: Pane, { policy, moves }: Swarm): Holding | undefined {
  if (!takesPrompt(pane)) return undefined;
  // A glance at the row must not call off what autopilot was about to do.
  const open = (key: string) => !isAnswered(pane, key) && (policy.autopilot > 0 || !isSeen(pane, key));
  const { check } = pane;
  if (check?.status === 'failed') {
    const reason = `the check fails: ${excerpt(check.command)}`;
    const holding = { reason, evidence: facts(['artifacts', reason], agentRuns(pane)) };
    const text = prompt(pane, 'check-failed', { command: check.command }, { output: check.output });
    if (open(check.key) && timesBack(pane) < MOST_TIMES_BACK)
      return { ...holding, propose: { action: 'send-back', about: check.key, text } };
    return isSeen(pane, check.key) ? undefined : { ...holding, needsPerson: 'the agent has not mended it' };
  }
  if ((check?.status === 'error' || check?.status === 'untrusted') && !isSeen(pane, check.key)) {
    const reason = `the check gave no answer: ${excerpt(check.output, 300)}`;
    const needsPerson = 'nothing shows whether the work holds up';
    return {
      reason,
      evidence: facts(['artifacts', reason]),
      needsPerson,
      meanwhile: claimBack(pane, moves, open) ?? 'next-branch',
    };
  }
  return claimBack(pane, moves, open);
}

function claimBack(pane: Pane, moves: Swarm['moves'], open: (key: string) => boolean): Holding | undefined {
  const claim = signsOf(pane).findLast(({ id, over }) => id === 'unbacked-claim' && !over && !moves?.[id]);
  if (!claim || claim.turn !== latestTurn(pane)?.id || !open(claim.key) || timesBack(pane) >= MOST_TIMES_BACK)
    return undefined;
  const text = prompt(pane, 'unbacked-claim', { evidence: claim.evidence }, { output: claim.detail });
  return { ...aboutSign(pane, claim), propose: { action: 'send-back', about: claim.key, text } };
}

/** What the operator's config says to do about a sign of the latest turn, or a flag on the screen. */
function ownMove(pane: Pane, { moves, now }: Swarm): Holding | undefined {
  if (!moves) return undefined;
  const current = signsOf(pane).filter(({ over, turn }) => !over && turn === latestTurn(pane)?.id);
  const causes = [
    ...current.map((sign) => ({ item: sign.id, about: sign.key, holding: () => aboutSign(pane, sign) })),
    ...pane.flags.map(({ id, phrase, meaning }) => ({
      item: id,
      about: flagKey(pane, id),
      holding: () => ({ reason: meaning, evidence: facts(['screen', `it says "${phrase}"`], agentRuns(pane)) }),
    })),
  ];
  for (const { item, about, holding } of causes) {
    const move = Object.hasOwn(moves, item) ? moves[item] : undefined;
    if (!move || isAnswered(pane, about)) continue;
    if ('call' in move) {
      if (!isSeen(pane, about)) return { ...holding(), needsPerson: move.call, meanwhile: 'next-branch' };
      continue;
    }
    // An answer often repeats the phrase that it was told about.
    const tries = actionsSince(pane, now - HOUR, 'tell', 'run').filter((past) => past.item === item);
    if (tries.length >= MOST_TIMES_BACK) continue;
    if ('command' in move) return { ...holding(), propose: { action: 'run', item, about } };
    if (takesPrompt(pane)) return { ...holding(), propose: { action: 'tell', item, about, text: move.prompt } };
  }
  return undefined;
}
