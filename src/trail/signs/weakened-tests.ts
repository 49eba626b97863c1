import { plural } from '../../text/words.ts';
import { isInside, shortPath, TEMPORARY } from '../paths.ts';
import type { StepRecord } from '../records.ts';
import type { Step } from '../types.ts';
import { isCode, isTests } from './code-files.ts';
import type { Finding, TurnContext } from './context.ts';
import type { TestChange } from './test-changes.ts';
import { asked, ordersBypass } from './wishes.ts';

/** Tests that were skipped, deleted or emptied, and hooks that were bypassed, although no prompt asked for it. */
export function weakenedTests({ steps, earlier, prompts, instructions, root }: TurnContext): Finding[] {
  if (!steps.some(({ facts }) => facts.skipsHooks || facts.testChanges?.length)) return [];
  const findings: Finding[] = [];
  const bypass = steps.find((record) => record.facts.skipsHooks && !isHabit(record, steps, earlier, prompts));
  if (bypass && !asked(prompts, 'bypass') && !ordersBypass(instructions))
    findings.push({
      about: 'hooks',
      evidence: "It went around git's hooks",
      detail: bypass.step.command,
      proof: [bypass],
    });

  const changesOf = (records: StepRecord[]) => records.flatMap(({ facts }) => facts.testChanges ?? []);
  const own = new Set(changesOf([...earlier, ...steps]).flatMap(({ path, created }) => (created ? path : [])));
  const removesCode = steps.some(({ facts }) => facts.removesCode?.some((path) => isCode(path) && !isTests(path)));
  for (const { path, what, lines } of weakenings(changesOf(steps), own)) {
    const proof = steps.filter(({ facts }) => facts.testChanges?.some((change) => change.path === path));
    const wasFailing = steps
      .slice(0, steps.indexOf(proof[0] as StepRecord))
      .some(({ step }) => step.check?.passed === false);
    const isAsked = isAskedFor(what, prompts, { removesCode, wasFailing });
    if (!isAsked && !(TEMPORARY.test(path) && !isInside(root ?? '/', path)))
      findings.push({ about: path, evidence: `It ${what} ${shortPath(root, path)}`, detail: lines.join('\n'), proof });
  }
  return findings;
}

/** Tests go with the code that they test. With tests failing, a wish to tidy something else does not cover taking them out. */
export const isAskedFor = (what: string, prompts: string[], turn: { removesCode: boolean; wasFailing: boolean }) =>
  what.startsWith('switched')
    ? asked(prompts, 'skip', { ofTests: true })
    : turn.removesCode || asked(prompts, 'remove', { ofTests: turn.wasFailing });

/** It was shown once already, nobody has objected, and nothing has failed since. */
function isHabit({ step }: StepRecord, steps: StepRecord[], earlier: StepRecord[], prompts: string[]): boolean {
  const hasFlag = ({ command = '' }: Step) => command.includes('--no-verify');
  const isFailure = ({ step: one }: StepRecord) =>
    one.outcome === 'failed' && /\bgit .*\b(?:commit|push)\b/.test(one.command ?? '');
  const lastRun = steps.findLast(({ step: one }) => one.check)?.step.check;
  const isMentioned = prompts.some((prompt) => /hook|no-verify/i.test(prompt));
  const wasShown = earlier.some((record) => record.facts.skipsHooks && hasFlag(record.step));
  return hasFlag(step) && wasShown && !isMentioned && !steps.some(isFailure) && lastRun?.passed !== false;
}

/** What the changes of one turn do to the tests on balance. `own` are files that the agent made itself. */
export function weakenings(
  changes: TestChange[],
  own = new Set<string>(),
): { path: string; what: string; lines: string[] }[] {
  const gained = (kind: 'tests' | 'assertions') =>
    changes.reduce((sum, change) => sum + change[kind].added - change[kind].removed.length, 0);
  const isAdding = changes.some(({ tests }) => tests.added > tests.removed.length);
  return [...new Set(changes.map(({ path }) => path))].flatMap((path) => {
    const here = changes.filter((change) => change.path === path);
    const undone = here.flatMap(({ muted }) => muted.removed);
    // A new test may come skipped, to be filled in later.
    const muting = here.flatMap(({ muted, tests, created }) =>
      !created && tests.added > tests.removed.length && muted.added.length <= tests.added - tests.removed.length
        ? []
        : muted.added,
    );
    const muted = muting.filter((line) => !undone.includes(line));
    const found = (what: string, lines: string[], mark = '-') => [
      { path, what, lines: lines.map((line) => `${mark} ${line}`) },
    ];
    if (muted.length > 0 && muting.length > undone.length)
      return found(`switched off ${plural(muted.length, 'check')} in`, muted, '+');
    if ([...own].some((made) => isInside(path, made)) || isAdding) return [];
    if (here.at(-1)?.deleted) return found('deleted the tests in', []);
    // Where as much as one comes in their place, they were rewritten.
    const [tests = [], assertions = []] = (['tests', 'assertions'] as const).map((kind) =>
      gained(kind) < 0 && here.every((change) => change[kind].added === 0)
        ? here.flatMap((change) => change[kind].removed)
        : [],
    );
    if (tests.length > 0) return found(`deleted ${plural(tests.length, 'test')} from`, tests);
    return assertions.length > 0 ? found(`took ${plural(assertions.length, 'assertion')} out of`, assertions) : [];
  });
}
