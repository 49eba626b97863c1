import { countIn, type Entry, listIn, stringIn, textIn, timeIn } from '../transcript/entries.ts';
import type { Recorder } from '../transcript/recorder.ts';
import { actionOf } from '../transcript/tools.ts';
import { recordJobEnd, recordResult } from './transcript-results.ts';

const ADDED_BY_CLI = /<(system-reminder|ide_\w+)>[\s\S]*?<\/\1>\s*|<\/?pasted_content[^>]*>\n?/g;
const NOT_FOR_MODEL = /^<(?:local-command-|bash-(?:input|stdout|stderr))/;
const FROM_AGENT = /^<(?:task-notification|teammate-message|cross-session-message)/;

const tagged = (text: string, tag: string) => text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0] ?? '';
const unescaped = (text: string) => text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

/** Claude Code writes one line for each block of a message, and repeats the message's usage on each. */
export function claudeReader(record: Recorder, fileParent?: string): (entry: Entry) => void {
  const seen = new Set<string>();
  let queued: string[] = [];
  let mode: string | undefined;
  let hasMain = false;
  let lines = 0;
  let lastAt: number | undefined;
  // A slash command starts a turn only if the model then answers.
  let slashCommand: Parameters<Recorder['prompt']>[0] | undefined;

  function user(entry: Entry, id: string, at: number | undefined, parent: string | undefined): void {
    const content = entry.message?.content;
    const results = listIn(content).filter(({ type }) => type === 'tool_result');
    for (const block of results) recordResult(record, block, entry, { at, mode, isMain: parent === undefined });
    if (parent !== undefined || entry.isCompactSummary) return;
    const text = textIn(content, '\n').replace(ADDED_BY_CLI, '').trim();
    const name = modelSetBy(text, slashCommand?.text);
    if (name) record.set({ chosenModel: { name, at } });
    if (text.startsWith('[Request interrupted by user')) {
      record.end({ at, how: text.includes('tool use') && mode !== 'bypassPermissions' ? 'declined' : 'interrupted' });
    } else if (NOT_FOR_MODEL.test(text)) slashCommand = undefined;
    else if (text.startsWith('<command-')) {
      const typed = `${tagged(text, 'command-name')} ${tagged(text, 'command-args')}`.trim();
      slashCommand = { id, at, text: typed, sender: 'person' };
    } else if (results.length === 0 && (!entry.isMeta || entry.turnOrigin)) prompt(entry, id, at, text);
  }

  function prompt({ origin }: Entry, id: string, at: number | undefined, text: string, steers = false): void {
    const jobEnded = recordJobEnd(record, text, at);
    const sender = FROM_AGENT.test(text) || (origin && origin.kind !== 'human') ? 'agent' : 'person';
    if (steers && sender === 'agent') return;
    slashCommand = undefined;
    record.prompt({ id, at, text: (jobEnded && unescaped(tagged(text, 'summary'))) || text, sender, steers });
  }

  function assistant(entry: Entry, id: string, at: number | undefined, parent: string | undefined): void {
    const { content, model, usage, stop_reason: stop } = entry.message ?? {};
    const isMain = parent === undefined;
    const text = textIn(content, '\n');
    if (isMain && slashCommand && (model !== '<synthetic>' || entry.isApiErrorMessage)) record.prompt(slashCommand);
    if (isMain) slashCommand = undefined;
    if (isMain && entry.isApiErrorMessage)
      record.end({ at, how: 'failed', error: text, resetsAt: entry.quotaLimits?.resetsAt * 1000 || undefined });
    if (model === '<synthetic>' || entry.isApiErrorMessage) return;

    const tokens = {
      input: countIn(usage?.input_tokens),
      output: countIn(usage?.output_tokens),
      cacheRead: countIn(usage?.cache_read_input_tokens),
      cacheWrite: countIn(usage?.cache_creation_input_tokens),
    };
    if (isMain) {
      record.set({ model, context: tokens.input + tokens.cacheRead + tokens.cacheWrite });
      if (text) record.message({ id, at, text });
      const asked = stringIn(entry.requestedModel);
      if (asked && model && !isSameModel(asked, model)) record.fellBack({ at, from: asked, to: model });
    }
    const cachedAnHour = countIn(usage?.cache_creation?.ephemeral_1h_input_tokens);
    if (usage)
      record.charge({ id: entry.message.id ?? id, at, model, tokens, cachedAnHour, cost: entry.costUSD, parent });
    const calls = listIn(content).filter(({ type }) => type === 'tool_use');
    for (const call of calls) record.call({ ...actionOf(String(call.name), call.input), id: call.id, at, parent });
    if (isMain && text && calls.length === 0 && stop !== 'tool_use' && !entry.isAbortedMidStream)
      record.end({ at, how: 'finished', guessed: !stop });
  }

  function system({ subtype, originalModel, fallbackModel }: Entry, at: number | undefined): void {
    if (subtype === 'compact_boundary') record.compacted();
    if (subtype === 'turn_duration') record.end({ at, how: 'finished' });
    if (subtype === 'local_command') slashCommand = undefined;
    if (stringIn(fallbackModel)) record.fellBack({ at, from: originalModel, to: fallbackModel });
  }

  function queue({ operation, content }: Entry): void {
    const text = textIn(content);
    const gone = Math.max(0, queued.indexOf(text));
    if (operation === 'enqueue') queued = [...queued.slice(-99), text];
    else queued = operation === 'popAll' ? [] : queued.filter((_, index) => index !== gone);
    record.set({ queued: queued.filter((waiting) => waiting && !FROM_AGENT.test(waiting)) });
  }

  return (line) => {
    // Some versions copy a subagent's entries into the transcript of its parent.
    const isCopy = line.type === 'progress';
    const entry = isCopy ? line.data?.message : line;
    if (!entry || seen.has(entry.uuid)) return;
    if (entry.uuid && !isToolTraffic(entry)) seen.add(entry.uuid);
    const id = String(entry.uuid ?? `${entry.sessionId} ${entry.timestamp} ${lines++}`);
    const at = timeIn(entry.timestamp);
    lastAt = at ?? lastAt;
    hasMain ||= entry.isSidechain === false;
    const sidechain = entry.isSidechain && hasMain ? String(entry.agentId) : undefined;
    const parent = fileParent ?? (isCopy ? String(line.parentToolUseID) : sidechain);
    if (parent === undefined) {
      if (entry.cwd) record.set({ id: entry.sessionId, cwd: entry.cwd });
      const stated = stringIn(entry.permissionMode);
      // The line for the mode has no time, and is written again and again.
      if (stated && (at || stated !== mode)) record.set({ permissions: { mode: stated, at: lastAt } });
      mode = stated ?? mode;
    }
    if (entry.type === 'user') user(entry, id, at, parent);
    else if (entry.type === 'assistant') assistant(entry, id, at, parent);
    else if (parent !== undefined) return;
    else if (entry.type === 'system') system(entry, at);
    else if (entry.type === 'queue-operation') queue(entry);
    else if (entry.attachment?.type === 'queued_command')
      prompt(entry.attachment, id, at, textIn(entry.attachment.prompt, '\n').replace(ADDED_BY_CLI, ''), true);
  };
}

