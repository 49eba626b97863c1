import type { CommandClass } from '../commands/types.ts';
import type { NewRule } from '../rules/types.ts';
import type { TurnName } from '../trail/turn-name.ts';
import type { Action, Outcome } from './actions.ts';
import type { Branch } from './branches.ts';

export type Standing = 'progressing' | 'blocked' | 'standing-down' | 'unexplained';

export interface FlagHit {
  id: string;
  phrase: string;
  meaning: string;
  firstMove: string;
  /** Where the phrase stands, as offsets into `Row.text`. A wrapped phrase has a range in each row. */
  ranges: { row: number; start: number; end: number }[];
}

/** One observation, and the independent source that it comes from. */
export interface Fact {
  source: 'process' | 'screen' | 'artifacts' | 'side-channel' | 'work' | 'history' | 'operator';
  text: string;
}

export interface ActionRequest {
  action: Action;
  pane: string;
  /** The prompt, for actions that type one. They have a default, except `send`. */
  text?: string;
  /** The label of the option to choose. */
  option?: string;
  /** The reservation or the work item that the action is about. */
  item?: string;
  /** Let the agent take the text as one of its own commands, such as `/compact`. */
  asCommand?: boolean;
  /** Restart in a new conversation. */
  fresh?: boolean;
  /** For a handoff: the other vendor's agent that takes the work. */
  to?: string;
  /** For an undo: the turn to take back. By default the latest that changed something. */
  turn?: TurnName;
  /** The sign, flag or check that the action answers, so that each is answered once. */
  about?: string;
  /** How many panes get the same action at once. */
  audience?: number;
}

export interface Score {
  evidence: number;
  impact: number;
  reversibility: number;
  blastRadius: number;
  value: number;
}

/** The proof for one intervention. It never changes once made: a different screen needs a new card. */
export interface Card extends ActionRequest {
  title: string;
  swarm: string;
  /** The branch that proposed it, or `operator`. */
  rule: Branch | 'operator';
  /** Why that branch holds, in one line. */
  cause?: string;
  evidence: Fact[];
  score: Score;
  tier: 1 | 2 | 3;
  /** Exactly what will be typed, pressed or run. */
  steps: string[];
  expect: string;
  undo: string;
  verify: string;
  next: string;
  /** What could be lost. Such a card takes the stronger confirmation, and autopilot never takes it. */
  risk?: string;
  /** Why a guard would refuse it as things stand. */
  refusal?: string;
  /** What the card is bound to. Checked again before every key. */
  binding: { paneKey: string; process?: string; dialog?: string; input?: string; lastAction?: string };
  /** Set when the operator confirmed it in advance, with a rule, a setting or an earlier card. */
  authority?: { actor: string; reason: string; ruleId?: string };
  /** For an answer to a permission: what is asked, and what the judge of commands says. `command` is exact. */
  asked?: {
    command?: string;
    files?: string[];
    cwd: string;
    class: CommandClass;
    why: string;
  };
  /** The narrowest rule that would give this answer from now on. A `risky` one takes the stronger confirmation. */
  ruleOffer?: {
    rule: Omit<NewRule, 'actor' | 'why'>;
    description: string;
    approvals: number;
    /** It has been approved often enough for tend to suggest the rule. */
    offered: boolean;
    risky: boolean;
  };
  /** What it would change in files, as a unified diff or as the dialog draws it. */
  patch?: string;
  /** For an undo: what it cannot bring back. */
  notes?: string[];
  /** For an undo: names the patch that was shown. Without it, nothing is taken back. */
  fingerprint?: string;
  /** The operator's command that it runs. */
  run?: string[];
  /** When a cool-down ends. */
  until?: number;
  /** How the agent is started again. */
  launch?: { program: string[]; flags: string[]; cwd: string; conversation?: string; account?: string };
}

export interface Approval {
  actor: string;
  /** Needed for a score under 2. */
  reason?: string;
  /** The stronger confirmation was given. */
  acceptsRisk?: boolean;
  /** Nobody confirmed it just now. It stops for a pause, and for a person's keys. */
  unattended?: boolean;
}

/** A card being carried out, or done. */
export interface Attempt {
  id: string;
  card: Card;
  actor: string;
  startedAt: number;
  /** What has happened so far, for people. */
  progress: string[];
  outcome?: Outcome;
  /** Something may have reached the pane, as a paste does before a refusal of its Enter. */
  touched?: boolean;
  /** What was seen, or why it was refused. */
  detail?: string;
  endedAt?: number;
}

/** A branch that holds for a pane or for a swarm. */
export interface Finding {
  branch: Branch;
  pane?: string;
  /** One line: why it holds. */
  reason: string;
  evidence: Fact[];
  proposal?: Card;
  /** Why only a person can settle it. */
  needsPerson?: string;
  /** The operator confirmed the proposal in advance. Its card says how. */
  authorised?: boolean;
  /** A running supervisor will take the proposal by itself, so that nobody is needed. */
  automatic?: boolean;
  /** A rule should long have answered, so something keeps tend from it. */
  isLate?: boolean;
  /** What autopilot may do while this waits for a person. */
  meanwhile?: Finding;
}

export interface Verdict extends Finding {
  /** Every branch in order: passed above the one that fired; waiting or clear below it. */
  tree: { branch: Branch; status: 'passed' | 'fired' | 'waiting' | 'clear'; panes: string[]; note: string }[];
}

export interface Warning {
  id: string;
  text: string;
  firstMove: string;
  panes: string[];
}
