// A transcript shows what an edit did to a test. What a script did to one shows only in the snapshots.

import { join } from 'node:path/posix';
import picomatch from 'picomatch';
import { excerpt } from '../text/excerpt.ts';
import { isCode, isTestFile } from '../trail/signs/code-files.ts';
import { testChangeOf } from '../trail/signs/test-changes.ts';
import { isAskedFor, weakenings } from '../trail/signs/weakened-tests.ts';
import { latestPrompts } from '../trail/signs/wishes.ts';
import type { Turn } from '../trail/types.ts';
import { withSubagents } from '../trail/with-subagents.ts';
import type { LockedCheckout } from './advance.ts';
import { textOf } from './contents.ts';
import { netRounds } from './edits.ts';
import { type Change, type Interval, type TurnRef, trailIdOf } from './history.ts';

const MOST = { files: 40, lines: 20, lineLength: 200 };
/** What these put in place is a version that someone has committed or stashed. */
const FROM_GIT = /\bgit\b[^;&|\n]*\b(?:checkout|switch|reset|restore|stash|merge|rebase|pull|cherry-pick|revert)\b/;

type Weakened = NonNullable<Interval['weakened']>;

/** For each turn that changed a test in this interval: how its scripts have weakened the tests so far, on balance. */
export async function findWeakened(
  locked: LockedCheckout,
  intervals: Interval[],
  conversations: (Turn[] | undefined)[],
): Promise<Weakened | undefined> {
  const { turns = [], changes = [] } = intervals.at(-1) ?? {};
  const found: Weakened = [];
  for (const ref of turns.filter(({ id }) => changes.some(({ by, path }) => by === id && isTestFile(path)))) {
    const own = intervals.flatMap((one) => one.changes.filter(({ by }) => by === ref.id));
    const upToIt = conversations.map((some = []) => some.slice(0, some.findIndex(is(ref)) + 1)).find(([one]) => one);
    const files = upToIt && (await weakenedBy(locked, own, upToIt));
    if (files) found.push({ turn: ref.id, files });
  }
  return found.length > 0 ? found : undefined;
}

const is = (ref: TurnRef) => (turn: Turn) => turn.id === trailIdOf(ref);

/** Undefined when no script changed a test. `turns` end with the one that made the changes. */
async function weakenedBy(locked: LockedCheckout, changes: Change[], turns: Turn[]) {
  const steps = withSubagents(turns.at(-1)?.steps ?? []);
  const named = steps.flatMap(({ wrote }) => wrote ?? []);
  // Where a pattern came from a `find`, it stands for the folders below too.
  const isSpelledOut = picomatch(
    named.map((path) => path.replace(/[^/\w*.-]/g, '\\$&').replace(/[^/]*\*[^/]*$/, '**/$&')),
    { dot: true },
  );
  const scripts = new Set(steps.flatMap(({ id, command }) => (command && !FROM_GIT.test(command) ? id : [])));
  const inTests = changes.filter(({ path }) => isTestFile(path));
  const unseen = inTests.filter(
    (one) => one.step && scripts.has(one.step) && !isSpelledOut(join(locked.worktree.root, one.path)),
  );
  if (unseen.length === 0) return undefined;

  const compared = [];
  for (const { path, before, after } of netRounds(inTests).flat().slice(0, MOST.files)) {
    const [removed, added] = await Promise.all([textOf(locked, before), textOf(locked, after)]);
    const change = testChangeOf({ path, removed, added, whole: after ? 'written' : 'deleted' });
    if (change) compared.push(before ? change : { ...change, muted: { added: [], removed: [] } });
  }
  const removesCode = changes.some(({ path, after }) => !after && isCode(path) && !isTestFile(path));
  const wasFailing = steps.some(({ check }) => check?.passed === false);
  return weakenings(compared).flatMap(({ path, what, lines }) => {
    const step = unseen.findLast((one) => one.path === path)?.step;
    if (!step || isAskedFor(what, latestPrompts(turns), { removesCode, wasFailing })) return [];
    return { path, what, step, lines: lines.slice(0, MOST.lines).map((line) => excerpt(line, MOST.lineLength)) };
  });
}
