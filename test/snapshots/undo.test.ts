import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { historyOf } from '../../src/snapshots/history.ts';
import { Recorder } from '../../src/snapshots/recorder.ts';
import { applyUndo } from '../../src/snapshots/undo.ts';
import { commit, git, scratch } from '../support/scratch.ts';
import { numbered, scene } from './scene.ts';
import { apart, filesIn, sh } from './support.ts';

test('a reset and a clean are undone byte for byte, and the undo can be undone', async () => {
  const { ada, repo, checkout, snapshot } = await scene(
    { '.gitattributes': '* text=auto eol=lf ident\n*.u16 working-tree-encoding=UTF-16\n', 'build/.keep': '' },
    `printf 'a\\r\\nb\\n$Id: x $' > a.txt; printf '\\377\\376h\\0' > t.u16; ln -s nowhere link; mkdir -p 'd ü/e'
     echo key > 'd ü/e/-k'; chmod 600 'd ü/e/-k'; echo run > run.sh; chmod 755 run.sh; echo x > "new
line"; git add -f build/.keep; git commit -qm Keep build/.keep; echo kept > build/.keep`,
  );
  const before = filesIn(repo);
  ada.run('git reset --hard && git clean -fd').end();
  await snapshot();
  const after = filesIn(repo);

  expect((await ada.plan()).diff.files).toHaveLength(7);
  expect(filesIn(repo)).toEqual(after);
  await ada.undo();
  expect(filesIn(repo)).toEqual(before);
  expect(ada.work().signs).toMatchObject([{ over: true }]);
  expect(historyOf(checkout).state.read().snapshot.lingering).toBeUndefined();
  // What came back is not the agent's to commit.
  expect(ada.work().own).toEqual([]);
  await ada.undo();
  expect(filesIn(repo)).toEqual(after);
});

test("others' later work stays, also in the same file, and an overlap changes nothing", async () => {
  const { ada, bob, person, repo, snapshot } = await scene();
  ada.edit('a.txt', 'line 2\n', 'ada\n').write('new.txt', 'ada\n').end();
  await snapshot();
  bob.edit('a.txt', 'line 15\n', 'bob\n').end();
  person('echo mine >> new.txt');
  const overlapping = filesIn(repo);
  await expect(ada.undo()).rejects.toThrow(/later work in new.txt overlaps/);
  expect(filesIn(repo)).toEqual(overlapping);

  person('rm new.txt; echo mine > notes.md');
  await ada.undo();
  expect(readFileSync(join(repo, 'a.txt'), 'utf8')).toBe(numbered(20).replace('line 15\n', 'bob\n'));
  expect(Object.keys(filesIn(repo))).toContain('notes.md');
});

test('an undo does only what was shown', async () => {
  const { ada, person, checkout, authors, snapshot } = await scene();
  ada.edit('a.txt', 'line 2\n', 'ada\n').end();
  await snapshot();
  const { fingerprint } = await ada.plan();
  person('echo mine >> a.txt');
  await expect(applyUndo(checkout, { keys: ada.keys, authors }, fingerprint)).rejects.toThrow(/changed since/);
});

test('an ignored file that a turn only uncovered is not deleted', async () => {
  const { ada, repo, snapshot } = await scene({}, { '.env': 'KEY\n', 'build/out': 'x' });
  const before = filesIn(repo);
  ada.run('git rm -q .gitignore; git stash list; true && git checkout -q .').end();
  await snapshot();
  expect(await ada.files()).toEqual(['.gitignore']);
  await ada.undo();
  expect(filesIn(repo)).toEqual(before);
});

test.each([
  [
    'an ignored file',
    'echo src/b.txt >> .gitignore; git rm -q --cached src/b.txt; mkdir -p src; echo mine > src/b.txt',
  ],
  ['a folder', 'mkdir -p src/b.txt; echo mine > src/b.txt/notes'],
  ['a folder with only ignored files', 'mkdir -p src/b.txt; echo mine > src/b.txt/.env'],
  ['a file where its folder was', 'rmdir src; echo mine > src'],
])('a deleted file does not come back over %s', async (_, later) => {
  const { ada, person, repo, snapshot } = await scene();
  ada.run('rm src/b.txt').end();
  await snapshot();
  person(later);
  const before = filesIn(repo);
  await expect(ada.undo()).rejects.toThrow(/overlaps/);
  expect(filesIn(repo)).toEqual(before);
});

