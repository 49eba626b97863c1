// The report says what each agent did, and what needs the operator. It is made from the db, so it needs no living agent
// and no tmux: while it supervises, tend stores how each swarm stands, and the log has the rest.

import type { Tokens } from '../trail/types.ts';
import type { Standing } from './stored.ts';

export interface ReportedCommit {
  hash: string;
  at: string;
  subject: string;
  /** Whether the repo's main branch has it. Undefined when git cannot be asked. */
  merged?: boolean;
}

/** Something that tend did to an agent. */
export interface ReportedAction {
  at: string;
  action: string;
  actor: string;
  outcome: string;
  /** What a dialog asked for. */
  command?: string;
  why?: string;
  /** What tend saw afterwards. */
  detail?: string;
  /** How often the same was done. `at` is the latest time. */
  times: number;
}

export interface Wait {
  reason: string;
  ms: number;
}

export interface AgentReport {
  name: string;
  pane?: string;
  agent?: string;
  repo?: string;
  root?: string;
  branch?: string;
  /** Its state when it was last seen, or `gone`. */
  state: string;
  asked: string[];
  /** How many prompts after the first are left out of `asked`. */
  askedMore?: number;
  said?: string;
  /** How its latest turn ended, unless it finished or still runs. */
  cutShort?: string;
  commits: ReportedCommit[];
  files: string[];
  /** Set when `files` does not name all: it changed at least this many. */
  leastFiles?: number;
  lines: { added: number; removed: number };
  /** `outdated` when the agent has changed files since. */
  check?: { command: string; status: string; outdated?: boolean };
  signs: { id: string; evidence: string }[];
  actions: ReportedAction[];
  /** How many earlier actions are left out. `tend log` has them. */
  earlierActions: number;
  waits: Wait[];
  waitedMs: number;
  tokens?: Tokens;
  /** An estimate in US dollars. */
  cost?: number;
}

type Item = Standing['inFlight'][number];

export interface Report
  extends Pick<Standing, 'swarm' | 'branch' | 'ticks' | 'unchangedTicks' | 'queue' | 'checklist'> {
  since: string;
  at: string;
  /** When the swarm was last seen, if it is not running now. */
  lastSeen?: string;
  needsYou: { name: string; text: string }[];
  agents: AgentReport[];
  /** Times in which nobody supervised. */
  unsupervised: { from: string; to: string }[];
  /** All that were made in the agents' worktrees, by anyone. Newest first. */
  commits: ReportedCommit[];
  closed: Item[];
  opened: Item[];
  inFlight: Item[];
  /** Closed with no commit, or with a failing check. */
  unverified: (Item & { why: string })[];
  /** By action, then by outcome. */
  interventions: Record<string, Record<string, number>>;
  degraded: string[];
  risks: string[];
}
