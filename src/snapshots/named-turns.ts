import { Failure, InputError } from '../errors.ts';
import { excerpt } from '../text/excerpt.ts';
import { shortIdOf, type TurnName } from '../trail/turn-name.ts';
import type { Turn } from '../trail/types.ts';
import { historyOf, intervalsOf, type TurnRef, trailIdOf } from './history.ts';
import type { Author, Checkout } from './types.ts';
import { hasChanges, latestOf, type TurnChanges, turnsOf } from './work.ts';

const MOST_LISTED = 20;

export interface NamedTurn extends TurnChanges {
  /** Its number, unless it has none or a later conversation has taken that. */
  name: TurnName;
}

/** The turns of an agent that snapshots have seen, oldest first. `keys` are those of every pane that it has run in. */
export async function namedTurns(checkout: Checkout, keys: string[], authors: Author[] = []): Promise<NamedTurn[]> {
  const history = historyOf(checkout);
  const { snapshot, problem } = history.state.read();
  if (!snapshot)
    throw new Failure(problem ?? `${checkout.worktree.root} has no snapshot yet. tend takes them while it supervises`);
  const author = authors.find(({ key }) => keys.includes(key));
  const present = (await author?.readTurns().catch(() => undefined)) ?? [];
  const all = turnsOf(intervalsOf(history), keys);
  const holders = new Map(all.flatMap(({ turn }) => (hasLostNumber(turn, present) ? [] : [[turn.number, turn]])));
  return all.map((one) => {
    const { number } = one.turn;
    return { ...one, name: number && holders.get(number) === one.turn ? number : shortIdOf(trailIdOf(one.turn)) };
  });
}

/** A new conversation counts from 1 again, also in turns that no snapshot saw. */
const hasLostNumber = (turn: TurnRef, present: Turn[]): boolean =>
  !turn.presumed && present.some(({ number, id }) => number === turn.number && id !== trailIdOf(turn));

/** Undefined when no turn has changed anything. */
export function chooseTurn(turns: NamedTurn[], which: TurnName | undefined): NamedTurn | undefined {
  if (which === undefined) return latestOf(turns);
  const found = turns.findLast(
    ({ name, turn }) => (typeof which === 'number' ? name : shortIdOf(trailIdOf(turn))) === which,
  );
  if (found) return found;
  const names = turns.filter(hasChanges).map(({ name }) => name);
  const others =
    names.length > 0 ? `The latest turns that have some: ${names.slice(-MOST_LISTED).join(', ')}` : 'No turn has any';
  throw new InputError(`the snapshots have no change from turn ${which}. ${others}`);
}

/** The turns before and after one that changed something. */
export function besideTurn(turns: NamedTurn[], chosen: NamedTurn): { older?: TurnName; newer?: TurnName } {
  const index = turns.indexOf(chosen);
  return {
    older: turns.slice(0, index).findLast(hasChanges)?.name,
    newer: turns.slice(index + 1).find(hasChanges)?.name,
  };
}

/** Such as "turn 3: Keep carts for guests". An undo goes by what it took back. */
export function titleOf({ turn: { number, prompt }, name }: NamedTurn, { isShort = false } = {}): string {
  if (number === undefined) return prompt;
  const which = name === number ? `turn ${number}` : `turn ${name}, of an earlier conversation`;
  return prompt && !isShort ? `${which}: ${excerpt(prompt, 80)}` : which;
}

/** Tells how to name the turns whose numbers are taken. */
export function idsNote(turns: NamedTurn[]): string[] {
  const lost = turns.filter((one) => one.turn.number && one.name !== one.turn.number && hasChanges(one));
  const listed = lost.slice(-MOST_LISTED).map(({ name, turn }) => `${name} "${excerpt(turn.prompt, 40)}"`);
  return lost.length > 0
    ? [`To name a turn of an earlier conversation, give --turn its id: ${listed.join(', ')}.`]
    : [];
}
