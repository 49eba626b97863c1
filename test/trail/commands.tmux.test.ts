import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../mcp/client.ts';
import { scratchRepo, writeFiles } from '../support/scratch.ts';
import { startScripted } from '../support/scripted.ts';
import { eventually, jsonLines, TEND, world } from '../support/world.ts';
import { asks, lines, runs, saved, says } from './support.ts';

test('files are read with no tmux, searched, and shown without their secrets', async () => {
  const { tend } = world();
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const file = saved(
    lines(asks('Publish'), runs(`GH_TOKEN=${secret} gh pr view`), says('Looked.'), asks('Thanks'), says('Bye.')),
  );
  const junk = saved('hello');

  const all = await tend(['trail', '--json', file, junk]);
  expect(jsonLines(all.stdout)).toMatchObject([
    {
      target: file,
      agent: 'claude',
      prompt: 'Publish',
      ending: 'finished',
      steps: [{ kind: 'command', failed: false }],
    },
    { answer: 'Bye.' },
  ]);
  expect(all.stdout).not.toContain(secret);
  expect(all.stderr).toContain(`${junk} is no transcript`);
  expect(jsonLines((await tend(['trail', '--json', file, '--search', 'PR VIEW'])).stdout)).toMatchObject([
    { number: 1 },
  ]);
  expect((await tend(['trail', file, '--search', secret.slice(4)])).stdout).toBe('');
  expect(JSON.parse((await tend(['usage', '--json', file])).stdout).total).toEqual({
    input: 30,
    output: 3,
    cacheRead: 0,
    cacheWrite: 0,
  });
  for (const target of [junk, './gone.jsonl']) expect((await tend(['trail', target])).exitCode).toBe(2);
});

test.each(['claude', 'codex'])('a supervisor notices a loop of %s in mid-turn, and keeps the turn', async (look) => {
  const here = world();
  const agent = await startScripted(here, { look });
  here.tend(['watch']);
  await agent.become([...Array(5).fill({ run: 'echo 1 failed; exit 1' }), { trouble: 'stall' }], 'Mend the cart');

  await eventually(async () => {
    const records = jsonLines((await here.tend(['log', '--json'])).stdout).filter(({ type }) => type === 'turn');
    expect(records).toMatchObject([{ turn: { prompt: 'Mend the cart', agent: look, signs: [{ id: 'loop' }] } }]);
  });
  const turns = jsonLines((await here.tend(['trail', '--json', agent.pane])).stdout);
  expect(turns).toMatchObject([{ target: agent.pane, ending: 'running', stepCount: 5 }]);
  expect(JSON.parse((await here.tend(['usage', '--json'])).stdout).agents).toMatchObject([{ target: agent.pane }]);
});

test("usage adds up an agent's conversations, and both commands work through MCP", async () => {
  const here = world();
  const agent = await startScripted(here);
  here.tend(['watch']);
  const work = async (prompt) => {
    await agent.become([{ run: 'true' }, { say: 'Done.' }], prompt);
    await eventually(async () =>
      expect((await here.tend(['log', '--type', 'turn'])).stdout).toMatch(RegExp(`finished.*${prompt}`)),
    );
  };
  await work('Mend the cart');
  const [first] = JSON.parse((await here.tend(['usage', '--json'])).stdout).agents;
  process.kill(agent.starts()[0].pid);
  await eventually(() => expect(here.screen(agent.pane)).toMatch(/\$ *$/m));
  here.tmux('send-keys', '-t', agent.pane, 'claude', 'Enter');
  await eventually(() => expect(agent.starts()).toHaveLength(2));
  await work('Mend the till');

  const args = [TEND, 'mcp', '--socket', here.socket, '--orchestrator'];
  const { client, call } = await connect(new StdioClientTransport({ command: process.execPath, args, env: here.env }));
  onTestFinished(() => client.close());
  const { agents, missing } = await call('usage', {});
  expect([agents, missing]).toMatchObject([[{ target: agent.pane, conversations: 2 }], []]);
  expect(agents[0].tokens.output).toBeGreaterThan(first.tokens.output);
  expect(JSON.stringify(await call('trail', { search: 'TILL' }))).toContain('"prompt":"Mend the till"');
  const prompts = async (...flags) =>
    jsonLines((await here.tend(['trail', '--json', ...flags])).stdout).map(({ prompt }) => prompt);
  expect(await prompts('--search', 'mend')).toEqual(['Mend the cart', 'Mend the till']);
  process.kill(agent.starts()[1].pid, 'SIGKILL');
  await eventually(async () => expect((await here.tend(['status'])).stdout).toContain('crashed'));
  expect(await prompts()).toEqual(['Mend the till']);
});

test('status gives the command that undoes the turn which lost work, and mark --read clears the sign', async () => {
  const here = world();
  const repo = scratchRepo({ 'plan.md': 'plan\n' });
  const agent = await startScripted(here, { cwd: repo });
  const status = async () => (await here.tend(['status'])).stdout;
  writeFiles(repo, { 'plan.md': 'plan\nmine\n' });
  here.tend(['watch']);
  await eventually(async () => expect((await here.tend(['diff', agent.pane])).exitCode).toBe(0));
  await agent.become([{ run: 'git checkout -- .' }, { say: 'Done.' }], 'Tidy up');
  await eventually(async () => expect(await status()).toContain(`tend act undo ${agent.pane} --turn 1`));
  await here.tend(['mark', agent.pane, '--read']);
  await eventually(async () => expect(await status()).not.toContain('tend act undo'));
});
