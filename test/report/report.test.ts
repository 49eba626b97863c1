import { expect, test } from 'vitest';
import { localHost } from '../../src/host/local.ts';
import { textMark } from '../../src/policy/facts.ts';
import { buildReports } from '../../src/report/build.ts';
import { gapsInSupervision } from '../../src/report/gaps.ts';
import { reportMarkdown } from '../../src/report/markdown.ts';
import { liveSwarm } from '../../src/report/standing.ts';
import { withEarlier } from '../../src/report/stored.ts';
import { standings } from '../../src/supervisor/duties/standings.ts';
import { turnSummaries } from '../../src/supervisor/duties/turn-summaries.ts';
import { HOUR, iso, MINUTE } from '../../src/text/duration.ts';
import { dialog, item, night, pane, past, queue, START, sign, trail, turn } from '../policy/fixtures.ts';
import { scene } from '../snapshots/scene.ts';
import { scratchStore, setClock } from '../store/support.ts';
import { commit, git, scratchRepo } from '../support/scratch.ts';

const act = (paneKey, action, fields) => ({
  type: 'intervention',
  actor: 'rule',
  summary: action,
  swarm: 'shop',
  paneKey,
  action,
  outcome: 'landed',
  ...fields,
});
const from = (store, more) => buildReports({ store, live: [], supervising: [], hosts: [], ...more });

test('after the agents have gone, each thing that was done stands under its agent', async () => {
  setClock(START);
  const { store } = scratchStore();
  const clock = night();
  const duty = standings({ store, clock: { elapsed: () => 0, now: () => clock.now }, watched: () => undefined });
  const said = {
    firstPrompt: 'Keep *carts*',
    lastAnswer: 'All tests pass.',
    signs: [sign('unbacked-claim', { at: START })],
  };
  const ada = pane('%1', 'idle', { label: 'ada', trail: trail(said) });
  const asking = pane('%2', 'dialog', { label: 'bob', seen: { dialog: dialog({ subject: 'npm publish' }) } });
  duty.judged({ judgement: clock.look([ada, asking]) });
  clock.now += 20 * MINUTE;
  duty.judged({ judgement: clock.look([ada, pane('%2', 'working', { label: 'bob' })]) });
  duty.close();
  store.log.appendAll([
    act('key%2', 'decline', { command: 'git push --force `x`', why: 'It drops commits' }),
    ...Array.from({ length: 500 }, (_, n) => act('key%2', 'accept', { command: `cat ${n}` })),
    act('key%1', 'relaunch', { actor: 'autopilot', evidence: [{ text: 'it crashed' }] }),
  ]);

  setClock(START + 3 * 24 * HOUR);
  const [report, ...others] = await from(store);
  expect(others).toEqual([]);
  expect(report).toMatchObject({
    swarm: 'shop',
    interventions: { accept: { landed: 500 }, decline: { landed: 1 } },
    needsYou: [{ name: 'ada', text: expect.stringContaining('evidence of unbacked-claim') }],
    agents: [
      { name: 'ada', state: 'gone' },
      { name: 'bob', waitedMs: 20 * MINUTE },
    ],
  });
  const [, needs, adas, bobs] = reportMarkdown(report).split('\n## ');
  expect(needs).toMatch(/^Needs you/);
  expect(adas).toMatch(
    /Asked: Keep \\\*carts\\\*.*It says: All tests pass.*Started again \(by autopilot\): it crashed/s,
  );
  expect(bobs).toContain('Declined `` git push --force `x` `` (by a rule): It drops commits');
  expect(bobs).toMatch(/\d+ more are in `tend log`.*Lost 20m waiting.*npm publish/s);
  expect(reportMarkdown(report)).not.toMatch(/Tasks closed|Commits/);
});

test('commits go to whoever made them, are marked until merged, and verify a closed item', async () => {
  const [{ store }, repo, since] = [scratchStore(), scratchRepo(), Date.now() - MINUTE];
  // The first commit is from before the items.
  git(repo, 'reflog', 'expire', '--expire=now', '--all');
  git(repo, 'checkout', '-qb', 'cart');
  const hash = commit(repo, { a: '1' }, 'Keep carts');
  store.log.append({
    ...act('key%1'),
    type: 'changes',
    turn: 1,
    commits: [{ hash, subject: 'Keep carts', at: Date.now() }],
  });
  const closed = ['%1', '%2'].map((assignee, n) =>
    item(`t${n}`, { assignee, createdAt: since, updatedAt: Date.now() }),
  );
  const panes = ['%1', '%2'].map((id) => pane(id, 'idle', { root: repo, repo, queue: queue({ closed }) }));
  const live = [liveSwarm(night().look(panes), () => ({ host: 'local' }))];
  for (const agent of live[0].agents) agent.seenAt = Date.now();
  const read = async () => (await from(store, { live, since, hosts: [localHost()] }))[0];

  expect((await read()).unverified).toMatchObject([{ id: 't1', why: 'no commit was made for it' }]);
  const mine = commit(repo, { b: '1' }, 'By hand');
  const report = await read();
  expect(report.agents.map(({ commits }) => commits)).toMatchObject([[{ hash, merged: false }], []]);
  expect(reportMarkdown(report)).toMatch(
    new RegExp(`Other commits.*${mine.slice(0, 10)} By hand \\(not merged\\)`, 's'),
  );
  git(repo, 'branch', '-f', 'main', hash);
  expect((await read()).agents[0].commits).toMatchObject([{ merged: true }]);
});

