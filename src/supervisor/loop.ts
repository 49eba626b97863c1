import { Failure } from '../errors.ts';
import { SECOND } from '../text/duration.ts';
import { Allowance } from './allowance.ts';
import type { Board, Parts } from './board.ts';
import { DutyRunner } from './duties/runner.ts';
import type { DutyTools, MakeDuty } from './duty.ts';
import type { Keeper } from './keeper.ts';
import type { Outbox } from './outbox.ts';
import type { Watched } from './roster.ts';
import { Timers } from './timers.ts';

const BEAT_MS = SECOND;
/** The beat while nothing has changed of late. It is also how often files and other supervisors are looked in on. */
const CALM_BEAT_MS = 2 * SECOND;
/** With nothing new, the tree is still walked this often, since it also depends on the time. */
const regularMs = (panes: number): number => Math.min(15 * SECOND + panes * 150, 30 * SECOND);
/** After a change, rules that wait for a screen to settle come due within this time. */
const SETTLING_MS = 4 * SECOND;
const TAIL_MS = 100;
const SOURCE_MS = 100;
/** A beat that is this much later than planned was slept through. */
const MISSED_MS = 5 * SECOND;
/** A change is judged at once, unless changes come so thick that judging would take more than this. */
const JUDGING = { share: 0.25, burstMs: 2 * SECOND };
/** Evaluations that only refresh get less, so that they never hold a change back. */
const REFRESHING = { share: 0.02, burstMs: 300 };
const LONGEST_REFRESH_MS = 5 * SECOND;
const CROWDED_MS = 250;
/** From so many panes, one is judged alone: as it changes, and in the moments after while it settles. */
const ALONE_FROM = { changed: 50, settling: 10 };

/** The only loop. It decides when the board is judged, and then lets the duties and the outbox act on the result. */
export class Loop {
  private duties: DutyRunner | undefined;
  private readonly stops: (() => void)[] = [];
  private readonly timers: Timers<'evaluate' | 'recent' | 'act' | 'tail' | 'beat' | 'follow'>;
  private readonly judging: Allowance;
  private readonly refreshing: Allowance;
  private readonly ticked = new Set<Keeper>();
  /** When each pane that is still settling last changed. */
  private readonly recent = new Map<string, number>();
  private evaluatedAt = 0;
  /** How long the latest evaluation of the whole took. */
  private evaluationMs = 0;
  private changedAt = 0;
  private lookedAroundAt = 0;
  private beaten: { elapsed: number; wall: number };
  private beats = 0;
  private caughtUp = false;
  private closed = false;

  constructor(
    private readonly parts: Parts,
    private readonly board: Board,
    private readonly outbox: Outbox,
  ) {
    const { clock } = parts;
    this.timers = new Timers(clock);
    this.judging = new Allowance(JUDGING.share, JUDGING.burstMs, clock);
    this.refreshing = new Allowance(REFRESHING.share, REFRESHING.burstMs, clock);
    this.beaten = { elapsed: clock.elapsed(), wall: clock.now() };
  }

  start(): void {
    const { observer, records, options } = this.parts;
    const { board, outbox } = this;
    this.stops.push(observer.subscribe((ids) => this.observed(ids)));
    this.evaluate();
    // An empty board would say that no agent runs.
    const unreadable = board.problems.get('evaluate');
    if (unreadable) throw new Failure(unreadable);
    if (options.role === 'once') return;

    // Following files loads a watcher, which the first frame should not wait for.
    this.timers.soon('follow', TAIL_MS, () => {
      const changed = () => this.evaluateSoon();
      board.chore('follow', () =>
        this.stops.push(records.follow(changed), outbox.follow(changed), ...board.follow(changed)),
      );
    });
    this.beatSoon();
  }

  takeUp(duties: Record<string, MakeDuty>, tools: DutyTools): void {
    if (this.closed) return;
    this.duties = new DutyRunner(duties, tools);
    this.evaluateSoon();
  }

  evaluate(): void {
    if (this.closed) return;
    const { clock, observer, options } = this.parts;
    this.timers.cancel('evaluate');
    this.timers.cancel('recent');
    this.timers.cancel('tail');
    const began = clock.elapsed();
    this.board.roster.absorb(observer.panes().keys(), clock.now());
    this.board.chore('evaluate', () => this.board.evaluate());
    this.evaluatedAt = clock.elapsed();
    this.evaluationMs = this.evaluatedAt - began;
    for (const allowance of [this.judging, this.refreshing]) allowance.spend(this.evaluationMs);
    if (options.role !== 'once') this.afterJudging();
  }

  evaluateSoon(delayMs = 0): void {
    if (this.parts.options.role !== 'once') this.timers.soon('evaluate', delayMs, () => this.evaluate());
  }

  sourceChanged(): void {
    // A rule may be waiting for this answer, to learn the exact command that a new dialog is about.
    const now = this.parts.clock.now();
    const isNewDialog = ({ pane, shownSince }: Watched) =>
      pane.reading.state === 'dialog' && now - shownSince < SETTLING_MS;
    const isAwaited = this.judging.left && this.board.roster.some(isNewDialog);
    if (this.settling().length > 0 && (isAwaited || !this.refreshing.left))
      this.judgeRecentSoon(isAwaited ? 0 : this.judging.left ? SOURCE_MS : BEAT_MS);
    this.refreshSoon(SOURCE_MS);
  }

  paneGone(key: string): void {
    this.duties?.paneGone(key);
  }

  /** Evaluates, unless that has been done since anything else could happen. */
  catchUp(): void {
    if (this.caughtUp) return;
    this.evaluate();
    this.holdCaughtUp();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.timers.close();
    for (const stop of this.stops) stop();
    this.board.close();
    await this.duties?.close();
  }

