import { type Entry, stringIn, textIn } from '../transcript/entries.ts';
import type { Recorder } from '../transcript/recorder.ts';
import type { Outcome } from '../transcript/vocabulary.ts';

const REFUSED =
  /^(?:The user doesn't want to|Permission (?:to use|for this)|Claude requested permissions|\w+ToolUse:.{0,80} hook|This command requires approval|<tool_use_error>Blocked)/;
const NEVER_ENDED = /^(?:\[Request interrupted|<tool_use_error>(?:Sibling tool call|Cancelled))/;
const JOB_ENDS: Record<string, Outcome> = { completed: 'ok', failed: 'failed', killed: 'interrupted' };
const ASKING_MODES = ['default', 'acceptEdits', 'plan'];

/** Records the result of one call, and of the job that the call asked about or stopped. */
export function recordResult(
  record: Recorder,
  block: Entry,
  { toolUseResult: details, permissionDecision: decision, toolDenialKind: denial }: Entry,
  { at, mode, isMain }: { at?: number; mode?: string; isMain: boolean },
): void {
  const id = String(block.tool_use_id);
  const output = textIn(block.content, '\n');
  const isRefused = block.is_error && (denial !== undefined || REFUSED.test(output));
  // With no dialogs, the words of a refusal mean that a person pressed Escape.
  const isEscaped = mode === 'bypassPermissions' && block.is_error && output.startsWith("The user doesn't want to");
  const isStopped = isEscaped || details?.interrupted === true || (block.is_error && NEVER_ENDED.test(output));
  const job = stringIn(details?.backgroundTaskId ?? details?.agentId);
  if (job) record.handle(id, job);
  // A subagent's result has only its text.
  const isNewFile = details?.type === 'create' || output.startsWith('File created successfully at');
  record.result({
    id,
    at,
    output,
    outcome: isRefused && !isEscaped ? 'declined' : isStopped ? 'interrupted' : block.is_error ? 'failed' : 'ok',
    neverRan: block.is_error && output.startsWith('<tool_use_error>InputValidationError'),
    running: details?.backgroundTaskId !== undefined || details?.isAsync === true,
    asked: decision ? /^user/.test(decision.source) : mode ? ASKING_MODES.includes(mode) : undefined,
    before: isNewFile ? '' : stringIn(details?.originalFile),
  });
  if (isMain && isRefused && output.includes('STOP what you are doing') && mode !== 'bypassPermissions')
    record.end({ at, how: 'declined' });

  const { task, task_id: stopped = details?.shell_id } = details ?? {};
  const ended = task && (task.exitCode ? 'failed' : JOB_ENDS[task.status]);
  if (ended) record.result({ id: task.task_id, at, outcome: ended, output: stringIn(task.output) });
  else if (stringIn(stopped)) record.result({ id: stopped, at, outcome: 'interrupted' });
}

/** Whether a message is the CLI's notice that a background job or subagent has ended. */
export function recordJobEnd(record: Recorder, text: string, at: number | undefined): boolean {
  const [, id, status = ''] = /^<task-notification>\s*<task-id>([^<]+)(?:[\s\S]*?<status>(\w+))?/.exec(text) ?? [];
  if (id && status) record.result({ id, at, outcome: JOB_ENDS[status] ?? 'interrupted' });
  return id !== undefined;
}
