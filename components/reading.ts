import type { TurnJson } from '../src/operations/trail/json.ts';
import type { Diff, Scope } from '../src/snapshots/types.ts';
import type { PaneView } from '../src/supervisor/types.ts';
import { loadHighlighting } from './parts/diff-lines.ts';
import type { Session } from './session.ts';

export async function readDiff({ services }: Session, pane: PaneView, range: Scope): Promise<Diff | undefined> {
  const [{ outputs }] = await Promise.all([
    services.client.invoke<Diff>('diff', { pane: pane.id, ...range }),
    loadHighlighting(),
  ]);
  return outputs[0];
}

/** An agent's latest turns, oldest first. */
export const readTurns = async ({ services }: Session, pane: PaneView, last: number): Promise<TurnJson[]> =>
  (await services.client.invoke<TurnJson>('trail', { targets: [pane.id], last })).outputs;
