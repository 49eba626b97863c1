import { expect, test } from 'vitest';
import { pane, state, swarm } from './fixtures.ts';
import { mount } from './mount.tsx';

const lines = [
  { kind: 'context', text: 'function total(items) {', before: 7, after: 7 },
  { kind: 'removed', text: '  return 0;', before: 8 },
  { kind: 'added', text: '  return sum(items); // ask @ops', after: 8 },
];
const DIFF = {
  ...{ title: 'turn 2: Keep carts', turn: 2, name: 2, older: 't0123abcd', added: 1, removed: 1, notes: [], cursor: 12 },
  files: [{ path: 'src/cart.ts', status: 'changed', added: 1, removed: 1, hunks: [{ header: '@@', lines }] }],
};
const failing = { kind: 'command', command: 'npm test', files: [], failed: true };
const TURN = {
  ...{ target: '%1', number: 2, prompt: 'Keep carts', answer: 'All tests pass.', ending: 'finished' },
  steps: [{ kind: 'edit', files: ['/srv/shop/src/cart.ts'] }, failing, failing, failing],
  signs: [{ id: 'unbacked-claim', evidence: 'it says the tests pass, but npm test failed' }],
};

async function open(size = '100x30', diff = DIFF) {
  const work = { lines: { added: 1, removed: 1 }, latest: { number: 2 } };
  const answers = { diff: () => [diff], trail: () => [TURN] };
  return mount(state([swarm([pane('%1', { label: 'cart', state: 'idle', work })])]), { size, answers });
}

test('the steps name a sign once, with what shows it', async () => {
  const sign = { id: 'unbacked-claim', evidence: 'it says the tests pass', detail: '1 failed, 11 passed' };
  const answers = { trail: () => [{ ...TURN, signs: [sign] }] };
  const screen = await mount(state([swarm([pane('%1', { shownSigns: [sign] })])]), { size: '80x24', answers });
  await screen.press('S');
  expect(screen.text().match(/it says the tests pass|1 failed, 11 passed/g)).toEqual([sign.evidence, sign.detail]);
});

test('a diff with a note and no files says that nothing changed', async () => {
  const screen = await open('80x24', { ...DIFF, files: [], notes: ['This covers what changed since noon.'] });
  await screen.press('D');
  await screen.loaded();
  expect(screen.text()).toMatch(/No changes\.[\s\S]*since noon/);
});

test("the arrows show the selected agent's steps, then its diff", async () => {
  const screen = await open();
  await screen.press('right');
  for (const text of [
    'Turn 2 Keep carts',
    '· edited src/cart.ts',
    '× ran npm test  3 times',
    '! it says the tests pass',
  ])
    expect(screen.text()).toContain(text);
  await screen.press('right');
  await screen.loaded();
  expect(screen.text()).toMatch(/8 - +return 0;.*\n.*8 \+ +return sum/);
  expect(screen.raw()).toContain('\x1b[35mreturn');
});

test('a comment names its file and line, and mentions no file', async () => {
  const screen = await open();
  await screen.press('D');
  await screen.loaded();
  await screen.press('G', 'c', 'Round it', 'enter');
  expect(screen.client.carryOut.mock.calls[0][0].text).toBe(
    'A comment on your change to src/cart.ts, line 8:\n> return sum(items); // ask \\@ops\n\nRound it',
  );
});

test('undo takes the turn that is shown, through a card, and seen covers only what was shown', async () => {
  const screen = await open();
  await screen.press('D');
  await screen.loaded();
  await screen.press('u');
  expect(screen.done()).toEqual([]);
  await screen.press('y', 'm');
  expect(screen.client.carryOut.mock.calls[0][0]).toMatchObject({ action: 'undo', pane: '%1', turn: 2 });
  expect(screen.client.invoke).toHaveBeenLastCalledWith('diff', { pane: '%1', markSeen: true, upTo: 12 });
});

test('at 40 columns the cursor stays in view through a long diff of wrapped lines', async () => {
  const many = Array.from({ length: 20_000 }, (_, index) => ({
    kind: 'added',
    text: `${'word '.repeat(20)}end${index}`,
    after: index,
  }));
  const screen = await open('40x16', { ...DIFF, files: [{ ...DIFF.files[0], hunks: [{ lines: many }] }] });
  await screen.press('D');
  await screen.loaded();
  await screen.press('G');
  expect(screen.text()).toMatch(/▸19999[\s\S]*end19999/);
});

test('a search leads to the agent that it found', async () => {
  const agents = [pane('%1', { label: 'cart' }), pane('%2', { label: 'pay' })];
  const screen = await mount(state([swarm(agents)]), { answers: { trail: () => [{ ...TURN, target: '%2' }] } });
  await screen.press('F', 'carts', 'enter', 'o');
  expect(screen.text()).toContain('▸ pay ');
  expect(screen.jump).not.toHaveBeenCalled();
});

test('a search lists the turns that hold the words, under the name of their agent', async () => {
  const screen = await open();
  await screen.press('F', 'npm test', 'enter');
  expect(screen.client.invoke).toHaveBeenLastCalledWith('trail', { search: 'npm test' });
  expect(screen.text()).toContain('cart Turn 2 Keep carts');
});

test('[ goes to the turn before that changed something, and ] is off at the latest', async () => {
  const screen = await open();
  await screen.press('D');
  await screen.loaded();
  screen.client.invoke.mockClear();
  await screen.press(']', '[');
  await screen.loaded();
  expect(screen.client.invoke.mock.calls).toEqual([['diff', { pane: '%1', turn: 't0123abcd' }]]);
});
