import { randomUUID } from 'node:crypto';
import { join } from 'node:path/posix';
import { Failure, messageOf, Refusal } from '../errors.ts';
import { pausedOperation } from '../git/losses.ts';
import { splitNul } from '../git/run.ts';
import { digest } from '../text/digest.ts';
import { plural, someOf } from '../text/words.ts';
import type { TurnName } from '../trail/turn-name.ts';
import { advance, type LockedCheckout, whileLocked } from './advance.ts';
import { catchUp } from './catch-up.ts';
import { headIn } from './commits.ts';
import { gapsIn, lossAfter } from './diff.ts';
import type { Edit } from './edits.ts';
import { foldersAbove, statFiles } from './file-stats.ts';
import type { TurnRef } from './history.ts';
import { chooseTurn, type NamedTurn, namedTurns, titleOf } from './named-turns.ts';
import { nulJoined, runScript } from './object-store.ts';
import { describeRounds } from './patch.ts';
import { publish } from './publish.ts';
import { editsBetween } from './trees.ts';
import type { Author, Checkout, UndoPlan } from './types.ts';
import { broughtIn, ignoredSince, reversalOf } from './undo-plan.ts';
import type { TurnChanges } from './work.ts';

export interface UndoRequest {
  /** Those of every pane that the agent has run in. */
  keys: string[];
  /** The latest turn that changed something, unless given. */
  turn?: TurnName;
  /** Every agent that works in the checkout. */
  authors: Author[];
}

/** What taking a turn back would do. It changes no file of the worktree. */
export const planUndo = (checkout: Checkout, request: UndoRequest): Promise<UndoPlan> =>
  whileLocked(checkout, async (locked) => {
    const { chosen, staying, edits, refusal, fingerprint } = await prepare(locked, request);
    const described = await describeRounds(locked.objects, edits.length > 0 ? [edits] : []);
    const notes = [...described.notes, ...(await limitsOf(locked, chosen, staying))];
    const cursor = locked.history.state.read().last;
    const diff = { ...described, notes, cursor, title: `Undo ${titleOf(chosen)}`, turn: chosen.turn.number };
    return { diff, refusal, fingerprint };
  });

/**
 * Takes the turn back, if that is still exactly what the plan showed. The undo is kept as a turn of the same agent, so
 * the next undo takes it back in turn. `beforeWriting` is told when the files are about to change.
 */
export const applyUndo = (checkout: Checkout, request: UndoRequest, shown: string, beforeWriting?: () => void) =>
  whileLocked(checkout, async (locked): Promise<string> => {
    const { chosen, staying, edits, refusal, fingerprint, trees } = await prepare(locked, request);
    if (refusal) throw new Refusal(refusal);
    if (fingerprint !== shown) throw new Refusal('the files have changed since the undo was shown. Look at it again');

    const permissions = await privatePermissions(locked, edits);
    beforeWriting?.();
    // git checks that each file is still as in the snapshot before it writes any.
    const failure = await locked.objects.git(['read-tree', '-m', '-u', ...trees]).then(() => undefined, messageOf);
    for (const [mode, paths] of permissions)
      await runScript(
        locked.host,
        'cd "$1" && xargs -0 chmod "$2"; true',
        [locked.worktree.root, mode],
        nulJoined(paths),
      );
    const differing = await keepAsTurn(locked, chosen, edits, trees[1] ?? '');
    if (failure || differing.length > 0)
      throw new Failure(
        `the undo stopped short of ${someOf(differing)}${failure ? `: ${failure}` : ''}. The snapshots still have every version`,
      );
    const done = `undid ${titleOf(chosen, { isShort: true })} in ${plural(edits.length, 'file')}. Undo again to take that back.`;
    return [done, ...(await limitsOf(locked, chosen, staying))].join(' ');
  });

async function prepare(locked: LockedCheckout, { keys, turn, authors }: UndoRequest) {
  await catchUp(locked, authors);
  const turns = await namedTurns(locked, keys, authors);
  const chosen = chooseTurn(turns, turn);
  if (!chosen) throw new Refusal('the snapshots have no change that is known to be from this agent');
  const later = turn === undefined && lossAfter(turns, chosen);
  const way = `. To undo turn ${chosen.name} all the same, name it with --turn or open its diff`;
  const { needed: alsoIgnored, staying } = await ignoredSince(locked, chosen);
  if (alsoIgnored.length > 0) await advance({ ...locked, alsoIgnored });
  const reversal = later ? { refusal: `a ${later}${way}` } : await reversalOf(locked, chosen);
  if ('refusal' in reversal)
    return { chosen, staying, edits: [], trees: [], fingerprint: '', refusal: reversal.refusal };
  const { edits, from, to } = reversal;
  return { chosen, staying, edits, trees: [from, to], fingerprint: digest(chosen.turn.id, edits) };
}

