// Adds up the log, record by record. It keeps counts and the latest few of each kind, so memory does not grow with it.

import { type Action, RELAUNCHES, REVIEW_CYCLE } from '../policy/actions.ts';
import type { LogRecord } from '../store/types.ts';
import { excerpt } from '../text/excerpt.ts';
import type { TurnSummary } from '../trail/types.ts';
import type { ReportedAction, Wait } from './types.ts';

export const TALLIED = ['turn', 'intervention', 'changes', 'check', 'waited', 'source', 'supervisor'];
const MOST = { actions: 200, files: 200, commits: 500, waits: 10, texts: 50, turns: 20 };

/** The fields of the tallied records. Those of a released version have fewer. */
type Fields = LogRecord &
  Partial<
    Record<
      | 'name'
      | 'host'
      | 'root'
      | 'repo'
      | 'action'
      | 'outcome'
      | 'detail'
      | 'command'
      | 'subject'
      | 'text'
      | 'why'
      | 'cause'
      | 'reason'
      | 'rule'
      | 'item'
      | 'status'
      | 'event'
      | 'source'
      | 'target'
      | 'lastSeenAt',
      string
    >
  > &
  Partial<Record<'added' | 'removed' | 'fileCount' | 'ms' | 'pid' | 'agentStartedAt', number>> & {
    turn?: unknown;
    files?: string[];
    panes?: string[];
    evidence?: { text: string }[];
    commits?: { hash: string; at: number; subject: string }[];
  };

export class AgentTally {
  /** From its latest record that has each. */
  known: Pick<Fields, 'swarm' | 'pane' | 'name' | 'host' | 'root' | 'repo'> = {};
  startedAt = Number.POSITIVE_INFINITY;
  readonly actions = new Map<string, ReportedAction>();
  readonly counts: Record<string, Record<string, number>> = {};
  readonly files = new Set<string>();
  /** Set when it changed more files than `files` names. */
  leastFiles: number | undefined;
  readonly lines = { added: 0, removed: 0 };
  commits: NonNullable<Fields['commits']> = [];
  /** Restarts and releases that had no evidence, or were not seen to work. */
  unbacked: string[] = [];
  /** The first and the latest. */
  turns: TurnSummary[] = [];
  /** Those of the turns in between. */
  droppedPrompts = 0;
  readonly tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  /** Not a number once the price of a turn is unknown. */
  cost = 0;
  signs: TurnSummary['signs'] = [];
  waits: Wait[] = [];
  waitedMs = 0;
  changedAt = 0;
  check: { command: string; status: string; at: number } | undefined;

  add(record: Fields): void {
    const { known } = this;
    const {
      swarm = known.swarm,
      pane = known.pane,
      name = known.name,
      host = known.host,
      root = known.root,
      repo = known.repo,
    } = record;
    this.known = { swarm, pane, name, host, root, repo };
    this.startedAt = Math.min(this.startedAt, record.agentStartedAt ?? Number(record.id) / 1000 - (record.ms ?? 0));
    if (record.type === 'intervention') this.addAction(record);
    // An undo has no turn's number, and is listed among the actions.
    else if (record.type === 'changes' && record.turn !== undefined) this.addChanges(record);
    else if (record.type === 'waited') this.addWait({ reason: record.reason ?? '', ms: record.ms ?? 0 });
  }

  addTurn(turn: TurnSummary): void {
    this.known = { swarm: turn.swarm, name: turn.name, root: turn.root, ...this.known };
    this.startedAt = Math.min(this.startedAt, turn.startedAt ?? this.startedAt);
    const [dropped] = this.turns.push(turn) > MOST.turns ? this.turns.splice(1, 1) : [];
    if (dropped?.prompt && !dropped.isCorrection) this.droppedPrompts++;
    for (const kind of ['input', 'output', 'cacheRead', 'cacheWrite'] as const) this.tokens[kind] += turn.tokens[kind];
    this.cost += turn.cost ?? (turn.tokens.output > 0 ? Number.NaN : 0);
    if (turn.signs.length > 0) this.signs = [...this.signs, ...turn.signs].slice(-MOST.texts);
  }

  addWait(wait: Wait): void {
    this.waitedMs += wait.ms;
    const same = this.waits.find(({ reason }) => reason === wait.reason);
    const summed = { reason: wait.reason, ms: wait.ms + (same?.ms ?? 0) };
    this.waits = [...this.waits.filter((other) => other !== same), summed]
      .sort((a, b) => b.ms - a.ms)
      .slice(0, MOST.waits);
  }

