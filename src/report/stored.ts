import * as z from 'zod';
import type { Document, Store, Table } from '../store/types.ts';

const item = z.object({ id: z.string(), title: z.string(), assignee: z.string().optional() });
const dated = item.extend({ createdAt: z.number().optional(), updatedAt: z.number().optional() });

const seenAgent = z.object({
  /** Its pane's key. */
  id: z.string(),
  formerKeys: z.array(z.string()),
  swarm: z.string(),
  pane: z.string(),
  name: z.string(),
  /** The name under which it holds work items. */
  holder: z.string(),
  agent: z.string(),
  host: z.string(),
  root: z.string(),
  repo: z.string(),
  branch: z.string().optional(),
  startedAt: z.number(),
  seenAt: z.number(),
  /** `gone` once it has left its swarm. */
  state: z.string(),
  /** Why it waits for the operator, or how it was lost. */
  needs: z.string().optional(),
  waiting: z.object({ reason: z.string(), since: z.number() }).optional(),
  asked: z.string().optional(),
  said: z.string().optional(),
  /** Those made in its worktree since it started, by anyone. */
  commits: z.array(z.object({ hash: z.string(), at: z.number(), subject: z.string() })),
  /** Its uncommitted files, and the lines of all its turns. The log has a turn's changes only once that has ended. */
  work: z.object({ own: z.array(z.string()), lines: z.object({ added: z.number(), removed: z.number() }) }).optional(),
  /** False when no result of the check stands for its work, as after the check was cleared. */
  hasCheck: z.boolean().optional(),
  signs: z.array(
    z.object({ id: z.string(), key: z.string(), evidence: z.string(), at: z.number(), open: z.boolean() }),
  ),
  usage: z
    .object({
      tokens: z.object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() }),
      cost: z.number().optional(),
    })
    .optional(),
});
export type SeenAgent = z.infer<typeof seenAgent>;

const standing = z.object({
  swarm: z.string(),
  startedAt: z.number(),
  at: z.number(),
  /** The branch of the decision tree that held. */
  branch: z.string(),
  queue: z.enum(['active', 'ready', 'blocked-only', 'dry', 'unknown']),
  /** The items that were made or closed while the swarm ran. */
  items: z.array(dated.extend({ closed: z.boolean() })),
  inFlight: z.array(item),
  ticks: z.number(),
  unchangedTicks: z.number(),
  degraded: z.array(z.string()),
  risks: z.array(z.string()),
  checklist: z.array(z.object({ check: z.string(), passed: z.boolean(), detail: z.string() })),
});

/** How a swarm stood when it was last judged. */
export type Standing = z.infer<typeof standing>;

/** A swarm that is running, as it is now. */
export interface LiveSwarm {
  standing: Standing;
  agents: SeenAgent[];
}

export const STANDINGS = 'standings';
const orNone = standing.nullable();

export const storedStanding = (store: Store, swarm: string): Document<Standing | null> =>
  store.document(`${STANDINGS}/${swarm}`, orNone, null);

export const storedStandings = (store: Store): Standing[] =>
  store.documents(STANDINGS).flatMap((name) => store.document(name, orNone, null).read() ?? []);

export const seenAgents = (store: Store): Table<SeenAgent> => store.table('seen-agents', seenAgent);

const KEPT_SIGNS = 50;
/** These tell of what goes on, so they are over once the trail no longer has them. */
const PASSING_SIGNS = ['loop', 'overdue'];

/** What the trail no longer holds, after a restart or a new conversation, is kept from the earlier sight. */
export function withEarlier(now: SeenAgent, before: SeenAgent | undefined): SeenAgent {
  if (!before) return now;
  const earlier = before.signs
    .filter(({ key }) => !now.signs.some((sign) => sign.key === key))
    .map((sign) => (PASSING_SIGNS.includes(sign.id) ? { ...sign, open: false } : sign));
  return {
    ...now,
    startedAt: Math.min(now.startedAt, before.startedAt),
    asked: before.asked ?? now.asked,
    said: now.said ?? before.said,
    usage: now.usage ?? before.usage,
    commits: now.commits.length > 0 ? now.commits : before.commits,
    signs: [...earlier, ...now.signs].slice(-KEPT_SIGNS),
  };
}