/** What the undo leaves as it is. */
async function limitsOf(locked: LockedCheckout, chosen: TurnChanges, ignored: string[]): Promise<string[]> {
  const { turn, intervals } = chosen;
  const commits = intervals.flatMap((one) => one.commits.filter(({ by }) => by === turn.id));
  const dropped = intervals.flatMap((one) => one.dropped);
  const named = (some: { hash: string; subject: string }[]) =>
    someOf(
      some.map(({ hash, subject }) => `${hash.slice(0, 10)} "${subject}"`),
      10,
    );
  const paused = await pausedOperation(locked.host, locked.worktree);
  const brought = broughtIn(chosen);
  const hasSwitched =
    intervals.every((one) => one.commits.length + one.dropped.length === 0) &&
    intervals[0]?.head !== headIn(locked.history.state.read().refs) &&
    chosen.changes.some(({ isClean, uncommittedSince }) => isClean && uncommittedSince === undefined);
  const refs = [...new Set(dropped.map(({ ref }) => ref))];
  return [
    ...gapsIn(locked, [chosen]),
    ...(brought.length > 0
      ? [`These stay as they are, since they came from elsewhere and may be the only copy: ${someOf(brought, 8)}.`]
      : []),
    ...(ignored.length > 0 ? [`The logs and build output that it made and ignored stay: ${someOf(ignored)}.`] : []),
    ...(commits.length > 0 ? [`Undo changes only files, so these commits stay: ${named(commits)}.`] : []),
    ...(hasSwitched
      ? [
          'The turn went to another branch or commit, and git stays there. So git will show the undo as uncommitted changes.',
        ]
      : []),
    ...refs.map((ref) => `Meanwhile ${ref} lost ${named(dropped.filter((one) => one.ref === ref))}.`),
    ...(dropped[0] ? [`To get lost commits back, run: git branch rescued ${dropped[0].hash.slice(0, 10)}.`] : []),
    ...(turn.outside?.length ? [`What these did outside the worktree stays: ${someOf(turn.outside)}.`] : []),
    ...(paused ? [`A ${paused} is under way, and stays so.`] : []),
  ];
}

/** The files and folders to restore that only their owner could read, by their mode. git would write them with the usual one. */
async function privatePermissions({ objects, host }: LockedCheckout, edits: Edit[]): Promise<Map<string, string[]>> {
  const files = edits.filter(({ after }) => after?.startsWith('100'));
  const noted = splitNul((await host.readFile(join(objects.gitDir, 'permissions'))) ?? '').map((line) =>
    line.split(/ (.*)/s),
  );
  const earlier = new Map(noted.map(([mode = '', path]) => [path, Number.parseInt(mode, 8)]));
  const folders = new Set(edits.flatMap(({ path, after }) => (after ? foldersAbove(path) : [])));
  const { stats } = await statFiles(objects, [...files.map(({ path }) => path), ...folders]);
  const byMode = new Map<string, string[]>();
  for (const folder of folders) {
    const mode = stats.get(folder)?.kind === 'folder' ? undefined : earlier.get(`${folder}/`)?.toString(8);
    if (mode && !byMode.get(mode)?.push(`./${folder}`)) byMode.set(mode, [`./${folder}`]);
  }
  for (const { path, after } of files) {
    const found = stats.get(path);
    const known = earlier.get(path) ?? (found?.kind === 'file' ? found.permissions : undefined);
    if (known === undefined) continue;
    const mode = ((known & 0o666) | (after?.startsWith('100755') ? known & 0o111 || (known & 0o444) >> 2 : 0)).toString(
      8,
    );
    if (!byMode.get(mode)?.push(`./${path}`)) byMode.set(mode, [`./${path}`]);
  }
  return byMode;
}

/** Records what the undo did, and gives the files that are not as in the tree that it was to lead to. */
async function keepAsTurn(
  locked: LockedCheckout,
  { turn: undone, name: which }: NamedTurn,
  edits: Edit[],
  tree: string,
): Promise<string[]> {
  const planned = new Set(edits.map(({ path }) => path));
  const { agent, name, swarm } = undone;
  const id = `${agent} undo ${randomUUID()}`;
  const prompt = undone.number === undefined ? 'the undo of an undo' : `the undo of turn ${which}`;
  const turn: TurnRef = {
    id,
    agent,
    name,
    swarm,
    prompt,
    startedAt: locked.history.state.read().at,
    isOver: true,
    undoes: undone.id,
  };
  const alsoIgnored = edits.flatMap(({ path, after }) => (after ? path : []));
  const interval = await advance({ ...locked, alsoIgnored }, ({ changes }) => ({
    turns: [turn],
    changes: changes.map((change) => (planned.has(change.path) ? { ...change, by: id } : change)),
  }));
  if (interval) await publish(locked, [interval]);
  const differing = await editsBetween(locked.objects, tree, locked.history.state.read().snapshot?.tree ?? tree);
  return differing.map(({ path }) => path).filter((path) => planned.has(path));
}
