import { beganBy } from '../policy/began-by.ts';
import type { Pane } from '../policy/facts.ts';
import { shownSigns } from '../policy/news.ts';
import { excerpt } from '../text/excerpt.ts';
import { totalOf } from '../trail/tally.ts';
import type { Sign, Trail, Turn, TurnEnding } from '../trail/types.ts';

const TASK_LENGTH = 200;
/** A prompt such as "go on" or "yes" names no task. */
const TELLING_LENGTH = 16;

/** What fronts show of what an agent was asked and what it did. JSON only, and small. */
export interface TrailView {
  /** What it was asked to do. */
  task?: string;
  /** Those of the running or latest turn, and any that the operator has not seen. */
  shownSigns: Sign[];
  /** Which of the configured accounts it runs under. */
  account?: string;
  /** Of its whole conversation. */
  tokens?: number;
  /** An estimate in US dollars. */
  cost?: number;
  lastTurn?: { number: number; ending?: TurnEnding; steps: number; check?: { passed?: boolean } };
}

export function trailView(pane: Pane): TrailView {
  const trail = pane.trail.value;
  const last = trail?.turns.at(-1);
  return {
    task: (trail && taskOf(trail, pane)) ?? pane.reading.lastPrompt,
    shownSigns: shownSigns(pane),
    account: pane.account,
    tokens: (trail && totalOf(trail.usage.tokens)) || undefined,
    cost: trail?.usage.cost || undefined,
    lastTurn: last && {
      number: last.number,
      ending: last.ending,
      steps: last.stepCount,
      check: last.steps.findLast(({ check }) => check)?.check,
    },
  };
}

/** Redacting a long prompt is the costly part. */
const shortened = new WeakMap<object, { text: string; task: string }>();

/** The latest prompt that names a task. tend's reminders name none, and its hand-outs go by the task's title. */
function taskOf({ turns, firstPrompt, source }: Trail, { record, queue, name }: Pane): string | undefined {
  const { inFlight = [], closed = [], ready = [] } = queue.value ?? {};
  const titleOf = (id: string | undefined) => [...inFlight, ...closed, ...ready].find((item) => item.id === id)?.title;
  const named = (turn: Turn): string | undefined => {
    if (turn.sender !== 'person' || turn.prompt.length < TELLING_LENGTH) return undefined;
    const past = beganBy(turn, record.actions);
    if (!past || past.action === 'send' || past.action === 'replace') return turn.prompt;
    return past.action === 'nudge' ? titleOf(past.item) : undefined;
  };
  const asked = turns.findLast(named);
  const text = (asked && named(asked)) ?? inFlight.find(({ assignee }) => assignee === name)?.title ?? firstPrompt;
  if (!text) return undefined;
  const key = source ?? turns;
  if (shortened.get(key)?.text !== text) shortened.set(key, { text, task: excerpt(text, TASK_LENGTH) });
  return shortened.get(key)?.task;
}
