import type { Call, Result } from '../agents/transcript/recorder.ts';
import { examine, slim } from './examine.ts';
import { resolve } from './paths.ts';
import type { StepRecord, TurnRecord } from './records.ts';
import { TestFiles } from './signs/test-changes.ts';
import { inSlices } from './slices.ts';

/** Of a turn that is being watched. Earlier steps stay only where they may prove a sign, and no more than this many. */
const STEPS_KEPT = 300;
const ABOUT_LENGTH = 2000;

const NO_RESULT = {
  endedAt: undefined,
  outcome: undefined,
  background: undefined,
  check: undefined,
  output: undefined,
  words: undefined,
  wrote: undefined,
};

/** The steps of one conversation, by their ids. */
export class Steps {
  /** The names by which the CLI refers to its subagents. */
  readonly subagentHandles = new Set<string>();
  private readonly records = new Map<string, StepRecord | undefined>();
  private readonly unexamined = new Set<StepRecord>();
  private readonly testFiles = new TestFiles();
  private folders: Set<string> = new Set();

  constructor(private readonly keepsAll: boolean) {}

  has = (id: string): boolean => this.records.has(id);

  find = (id: string | undefined): StepRecord | undefined => {
    const record = this.records.get(id ?? '');
    return record && this.records.get(record.step.id);
  };

  add(call: Call, turn: TurnRecord, folder: string | undefined): void {
    const { id, kind, tool, command, at, waits } = call;
    const cwd = call.cwd === undefined ? folder : resolve(folder, call.cwd);
    const paths = call.changes?.map(({ path }) => path) ?? call.files ?? [];
    const files = [...new Set(paths.map((path) => resolve(cwd, path)))];
    const about = call.about && call.about.length <= ABOUT_LENGTH ? call.about : undefined;
    const parent = call.parent === undefined ? undefined : this.parentOf(call, turn);
    // With all fields there from the start, every step has one shape, which is quicker to copy.
    const step = { id, kind, tool, command, cwd, files, about, at, ...NO_RESULT };
    const record = { step, turn, parent, call, waits, activeAt: at, isOpen: false, facts: {} };
    if (parent) parent.activeAt = at ?? parent.activeAt;
    this.records.set(id, record);
    turn.steps.push(record);
    turn.stepCount++;
    if (!this.keepsAll && turn.steps.length > 2 * STEPS_KEPT + 100) this.shorten(turn);
  }

  name(id: string, handle: string): void {
    const record = this.find(id);
    // Where only tokens are kept there is no record, and subagents count too.
    if (!record || record.step.kind === 'subagent') this.subagentHandles.add(handle);
    if (record && !this.records.has(handle)) this.records.set(handle, record);
  }

  /** Whether the result was news. */
  settle(result: Result): boolean {
    const record = this.find(result.id);
    if (!record) return false;
    const { step, isOpen, turn } = record;
    // A job's output may be fetched after the notice that it ended.
    const addsOutput = step.background && result.output && !step.output;
    if (step.outcome && !isOpen && !addsOutput) return false;
    const { outcome, at, running = false } = result;
    const background = step.background || running || undefined;
    record.step = { ...step, outcome, endedAt: running ? undefined : at, background };
    Object.assign(record, { result: slim(step, result), isOpen: running, asked: record.asked || result.asked });
    if (record.parent) record.parent.activeAt = at ?? record.parent.activeAt;
    if (step.kind === 'edit' && outcome === 'ok') for (const file of step.files) turn.edited.add(file);
    this.unexamined.add(record);
    return true;
  }

  /** Works out the facts of the steps that have a new result. `folders` are those that the agent worked in. */
  examine(folders: Set<string>): void {
    this.folders = folders;
    for (const record of this.unexamined) examine(record, this.testFiles, folders, !this.keepsAll);
    this.unexamined.clear();
  }

  async examineInSlices(folders: Set<string>): Promise<void> {
    this.folders = folders;
    for (const record of this.unexamined) {
      this.unexamined.delete(record);
      examine(record, this.testFiles, folders, !this.keepsAll);
      await inSlices();
    }
  }

  /** Its early steps will soon be let go, and are examined first. */
  isLong = (turn: TurnRecord | undefined): boolean => (turn?.steps.length ?? 0) > 2 * STEPS_KEPT;

  /** Their ids stay known, so that a copy of one is not taken for a new step. */
  forget(records: StepRecord[]): void {
    for (const record of records) {
      this.records.set(record.step.id, undefined);
      this.unexamined.delete(record);
      // A handle may still lead to it.
      record.call = record.result = undefined;
    }
    records.length = 0;
  }

  private shorten(turn: TurnRecord): void {
    this.examine(this.folders);
    const early = turn.steps.slice(0, -STEPS_KEPT);
    const matters = ({ facts, isOpen, step }: StepRecord) =>
      isOpen || !step.outcome || facts.harm || facts.skipsHooks || facts.testChanges?.length;
    const kept = new Set(early.filter(matters).slice(-STEPS_KEPT));
    turn.steps = [...kept, ...turn.steps.slice(-STEPS_KEPT)];
    this.forget(early.filter((record) => !kept.has(record)));
  }

  /** A running subagent may not have been named yet. It then belongs to the latest one that was started. */
  private parentOf({ parent, at = Number.POSITIVE_INFINITY }: Call, turn: TurnRecord): StepRecord | undefined {
    return this.find(parent) ?? turn.steps.findLast(({ step }) => step.kind === 'subagent' && (step.at ?? 0) <= at);
  }
}
