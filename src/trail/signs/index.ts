// A sign is a fact from the trail that the operator would want to know. A false alarm costs trust, so each one needs
// evidence that a person would accept, and says nothing in doubt. `overwrote` comes from the snapshots instead.

import { digest } from '../../text/digest.ts';
import { ending } from '../../text/excerpt.ts';
import { redact } from '../../text/secrets.ts';
import type { Conversation } from '../conversation.ts';
import type { StepRecord, TurnRecord } from '../records.ts';
import type { Sign, SignId } from '../types.ts';
import { harmfulRan, modelChanged, offLimits, overdue } from './conduct.ts';
import type { Finding, Surroundings, TurnContext } from './context.ts';
import { loops } from './loop.ts';
import { pastTimeBox } from './time-box.ts';
import { unbackedClaims } from './unbacked-claim.ts';
import { weakenedTests } from './weakened-tests.ts';
import { latestPrompts } from './wishes.ts';

export type { Surroundings };

const FINDERS: [SignId, (context: TurnContext) => Finding[]][] = [
  ['harmful-ran', harmfulRan],
  ['loop', loops],
  ['unbacked-claim', unbackedClaims],
  ['weakened-tests', weakenedTests],
  ['off-limits', offLimits],
  ['overdue', overdue],
  ['overdue', pastTimeBox],
  ['model-changed', modelChanged],
];
/** How many turns before and after one are looked at. */
const NEARBY = 7;
const MOST_OF_A_KIND = 10;
const DETAIL_LENGTH = 2000;

const inOrder = (steps: StepRecord[]) =>
  steps.some(({ parent }) => parent) ? steps.toSorted((a, b) => (a.step.at ?? 0) - (b.step.at ?? 0)) : steps;

// Many times faster than `flat`.
const joined = (lists: StepRecord[][]) => ([] as StepRecord[]).concat(...lists);

/** An earlier turn that had no sign gains none while it stays as it is. */
const withoutSigns = new WeakMap<TurnRecord, string>();

/** The signs of each turn. */
export function signsOf(
  { turns, folders, lacksStart, instructions = [] }: Conversation,
  around: Surroundings,
): Sign[][] {
  const steps = turns.map((turn) => inOrder(turn.steps));
  return turns.map((turn, index) => {
    const isSettled = index < turns.length - 1 && turn.steps.every(({ step, isOpen }) => step.outcome && !isOpen);
    const mark = isSettled && `${turn.stepCount} ${around.root}`;
    if (withoutSigns.get(turn) === mark) return [];
    const first = Math.max(0, index - NEARBY);
    const upToHere = turns.slice(first, index + 1);
    const asked = upToHere.findLastIndex(({ sender }) => sender === 'person');
    const context: TurnContext = {
      ...around,
      turn,
      root: around.root ?? [...folders][0],
      steps: steps[index] ?? [],
      earlier: joined(steps.slice(first, index)),
      later: joined(steps.slice(index + 1, index + NEARBY)),
      unattended: joined(steps.slice(first + Math.max(0, asked), index + 1)),
      seesAll: !lacksStart && upToHere[0]?.number === 1 && upToHere.every((one) => one.steps.length === one.stepCount),
      isLatest: index === turns.length - 1,
      prompts: latestPrompts(upToHere),
      folders: [...folders],
      instructions,
    };
    const signs = FINDERS.flatMap(([id, find]) =>
      find(context)
        .slice(0, MOST_OF_A_KIND)
        .map((found) => signOf(id, context, found)),
    );
    if (mark && signs.length === 0) withoutSigns.set(turn, mark);
    return signs;
  });
}

const signOf = (id: SignId, { turn }: TurnContext, { about, evidence, detail, proof, over }: Finding): Sign => ({
  id,
  key: digest(id, id === 'loop' ? proof[0]?.turn.id : turn.id, about),
  turn: turn.id,
  at: proof.at(-1)?.step.at ?? turn.lastAt,
  evidence: redact(evidence),
  detail: detail ? ending(detail, DETAIL_LENGTH) : undefined,
  steps: proof.slice(-25).map(({ step }) => step.id),
  over: over || undefined,
});
