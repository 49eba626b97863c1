// Turns and steps as they are kept while a conversation is read. `turns.ts` makes the public ones from them.

import type { Call, Result, TurnEnd } from '../agents/transcript/recorder.ts';
import type { Sender } from '../agents/transcript/vocabulary.ts';
import type { TestChange } from './signs/test-changes.ts';
import type { Tally } from './tally.ts';
import type { Permissions, Step } from './types.ts';

export interface StepRecord {
  /** Replaced whenever it changes. */
  step: Step;
  turn: TurnRecord;
  parent?: StepRecord;
  /** All that the transcript holds of it. Dropped once it has ended and was examined. */
  call?: Call;
  result?: Result;
  /** Its job or subagent has not reported back. */
  isOpen: boolean;
  /** The latest sign of life from it or its subagent. */
  activeAt?: number;
  /** A dialog asked about it. */
  asked?: boolean;
  waits?: boolean;
  facts: StepFacts;
}

/** What the signs need to know of a step. */
export interface StepFacts {
  /** Equal for the same call with the same result. */
  fingerprint?: string;
  /** The command changes nothing. */
  onlyReads?: boolean;
  /** It starts a program that does more than read or write files, and that could run tests. */
  runsProgram?: boolean;
  /** It starts a test runner, but no test runs on the agent's code. */
  ranNoTest?: boolean;
  /** The files whose meaning it changed. For a command, as far as its words tell. */
  wrote?: string[];
  /** Whether the tests that it shows, but did not run, pass: in a log, or in a report from CI or a subagent. */
  reportsPass?: boolean;
  /** The files from which it took a function, a class or more. */
  removesCode?: string[];
  /** Why the command is harmful. */
  harm?: string;
  /** The files that it sets back to their last commit, if that is all its harm. */
  onlyReverts?: string[];
  /** The files of the machine that it changes, if that is all its harm. */
  onlySets?: string[];
  /** The files that a command wrote outside the folder that it ran in, other than those that are its harm. */
  outside?: string[];
  skipsHooks?: boolean;
  testChanges?: TestChange[];
}

export interface TurnRecord {
  id: string;
  number: number;
  prompt: string;
  sender: Sender;
  startedAt?: number;
  lastAt?: number;
  /** With those of subagents, in the order in which they were read. */
  steps: StepRecord[];
  stepCount: number;
  edited: Set<string>;
  messages: string[];
  /** No step came after the latest message. */
  endsInMessage: boolean;
  end?: TurnEnd;
  heldBackLoop?: boolean;
  model?: string;
  fallback?: { at?: number; from?: string; to: string };
  permissions?: Permissions;
  compactions: number;
  tally: Tally;
}