  private addAction(record: Fields): void {
    const { at, actor, action = '', outcome = '', detail, rule, item, pane } = record;
    this.counts[action] ??= {};
    this.counts[action][outcome] = (this.counts[action][outcome] ?? 0) + 1;
    if (outcome === 'refused') return;

    const files = record.files?.map((file) => file.replace(`${record.root}/`, ''));
    const command = record.command ?? (files?.join(', ') || record.subject);
    const told =
      action === 'decline' && actor === 'operator' && record.text && `told it "${excerpt(record.text, 200)}"`;
    const sent = action === 'send' && record.text && `"${excerpt(record.text, 200)}"`;
    const undone = action === 'undo' && detail?.split('. ')[0];
    const cause =
      action === 'nudge'
        ? undefined
        : told || sent || undone || (record.why ?? record.cause ?? record.evidence?.[0]?.text);
    const why = [...new Set([cause, record.reason])].filter(Boolean).join('. ') || undefined;
    const key = `${action} ${actor} ${outcome} ${command ?? why}`;
    const times = (this.actions.get(key)?.times ?? 0) + 1;
    this.actions.delete(key);
    this.actions.set(key, { at, action, actor, outcome, command, why, detail, times });
    if (this.actions.size > MOST.actions) this.dropLeastTelling();

    const isDrastic = action === 'release' || RELAUNCHES.includes(action as Action);
    if (!isDrastic || (outcome === 'landed' && (rule !== 'operator' || item === REVIEW_CYCLE))) return;
    const fault = `${action} ${pane} ${outcome === 'landed' ? 'had no evidence' : `is ${outcome}`}`;
    this.unbacked = [...this.unbacked, fault].slice(-MOST.texts);
  }

  /** A night of approvals must not crowd out the one decline. */
  private dropLeastTelling(): void {
    const entries = [...this.actions];
    const routine = entries.filter(([, { action }]) => action === 'accept' || action === 'nudge');
    const dropped = [...routine, ...entries.filter((entry) => !routine.includes(entry))].slice(0, MOST.actions / 4);
    for (const [key] of dropped) this.actions.delete(key);
  }

  private addChanges({ at, files = [], fileCount = 0, commits = [], added = 0, removed = 0 }: Fields): void {
    if (files.length > 0) this.changedAt = Date.parse(at);
    for (const file of files) if (this.files.size < MOST.files) this.files.add(file);
    if (fileCount > files.length || this.files.size === MOST.files)
      this.leastFiles = Math.max(this.leastFiles ?? 0, fileCount);
    this.lines.added += added;
    this.lines.removed += removed;
    if (commits.length > 0) this.commits = [...this.commits, ...commits].slice(-MOST.commits);
  }
}

export class Tally {
  /** By pane key. */
  readonly agents = new Map<string, AgentTally>();
  /** The latest time that each source went down. */
  readonly outages = new Map<string, { text: string; at: number; backAt?: number }>();
  readonly supervision: { event: string; pid: number; swarm?: string; at: number }[] = [];

  /** `sameAs` gives the present key of an agent that has moved to another pane. */
  constructor(private readonly sameAs: (key: string) => string) {}

  add(record: Fields): void {
    const { type, paneKey, status = '', command = '', event = '', pid = 0, swarm } = record;
    if (type === 'source') {
      const key = `${record.source} ${record.target}`;
      const known = this.outages.get(key);
      if (status !== 'down') Object.assign(known ?? {}, { backAt: Date.parse(record.at) });
      else if (known || this.outages.size < MOST.texts)
        this.outages.set(key, { text: record.summary, at: Date.parse(record.at) });
    } else if (type === 'supervisor') {
      this.supervision.push({ event, pid, swarm, at: new Date(record.lastSeenAt ?? record.at).getTime() });
    } else if (type === 'turn') {
      const turn = record.turn as TurnSummary;
      this.of(turn.pane).addTurn(turn);
    } else if (type === 'check') {
      for (const key of record.panes ?? []) this.of(key).check = { command, status, at: Date.parse(record.at) };
    } else if (paneKey) this.of(paneKey).add(record);
  }

  of(paneKey: string): AgentTally {
    const key = this.sameAs(paneKey);
    const tally = this.agents.get(key) ?? new AgentTally();
    this.agents.set(key, tally);
    return tally;
  }
}
