import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { localWorktree } from '../../src/git/repo-of.ts';
import { advance, whileLocked } from '../../src/snapshots/advance.ts';
import { attribute } from '../../src/snapshots/catch-up.ts';
import { readDiff } from '../../src/snapshots/diff.ts';
import { applyUndo, planUndo } from '../../src/snapshots/undo.ts';
import { readWork } from '../../src/snapshots/work.ts';
import { fileNamesIn, wordsOfEdit } from '../../src/trail/words.ts';
import { writeFiles } from '../support/files.ts';

/** Longer than the slack between a file's clock and a transcript's, so that two deeds are told apart. */
export const apart = (milliseconds = 45) =>
  void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

export const sh = (cwd, command) => spawnSync('sh', ['-c', command], { cwd, encoding: 'utf8' });

/** Agents that really change a repo, and keep the turns that their transcripts would have. */
export function crew(host, store, repo) {
  const checkout = { host, store, worktree: localWorktree(repo) };
  const authors = [];

  function agent(name) {
    const turns = [];
    const author = { key: `key-${name}`, name, swarm: 'shop', isBusy: false, readTurns: async () => turns };
    const keys = [author.key];
    authors.push(author);
    const step = (fields, work) => {
      if (!author.isBusy) self.begin();
      const turn = turns.at(-1);
      const at = Date.now();
      const more = work();
      turn.steps.push({
        id: `${turn.id}-${turn.stepCount++}`,
        files: [],
        at,
        endedAt: Date.now(),
        outcome: 'ok',
        ...fields,
        ...more,
      });
      return self;
    };
    const change = (tool, edit, text) =>
      step({ kind: 'edit', tool, files: [join(repo, edit.path)], words: wordsOfEdit([edit]) }, () => {
        writeFiles(repo, { [edit.path]: text });
      });
    const self = {
      author,
      turns,
      keys,
      begin(prompt = 'Work') {
        const number = turns.length + 1;
        turns.push({
          id: `${name}${number}`,
          number,
          prompt,
          sender: 'person',
          startedAt: Date.now(),
          steps: [],
          stepCount: 0,
          edited: [],
        });
        author.isBusy = true;
        return self;
      },
      write: (path, added) => change('Write', { path, added, whole: 'written' }, added),
      edit: (path, removed, added) =>
        change('Edit', { path, removed, added }, readFileSync(join(repo, path), 'utf8').replace(removed, added)),
      run: (command, more = {}) =>
        step({ kind: 'command', tool: 'Bash', command, cwd: repo, ...more }, () => ({
          words: fileNamesIn(sh(repo, command).stdout),
        })),
      end() {
        Object.assign(turns.at(-1), { ending: 'finished', endedAt: Date.now() });
        author.isBusy = false;
        return self;
      },
      diff: (scope) =>
        readDiff(checkout, keys, ['all', 'unseen'].includes(scope) ? { [scope]: true } : { turn: scope }, { authors }),
      files: async (scope) => (await self.diff(scope)).files.map(({ path }) => path),
      work: () => readWork(checkout, keys),
      plan: (turn) => planUndo(checkout, { keys, turn, authors }),
      undo: async (turn) => applyUndo(checkout, { keys, turn, authors }, (await self.plan(turn)).fingerprint),
    };
    return self;
  }

  return {
    checkout,
    authors,
    agent,
    person(work) {
      apart();
      if (typeof work === 'string') sh(repo, work);
      else writeFiles(repo, work);
      apart();
    },
    snapshot: () =>
      whileLocked(checkout, async (locked) => {
        await advance(locked);
        await attribute(locked, authors, true);
      }),
  };
}

/** Every file under a folder, with its permissions and a digest of its bytes. */
export function filesIn(folder, { times = false } = {}, prefix = '') {
  const entries = readdirSync(folder).flatMap((name) => {
    const [path, key] = [join(folder, name), prefix + name];
    const stats = lstatSync(path);
    if (key === '.git') return [];
    if (stats.isDirectory()) return Object.entries(filesIn(path, { times }, `${key}/`));
    const content = stats.isSymbolicLink()
      ? readlinkSync(path)
      : createHash('sha1').update(readFileSync(path)).digest('hex');
    return [[key, `${stats.mode.toString(8)} ${content}${times ? ` ${stats.ctimeMs}` : ''}`]];
  });
  return Object.fromEntries(entries);
}
