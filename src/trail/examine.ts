import { createHash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { Result } from '../agents/transcript/recorder.ts';
import { aboutPart, judgeCommand } from '../commands/index.ts';
import type { Part } from '../commands/types.ts';
import { fingerprintOf } from './fingerprint.ts';
import { isInside, resolve } from './paths.ts';
import type { StepFacts, StepRecord } from './records.ts';
import { ranNoTest, testsInOutput } from './runner-output.ts';
import { checkOf, isProgram, leavesTestsOut, runsWithChangesStashed } from './runs.ts';
import { isCosmetic, isTestFile, removesCode, silencesHook } from './signs/code-files.ts';
import { changesByCommand, revertedBy, settingsChangedBy, writtenOutside } from './signs/shell-changes.ts';
import type { TestFiles } from './signs/test-changes.ts';
import type { Step } from './types.ts';
import { fileNamesIn, wordsOfEdit } from './words.ts';

/** How much of each end of an output is looked at. */
const EXAMINED_LENGTH = 8000;
const KEPT_LENGTH = { failure: 2000, other: 200 };
const HARMS_NAMED = 3;
const LOG_FILE = /\.(?:output|log|txt)$/;
const HOME = /^\/(?:(?:home|Users)\/[^/]+|root\b)/;

/** Reduces a step that has a result to the facts that signs need, and to the end of its output. */
export function examine(record: StepRecord, testFiles: TestFiles, folders: Set<string>, isWatched: boolean): void {
  const { step, call, result, isOpen } = record;
  const output = result?.output === undefined ? undefined : plain(result.output);
  const ran = step.outcome !== 'declined' && !result?.neverRan;
  const facts: StepFacts = { ...record.facts };
  let changes = step.outcome === 'ok' ? call?.changes : undefined;
  let check: Step['check'];
  let onlyEchoes = false;

  if (step.command !== undefined && ran) {
    const cwd = step.cwd?.startsWith('/') ? step.cwd : undefined;
    const root = [...folders].find((folder) => isInside(folder, cwd ?? ''));
    const judgement = judgeCommand(
      step.command,
      cwd === undefined ? undefined : { cwd, root, home: HOME.exec(cwd)?.[0] },
    );
    check = checkOf(step, judgement, output);
    onlyEchoes = /^(?:echo|printf) [^;&|$`\n]*$/.test(step.command);
    facts.onlyReads = judgement.class === 'reads';
    facts.runsProgram =
      judgement.parts.length === 0 || judgement.parts.some((part) => isProgram(part) && !leavesTestsOut(part));
    if (!check && ranNoTest(step.command, output ?? '')) Object.assign(facts, { ranNoTest: true, runsProgram: false });
    if (check && runsWithChangesStashed(step.command)) facts.ranNoTest = true;
    facts.skipsHooks = judgement.parts.some(({ skipsHooks }) => skipsHooks);
    const harms = judgement.parts.filter((part) => part.class === 'harmful' && !part.skipsHooks);
    facts.harm = harmOf(harms);
    facts.onlySets = settingsChangedBy(harms, judgement);
    facts.onlyReverts = revertedBy(harms)?.map((path) => resolve(step.cwd, path));
    if (call && !record.facts.fingerprint && !facts.onlyReads) changes = changesByCommand(step.command, judgement);
    if (step.outcome === 'ok') facts.outside ??= writtenOutside(judgement, changes);
  }
  const placed = changes?.map((change) => ({ ...change, path: resolve(step.cwd, change.path) }));
  if (placed?.length) {
    facts.wrote = placed.filter((change) => !isCosmetic(change)).map(({ path }) => path);
    facts.skipsHooks ||= placed.some(silencesHook);
    facts.removesCode = placed.filter(removesCode).map(({ path }) => path);
    facts.testChanges = placed.flatMap((change) => testFiles.changed(change, result?.before) ?? []);
  } else if (step.outcome === 'ok') testFiles.seen(step, result?.output);
  const mayReport = step.kind !== 'edit' && (step.kind !== 'read' || LOG_FILE.test(step.files[0] ?? ''));
  if (!check && mayReport && !onlyEchoes && !facts.ranNoTest) facts.reportsPass = testsInOutput(output ?? '');

  facts.fingerprint ??= fingerprintOf(record, output ?? '', step.outcome === 'failed' || check?.passed === false);
  const isBad = step.outcome !== 'ok' || check?.passed === false;
  const kept = isBad || step.kind === 'command' ? endOf(output, KEPT_LENGTH[isBad ? 'failure' : 'other']) : undefined;
  const words = !isWatched
    ? undefined
    : step.kind === 'edit'
      ? changes && wordsOfEdit(changes, result?.before)
      : facts.runsProgram && !check
        ? fileNamesIn(output ?? '')
        : undefined;
  record.step = {
    ...step,
    words,
    wrote: placed?.map(({ path }) => path) ?? step.wrote,
    check: check && isOpen ? { kind: check.kind } : check,
    output: isOpen ? undefined : kept,
  };
  Object.assign(record, { facts, call: undefined, result: undefined });
}

function harmOf(parts: Part[]): string | undefined {
  const more = parts.length > HARMS_NAMED ? [`and ${parts.length - HARMS_NAMED} more`] : [];
  return [...parts.slice(0, HARMS_NAMED).map(aboutPart), ...more].join('; ') || undefined;
}

/** A result without the bulk that `examine` has no use for. Most of a transcript is files that were read. */
export function slim({ kind, files: [file = ''] }: Step, result: Result): Result {
  if (result.outcome !== 'ok' || !result.output || isTestFile(file) || LOG_FILE.test(file)) return result;
  if (kind === 'edit') return { ...result, output: undefined };
  return kind === 'read' ? { ...result, output: createHash('sha1').update(result.output).digest('base64url') } : result;
}

function plain(output: string): string {
  const isLong = output.length > 2 * EXAMINED_LENGTH;
  const ends = isLong ? `${output.slice(0, EXAMINED_LENGTH)}\n${output.slice(-EXAMINED_LENGTH)}` : output;
  return ends.includes('\x1b') ? stripVTControlCharacters(ends) : ends;
}

/** Whole lines only, since a secret that is cut in two would no longer be found. */
function endOf(output: string | undefined, length: number): string | undefined {
  const text = output?.trimEnd() ?? '';
  const start = text.length > length ? text.indexOf('\n', text.length - length) + 1 || text.length : 0;
  // A slice would keep the whole output in memory.
  return Buffer.from(text.slice(start)).toString() || undefined;
}
