import { posix } from 'node:path';
import { type Entry, parseEntry, timeIn } from '../transcript/entries.ts';
import { familyOf } from '../transcript/family.ts';
import type { Subject, Whereabouts } from '../transcript/format.ts';
import { CLOCK_SLACK_MS } from '../transcript/identify.ts';
import { BoundedMap, processKey } from '../transcript/memory.ts';
import { contextWindow } from './transcript-window.ts';

const TURNS: Record<string, Whereabouts['turn']> = { busy: 'running', waiting: 'waiting', idle: 'ended' };
const MAX_FOLDER_NAME = 200;

interface Found {
  session: Entry;
  path?: string;
}

const places = new BoundedMap<Pick<Whereabouts, 'source' | 'window'>>();

/** Claude Code names its conversation in a file for each process. */
export async function findClaude(subject: Subject): Promise<Whereabouts | undefined> {
  const root = subject.env.CLAUDE_CONFIG_DIR || posix.join(subject.env.HOME, '.claude');
  const found = (await sessionOf(subject, root)) ?? (await teammateOf(subject, root));
  if (!found) return undefined;
  const { session, path } = found;
  const key = `${processKey(subject)} ${session.sessionId} ${session.cwd}`;
  let place = places.get(key);
  if (!place) {
    const folder = await projectFolder(subject, root, session.cwd ?? subject.cwd);
    const source = { path: posix.join(folder, `${session.sessionId}.jsonl`) };
    const opening = await subject.host.readFile(source.path, { firstBytes: 8192 });
    const settings = parseEntry(await subject.host.readFile(posix.join(root, 'settings.json')));
    place = { source, window: contextWindow(subject, settings ?? {}, opening ?? '') };
    if (opening?.includes('"model"')) places.set(key, place);
  }
  return {
    ...place,
    conversation: session.sessionId,
    turn: TURNS[session.status],
    idleSince: session.status === 'idle' ? timeIn(session.statusUpdatedAt) : undefined,
    paths: path ? [path] : [],
  };
}

async function sessionOf(subject: Subject, root: string): Promise<Found | undefined> {
  for await (const { pid, startedAt } of familyOf(subject)) {
    const path = posix.join(root, 'sessions', `${pid}.json`);
    const session = parseEntry(await subject.host.readFile(path, { isFrequent: true }));
    // A killed process leaves its file to whichever gets the pid next.
    if (/^[\w-]+$/.test(session?.sessionId ?? '') && session?.startedAt >= startedAt - CLOCK_SLACK_MS) {
      return session && { session, path };
    }
  }
  return undefined;
}

/** A teammate has no file of its own. Its entries carry the names that its command line gives it. */
async function teammateOf(subject: Subject, root: string): Promise<Found | undefined> {
  const { host, process, cwd } = subject;
  const option = (name: string) => new RegExp(`\\0${name}[\\0=]([^\\0]+)`).exec(process.argv.join('\0'))?.[1];
  const [agentName, teamName] = [option('--agent-name'), option('--team-name')];
  if (!agentName || !teamName) return undefined;
  const marks = [`"agentName":${JSON.stringify(agentName)}`, `"teamName":${JSON.stringify(teamName)}`];
  const folder = await projectFolder(subject, root, cwd);
  const files = (await host.list(folder))
    .filter(({ name, modifiedAt }) => name.endsWith('.jsonl') && modifiedAt >= process.startedAt - CLOCK_SLACK_MS)
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
  for (const { name } of files) {
    const opening = await host.readFile(posix.join(folder, name), { firstBytes: 65_536 });
    if (marks.every((mark) => opening?.includes(mark))) return { session: { sessionId: name.slice(0, -6) } };
  }
  const resumed = option('--resume');
  return resumed && /^[\w-]+$/.test(resumed) ? { session: { sessionId: resumed } } : undefined;
}

/** A long name is cut short and ends in a hash. */
async function projectFolder({ host }: Subject, root: string, cwd: string): Promise<string> {
  const projects = posix.join(root, 'projects');
  const name = cwd.replace(/[^a-zA-Z0-9]/g, '-');
  if (name.length <= MAX_FOLDER_NAME) return posix.join(projects, name);
  const folder = (await host.list(projects)).find((entry) => entry.name.startsWith(name.slice(0, MAX_FOLDER_NAME)));
  return posix.join(projects, folder?.name ?? name);
}
