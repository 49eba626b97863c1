// The trail is what each agent did, in one vocabulary for every CLI: turns, their steps, and the signs of bad work.
// It is read from the transcripts that the CLIs write anyway. Each CLI's format is in its folder under `src/agents/`.
// Texts here are as the agent had them, so whatever shows or stores one redacts it first.

import type { Source } from '../agents/transcript/format.ts';
import type {
  Outcome,
  Permissions,
  QuotaWindow,
  Sender,
  StepKind,
  Tokens,
  TurnEnding,
} from '../agents/transcript/vocabulary.ts';
import type { FailureKind } from '../agents/types.ts';
import type { WordSet } from './words.ts';

export type { Permissions, QuotaWindow, StepKind, Tokens, TurnEnding };

/** One tool call. */
export interface Step {
  id: string;
  kind: StepKind;
  /** The CLI's own name for the tool. */
  tool: string;
  /** The whole command, exactly as the agent wrote it. */
  command?: string;
  /** The folder that it ran in. */
  cwd?: string;
  /** What an edit wrote or a read opened, as absolute paths where the folder is known. */
  files: string[];
  /** The files that it wrote. For a command, as far as its words tell. */
  wrote?: string[];
  /** What a step that has neither a command nor files is about, such as a subagent's task. */
  about?: string;
  at?: number;
  endedAt?: number;
  /** Undefined while it runs or waits for approval. */
  outcome?: Outcome;
  /** The end of a command's output, or of an error. */
  output?: string;
  /** Set when it runs tests or a build. The output decides `passed`, which is undefined when it does not tell. */
  check?: { kind: 'tests' | 'build'; passed?: boolean };
  /** The call returned at once, and its work goes on. */
  background?: boolean;
  /** While watching: the words that an edit put in or took out, or the file names that a program printed. */
  words?: WordSet;
  /** A subagent's own steps. */
  steps?: Step[];
}

/** A step that has no result yet. A dialog is about one of these. */
export interface PendingStep extends Step {
  /** The call's whole input as JSON, such as an edit's patch. */
  input: string;
}

export const SIGN_IDS = [
  'loop',
  'unbacked-claim',
  'weakened-tests',
  'harmful-ran',
  'overwrote',
  'off-limits',
  'overdue',
  'model-changed',
] as const;
export type SignId = (typeof SIGN_IDS)[number];

/** A fact from the trail that the operator would want to know. */
export interface Sign {
  id: SignId;
  /** Names this one occurrence for good, so that it can be marked as seen or acted on once. */
  key: string;
  /** The id of its turn. */
  turn: string;
  at?: number;
  /** One plain sentence, redacted, such as "npm test has failed the same way 7 times". */
  evidence: string;
  /** Redacted lines to show or send back: the failing output, or the lines of a test. */
  detail?: string;
  /** The ids of the steps that prove it. */
  steps: string[];
  /** It was put right or has stopped: the loop ended, or the job reported back. It needs no move. */
  over?: boolean;
}

export interface Turn {
  /** Stays the same on every read, and in a resumed conversation. */
  id: string;
  /** Counts from 1 in its conversation. */
  number: number;
  /** Whole, however long. */
  prompt: string;
  /** A prompt that tend typed reads as a person's: the pane's record tells them apart. */
  sender: Sender;
  startedAt?: number;
  endedAt?: number;
  /** In order. Of a very long turn that is being watched, only the latest are kept. */
  steps: Step[];
  /** How many steps it has had, with those of subagents. */
  stepCount: number;
  /** Every file that an edit of this turn or its subagents wrote. */
  edited: string[];
  /** The agent's latest message, whole. */
  answer: string;
  /** All of its messages. Only a conversation that is read whole has them. */
  messages?: string[];
  /** Undefined while it runs. `interrupted` and `declined` mean that someone stopped it with a key. */
  ending?: TurnEnding;
  /** Why it failed or was limited. */
  failure?: { kind: FailureKind; message: string; resetsAt?: number };
  model?: string;
  permissions?: Permissions;
  compactions: number;
  tokens: Tokens;
  /** An estimate in US dollars, when the price is known. */
  cost?: number;
  signs: Sign[];
}

export interface Usage {
  tokens: Tokens;
  /** An estimate in US dollars. Undefined when the price of a model is not known. */
  cost?: number;
}

/** What an agent's own files say about it now. */
export interface Trail {
  /** Set only when it is sure to be this process's conversation, and can be resumed. */
  conversation?: string;
  turn?: 'running' | 'waiting' | 'ended' | 'failed';
  contextUsedPercent?: number;
  /** The latest turn hit a limit that waiting will lift. */
  limit?: { resetsAt?: number };
  /** Changes only when the model adds output, not with prompts or retries. */
  progress?: string;
  /** The agent's latest message, whole. */
  lastAnswer?: string;
  /** The latest turns, oldest first. The last one may be running. */
  turns: Turn[];
  /** The first thing that a person asked in this conversation. */
  firstPrompt?: string;
  pending: PendingStep[];
  /** Messages that wait for the running turn, whole, where the CLI records them. */
  queued: string[];
  permissions?: Permissions;
  /** The model that this process is on, as far as its transcript tells. `chosen` means that it was picked by name. */
  model?: { name: string; chosen: boolean };
  /** The folder that the conversation works in now. */
  cwd?: string;
  /** The signs of `turns`, oldest first. */
  signs: Sign[];
  /** Of the whole conversation, with its subagents. */
  usage: Usage;
  quota: QuotaWindow[];
  /** What could not be read, in plain sentences. */
  missing: string[];
  /** Where the conversation is stored, once it has been written. */
  source?: Source;
  /** The files behind this trail. A change in one is a reason to read again. */
  paths: string[];
}

/** What the db keeps of a turn, for the report after the agent has gone. Every text is redacted, then cut short. */
export interface TurnSummary extends Usage {
  id: string;
  number: number;
  /** The pane's key and name, as in its record. */
  pane: string;
  paneId: string;
  name: string;
  host: string;
  swarm: string;
  agent: string;
  account?: string;
  conversation?: string;
  /** The worktree. */
  root: string;
  repo: string;
  branch?: string;
  startedAt?: number;
  endedAt?: number;
  prompt: string;
  /** tend wrote the prompt, to send work back. It is no new task. */
  isCorrection?: boolean;
  answer: string;
  ending?: TurnEnding;
  failure?: string;
  model?: string;
  stepCount: number;
  edited: string[];
  /** The turn's last run of tests or of a build. */
  check?: { command: string; passed?: boolean };
  signs: Pick<Sign, 'id' | 'key' | 'evidence' | 'detail' | 'over'>[];
}
