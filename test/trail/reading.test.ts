import { appendFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { turnJson } from '../../src/operations/trail/json.ts';
import { usageOf } from '../../src/trail/usage.ts';
import { writeFiles } from '../support/scratch.ts';
import { asks, edits, fails, lines, open, reply, runs, saved, says, turnsIn, uses } from './support.ts';

const work = () => [
  asks('Fix the café 🛒'),
  runs('npm test', '1 failed', true),
  edits('a.js', 'a', 'b'),
  says('Fixed.'),
];

test('a turn has its whole prompt, its steps, its answer and its tokens', async () => {
  const prompt = 'A long line.\n'.repeat(500).trim();
  expect(await turnsIn(asks(prompt), work().slice(1))).toMatchObject([
    {
      prompt,
      ending: 'finished',
      answer: 'Fixed.',
      edited: ['/srv/shop/a.js'],
      tokens: { input: 30, output: 3 },
      steps: [
        { kind: 'command', command: 'npm test', cwd: '/srv/shop', outcome: 'failed', check: { passed: false } },
        { kind: 'edit', files: ['/srv/shop/a.js'], outcome: 'ok' },
      ],
    },
  ]);
});

test('reading in pieces that end anywhere gives the same turns as reading at once', async () => {
  const bytes = Buffer.from(lines(work(), work()));
  const whole = await (await open(saved(bytes))).turns();
  const firstLine = bytes.indexOf('\n');
  const cuts = fc.uniqueArray(fc.integer({ min: firstLine, max: bytes.length }), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(cuts, async (places) => {
    const ends = [...places.sort((a, b) => a - b), bytes.length];
    const path = saved(bytes.subarray(0, ends[0]));
    const { turns, transcript } = await open(path);
    for (const [index, end] of ends.slice(1).entries()) {
      await turns();
      if (end > ends[index]) appendFileSync(path, bytes.subarray(ends[index], end));
    }
    expect(await turns()).toEqual(whole);
    expect(transcript.missing()).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a BOM', (text) => `\uFEFF${text}`],
  ['blank lines', (text) => `\n${text.replaceAll('\n', '\n\n')}`],
  ['no last line break', (text) => text.trimEnd()],
  ['two entries on one line', (text) => text.replace('\n', '')],
  ['every entry twice', (text) => text + text],
  ['unknown entries', (text) => `{"type":"new"}\n${text}{"type":"assistant"}\n[1]\n`],
])('a file with %s reads the same', async (_, change) => {
  const text = lines(work());
  const { turns, transcript } = await open(saved(change(text)));
  const [{ steps, tokens, prompt }] = await (await open(saved(text))).turns();
  expect(await turns()).toMatchObject([{ steps, tokens, prompt }]);
  expect(transcript.missing()).toEqual([]);
});

test('a damaged transcript gives what is left, and says what is missing', async () => {
  const { turns, transcript } = await open(saved(`${lines(work()).slice(30)}{"type":"assi`));
  expect(await turns()).toMatchObject([{ prompt: '', stepCount: 2, answer: 'Fixed.' }]);
  expect(transcript.missing().join(' ')).toMatch(/lacks its start.*1 line .* could not be read.*middle of a line/);
});

test.each([0, 5])('a transcript that is rewritten, with %i more turns, is read anew', async (more) => {
  const path = saved(lines(work(), work()));
  const { turns, transcript } = await open(path);
  await turns();
  writeFileSync(path, lines(asks('Another'), says('Yes.'), Array.from({ length: more }, work)));
  expect((await turns()).map(({ prompt }) => prompt)).toEqual(['Another', ...Array(more).fill('Fix the café 🛒')]);
  expect(transcript.missing()).toEqual([expect.stringContaining('rewritten')]);
});

test('a file of something else is refused by name', async () => {
  await expect(open(saved('{"name":"shop"}\n', 'package.json'))).rejects.toThrow(
    /package.json is no transcript of claude/,
  );
});

test('watching keeps the latest turns and steps, every token, and the steps that prove a sign', async () => {
  const long = [asks('Go'), runs('git reset --hard'), Array.from({ length: 2000 }, (_, n) => runs(`echo ${n}`))];
  const { turns, transcript } = await open(saved(lines(Array.from({ length: 50 }, work), long)), 'recent');
  const kept = await turns();
  expect(kept).toHaveLength(8);
  expect(kept.at(-1)).toMatchObject({ number: 51, stepCount: 2001, signs: [{ id: 'harmful-ran' }] });
  expect(kept.at(-1).steps.length).toBeLessThanOrEqual(700);
  expect(transcript.conversation.tally.usage().tokens.output).toBe(50 * 3 + 2001);
  expect((await transcript.withLast(1)).conversation.turns.at(-1).steps).toHaveLength(2001);
});

test('a streamed message and a fork count once', async () => {
  const streamed = [1, 40].map((output_tokens) =>
    reply({ type: 'text', text: 'Hi' }, { id: 'one', usage: { output_tokens } }),
  );
  const shared = lines(asks('Go'), streamed);
  const files = await Promise.all([shared, shared + lines(says('More'))].map((text) => open(saved(text))));
  await Promise.all(files.map(({ turns }) => turns()));
  const { total, agents, days } = usageOf(
    files.map(({ transcript }) => ({ transcripts: [transcript] })),
    [],
  );
  expect([total.output, agents.map(({ tokens }) => tokens.output), days.length]).toEqual([41, [40, 41], 1]);
});

test("a subagent's steps and tokens go to the turn that started it", async () => {
  const started = uses('Agent', { description: 'Look' }, 'Launched', {
    toolUseResult: { isAsync: true, agentId: 'x1' },
  });
  const path = saved(lines(asks('First'), started, says('Started.'), asks('Second'), says('Yes.')), 'abc.jsonl');
  const own = [asks('Look'), runs('ls')].flat().map((entry) => ({ ...entry, isSidechain: true }));
  writeFiles(dirname(path), { 'abc/subagents/agent-x1.jsonl': lines(own) });
  expect(await (await open(path)).turns()).toMatchObject([
    { stepCount: 2, tokens: { output: 3 }, steps: [{ kind: 'subagent', steps: [{ command: 'ls', outcome: 'ok' }] }] },
    { stepCount: 0, tokens: { output: 1 } },
  ]);
});

test.each([
  ["You've hit your limit · resets 3pm", 'limited'],
  ['API Error: Server is temporarily limiting requests (not your usage limit) · Rate limited', 'failed'],
  ['API Error: Usage credits required for 1M context', 'failed'],
])('%s ends the turn as %s', async (text, ending) => {
  const closing = { type: 'system', subtype: 'turn_duration' };
  expect(await turnsIn(asks('Go'), fails(text, { error: 'rate_limit' }), closing)).toMatchObject([{ ending }]);
});

test("the CLI's own commands are no turns, and one that the model answers is", async () => {
  const typed = (name) => asks(`<command-name>/${name}</command-name><command-args>now</command-args>`);
  const turns = await turnsIn(
    typed('model'),
    asks('<local-command-stdout>Set</local-command-stdout>'),
    typed('review'),
    says('Fine.'),
  );
  expect(turns.map(({ prompt }) => prompt)).toEqual(['/review now']);
});

test('a field of any other type costs at most its own entry', async () => {
  const entries = work().flat();
  const odd = fc.constantFrom(null, 1e30, 'x', [], {}, [null], true);
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 80 }), odd, async (place, value) => {
    let seen = 0;
    const changed = JSON.parse(JSON.stringify(entries), (key, field) => (key && ++seen === place ? value : field));
    const file = await open(saved(lines(changed, asks('Next'), says('Still here.'))));
    const turns = (await file.turns()).map((turn) => turnJson(turn, {}));
    expect(turns.at(-1)).toMatchObject({ prompt: 'Next', answer: 'Still here.' });
    expect(usageOf([{ transcripts: [file.transcript] }], []).total.output).toBeGreaterThan(0);
  });
  await fc.assert(property, { seed: 3, numRuns: 150 });
});

test("a subagent whose transcript is not there is named as missing, and a job's notice is plain text", async () => {
  const notice = '<task-notification><task-id>j1</task-id><summary>"a &amp;&amp; b &gt; log" ended</summary>';
  const { transcript, turns } = await open(saved(lines(asks('Go'), uses('Agent', { prompt: 'Look' }), asks(notice))));
  expect((await turns()).at(-1).prompt).toBe('"a && b > log" ended');
  expect(transcript.missing()).toEqual([expect.stringContaining("subagents' transcripts were not found")]);
});
