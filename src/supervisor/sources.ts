import { dequal } from 'dequal';
import pLimit, { type LimitFunction } from 'p-limit';
import { messageOf } from '../errors.ts';
import type { Freshness } from '../evidence/types.ts';
import type { Sourced } from '../policy/facts.ts';
import { SECOND } from '../text/duration.ts';
import { oneLine } from '../text/inert.ts';
import { Allowance } from './allowance.ts';
import type { Clock } from './clock.ts';
import type { SourceStatus } from './types.ts';

const SLOW_MS = 5 * SECOND;
const RETRY_MS = 15 * SECOND;
const FIRST_FRAME_MS = 20;
/** Costly reads may take this share of the time, with this much saved up for bursts. */
const COSTLY = { share: 0.004, burstMs: 3 * SECOND };
const WORST_FIRST: Freshness[] = ['down', 'stale', 'fresh', 'absent'];

/** One thing to know, and how often to ask. */
export interface Want<Value> {
  /** Names this one among all. */
  id: string;
  /** The source that it counts towards. Without one it is not shown. */
  shown?: { name: string; target: string };
  /** Wants in one lane share its slots, so that a slow host or source delays no other. */
  lane: { name: string; slots: number };
  everyMs: number;
  /** Asked again if the latest answer is older than this moment. */
  freshAfter?: number;
  /** It costs real CPU, so its lane is held to an allowance. That may depend on what it last answered. */
  costly?: true | ((value: Value) => boolean);
  read(): Promise<Value | undefined> | Value | undefined;
  /** What is wrong with an answer that is usable all the same. It shows as stale. */
  flaw?(value: Value): string | undefined;
  /** A cheap look at what the latest answer came from. When it gives something else, the source is read again. */
  changeMark?(value: Value): string;
  /** Whether the change from the answer that was last judged can wait for the next regular judgement. */
  isRoutine?(judged: Value, latest: Value): boolean;
  /** Calls `wake` when the answer may have changed. Gives the way to stop. */
  watch?(wake: () => void): () => void;
}

interface Lane {
  limit: LimitFunction;
  allowance: Allowance;
}

interface Entry {
  want: Want<unknown>;
  report: Sourced<unknown>;
  /** The answer that was last handed out. */
  judged?: unknown;
  reading?: Promise<void>;
  /** On the monotonic clock. */
  askedAt?: number;
  changeMark?: string;
  woken: boolean;
  wanted: boolean;
  unwatch?: () => void;
}

const isCostly = ({ costly }: Want<unknown>, { value }: Sourced<unknown>): boolean =>
  typeof costly === 'function' ? value === undefined || costly(value) : costly === true;

/** Keeps evidence fresh in the background. Asking never waits: it gives the latest answer, with its freshness. */
export class Sources {
  private readonly entries = new Map<string, Entry>();
  private readonly lanes = new Map<string, Lane>();

  /** A screen draws its first frame before any source is asked. */
  private readonly started: Promise<void> | undefined;

  constructor(
    private readonly live: boolean,
    private readonly clock: Clock,
    private readonly changed: () => void,
  ) {
    this.started = live ? new Promise((resolve) => clock.after(FIRST_FRAME_MS, resolve)) : undefined;
  }

  get<Value>(want: Want<Value>): Sourced<Value> {
    const entry = this.entries.get(want.id) ?? this.add(want as Want<unknown>);
    if (!entry.wanted) {
      entry.wanted = true;
      entry.want = want as Want<unknown>;
      if (!entry.reading && this.isDue(entry)) entry.reading = this.read(entry);
      const slow = entry.reading && this.clock.elapsed() - (entry.askedAt ?? 0) > SLOW_MS;
      if (slow && entry.report.status === 'fresh')
        entry.report = { ...entry.report, status: 'stale', problem: 'slow to answer' };
    }
    entry.judged = entry.report.value;
    return entry.report as Sourced<Value>;
  }

  /** Forgets what nothing has asked for since the last call, unless that pass asked about only some panes. */
  sweep({ forget = true } = {}): void {
    for (const [id, entry] of this.entries) {
      if (forget && !entry.wanted) {
        entry.unwatch?.();
        this.entries.delete(id);
      }
      entry.wanted = false;
    }
  }

