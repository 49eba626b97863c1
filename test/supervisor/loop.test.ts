import { expect, test } from 'vitest';
import { TURN_OVER_MS } from '../../src/panes/life.ts';
import { counters } from '../../src/supervisor/duties/counters.ts';
import { timeline } from '../../src/supervisor/duties/timeline.ts';
import { HOUR, MINUTE, SECOND } from '../../src/text/duration.ts';
import { dialog } from '../policy/fixtures.ts';
import { replay } from './replay.ts';

test('duties hear of each turn once, through flickers, dialogs and a closed pane', async () => {
  const { show, remove, clock, events } = replay();
  for (const state of ['idle', 'working', 'idle', 'working', 'unknown', 'dialog', 'working', 'idle']) {
    await show('%1', state);
    await clock.pass(300);
  }
  expect(events).toEqual(['paneFound %1', 'turnStarted %1']);
  await clock.pass(700);
  expect(events.slice(2)).toEqual(['turnEnded %1']);
  await show('%1', 'working');
  await remove('%1');
  expect(events.slice(3)).toEqual(['turnStarted %1', 'turnEnded %1', 'paneGone %1']);
});

test('a duty sees a new dialog before any time has passed', async () => {
  const seen = [];
  const duties = {
    rule: ({ clock }) => ({ judged: ({ judgement }) => seen.push([judgement.swarm.panes[0].state, clock.now()]) }),
  };
  const { show, clock } = replay({ duties });
  await show('%1', 'working');
  await clock.pass(10 * SECOND + 123);
  await show('%1', 'dialog');
  expect(seen.at(-1)).toEqual(['dialog', clock.now()]);
});

test('a duty that fails is shown, stops no other, and is forgiven when it works again', async () => {
  let broken = true;
  const duties = { flaky: () => ({ judged: () => (broken ? Promise.reject(new Error('no disk')) : undefined) }) };
  const { show, board, events } = replay({ duties });
  await show('%1', 'working');
  expect([board.state.problems, events]).toEqual([['no disk'], ['paneFound %1', 'turnStarted %1']]);
  broken = false;
  await show('%1', 'dialog');
  expect(board.state.problems).toEqual([]);
});

test('only the leader does the duties, and its successor repeats nothing', async () => {
  const duties = { timeline, counters };
  const first = replay({ duties });
  const second = replay({ duties, clock: first.clock, directory: first.directory });
  for (const each of [first, second]) await each.show('%1', 'dialog');
  await first.clock.pass(5 * SECOND);
  expect(second.events).toEqual([]);

  await first.close();
  await first.clock.pass(5 * SECOND);
  await second.show('%1', 'idle');
  expect([...second.store.log.read({ types: ['state'] })].map(({ state }) => state)).toEqual(['dialog', 'idle']);
});

test('a night asleep does not make a pane stuck, and being watched does', async () => {
  const { show, clock, pane } = replay();
  await show('%1', 'working', { progress: 'one line' });
  await clock.pass(MINUTE);
  clock.suspend(8 * HOUR);
  await clock.pass(MINUTE);
  expect(pane('%1').finding.branch).toBe('wait');
  await clock.pass(20 * MINUTE);
  expect(pane('%1').finding.branch).toBe('stuck');
});

test('a session that is renamed keeps what is known of its panes', async () => {
  const { show, clock, pane } = replay();
  await show('%1', 'working');
  const { stateSince } = pane('%1');
  await clock.pass(MINUTE);
  await show('%1', 'working', { session: 'store' });
  expect(pane('%1')).toMatchObject({ swarm: 'store', stateSince });
});

test("the timeline names an agent as its operator would, and gives its prompt in place of the spinner's word", async () => {
  const { show, store } = replay({ duties: { timeline } });
  await show('%1', 'working', { window: 'billing-fix', headline: 'Photosynthesizing…', lastPrompt: 'Fix the invoice' });
  expect([...store.log.read({ types: ['state'] })].map(({ summary }) => summary)).toEqual([
    'billing-fix (%1 claude) working: Fix the invoice',
  ]);
});

test('in a large swarm a new dialog is judged alone, with the result that judging all would give', async () => {
  const { show, clock, pane, board } = replay();
  for (let index = 1; index <= 50; index++) await show(`%${index}`, 'working');
  await clock.pass(10 * SECOND);
  const others = () =>
    board.swarms
      .get('shop')
      .judgement.panes.slice(1)
      .map(({ finding }) => finding);
  const before = others();
  await show('%1', 'dialog', { dialog: dialog() });
  expect(others().every((finding, index) => finding === before[index])).toBe(true);

  const [quick, { verdict }] = [pane('%1'), board.state.swarms[0]];
  expect(quick).toMatchObject({ state: 'dialog', needsOperator: true, life: { phase: 'asking' } });
  board.evaluate();
  expect([pane('%1'), board.state.swarms[0].verdict]).toEqual([quick, verdict]);
});

test('among many agents in two swarms, a turn ends on time, and a pane that closes leaves at once', async () => {
  const { show, remove, clock, pane, board, events } = replay();
  const session = (index) => (index % 2 ? 'shop' : 'side');
  for (let index = 1; index <= 60; index++) await show(`%${index}`, 'working', { session: session(index) });
  await clock.pass(10 * SECOND);
  for (const index of [1, 2]) await show(`%${index}`, 'idle', { session: session(index) });
  await clock.pass(TURN_OVER_MS + 5);
  expect(events.filter((event) => event.startsWith('turnEnded'))).toEqual(['turnEnded %1', 'turnEnded %2']);

  await remove('%3');
  expect(pane('%3')).toBeUndefined();
  await show('%4', 'dialog', { session: 'side', dialog: dialog() });
  const quick = board.state.swarms;
  board.evaluate();
  expect(board.state.swarms).toEqual(quick);
});

test('with nothing new, a swarm is judged only four times a minute', async () => {
  let judged = 0;
  const { show, clock } = replay({ duties: { counting: () => ({ judged: () => judged++ }) } });
  await show('%1', 'idle');
  await clock.pass(10 * SECOND);
  judged = 0;
  await clock.pass(MINUTE);
  expect(judged).toBe(4);
});

test('while one of a dozen agents settles, the others are not judged again, and nothing is missed', async () => {
  const { show, clock, board, events } = replay();
  for (let index = 1; index <= 12; index++) await show(`%${index}`, 'working');
  await clock.pass(10 * SECOND);
  await show('%1', 'idle');
  const neighbour = () => board.swarms.get('shop').judgement.panes[1].finding;
  const before = neighbour();
  await clock.pass(5 * SECOND);
  expect([events.at(-1), neighbour() === before]).toEqual(['turnEnded %1', true]);

  const outcome = () => board.state.swarms.map(({ panes, verdict }) => [panes.map(({ finding }) => finding), verdict]);
  const quick = outcome();
  board.evaluate();
  expect(outcome()).toEqual(quick);
});
