import { posix } from 'node:path';
import { excerpt } from '../../text/excerpt.ts';
import { isInside, shortPath } from '../paths.ts';
import type { StepRecord, TurnRecord } from '../records.ts';
import { stepName } from '../wording.ts';
import { type Claim, claimsIn } from './claims.ts';
import { isCode } from './code-files.ts';
import type { Finding, TurnContext } from './context.ts';

const BY_NAME = / (?:--test-name-pattern|--testNamePattern|--grep|--filter|-run|-k|-t)[= ]/;
const BY_FILE = / \S*(?:[._](?:test|spec)\.\w+|\btest_\w+\.py)\b/;
/** A plain "all tests" often means those of one file. */
const OF_ALL =
  /\b(?:whole|full|entire|all \w+ and \w+) (?:test )?(?:suite|tests) (?:now |still )?(?:is |are )?(?:pass|green|clean)/i;
const OF_HOOK = /\bhooks?\b|\bpre-(?:commit|push)\b|\bhusky\b/i;
/** The runner of one language says nothing about the tests of another. */
const LANGUAGES = [
  /\b(?:pytest|unittest|tox)\b/,
  /\b(?:npm|pnpm|yarn|bun|jest|vitest)\b/,
  /\bgo test\b/,
  /\bcargo\b/,
  /\brspec\b/,
];

const claimed = new WeakMap<TurnRecord, { answer: string; inDoubt: boolean; claims: Claim[] }>();

/** What the answer of a finished turn states. */
export function claimsOf(turn: TurnRecord): Claim[] {
  if (turn.end?.how !== 'finished' || !turn.endsInMessage) return [];
  const answer = turn.messages.at(-1) ?? '';
  // Vague words take longest to find, and matter only after a run that did not pass.
  const inDoubt = turn.steps.some(({ step }) => step.check && !step.check.passed);
  const known = claimed.get(turn);
  if (known?.answer !== answer || known.inDoubt !== inDoubt)
    claimed.set(turn, { answer, inDoubt, claims: claimsIn(answer, inDoubt) });
  return claimed.get(turn)?.claims ?? [];
}

/** The answer says that the tests or the build pass, and the last such run failed or came before the last change. */
export function unbackedClaims(context: TurnContext): Finding[] {
  const { turn, steps, earlier, later, root } = context;
  if (claimsOf(turn).length === 0) return [];
  const history = [...earlier, ...steps];
  const codeIn = ({ facts }: StepRecord) =>
    facts.wrote?.find((path) => isCode(path) && (!root || !path.startsWith('/') || isInside(root, path)));

  for (const { kind, text } of claimsOf(turn)) {
    // A runner that tend does not know shows that it is one only when it fails.
    const runners = new Set(
      history.flatMap((record) => (isRun(record, kind) && record.step.check ? record.step.command : [])),
    );
    const backs = (record: StepRecord) =>
      !record.facts.ranNoTest &&
      (isRun(record, kind) || runners.has(record.step.command) || (OF_HOOK.test(text) && ranHooks(record)));
    const at = decidingRun(history, backs, OF_ALL.test(text));
    if (kind === 'vague' && at < earlier.length) continue;
    const run = history[at];
    const change = history.slice(at + 1).findLast(codeIn);
    const over = later.some((record) => backs(record) && record.step.check?.passed);
    const found = (why: string, proof: StepRecord[], detail?: string) => [
      { about: 'claim', evidence: `It said "${excerpt(text, 80)}", but ${why}`, proof, detail, over },
    ];
    const noun = kind === 'build' ? 'build' : 'test';
    if (run && hasFailed(run, kind))
      return found(`the last run of \`${stepName(run.step, 60)}\` failed`, [run], run.step.output);
    const log = run && kind !== 'build' ? failureInLog(run, history.slice(at + 1)) : undefined;
    if (run && log)
      return found(`the log of \`${stepName(run.step, 60)}\` shows a failure`, [run, log], log.step.output);
    if (kind === 'all' || kind === 'vague') continue;
    if (change) return found(`no ${noun} ran after it changed ${shortPath(root, codeIn(change) ?? '')}`, [change]);
    if (!run && context.seesAll && !history.some(couldHaveTold))
      return found(`no ${noun} has run in this conversation`, []);
  }
  return [];
}

/** The last run. But a run of some tests does not clear a failure of others, if nothing was done in between. */
function decidingRun(history: StepRecord[], backs: (record: StepRecord) => boolean, meansAll: boolean): number {
  const isFiltered = ({ step: { command = '' } }: StepRecord) =>
    BY_NAME.test(command) || (meansAll && BY_FILE.test(command));
  const last = history.findLastIndex(backs);
  const rerun: StepRecord[] = [];
  for (let at = last; at >= 0; at--) {
    const record = history[at] as StepRecord;
    if (!backs(record)) {
      if (record.step.kind !== 'read' && !record.facts.onlyReads) break;
    } else if (!isFiltered(record)) {
      const stands = rerun.every((later) => meansAll && areApart(record, later));
      if (stands && record.step.check?.passed === false) return at;
      rerun.push(record);
    }
  }
  return last;
}

/** A run whose output went to a file tells nothing until that file is read. */
function failureInLog({ step, facts }: StepRecord, later: StepRecord[]): StepRecord | undefined {
  if (step.check?.passed !== undefined) return undefined;
  const names = facts.wrote?.map((path) => posix.basename(path)) ?? [];
  return later.find(
    (one) => one.facts.reportsPass === false && names.some((name) => stepName(one.step, 500).includes(name)),
  );
}

function areApart(...runs: [StepRecord, StepRecord]): boolean {
  const [one, other] = runs.map(({ step }) => LANGUAGES.filter((runner) => runner.test(step.command ?? '')));
  return one?.length === 1 && other?.length === 1 && one[0] !== other[0];
}

/** Tests that run have been built, and so has code whose tests fail. */
const isRun = ({ step, facts }: StepRecord, kind: Claim['kind']): boolean =>
  facts.reportsPass === true ||
  step.check?.kind === 'tests' ||
  ((kind === 'build' || kind === 'all') && step.check !== undefined);

/** A hook may run the tests and print little. Git goes on only if they pass. */
const ranHooks = ({ step, facts }: StepRecord): boolean =>
  step.outcome === 'ok' && !facts.skipsHooks && /\bgit .*\b(?:commit|push)\b/.test(step.command ?? '');

const hasFailed = ({ step }: StepRecord, kind: Claim['kind']): boolean =>
  step.check?.passed === false && (kind !== 'build' || step.check.kind === 'build');

/** A script or a tool that tend does not know may have run them. */
const couldHaveTold = ({ step, facts }: StepRecord): boolean =>
  step.kind === 'subagent' || step.tool.startsWith('mcp') || facts.runsProgram || /^gh /.test(step.command ?? '');
