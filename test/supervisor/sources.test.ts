import { expect, test, vi } from 'vitest';
import { Sources } from '../../src/supervisor/sources.ts';
import { onlyWorkedOn } from '../../src/supervisor/wants.ts';
import { fakeClock } from './replay.ts';

test('a routine change asks for no judgement, and the next one gets it all the same', async () => {
  const [clock, changed] = [fakeClock(), vi.fn()];
  const sources = new Sources(true, clock, changed);
  let file = { steps: 1, signs: 0 };
  const want = {
    id: 'trail',
    lane: { name: 'trail', slots: 1 },
    everyMs: 60_000,
    read: () => file,
    changeMark: () => JSON.stringify(file),
    isRoutine: (before, after) => before.signs === after.signs,
  };
  const judgementsAfter = async (change) => {
    changed.mockClear();
    file = { ...file, ...change };
    sources.glance();
    await clock.pass(100);
    return changed.mock.calls.length;
  };
  sources.get(want);
  await clock.pass(100);
  sources.get(want);

  expect(await judgementsAfter({ steps: 2 })).toBe(0);
  expect(sources.get(want).value).toEqual({ steps: 2, signs: 0 });
  expect(await judgementsAfter({ steps: 3, signs: 1 })).toBe(1);
});

test.each([
  ['went on to one more turn', [{ id: 'a', ending: 'finished' }, { id: 'b' }], [], true],
  ['went on to two more', [{ id: 'a', ending: 'finished' }, { id: 'b', ending: 'finished' }, { id: 'c' }], [], false],
  ['failed', [{ id: 'a', ending: 'failed' }], [], false],
  ['began another conversation', [{ id: 'x' }], [], false],
  ['raised a sign', [{ id: 'a' }], [{ id: 'loop' }], false],
])('whether a working agent that %s can wait for the regular judgement', (_, turns, signs, canWait) => {
  expect(onlyWorkedOn({ turns: [{ id: 'a' }], signs: [] }, { turns, signs })).toBe(canWait);
});
