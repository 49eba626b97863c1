import { appendFileSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { localHost } from '../../src/host/local.ts';
import { whileLocked } from '../../src/snapshots/advance.ts';
import { historyOf, intervalsOf, turnOf } from '../../src/snapshots/history.ts';
import { reachOf } from '../../src/snapshots/reach.ts';
import { Recorder } from '../../src/snapshots/recorder.ts';
import { sweepSnapshots } from '../../src/snapshots/sweep.ts';
import { Writes } from '../../src/snapshots/writes.ts';
import { eventually } from '../support/world.ts';
import { scene } from './scene.ts';
import { apart, sh } from './support.ts';

const owners = (checkout) =>
  intervalsOf(historyOf(checkout)).flatMap((interval) =>
    interval.changes.map((change) => `${change.path} ${turnOf(interval, change)?.name ?? change.by}`),
  );

const SCRIPTS = {
  'gen.sh': 'mkdir -p out; echo made > "out/$1.txt"\n',
  'gen.cjs':
    "const fs = require('fs'); fs.readFileSync('a.txt'); fs.mkdirSync('out'); fs.writeFileSync('out/x.txt', '1');",
  'plain.cjs': "require('fs').writeFileSync('src/gen' + 1 + '.txt', '1');",
  'hidden.cjs':
    "const name = atob('bWFkZS50eHQ='); require('fs').writeFileSync(name, '1'); console.log(process.argv[2] && name);",
  'tidy.cjs': "require('fs').writeFileSync(atob('c3JjL2IudHh0'), '  b;\\n');",
  'package.json': '{ "scripts": { "clean": "rm -r src" } }',
};

test.each([
  ['sh gen.sh x', ['a.txt person', 'mine.md person', 'out/x.txt ada']],
  ['node gen.cjs', ['a.txt unknown', 'mine.md unknown', 'out/x.txt ada']],
  ['node plain.cjs', ['a.txt person', 'mine.md person', 'src/gen1.txt ada']],
  ['node hidden.cjs', ['a.txt unknown', 'made.txt unknown', 'mine.md unknown']],
  ['node hidden.cjs loud', ['a.txt unknown', 'made.txt ada', 'mine.md unknown']],
  ['node tidy.cjs --write', ['a.txt unknown', 'mine.md unknown', 'src/b.txt ada']],
  ['npm run clean', ['a.txt person', 'mine.md person', 'src/b.txt ada']],
  ['find src -type f | xargs rm', ['a.txt person', 'mine.md person', 'src/b.txt ada']],
  ['git reset --hard', ['a.txt unknown', 'mine.md unknown']],
  ['linter a.txt', ['a.txt unknown', 'mine.md unknown']],
])('what a person saves just as `%s` ends is not the agent’s', async (command, wanted) => {
  const { ada, person, snapshot, checkout } = await scene(SCRIPTS);
  ada.run(command);
  person('echo saved >> a.txt; echo draft > mine.md');
  ada.turns[0].steps[0].endedAt = Date.now();
  ada.end();
  await snapshot();
  expect(owners(checkout)).toEqual(wanted);
});

test.each([
  ['an edit', (ada) => ada.edit('a.txt', 'line 1\n', 'first\n'), 'a.txt'],
  ['sed', (ada) => ada.run("sed 's/line 20/last/' -i a.txt"), 'a.txt'],
  ['an added line', (ada) => ada.run('echo more >> a.txt'), 'a.txt'],
  ['a move', (ada) => ada.run('mv a.txt z.txt'), 'z.txt'],
])('with no watch, %s is the agent’s only if nobody had changed that file unseen', async (_, act, path) => {
  for (const [saved, owner] of [
    ['true', 'ada'],
    ['echo saved >> a.txt', 'unknown'],
  ]) {
    const { ada, person, snapshot, checkout } = await scene();
    person(saved);
    act(ada).end();
    await snapshot();
    expect(owners(checkout)).toContain(`${path} ${owner}`);
  }
});

test.each([
  ["sed -i 's/nothing/x/' *.txt", 'echo saved >> a.txt', ['a.txt unknown']],
  ["sed -i 's/nothing/x/' a.txt", 'echo saved >> a.txt', ['a.txt unknown']],
  ['cp a.txt copy.txt', 'echo saved >> copy.txt', ['copy.txt unknown']],
  ["find src -name '*.txt' | xargs sed -i 's/nothing/x/'", 'echo draft > src/mine.txt', ['src/mine.txt person']],
  ['rm -f src/*.js', 'echo draft > src/mine.js', ['src/mine.js person']],
  ['cp a.txt src/', 'echo draft > src/mine.txt', ['src/a.txt ada', 'src/mine.txt person']],
  ['git checkout -q -b topic', 'rm draft.md', ['draft.md unknown']],
  ['git checkout -q other', 'rm a.txt', ['a.txt unknown']],
  ['git checkout -q other', 'rm draft.md', ['draft.md unknown']],
  ['git checkout -q other', 'echo saved >> a.txt; git commit -qm Mine a.txt', ['a.txt unknown']],
])('while tests run after `%s`, what a person does by `%s` is not the agent’s', async (command, deed, wanted) => {
  const here = await scene({}, 'git branch other; echo draft > draft.md; cp a.txt copy.txt');
  const { ada, person, checkout, authors } = here;
  const recorder = Object.assign(new Recorder(checkout, () => {}), { authors });
  onTestFinished(() => recorder.close());
  await recorder.now();
  ada.run(command);
  await recorder.now();
  await sleep(100);
  person(deed);
  await recorder.now();
  ada.turns[0].steps[0].endedAt = Date.now() + 1000;
  ada.end();
  await recorder.now();
  expect(owners(checkout)).toEqual(wanted);
});

/** A step that waits for approval while a person saves a file, then runs, and is followed by long tests. */
async function approvedLate(command, files = {}) {
  const here = await scene(files);
  const { ada, person, checkout, authors } = here;
  const recorder = Object.assign(new Recorder(checkout, () => {}), { authors });
  onTestFinished(() => recorder.close());
  await recorder.now();
  await recorder.now();
  const askedAt = Date.now() - 10_000;
  person('echo saved >> a.txt');
  await recorder.now();
  await sleep(1600);
  ada.author.dialogs = [{ from: askedAt, to: Date.now() }];
  for (const part of command.split(' && npm test')) {
    sh(here.repo, part.replace(/^; /, ''));
    await recorder.now();
    await sleep(50);
  }
  ada.run('true', { command, check: { kind: 'tests' } });
  ada.turns[0].startedAt = askedAt;
  Object.assign(ada.turns[0].steps[0], { at: askedAt, endedAt: Date.now() + 20_000 });
  ada.end();
  await recorder.now();
  return here;
}

test.each([
  ['cp a.txt src/b.txt && npm test', ['src/b.txt']],
  ["sed -i '1d' src/b.txt && npm test", ['src/b.txt']],
  ['git stash -q && npm test; git stash pop -q', []],
  ['rm -rf out && node make.cjs && npm test', ['out/new.txt']],
])('after a wait for approval, `%s` gets its own changes and not the save of a person', async (command, wanted) => {
  const make =
    "const fs = require('fs'); fs.mkdirSync('out'); for (const name of ['same', 'new']) fs.writeFileSync(['out/', name, '.txt'].join(''), '1');";
  const { ada, checkout } = await approvedLate(command, { 'make.cjs': make, 'out/same.txt': '1' });
  expect(owners(checkout)[0]).toBe('a.txt person');
  expect(await ada.files()).toEqual(wanted);
  expect(ada.work().signs).toEqual([]);
});

test('a folder that was noticed late is no earlier write to the link that takes its place', async () => {
  const { repo } = await scene({}, 'ln -s a.txt link');
  const writes = new Writes(repo);
  const snapshotAt = Date.now();
  for (const path of ['src', 'link']) writes.notice(path);
  await sleep(30);
  expect([...writes.take(snapshotAt, Date.now(), []).values()].flat()).toEqual([]);
});

test('after a new conversation has begun, a number means its turn and not the old one', async () => {
  const { ada, snapshot } = await scene();
  ada.edit('a.txt', 'line 1\n', 'first\n').end();
  await snapshot();
  expect(await ada.files(1)).toEqual(['a.txt']);
  ada.turns.splice(0, 1, { ...ada.turns[0], id: 'fresh', steps: [], startedAt: Date.now(), endedAt: Date.now() });
  await expect(ada.diff(1)).rejects.toThrow('no change from turn 1');
  expect(await ada.files()).toEqual(['a.txt']);
});

test("resolving a conflict wipes out nobody's work", async () => {
  const both = 'git checkout -qb other; echo 1 > src/b.txt; git commit -qam One; git checkout -q -; echo 2 > src/b.txt';
  const { ada, person, snapshot } = await scene({}, `${both}; git commit -qam Two`);
  person('git rebase other');
  await snapshot();
  ada.write('src/b.txt', '1\n').end();
  await snapshot();
  expect(await ada.files()).toEqual(['src/b.txt']);
  expect(ada.work().signs).toEqual([]);
});

test.each([
  ['an edit', (ada) => ada.edit('a.txt', 'line 1\n', 'first\n')],
  ['an added line', (ada) => ada.run('echo more >> a.txt')],
  ['a copy', (ada) => ada.run('cp src/b.txt a.txt')],
])('a file that a person deletes straight after %s is not deleted by the agent', async (_, act) => {
  const { ada, person, snapshot, checkout } = await scene();
  act(ada);
  person('rm a.txt');
  ada.turns[0].steps[0].endedAt = Date.now();
  ada.end();
  await snapshot();
  expect(owners(checkout)).toEqual(['a.txt person']);
});

/** Does things one after another while no snapshot can be taken. */
async function betweenSnapshots({ repo, checkout, authors }, ...acts) {
  const recorder = new Recorder(checkout, () => {});
  onTestFinished(() => recorder.close());
  recorder.authors = authors;
  await recorder.now();
  await recorder.now();
  await whileLocked(checkout, async () => {
    for (const act of acts) {
      await new Promise((resolve) => {
        const watcher = watch(repo, () => resolve(watcher.close()));
        act();
      });
      // Timers run in order, so the recorder's shorter one has read the file by then.
      await sleep(30);
      await sleep(30);
      apart();
    }
  });
  await recorder.now();
}

test('two who write a file between the same snapshots each get their own lines', async () => {
  const here = await scene();
  const { ada, repo, checkout } = here;
  const save = () => appendFileSync(join(repo, 'a.txt'), 'mine\n');
  await betweenSnapshots(here, save, () => ada.edit('a.txt', 'line 1\n', 'first\n').end());
  expect(owners(checkout)).toEqual(['a.txt person', 'a.txt ada']);
  expect((await ada.diff()).patch.match(/^\+\w+/gm)).toEqual(['+first']);
});

test('a save that a reset wiped out before any snapshot comes back', async () => {
  const here = await scene();
  const { ada, repo, checkout, store, host } = here;
  const save = () => appendFileSync(join(repo, 'a.txt'), 'mine\n');
  await betweenSnapshots(here, save, () => ada.run('git reset --hard').end());
  await sweepSnapshots(store, host);
  sh(historyOf(checkout).state.read().place.gitDir, 'git --git-dir=. gc -q --prune=now');
  await ada.undo();
  expect(readFileSync(join(repo, 'a.txt'), 'utf8')).toMatch(/line 20\nmine\n$/);
});

test('a commit that changes no file is recorded, although nobody saw its turn', async () => {
  const { ada, checkout, authors } = await scene({}, 'echo more >> a.txt');
  const recorder = Object.assign(new Recorder(checkout, () => {}), { authors });
  onTestFinished(() => recorder.close());
  await recorder.now();
  await recorder.now();
  ada.run('git commit -qam More').end();
  const commits = () => intervalsOf(historyOf(checkout)).flatMap((one) => one.commits);
  await eventually(() => expect(commits()).toMatchObject([{ subject: 'More', by: 'key-ada ada1' }]));
});

test.each([
  "find . -name '*.js' -exec sed -i s/old/new/ {} +",
  'find lib -name c.js | xargs rm',
  'sed -i --expression=s/old/new/ lib/a/c.js',
  'cp -t lib a.txt',
  'sort -o lib/a/c.js -r lib/a/c.js',
  'uniq lib/a/c.js lib/out.txt',
  `awk '{ print > "lib/out.txt" }' lib/a/c.js`,
  "sed -n 'w lib/out.txt' lib/a/c.js",
  'git config -f lib/x.cfg a.b c',
])("what %s writes is never taken for a person's", async (command) => {
  const { ada, checkout, snapshot } = await scene({ 'lib/a/c.js': 'old\nz\n' });
  ada.run(command).end();
  await snapshot();
  const owners = intervalsOf(historyOf(checkout)).flatMap(({ changes }) => changes.map(({ by }) => by));
  expect(owners).toEqual([expect.stringMatching(/ada|unknown/)]);
});

test.each(['src', "'src/*.txt'"])('git ls-files %s does not reach a file elsewhere', async (paths) => {
  const { reach } = await reachOf(
    { kind: 'command', command: `git ls-files ${paths} | xargs sed -i s/a/b/` },
    '/shop',
    localHost(),
  );
  expect(await reach('/shop/README.md', 'changed')).toBeUndefined();
  expect(await reach('/shop/src/deep/b.txt', 'changed')).toBeDefined();
});