test("a lone agent gets the commits of nobody known, and never a person's", async () => {
  const since = Date.now() - MINUTE;
  const { store, repo, host, person, snapshot } = await scene();
  person('git commit -q --allow-empty -m "By hand"');
  await snapshot();
  git(repo, 'commit', '-q', '--allow-empty', '-m', 'Unseen');
  const live = [liveSwarm(night().look([pane('%1', 'idle', { root: repo, repo })]), () => ({ host: 'local' }))];
  live[0].agents[0].seenAt = Date.now();
  const [{ agents, commits }] = await from(store, { live, since, hosts: [host] });
  const subjects = (some) => some.map(({ subject }) => subject);
  expect(subjects(commits)).toContain('By hand');
  expect(subjects(agents[0].commits)).toContain('Unseen');
  expect(subjects(agents[0].commits)).not.toContain('By hand');
});

test('of the signs that the trail no longer has, a loop needs nobody, and lost work still does', () => {
  const signs = ['loop', 'harmful-ran'].map((id) => ({ id, key: id, open: true }));
  const kept = withEarlier({ signs: [], commits: [] }, { signs }).signs;
  expect(kept.map(({ open }) => open)).toEqual([false, true]);
});

test('it says what it leaves out, and that the last turn was cut short', async () => {
  const { store } = scratchStore();
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  for (let number = 1; number <= 30; number++) {
    const turn = { number, tokens, pane: 'key%1', swarm: 'shop', name: 'ada', prompt: `Part ${number}`, signs: [] };
    store.log.append({ ...act('key%1'), type: 'turn', turn: { ...turn, ending: 'interrupted' } });
  }
  store.log.append({ ...act('key%1'), type: 'changes', turn: 7, files: ['a'], fileCount: 90 });
  const text = reportMarkdown((await from(store, { since: 0 }))[0]);
  for (const line of ['After 25 more prompts: Part 27', 'did not finish: interrupted', 'Changed at least 90 files'])
    expect(text).toContain(line);
});

test('nobody supervised between a death and the next start, nor since the last stop', () => {
  const at = (hours) => START + hours * HOUR;
  const events = [
    { event: 'died', pid: 1, at: at(1) },
    { event: 'started', pid: 2, at: at(3) },
    { event: 'started', pid: 3, swarm: 'other', at: at(4) },
    { event: 'stopped', pid: 2, at: at(5) },
    { event: 'stopped', pid: 3, swarm: 'other', at: at(7) },
  ];
  const first = { from: iso(at(1)), to: iso(at(3)) };
  expect(gapsInSupervision(events, [], 'shop', START, at(8))).toEqual([first, { from: iso(at(5)), to: iso(at(8)) }]);
  const present = [{ pid: 4, from: at(5) + 5000, to: Number.POSITIVE_INFINITY }];
  expect(gapsInSupervision(events, present, 'shop', START, at(8))).toEqual([first]);
});

test("tend's own corrections are not listed as what was asked, and an undo names its turn", async () => {
  setClock(START);
  const { store } = scratchStore();
  const clock = night();
  const tools = { store, clock: { elapsed: () => 0, now: () => clock.now }, watched: () => undefined };
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const turns = ['Fix the cart', 'The check fails', 'Now the tax'].map((prompt, index) =>
    turn({ id: prompt, number: index + 1, prompt, answer: '', signs: [], stepCount: 0, tokens }),
  );
  const record = { actions: [past('send-back', START, { typed: textMark('The check fails') })] };
  const judgement = clock.look([pane('%1', 'idle', { trail: trail({ turns, firstPrompt: 'Fix the cart' }), record })]);
  const standing = standings(tools);
  for (const duty of [turnSummaries(tools), standing]) duty.judged({ judgement });
  standing.close();
  store.log.append(act('key%1', 'undo', { cause: 'It read .env', detail: 'undid turn 3 in 1 file. Undo again.' }));

  const [{ agents }] = await from(store);
  expect(agents).toMatchObject([
    { asked: ['Fix the cart', 'Now the tax'], actions: [{ why: 'undid turn 3 in 1 file' }] },
  ]);
});

test('the changes of a turn that still waits at a dialog are in the report', async () => {
  setClock(START);
  const work = { own: ['cart.js'], lines: { added: 4, removed: 3 }, signs: [] };
  const judgement = night().look([pane('%1', 'dialog', { seen: { dialog: dialog() }, work })]);
  const [{ agents }] = await from(scratchStore().store, { live: [liveSwarm(judgement, () => ({ host: 'local' }))] });
  expect(agents).toMatchObject([{ files: ['cart.js'], lines: work.lines }]);
});