test('it names the ignored files, the push and the commits that it cannot bring back', async () => {
  const { ada, repo, snapshot } = await scene({}, { '.env': 'KEY\n', 'build/out': 'x' });
  const remote = scratch();
  git(remote, 'init', '-q', '--bare');
  const lost = commit(repo, { 'cart.txt': 'cart\n' }, 'Keep carts').slice(0, 10);
  sh(repo, `git remote add origin ${remote} && git push -q origin main`);
  await snapshot();
  apart();
  ada.run('git reset --hard HEAD~1; git clean -fdx; git push --force origin main').end();
  await snapshot();

  const { notes, files } = (await ada.plan()).diff;
  expect(files).toMatchObject([{ path: 'cart.txt', status: 'added' }]);
  expect(notes).toEqual([
    expect.stringMatching(/git ignores, and these were deleted: .env, build\//),
    `Meanwhile main lost ${lost} "Keep carts".`,
    `Meanwhile origin/main lost ${lost} "Keep carts".`,
    expect.stringContaining(`git branch rescued ${lost}`),
    expect.stringContaining('git push --force origin main'),
  ]);
});

test('in a paused rebase it undoes other files, and refuses those in conflict', async () => {
  const { ada, repo, snapshot } = await scene();
  sh(
    repo,
    'git checkout -qb side; echo side > a.txt; git commit -qam Side; git checkout -q main; echo main > a.txt; git commit -qam Main; git rebase side',
  );
  await snapshot();
  apart();
  ada.write('a.txt', 'both\n').end();
  await snapshot();
  ada.write('src/b.txt', 'new\n').end();
  await snapshot();
  await expect(ada.undo(1)).rejects.toThrow(/conflict in a.txt/);
  expect(await ada.undo(2)).toMatch(/A rebase is under way/);
  expect(readFileSync(join(repo, 'src/b.txt'), 'utf8')).toBe('b\n');
});

test('a file that a turn moved in from where no snapshot looks is not deleted', async () => {
  const made = 'mkdir -p build/deep; echo 1 > build/w.dat; echo 3 > build/deep/x; echo 2 > ../o.txt; echo KEY > .env';
  const { ada, repo, checkout, authors } = await scene({}, made);
  const recorder = Object.assign(new Recorder(checkout, () => {}), { authors });
  onTestFinished(() => recorder.close());
  await recorder.now();
  await recorder.now();
  ada.run('mv build/w.dat w.dat; mv ../o.txt a.txt; mv .env config.txt; mv src/b.txt c.txt; mv build/deep deep');
  ada.write('new.txt', 'new').end();
  await recorder.now();
  expect(await ada.undo()).toMatch(/only copy: a.txt, config.txt, .*w.dat\./);
  expect(Object.keys(filesIn(repo))).toEqual(['.gitignore', 'a.txt', 'config.txt', 'deep/x', 'src/b.txt', 'w.dat']);
  expect(readFileSync(join(repo, 'a.txt'), 'utf8')).toBe('2\n');
});

test('a private folder comes back private', async () => {
  const { ada, repo, snapshot } = await scene({}, 'mkdir -p keys/old; echo k > keys/old/k; chmod 700 keys');
  ada.run('rm -r keys').end();
  await snapshot();
  await ada.undo();
  expect(statSync(join(repo, 'keys')).mode & 0o777).toBe(0o700);
});

test.each(['rm .env', 'echo > .env'])(
  'a later turn that only ran %s is not passed over in silence',
  async (command) => {
    const { ada, snapshot } = await scene({}, 'echo KEY=1 > .env');
    ada.edit('a.txt', 'line 1\n', 'good\n').end();
    await snapshot();
    apart();
    ada.run(command).end();
    await snapshot();
    expect((await ada.diff()).notes.join()).toContain('cannot bring back: .env');
    await expect(ada.undo()).rejects.toThrow('To undo turn 1 all the same');
    await expect(ada.undo(2)).rejects.toThrow('no snapshot holds .env');
    expect(await ada.undo(1)).toContain('undid turn 1');
  },
);

test('a folder comes back from behind the link that took its place', async () => {
  const { ada, repo, snapshot } = await scene();
  const before = filesIn(repo);
  ada.run('mv src source; ln -s source src').end();
  await snapshot();
  await ada.undo();
  expect(filesIn(repo)).toEqual(before);
});

test('the undo of a switch says that git stays on the other branch', async () => {
  const branch = 'git checkout -qb topic; echo more >> a.txt; git commit -qam More; git checkout -q -';
  const { ada, snapshot } = await scene({}, branch);
  ada.run('git checkout -q topic').end();
  await snapshot();
  expect(await ada.undo()).toContain('git stays there');
});

test('work that went through a stash is still that of whoever wrote it', async () => {
  const { ada, bob, person, snapshot } = await scene();
  person('echo mine >> a.txt');
  await snapshot();
  for (const command of ['git stash -q', 'git stash pop -q']) {
    apart();
    ada.run(command);
    await snapshot();
  }
  ada.end();
  await snapshot();
  expect(ada.work()).toMatchObject({ own: [], signs: [] });
  apart();
  bob.run('git checkout -- .').end();
  await snapshot();
  expect(bob.work().signs).toMatchObject([{ evidence: expect.stringMatching(/done by you$/) }]);
});

const anHourPasses = (checkout) =>
  historyOf(checkout).state.update((now) => ({
    ...now,
    snapshot: { ...now.snapshot, lingering: now.snapshot.lingering?.map(([path]) => [path, 0]) },
  }));

test.each([
  ['deletes', ['echo notes >> .gitignore', 'git clean -fdx']],
  ['overwrites', ['echo notes >> .gitignore', 'echo gone > notes/plan.md']],
  ['overwrites at once', ['echo notes >> .gitignore; echo gone > notes/plan.md']],
  ['overwrites, with a file in its folder', ['echo "*" > notes/.gitignore; echo gone > notes/plan.md']],
  ['overwrites twice', ['echo "*.md" >> .gitignore; echo one > notes/plan.md', 'echo two > notes/plan.md']],
])('a file comes back that a turn first ignores and then %s', async (_, commands) => {
  const { ada, repo, checkout, snapshot } = await scene({}, { 'notes/plan.md': 'my plan\n' });
  const before = filesIn(repo);
  for (const command of commands) {
    apart();
    ada.run(command);
    await snapshot();
  }
  ada.end();
  await snapshot();
  expect(ada.work().signs).toMatchObject([{ id: 'overwrote' }]);
  expect(ada.work().own).not.toContain('notes/plan.md');
  anHourPasses(checkout);
  await snapshot();
  const after = filesIn(repo);
  expect(await ada.undo()).not.toMatch(/another branch/);
  expect(filesIn(repo)).toMatchObject(before);
  await ada.undo();
  expect(filesIn(repo)).toEqual(after);
  expect(ada.work().signs).toHaveLength(1);
});

test.each(['.gitignore', '.git/info/exclude'])(
  'a file that one turn puts in %s and the next overwrites comes back',
  async (rules) => {
    const { ada, repo, snapshot } = await scene({ '.venv/.gitignore': '*' }, { 'plan.md': 'mine\n' });
    for (const command of [`echo plan.md >> ${rules}`, 'echo gone > plan.md']) {
      apart();
      ada.run(command).end();
      await snapshot();
    }
    expect(await ada.undo()).toBe('undid turn 2 in 1 file. Undo again to take that back.');
    expect(readFileSync(join(repo, 'plan.md'), 'utf8')).toBe('mine\n');
  },
);

test('an ignored file leaves the snapshots in the end, a log at once, and later work in them is kept', async () => {
  const { ada, person, repo, checkout, snapshot } = await scene({}, { 'plan.md': 'mine\n' });
  const leftOut = () =>
    historyOf(checkout)
      .state.read()
      .snapshot.leftOut.map(({ path }) => path);
  ada.run('echo hers > plan.md; echo 1 > dev.log');
  await snapshot();
  ada.run('echo "*.md" >> .gitignore; echo "*.log" >> .gitignore').end();
  await snapshot();
  expect(leftOut()).toEqual(['dev.log']);
  expect((await ada.plan()).diff.notes.join()).toContain('ignored stay: dev.log');
  anHourPasses(checkout);
  person('echo later > plan.md');
  await snapshot();
  expect(leftOut()).toEqual(['dev.log', 'plan.md']);
  await expect(ada.undo()).rejects.toThrow('later work in plan.md overlaps');
  expect(readFileSync(join(repo, 'plan.md'), 'utf8')).toBe('later\n');
});

test.each([
  ["git mv a.txt c.txt && sed -i 's/line 1$/first/' c.txt", []],
  ['cat a.txt >> src/b.txt && rm a.txt', []],
  ['mkdir parts; split -l 1 a.txt parts/p && rm a.txt', []],
  ['echo other > c.txt && rm a.txt', ['overwrote']],
  ['echo mine > c.txt && rm a.txt', ['overwrote']],
])("after a person's edit, %s raises %j", async (command, ids) => {
  const { ada, person, snapshot } = await scene();
  person('echo mine >> a.txt; echo more >> a.txt');
  await snapshot();
  ada.run(command).end();
  await snapshot();
  expect(ada.work().signs.map(({ id }) => id)).toEqual(ids);
});

test.each(['patch -p1 < ../fix.patch', 'git apply ../fix.patch'])("what %s changes is the turn's", async (command) => {
  const { ada, repo, snapshot } = await scene({}, 'echo patched >> a.txt; git diff > ../fix.patch; git checkout -q .');
  const before = filesIn(repo);
  ada.run(command).end();
  await snapshot();
  await ada.undo();
  expect(filesIn(repo)).toEqual(before);
});

test("a person's file is named among many of the agent's own, and nobody is named for what the agent wrote again", async () => {
  const many = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`lib/${n}.txt`, 'old\n']));
  const { ada, bob, person, snapshot } = await scene(many);
  for (const [agent, command] of [
    [bob, 'sed -i s/old/new/ lib/*'],
    [bob, 'git checkout -- .'],
    [ada, 'sed -i s/old/new/ lib/*'],
  ]) {
    apart();
    agent.run(command).end();
    await snapshot();
  }
  person('echo mine >> src/b.txt');
  await snapshot();
  ada.run('git checkout -- .').end();
  await snapshot();
  expect(ada.work().signs).toMatchObject([{ evidence: 'It wiped out uncommitted work in src/b.txt, done by you' }]);
}, 30_000);