/** The list of models leaves only a name for people, from which the family's alias follows. */
function modelSetBy(output: string, command = ''): string | undefined {
  if (!output.startsWith('<local-command-stdout>Set model to')) return undefined;
  const family = /default \(|opus|sonnet|haiku|fable/i.exec(output)?.[0].replace(' (', '').toLowerCase();
  const wide = family !== 'default' && output.includes('1M') ? '[1m]' : '';
  return /^\/model (\S+)$/.exec(command)?.[1] ?? (family && `${family}${wide}`);
}

/** Most entries are of this kind. The recorder knows a copy of one by its call's id, so they need no remembering here. */
const isToolTraffic = ({ type, message }: Entry): boolean =>
  type === 'attachment' ||
  (Array.isArray(message?.content) &&
    message.content.every((block: Entry) => /^(?:tool_|thinking)/.test(block?.type) && !block.is_error));

/** A request may name a model by an alias or with a provider's prefix, and the reply with its date. */
function isSameModel(asked: string, answered: string): boolean {
  const [one, other] = [asked, answered].map((name) =>
    /(?:opus|sonnet|haiku|fable|mythos)(?:[-.]\d{1,2}(?!\d))+/.exec(name)?.[0].replace(/\./g, '-'),
  );
  return !one || !other || one.replace(/-0$/, '') === other.replace(/-0$/, '');
}
