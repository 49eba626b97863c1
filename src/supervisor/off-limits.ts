import { covers } from '../coordination/glob.ts';
import type { Reservation } from '../coordination/types.ts';
import type { PaneFacts } from '../policy/facts.ts';
import { digest } from '../text/digest.ts';
import { redact } from '../text/secrets.ts';
import { someOf } from '../text/words.ts';
import { isInside, shortPath } from '../trail/paths.ts';
import type { Sign, Trail, Turn } from '../trail/types.ts';
import { withSubagents } from '../trail/with-subagents.ts';

type Facts = Pick<PaneFacts, 'name' | 'root' | 'trail' | 'coordination' | 'record'>;

/** Files that are not this agent's to edit. */
interface Limit {
  id: string;
  since: number;
  holds(path: string): boolean;
  why: string;
}

const made = new WeakMap<Trail, { reservations?: Reservation[]; scope: unknown; trail: Trail }>();

/** A pane's trail, with a sign on each turn that edited files which another had reserved, or which its track lacks. */
export function withOffLimitsSigns(pane: Facts): Facts['trail'] {
  const { value } = pane.trail;
  const [reservations, { scope }] = [pane.coordination.value?.reservations, pane.record];
  if (!value || (!reservations?.length && !scope)) return pane.trail;
  const before = made.get(value);
  if (!before || before.reservations !== reservations || before.scope !== scope) {
    const limits = limitsOf(pane);
    const turns = value.turns.map((turn) => ({ ...turn, signs: [...turn.signs, ...signsOf(turn, pane.root, limits)] }));
    made.set(value, { reservations, scope, trail: { ...value, turns, signs: turns.flatMap(({ signs }) => signs) } });
  }
  return { ...pane.trail, value: made.get(value)?.trail };
}

function limitsOf({ name, coordination, record: { scope } }: Facts): Limit[] {
  const reserved = (coordination.value?.reservations ?? []).flatMap(({ id, glob, holder, createdAt }): Limit | [] =>
    holder === name ? [] : { id, since: createdAt, holds: (path) => covers(glob, path), why: `${holder} has reserved` },
  );
  if (!scope) return reserved;
  const isIn = (globs: string[], path: string) => globs.some((glob) => isInside(glob, path) || covers(glob, path));
  const holds = (path: string) => !isIn(scope.owns, path) && (!scope.avoids || isIn(scope.avoids, path));
  return [...reserved, { id: 'track', since: 0, holds, why: 'its track does not own' }];
}

function signsOf(turn: Turn, root: string, limits: Limit[]): Sign[] {
  const edits = withSubagents(turn.steps).filter(({ wrote, outcome }) => wrote && outcome === 'ok');
  return limits.flatMap(({ id, since, holds, why }): Sign | [] => {
    const held = (files: string[] = []) =>
      files.map((file) => shortPath(root, file)).filter((path) => !path.startsWith('/') && holds(path));
    const proof = edits.filter(({ at = 0, wrote }) => at > since && held(wrote).length > 0);
    if (proof.length === 0) return [];
    const files = [...new Set(proof.flatMap((step) => held(step.wrote)))];
    const evidence = redact(`It edited ${someOf(files)}, which ${why}`);
    const steps = proof.map((step) => step.id);
    return { id: 'off-limits', key: digest(turn.id, id), turn: turn.id, at: proof[0]?.at, evidence, steps };
  });
}
