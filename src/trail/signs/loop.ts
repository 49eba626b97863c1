import { SECOND } from '../../text/duration.ts';
import type { StepRecord } from '../records.ts';
import { stepName } from '../wording.ts';
import type { Finding, TurnContext } from './context.ts';
import { roundsAsked } from './wishes.ts';

const ROUNDS = 5;
const LONGEST_CYCLE = 5;
/** A wait for a job that takes this long is patience, and `overdue` says when it has been too much. */
const REAL_WAIT_MS = 3 * SECOND;

const hasFailed = ({ step }: StepRecord) => step.outcome === 'failed' || step.check?.passed === false;
// Codex calls `wait` for as long as a command runs, however short it makes each one.
const isPatient = ({ waits, step }: StepRecord) =>
  waits && (step.tool === 'wait' || (step.endedAt ?? 0) - (step.at ?? 0) > REAL_WAIT_MS);

/** Steps that go round with the same results. An agent and each of its subagents are looked at apart. */
export function loops({ unattended, turn, isLatest, prompts }: TurnContext): Finding[] {
  if (unattended.length < ROUNDS - 1) return [];
  const least = Math.max(turn.heldBackLoop ? ROUNDS - 1 : ROUNDS, roundsAsked(prompts.at(-1) ?? '') + 1);
  const ended = unattended.filter((record) => record.facts.fingerprint && !isPatient(record));
  return [...new Set(ended.map(({ parent }) => parent))].flatMap((parent) => {
    const steps = ended.filter((record) => record.parent === parent);
    const found = cycles(steps, least);
    const counted = new Set(found.flatMap(({ proof }) => proof));
    const all = [
      ...found,
      ...repeatedFailures(steps, Math.max(least, ROUNDS)).filter(
        ({ proof }) => !proof.some((step) => counted.has(step)),
      ),
    ];
    const goesOn = isLatest && (!turn.end || unattended.some(({ isOpen }) => isOpen));
    return all
      .filter(({ proof }) => proof.at(-1)?.turn === turn && !wasWorthWaiting(proof, steps))
      .map((loop) => ({
        ...loop,
        over: !goesOn || !steps.slice(-LONGEST_CYCLE).includes(loop.proof.at(-1) as StepRecord),
      }));
  });
}

/** It slept between its tries or waited for a job, and the very next try brought other news and no failure. */
function wasWorthWaiting(proof: StepRecord[], steps: StepRecord[]): boolean {
  const last = proof.at(-1) as StepRecord;
  const next = steps[steps.indexOf(last) + 1];
  const isWait = last.waits || /\bsleep \d/.test(last.step.command ?? '');
  const isSameWait = isWait && next?.step.tool === last.step.tool && next.step.command === last.step.command;
  return !!next && isSameWait && !hasFailed(next) && next.facts.fingerprint !== last.facts.fingerprint;
}

function cycles(steps: StepRecord[], least: number): Finding[] {
  const found: Finding[] = [];
  const same = (a: number, b: number) => steps[a]?.facts.fingerprint === steps[b]?.facts.fingerprint;
  for (let start = 0; start < steps.length; start++) {
    for (let length = 1; length <= LONGEST_CYCLE; length++) {
      let end = start + length;
      while (end < steps.length && same(end, end - length)) end++;
      const rounds = Math.floor((end - start) / length);
      if (rounds < least) continue;
      found.push(finding(steps.slice(start, start + length), rounds, steps.slice(start, end)));
      start = end - 1;
      break;
    }
  }
  return found;
}

/** The same failure, with nothing between but looking around and changes that had been tried before. */
function repeatedFailures(steps: StepRecord[], least: number): Finding[] {
  const runs: StepRecord[][] = [];
  const current = new Map<string | undefined, StepRecord[]>();
  const tried = new Set<string | undefined>();
  for (const record of steps) {
    const { step, facts } = record;
    const changes = step.kind === 'edit' ? step.outcome === 'ok' : step.kind === 'command' && !facts.onlyReads;
    if (hasFailed(record)) {
      const run = current.get(facts.fingerprint) ?? [];
      current.set(facts.fingerprint, run);
      if (run.push(record) === least) runs.push(run);
    } else if ((changes || step.kind === 'subagent') && !tried.has(facts.fingerprint)) current.clear();
    tried.add(facts.fingerprint);
  }
  return runs.map((run) => finding(run.slice(0, 1), run.length, run));
}

function finding(cycle: StepRecord[], rounds: number, proof: StepRecord[]): Finding {
  const failure = cycle.findLast(hasFailed);
  const names = [...new Set(cycle.map(({ step }) => `\`${stepName(step, 60)}\``))].join(', ');
  const alone = failure ? 'has failed the same way' : 'has given the same result';
  return {
    about: String(cycle.map(({ facts }) => facts.fingerprint).sort()),
    evidence:
      cycle.length > 1
        ? `It has gone round the same steps ${rounds} times: ${names}`
        : `${names} ${alone} ${rounds} times`,
    detail: failure?.step.output,
    proof,
  };
}
