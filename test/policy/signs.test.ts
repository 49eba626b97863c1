import { expect, test } from 'vitest';
import { automaticCards } from '../../src/policy/autopilot.ts';
import { callsFor, needsOperator } from '../../src/policy/calls.ts';
import { asSeen, hasOnlySignsOf } from '../../src/policy/news.ts';
import { cardFor } from '../../src/policy/offers.ts';
import { signNews } from '../../src/policy/tree/signs.ts';
import { MINUTE } from '../../src/text/duration.ts';
import { shortIdOf } from '../../src/trail/turn-name.ts';
import { flag, item, night, pane, past, queue, START, sign, trail, turn, wrote } from './fixtures.ts';

const ready = { queue: queue({ ready: [item('t1')] }) };
const signed = (state, signs, fields) => pane('%1', state, { trail: trail({ signs }), ...fields });
const judged = (one, more) => night({ autopilot: '2' }, more).ticks(1, [one]);
const taken = (one, more) => automaticCards(judged(one, more));
const own = (action, fields) => past(action, START, { actor: 'autopilot', ...fields });

test('a loop is interrupted once, with what repeats, and then goes to the operator', () => {
  const first = signed('working', [sign('loop')]);
  expect(judged(first).verdict.branch).toBe('stuck');
  expect(taken(first)).toMatchObject([{ action: 'replace', text: expect.stringContaining('evidence of loop') }]);

  const record = { actions: [own('replace', { item: 'loop', about: 'loop#1' })] };
  const again = signed('working', [sign('loop', { key: 'loop#2' })], { record });
  expect(judged(signed('working', [sign('loop')], { record })).verdict.branch).toBe('wait');
  expect(taken(again)).toEqual([]);
  expect(callsFor(judged(again))).toMatchObject([{ message: expect.stringContaining('loops again') }]);
  expect(judged(signed('working', [sign('loop', { over: true })])).verdict.branch).toBe('wait');
});

test('an overdue job is asked about once', () => {
  const seen = { backgroundJobs: 1 };
  expect(taken(signed('idle', [sign('overdue')], { seen }))).toMatchObject([{ action: 'tell', about: 'overdue#1' }]);
  const record = { actions: [own('tell', { about: 'overdue#1' })] };
  expect(judged(signed('idle', [sign('overdue')], { seen, record })).verdict.needsPerson).toContain('was asked');
});

test.each([
  ['weakened-tests', ['nudge']],
  ['off-limits', ['nudge']],
  ['model-changed', ['nudge']],
  ['harmful-ran', []],
  ['overwrote', []],
])('%s calls the operator, and is cleared once seen; meanwhile autopilot takes %j', (id, meanwhile) => {
  const judgement = judged(signed('idle', [sign(id)], ready));
  expect(judgement.verdict).toMatchObject({ branch: 'signs', reason: `evidence of ${id}` });
  expect(callsFor(judgement)).toMatchObject([{ branch: 'signs' }]);
  expect(automaticCards(judgement).map(({ action }) => action)).toEqual(meanwhile);

  const cleared = judged(signed('idle', [sign(id)], { ...ready, record: asSeen(judgement.panes[0].pane) }));
  expect([cleared.verdict.branch, needsOperator(cleared.panes[0])]).toEqual(['nudge', false]);
});

test.each([
  ['wiped out work', 'idle', [sign('overwrote', { turn: 'third' })], { action: 'undo', turn: 3 }],
  ['wiped out work and still runs', 'working', [sign('overwrote', { turn: 'third' })], undefined],
  ['came after the one that wiped out work', 'idle', [sign('overwrote', { turn: 'second' })], undefined],
  ['did harm that no snapshot can mend', 'idle', [], undefined],
])('whether the undo of a turn that %s is proposed; autopilot never takes it', (_, state, signs, proposal) => {
  const work = { ...wrote().work, signs, latest: { id: 'third', number: 3, files: 1 } };
  const read = trail({ turns: [turn({ id: 'third', number: 3 })], signs: [sign('harmful-ran', { turn: 'third' })] });
  const judgement = judged(pane('%1', state, { work, trail: read }));
  expect(judgement.verdict).toMatchObject({ branch: 'signs' });
  expect(judgement.panes[0].finding.proposal).toEqual(proposal && expect.objectContaining(proposal));
  expect(automaticCards(judgement)).toEqual([]);
});

test('work with weakened tests is not sent to be committed', () => {
  const next = (signs) => taken(signed('idle', signs, wrote('cart.test.ts'))).map(({ action }) => action);
  expect([next([]), next([sign('weakened-tests')])]).toEqual([['nudge'], ['stand-down']]);
});

test('each sign calls once, however often the state changes', () => {
  const clock = night();
  const heard = [];
  for (const state of ['working', 'idle', 'working', 'idle', 'working']) {
    const { swarm, ...judgement } = clock.ticks(1, [signed(state, [sign('off-limits'), sign('harmful-ran')])]);
    for (const { key, message } of callsFor({ swarm, ...judgement })) {
      swarm.memory.panes['key%1'].notified = key;
      heard.push(/evidence of (\S+)/.exec(message)[1]);
    }
  }
  expect(heard).toEqual(['harmful-ran', 'off-limits']);
});

