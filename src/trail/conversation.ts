import type { Call, Charge, Recorder, Result, Settings, TurnEnd } from '../agents/transcript/recorder.ts';
import { Charges } from './charges.ts';
import type { TurnRecord } from './records.ts';
import { Steps } from './steps.ts';
import { Tally, totalOf } from './tally.ts';

/** `recent` is for watching, and bounds the memory. `usage` keeps only the tokens. */
export type Keeping = 'all' | 'recent' | 'usage';

const TURNS_KEPT: Record<Keeping, number> = { all: Number.POSITIVE_INFINITY, recent: 8, usage: 1 };

const TEXT_SETTINGS = ['id', 'cwd', 'model'];

/** Builds turns from what a CLI's reader retells. */
export class Conversation implements Recorder {
  readonly turns: TurnRecord[] = [];
  readonly steps: Steps;
  readonly settings: Settings = {};
  readonly charges = new Charges();
  readonly tally = new Tally();
  /** Every folder that it has worked in. */
  readonly folders = new Set<string>();
  firstPrompt: string | undefined;
  /** The id of the model's latest output. */
  progress: string | undefined;
  lacksStart = false;
  hasSubagents = false;
  mayBypassHooks = false;
  instructions: string[] | undefined;
  /** Counts up with every change. */
  version = 0;
  private readonly prompts = new Set<string>();

  constructor(readonly keeping: Keeping) {
    this.steps = new Steps(keeping === 'all');
  }

  prompt({ id, at, text, sender, steers }: Parameters<Recorder['prompt']>[0]): void {
    if (this.prompts.has(id)) return;
    this.prompts.add(id);
    const before = this.turns.at(-1);
    if (before && !before.end) before.end = { how: steers || before.endsInMessage ? 'finished' : 'interrupted' };
    if (sender === 'person') this.firstPrompt ??= text;
    this.turns.push({
      ...{ id, number: this.prompts.size, prompt: text, sender, startedAt: at, lastAt: at },
      ...{ steps: [], stepCount: 0, edited: new Set(), messages: [], endsInMessage: false, compactions: 0 },
      permissions: this.settings.permissions,
      tally: new Tally(),
    });
    if (this.turns.length > TURNS_KEPT[this.keeping]) this.steps.forget(this.turns.shift()?.steps ?? []);
    this.version++;
  }

  message({ id, at, text }: Parameters<Recorder['message']>[0]): void {
    const turn = this.goOn(id, at);
    if (!text.trim() || turn.messages.at(-1) === text) return;
    if (this.keeping === 'all') turn.messages.push(text);
    else turn.messages = [text];
    turn.endsInMessage = true;
  }

  call(call: Call): void {
    this.hasSubagents ||= call.kind === 'subagent' || call.tool === 'Skill';
    if (this.keeping === 'usage' || this.steps.has(call.id)) return;
    this.mayBypassHooks ||= /no-verify|HUSKY/.test(call.command ?? '');
    const turn = call.parent === undefined ? this.goOn(call.id, call.at) : this.turnOf(call);
    if (turn && call.parent === undefined) turn.endsInMessage = false;
    if (turn) this.steps.add(call, turn, this.settings.cwd);
    this.version++;
  }

  handle(id: string, handle: string): void {
    this.steps.name(id, handle);
  }

  result(result: Result): void {
    if (this.steps.settle(result)) this.version++;
  }

  charge(charge: Charge): void {
    const before = this.charges.get(charge.id);
    if (totalOf(charge.tokens) <= (before ? totalOf(before.tokens) : 0)) return;
    const priced = this.charges.set(charge);
    const turn = charge.parent === undefined ? this.turns.at(-1) : this.turnOf(charge);
    for (const tally of [this.tally, turn?.tally]) {
      if (before) tally?.add(before, -1);
      tally?.add(priced);
    }
    this.version++;
  }

  end(end: TurnEnd): void {
    const turn = this.turns.at(-1);
    const before = turn?.end?.how;
    // The mark that closes a turn also follows one that ended badly, and a declined step stops the turn.
    const isKnown = before !== undefined && before !== 'finished' && end.how === 'finished';
    if (!turn || isKnown || (before === 'declined' && end.how === 'interrupted')) return;
    turn.end = end;
    this.version++;
  }

  set(settings: Settings): void {
    for (const name of Object.keys(settings) as (keyof Settings)[]) {
      if (settings[name] === undefined || settings[name] === this.settings[name]) continue;
      if (TEXT_SETTINGS.includes(name) && typeof settings[name] !== 'string') continue;
      Object.assign(this.settings, { [name]: settings[name] });
      if (name === 'cwd') this.folders.add(String(settings.cwd));
      this.version++;
    }
  }

  compacted(): void {
    const turn = this.turns.at(-1);
    if (turn) turn.compactions++;
    this.set({ context: 0 });
  }

  heldBackLoop(): void {
    const turn = this.turns.at(-1);
    if (turn) turn.heldBackLoop = true;
    this.version++;
  }

  fellBack(change: NonNullable<TurnRecord['fallback']>): void {
    const turn = this.turns.at(-1);
    if (turn) turn.fallback ??= { from: this.settings.model, ...change };
    this.version++;
  }

  /** Lets go of the long texts of steps that are kept. While watching, most are forgotten before anyone asks. */
  async lighten(): Promise<void> {
    if (this.keeping === 'all' || this.steps.isLong(this.turns.at(-1))) await this.steps.examineInSlices(this.folders);
  }

  /** The model has added to the latest turn, so that turn is not over. */
  private goOn(id: string, at: number | undefined): TurnRecord {
    this.lacksStart ||= this.turns.length === 0;
    if (this.turns.length === 0) this.prompt({ id, at, text: '', sender: 'agent' });
    const turn = this.turns.at(-1) as TurnRecord;
    const { model, permissions } = this.settings;
    turn.end = undefined;
    turn.lastAt = at ?? turn.lastAt;
    turn.model = model;
    turn.permissions = permissions;
    this.progress = id;
    this.version++;
    return turn;
  }

  /** The turn that started a subagent. Undefined when it is no longer kept. */
  private turnOf({ parent, at = Number.POSITIVE_INFINITY }: Pick<Call, 'parent' | 'at'>): TurnRecord | undefined {
    return this.steps.find(parent)?.turn ?? this.turns.findLast(({ startedAt = 0 }) => startedAt <= at);
  }
}