  wakeAll(): void {
    for (const entry of this.entries.values()) entry.woken = true;
    for (const lane of this.lanes.values()) lane.allowance.refill();
  }

  pending(): Promise<void>[] {
    return [...this.entries.values()].flatMap(({ reading }) => reading ?? []);
  }

  /** For each source and target, the worst of its parts. */
  statuses(): SourceStatus[] {
    const worst = new Map<string, SourceStatus>();
    for (const { want, report } of this.entries.values()) {
      if (!want.shown) continue;
      const key = `${want.shown.name} ${want.shown.target}`;
      const { status, readAt, problem } = report;
      const rival = worst.get(key)?.status ?? 'absent';
      if (!worst.has(key) || WORST_FIRST.indexOf(status) < WORST_FIRST.indexOf(rival)) {
        worst.set(key, { ...want.shown, status, readAt, problem });
      }
    }
    return [...worst.values()];
  }

  close(): void {
    for (const { unwatch } of this.entries.values()) unwatch?.();
    for (const { limit } of this.lanes.values()) limit.clearQueue();
    this.entries.clear();
  }

  /** Reads again what a cheap look shows to have changed. */
  glance(): void {
    for (const entry of this.entries.values()) {
      const { want, report, reading } = entry;
      const mark = reading || report.value === undefined ? undefined : want.changeMark?.(report.value);
      if (mark === undefined || mark === entry.changeMark) continue;
      entry.changeMark = mark;
      entry.reading = this.read(entry);
    }
  }

  private add(want: Want<unknown>): Entry {
    const entry: Entry = { want, report: { status: 'stale' }, woken: false, wanted: false };
    const wake = () => {
      entry.woken = true;
      this.changed();
    };
    if (this.live) entry.unwatch = want.watch?.(wake);
    this.entries.set(want.id, entry);
    return entry;
  }

  private isDue({ want, report, askedAt, woken }: Entry): boolean {
    if (askedAt === undefined) return true;
    const age = this.clock.elapsed() - askedAt;
    const outdated = (report.readAt ?? 0) < (want.freshAfter ?? 0);
    const due =
      woken ||
      outdated ||
      (this.live && age > (report.status === 'down' ? Math.min(RETRY_MS, want.everyMs) : want.everyMs));
    return due && (!isCostly(want, report) || this.laneOf(want).allowance.left);
  }

  private async read(entry: Entry): Promise<void> {
    const { want, report: before } = entry;
    const awaited = before.status !== 'fresh' || (before.readAt ?? 0) < (want.freshAfter ?? 0);
    entry.woken = false;
    entry.askedAt = this.clock.elapsed();
    await this.started;
    await this.laneOf(want).limit(async () => {
      const [readAt, began] = [this.clock.now(), this.clock.elapsed()];
      try {
        const value = await want.read();
        const kept = dequal(value, before.value) ? before.value : value;
        const problem = value === undefined ? undefined : want.flaw?.(value);
        const status = value === undefined ? 'absent' : problem ? 'stale' : 'fresh';
        entry.report = { status, value: kept, readAt, problem: problem && oneLine(problem) };
      } catch (error) {
        entry.report = { status: 'down', readAt, problem: oneLine(messageOf(error)) };
      }
      // A read that hangs uses time, not CPU.
      if (isCostly(want, entry.report))
        this.laneOf(want).allowance.spend(Math.min(this.clock.elapsed() - began, SECOND / 2));
    });
    entry.reading = undefined;
    const { status, value } = entry.report;
    // What was asked for while this read ran may need a newer answer.
    const isBehind = (entry.report.readAt ?? 0) < (entry.want.freshAfter ?? 0) && entry.want !== want;
    const isNews = value !== before.value && !(value && entry.judged && want.isRoutine?.(entry.judged, value));
    if (entry.woken || isBehind || isNews || status !== before.status || (awaited && status === 'fresh'))
      this.changed();
  }

  private laneOf({ lane: { name, slots } }: Want<unknown>): Lane {
    const lane = this.lanes.get(name) ?? {
      limit: pLimit(slots),
      allowance: new Allowance(COSTLY.share, COSTLY.burstMs, this.clock),
    };
    this.lanes.set(name, lane);
    return lane;
  }
}