  private holdCaughtUp(): void {
    this.caughtUp = true;
    queueMicrotask(() => {
      this.caughtUp = false;
    });
  }

  private observed(ids: string[]): void {
    const { clock } = this.parts;
    const changed = this.board.roster.absorb(ids, clock.now());
    if (ids.length > 0 && changed.length === 0) {
      this.timers.soon('tail', TAIL_MS, () => this.board.showTails());
      return;
    }
    this.changedAt = clock.elapsed();
    for (const id of changed) this.recent.set(id, this.changedAt);
    this.beatSoon();
    if (!this.judging.left) this.evaluateSoon(CROWDED_MS);
    else this.judgeOnly(changed, 'changed');
  }

  private settling(): string[] {
    const now = this.parts.clock.elapsed();
    for (const [id, at] of this.recent) if (now - at > SETTLING_MS) this.recent.delete(id);
    return [...this.recent.keys()];
  }

  /** Where the board can, it judges only these panes. After a change, the rest follow when there is time. */
  private judgeOnly(ids: string[], why: keyof typeof ALONE_FROM): void {
    const { board, parts } = this;
    const began = parts.clock.elapsed();
    let done = false;
    if (ids.length > 0 && parts.options.role !== 'once' && parts.observer.panes().size >= ALONE_FROM[why]) {
      board.roster.absorb(ids, parts.clock.now());
      board.chore('evaluate', () => (done = board.evaluateOnly(ids)));
    }
    if (!done) {
      this.evaluate();
      return;
    }
    this.judging.spend(parts.clock.elapsed() - began);
    this.afterJudging();
    if (why === 'changed') this.refreshSoon(BEAT_MS);
  }

  private judgeRecentSoon(delayMs: number): void {
    if (this.parts.options.role !== 'once')
      this.timers.soon('recent', delayMs, () => this.judgeOnly(this.settling(), 'settling'));
  }

  private refreshSoon(leastMs: number): void {
    const earnedMs = Math.min(Math.max(this.evaluationMs / REFRESHING.share, BEAT_MS), LONGEST_REFRESH_MS);
    this.evaluateSoon(this.refreshing.left ? leastMs : earnedMs);
  }

  private afterJudging(): void {
    const { board, parts } = this;
    const due = board.roster.nextDue();
    if (due) {
      this.recent.set(due.id, parts.clock.elapsed());
      this.judgeRecentSoon(Math.max(this.judging.left ? 1 : CROWDED_MS, due.at - parts.clock.now()));
    }
    // Fronts show a change first.
    this.timers.soon('act', 0, () => this.act());
  }

  private act(): void {
    const { board, parts } = this;
    // After a suspend, what is on the board may be hours old. The next beat sees to that.
    if (this.closed || Math.abs(parts.clock.now() - this.beaten.wall) > CALM_BEAT_MS + MISSED_MS) return;
    this.holdCaughtUp();
    for (const { judgement, keeper } of board.swarms.values()) {
      keeper.checkLead();
      this.duties?.judged({ judgement, keeper, ticked: this.ticked.delete(keeper) });
    }
    this.deliver();
  }

  private deliver(): void {
    const { board, outbox } = this;
    board.chore('outbox', () => outbox.deliver((error) => board.showProblem('outbox', error)));
  }

  private beat(): void {
    const { board } = this;
    const { clock, observer, records } = this.parts;
    const [elapsed, wall] = [clock.elapsed(), clock.now()];
    const watchedMs = Math.min(elapsed - this.beaten.elapsed, MISSED_MS);
    const gapMs = wall - this.beaten.wall - watchedMs;
    this.beaten = { elapsed, wall };
    const jumped = Math.abs(gapMs) > SECOND;
    if (jumped) board.sources.wakeAll();
    if (jumped || this.beats === 0) board.chore('clock', () => records.rewind());

    this.beats++;
    const looksAround = elapsed - this.lookedAroundAt > CALM_BEAT_MS - BEAT_MS / 2;
    if (looksAround) {
      this.lookedAroundAt = elapsed;
      board.sources.glance();
    }
    const hasNewTerms = board.checkTerms(looksAround);
    if (hasNewTerms) this.changedAt = elapsed;
    const due = [...board.swarms.values()].filter(({ keeper, judgement }) => {
      if (jumped) keeper.skip(gapMs);
      // A link that is down rejoins by itself.
      const disputed = judgement.verdict.branch === 'resync' && judgement.verdict.pane;
      if (disputed && keeper.leading) observer.look(disputed).catch(() => {});
      return !jumped && !judgement.swarm.linkProblem && keeper.spend(watchedMs, judgement.swarm.tickMs);
    });
    const settling = elapsed - this.changedAt < SETTLING_MS && (this.judging.left || this.beats % 3 === 0);
    const regular = elapsed - this.evaluatedAt >= regularMs(observer.panes().size);
    if (jumped || hasNewTerms || regular || due.length > 0) this.evaluate();
    else if (settling) this.judgeOnly(this.settling(), 'settling');
    else this.deliver();
    for (const { keeper } of due) {
      keeper.tick(clock.now());
      this.ticked.add(keeper);
    }
    if (due.length > 0) this.evaluate();
    this.duties?.tell('beat');
    this.beatSoon();
  }

  private beatSoon(): void {
    if (this.parts.options.role === 'once') return;
    const isCalm = this.parts.clock.elapsed() - this.changedAt > SETTLING_MS;
    const ticks = [...this.board.swarms.values()].map(({ judgement }) => judgement.swarm.tickMs / 2);
    this.timers.soon('beat', Math.min(isCalm ? CALM_BEAT_MS : BEAT_MS, ...ticks), () => this.beat());
  }
}
