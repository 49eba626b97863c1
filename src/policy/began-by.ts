import { SECOND } from '../text/duration.ts';
import type { Turn } from '../trail/types.ts';
import { textMark } from './facts.ts';
import type { PastAction } from './pane-record.ts';

const LONGEST_SEND_MS = 15 * SECOND;

/** The action of tend's whose prompt began a turn. Time tells equal prompts apart, and the text finds one that was queued. */
export function beganBy({ startedAt = 0, prompt }: Turn, actions: PastAction[] = []): PastAction | undefined {
  const sent = actions.filter(({ typed }) => typed);
  const during = sent.findLast(({ at, endedAt = at + LONGEST_SEND_MS }) => at <= startedAt && startedAt <= endedAt);
  if (during || sent.length === 0) return during;
  const mark = textMark(prompt);
  return sent.findLast(({ typed }) => typed === mark);
}