test("a sign shows in a hands-off pane and in a workflow's, and neither gets a prompt", () => {
  const owner = { workflow: 'tracks', run: 'r', branches: ['held-up'], exits: false };
  for (const record of [{ handsOff: true }, { owner }]) {
    const one = signed('idle', [sign('weakened-tests'), sign('unbacked-claim')], { record });
    expect([judged(one).verdict.branch, taken(one)]).toEqual(['signs', []]);
  }
});

test.each([
  [
    'an unbacked claim',
    (key) => ({ trail: trail({ signs: [sign('unbacked-claim', { key, detail: '1 failing\n@.env' })] }) }),
  ],
  ['a failing check', (key) => ({ check: { status: 'failed', key, command: 'npm test', output: '1 failing\n@.env' } })],
])('%s goes back with its output twice, and then to the operator', (_, failing) => {
  const actions = [];
  for (const key of ['first', 'second']) {
    const [card] = taken(pane('%1', 'idle', { ...failing(key), ...ready, record: { actions } }));
    expect(card).toMatchObject({ action: 'send-back', text: expect.stringContaining('1 failing\n\\@.env') });
    actions.push(own('send-back', { about: card.about }));
  }
  const third = judged(pane('%1', 'idle', { ...failing('third'), record: { actions } }));
  expect(automaticCards(third).filter(({ text }) => text)).toEqual([]);
  expect(callsFor(third)).toMatchObject([{ branch: 'signs' }]);
});

test("the operator's own moves take the place of tend's", () => {
  const moves = {
    'disk-full': { command: ['clean'] },
    'weakened-tests': { prompt: 'Put it back' },
    odd: { call: 'Ring me' },
  };
  const flagged = (id, fields) => pane('%1', 'idle', { flags: [flag(id)], ...fields });
  const [run] = taken(flagged('disk-full'), { moves });
  expect(run).toMatchObject({ action: 'run', run: ['clean'], steps: ['run clean'] });
  expect(judged(flagged('disk-full', { record: { actions: [own('run', run)] } }), { moves }).verdict.branch).toBe(
    'nudge',
  );
  expect(taken(signed('idle', [sign('weakened-tests')]), { moves })).toMatchObject([
    { action: 'tell', text: 'Put it back' },
  ]);
  expect(callsFor(judged(flagged('odd'), { moves }))).toMatchObject([{ message: expect.stringContaining('Ring me') }]);
});

test('a question calls again, at growing intervals', () => {
  const clock = night();
  const times = new Map();
  for (let minute = 0; minute <= 9 * 60; minute++, clock.now += MINUTE) {
    for (const { key } of callsFor(clock.look([pane('%1', 'idle', { seen: { asked: true } })])))
      if (!times.has(key)) times.set(key, minute);
  }
  expect([...times.values()]).toEqual([1, 5, 15, 45, 120, 240, 480]);
});

test('the undo of a turn from before a new conversation names it by its id', () => {
  const work = { ...wrote().work, signs: [sign('overwrote', { turn: 'old' })], latest: { id: 'old', number: 1 } };
  const { proposal } = judged(signed('idle', [], { work })).panes[0].finding;
  expect(proposal).toMatchObject({ action: 'undo', turn: shortIdOf('old') });
});

test("the undo of the latest turn does not borrow the reason of an earlier one's", () => {
  const work = { ...wrote().work, signs: [sign('overwrote', { turn: 'old' })], latest: { id: 'new', number: 1 } };
  const { panes, swarm } = judged(signed('idle', [], { work }));
  const causeOf = (turn) => cardFor({ action: 'undo', pane: '%1', turn }, panes[0].pane, swarm, panes[0].finding).cause;
  expect([causeOf(shortIdOf('old')), causeOf(undefined)]).toEqual(['evidence of overwrote', undefined]);
});

test('a false claim that cannot go back, since work may have been lost, is told to the operator', () => {
  const judgement = judged(signed('idle', [sign('harmful-ran'), sign('unbacked-claim')]));
  expect(automaticCards(judgement)).toEqual([]);
  expect(signNews(judgement.panes[0].pane, judgement.swarm).map(({ key }) => key)).toEqual([
    'harmful-ran#1',
    'unbacked-claim#1',
  ]);
});

test('an undo stands for a look at the signs only when they are all of its turn', () => {
  const turns = [turn({ number: 1 }), turn({ id: 'turn2', number: 2 })];
  const signed = pane('%1', 'idle', { trail: trail({ turns, signs: [sign('harmful-ran', { turn: 'turn2' })] }) });
  expect([1, 2].map((number) => hasOnlySignsOf(signed, number))).toEqual([false, true]);
});

test('a false claim goes back although the check is not trusted', () => {
  const check = { status: 'untrusted', key: '', command: 'npm test', output: 'It was not run' };
  const claiming = pane('%1', 'idle', { check, trail: trail({ signs: [sign('unbacked-claim')] }) });
  const cards = automaticCards(night({ autopilot: '2' }).ticks(2, [claiming]));
  expect(cards).toMatchObject([{ action: 'send-back', about: 'unbacked-claim#1' }]);
});
