import { expect, test, vi } from 'vitest';
import { Sources } from '../../src/supervisor/sources.ts';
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
