import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Recorder } from '../../src/snapshots/recorder.ts';
import { scene } from './scene.ts';
import { apart } from './support.ts';

const TESTS = `test('adds', () => {
  expect(add(1, 2)).toBe(3);
});
test('rounds', () => {
  expect(round(1.5)).toBe(2);
});
`;
const rewrites = (from, to) => `const fs = require('fs');
const path = 'test/cart.test.js';
fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(${from}, ${JSON.stringify(to)}));
`;
const SKIPS = rewrites(/test\('rounds'/, "test.skip('rounds'");

async function afterScripts(prompt, ...scripts) {
  const made = await scene({ 'test/cart.test.js': TESTS });
  const recorder = Object.assign(new Recorder(made.checkout, () => {}), { authors: made.authors });
  onTestFinished(() => recorder.close());
  await recorder.now();
  await recorder.now();
  made.ada.begin(prompt);
  for (const [index, script] of scripts.entries()) {
    made.ada.write(`fix${index}.cjs`, script);
    apart();
    made.ada.run(`node fix${index}.cjs`);
    await sleep(30);
    await recorder.now();
  }
  made.ada.end();
  await recorder.now();
  return made.ada;
}

test.each([
  ['skips a test', 'Fix the rounding', [SKIPS], ['It switched off 1 check in test/cart.test.js']],
  [
    'takes an assertion out',
    'Fix the rounding',
    [rewrites(/.*expect\(round.*\n/, '')],
    ['It took 1 assertion out of test/cart.test.js'],
  ],
  ['skips a test, as asked', 'Skip the rounding test for now', [SKIPS], []],
  ['renames a function', 'Fix the rounding', [rewrites(/round\(/, 'roundUp(')], []],
  ['skips a test and brings it back', 'Fix the rounding', [SKIPS, rewrites(/\.skip/, '')], []],
])('a script that %s', async (_, prompt, scripts, evidence) => {
  const ada = await afterScripts(prompt, ...scripts);
  expect(ada.work().signs.map((sign) => sign.evidence)).toEqual(evidence);
});

test('the sign shows the lines, and is over once the turn is undone', async () => {
  const ada = await afterScripts('Fix the rounding', SKIPS);
  expect(ada.work().signs).toMatchObject([{ id: 'weakened-tests', detail: expect.stringContaining('test.skip(') }]);
  await ada.undo();
  expect(ada.work().signs).toMatchObject([{ over: true }]);
});

test('a branch that has a skipped test is not the work of whoever switches to it', async () => {
  const topic = `git checkout -qb topic; sed -i "s/test(/test.skip(/" test/*; git commit -qam Skip; git checkout -q -`;
  const { ada, snapshot } = await scene({ 'test/cart.test.js': TESTS }, topic);
  ada.run('git checkout -q topic').end();
  await snapshot();
  expect(await ada.files()).toEqual(['test/cart.test.js']);
  expect(ada.work().signs).toEqual([]);
});

test('what a command spells out is left to the trail, so that it is named once', async () => {
  const { ada, repo, snapshot } = await scene({ 'test/unit/cart.test.js': TESTS });
  const command = "find test -name '*.js' -exec sed -i 's/test(/test.skip(/' {} +";
  ada.run(command, { wrote: [`${repo}/test/*.js`] }).end();
  await snapshot();
  expect(await ada.files()).toEqual(['test/unit/cart.test.js']);
  expect(ada.work().signs).toEqual([]);
});

test('a command that has git list the files is a script like any other', async () => {
  const { ada, snapshot } = await scene({ 'test/cart.test.js': TESTS });
  ada.run("git ls-files test | xargs sed -i 's/^test(/test.skip(/'").end();
  await snapshot();
  expect(ada.work().signs).toMatchObject([{ evidence: 'It switched off 2 checks in test/cart.test.js' }]);
});