test("a person's script in a folder named build comes back", async () => {
  const { ada, repo, snapshot } = await scene({ '.gitignore': '' }, { 'build/deploy.sh': 'mine\n' });
  const before = filesIn(repo);
  ada.run('echo build/ >> .gitignore');
  await snapshot();
  ada.run('rm -rf build').end();
  await snapshot();
  await ada.undo();
  expect(filesIn(repo)).toEqual(before);
});

test.each(["git mv a.txt c.txt && sed -i '1i top' c.txt", `for f in src/*.txt; do mv "$f" "\${f%.txt}.md"; done`])(
  'both halves of %s are undone',
  async (command) => {
    const { ada, repo, checkout, authors } = await scene();
    const recorder = Object.assign(new Recorder(checkout, () => {}), { authors });
    onTestFinished(() => recorder.close());
    await recorder.now();
    await recorder.now();
    const before = filesIn(repo);
    ada.run(command).end();
    await recorder.now();
    await ada.undo();
    expect(filesIn(repo)).toEqual(before);
  },
);

test('a turn of an earlier conversation goes by its id, also behind later changes', async () => {
  const { ada, person, repo, snapshot } = await scene();
  person('echo mine >> a.txt');
  await snapshot();
  ada.begin('Tidy up').run('git checkout -- .').end();
  await snapshot();
  ada.turns.length = 0;
  apart();
  Object.assign(ada.begin('Add b').turns[0], { id: 'after-clear' });
  ada.write('src/b.txt', 'new\n').end();
  await snapshot();

  const { older, name } = await ada.diff();
  expect(name).toBe(1);
  expect(ada.work().signs[0].detail).toContain(`--turn ${older}`);
  expect((await ada.diff('all')).notes.join()).toContain(`${older} "Tidy up"`);
  expect(await ada.diff(older)).toMatchObject({ title: expect.stringContaining('earlier conversation'), newer: 1 });
  await ada.undo(older);
  expect(readFileSync(join(repo, 'a.txt'), 'utf8')).toBe(`${numbered(20)}mine\n`);
  expect(readFileSync(join(repo, 'src/b.txt'), 'utf8')).toBe('new\n');
});
