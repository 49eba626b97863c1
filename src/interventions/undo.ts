import { Refusal } from '../errors.ts';
import { nameOf } from '../policy/facts.ts';
import { placeOf } from '../records/authors.ts';
import { swarmOf } from '../records/panes.ts';
import type { UndoPlan } from '../snapshots/types.ts';
import type { TurnName } from '../trail/turn-name.ts';
import type { ActionServices, Job } from './job.ts';

type Tools = Pick<ActionServices, 'observer' | 'store' | 'membersOf'>;

/** What undoing a turn of a pane's agent would do, for its card. It changes no file. */
export async function previewUndo(tools: Tools, paneId: string, turn?: TurnName): Promise<UndoPlan> {
  const [{ planUndo }, { checkout, ...request }] = await Promise.all([
    import('../snapshots/undo.ts'),
    locate(tools, paneId),
  ]);
  return planUndo(checkout, { ...request, turn });
}

/** Takes the turn back, if that does exactly what the preview with this fingerprint showed. */
export async function undo(job: Job, fingerprint: string): Promise<string> {
  const { pane, turn } = job.card;
  const [{ applyUndo }, { checkout, ...request }] = await Promise.all([
    import('../snapshots/undo.ts'),
    locate(job, pane),
  ]);
  return applyUndo(checkout, { ...request, turn }, fingerprint, () => {
    job.keyboard.touched = true;
  });
}

function locate({ observer, store, membersOf }: Tools, paneId: string) {
  const panes = observer.panes();
  const members = [...new Set([...panes.values()].map(swarmOf))].flatMap(membersOf).flatMap((member) => {
    const pane = panes.get(member.id);
    return pane ? { pane, name: nameOf(member), root: member.root } : [];
  });
  const agent = members.find(({ pane }) => pane.id === paneId);
  if (!agent) throw new Refusal(`no agent has run in ${paneId}`);
  return placeOf(store, agent, members);
}
