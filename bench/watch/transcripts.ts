import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Swarm } from './swarm.ts';

const STEPS_IN_TURN = 12;
const SOURCE = Array.from({ length: 150 }, (_, n) => `\tconst total${n} = add(cart, "item ${n}");\n`).join('');

/** One step as Claude Code writes it. Sizes and the mix of tools are near those of published conversations. */
function step(cwd: string, number: number): string {
  const [id, file_path] = [randomUUID(), join(cwd, `src/part${number % 40}.ts`)];
  const line = (type: string, message: object, more = {}) => {
    const stamp = { uuid: randomUUID(), timestamp: new Date().toISOString(), requestId: id };
    return `${JSON.stringify({ isSidechain: false, cwd, sessionId: 's', version: '2.1.0', type, message, ...stamp, ...more })}\n`;
  };
  const usage = { input_tokens: 3, output_tokens: 90, cache_read_input_tokens: 90_000 };
  const reply = (block: object, stop_reason: string) =>
    line('assistant', { id, model: 'claude-opus-4-5', role: 'assistant', content: [block], stop_reason, usage });
  const [name, input, content, toolUseResult] = [
    ['Read', { file_path }, SOURCE, { type: 'text', file: { content: SOURCE } }],
    [
      'Edit',
      { file_path, old_string: `a(${number})`, new_string: 'b()' },
      'Done',
      { filePath: file_path, originalFile: SOURCE.repeat(3) },
    ],
    ['Bash', { command: `npm test -- part${number} 2>&1 | tail -40` }, `${SOURCE.slice(0, 1500)}\n9 passed`, {}],
  ][number % 3] as [string, object, string, object];
  return [
    number % STEPS_IN_TURN === 0 ? line('user', { role: 'user', content: `Work on part ${number} of the cart` }) : '',
    reply({ type: 'thinking', thinking: SOURCE.slice(0, 800) }, 'tool_use'),
    reply({ type: 'tool_use', id, name, input }, 'tool_use'),
    line('user', { role: 'user', content: [{ tool_use_id: id, type: 'tool_result', content }] }, { toolUseResult }),
    (number + 1) % STEPS_IN_TURN === 0
      ? reply({ type: 'text', text: 'The part is done, and all tests pass.' }, 'end_turn')
      : '',
  ].join('');
}

/** Writes a transcript of that size that ends with a finished turn, and gives the way to add a step to it. */
export function transcript(path: string, cwd: string, bytes: number): () => void {
  let steps = 0;
  const grow = () => appendFileSync(path, step(cwd, steps++));
  do grow();
  while (statSync(path).size < bytes || steps % STEPS_IN_TURN > 0);
  return grow;
}

/** Gives each fake agent a transcript that agrees with its screen, and gives the ways to add a step for those that work. */
export async function giveTranscripts({ tmux, home, agents }: Swarm, bytes: number): Promise<(() => void)[]> {
  const panes = (await tmux('list-panes', '-s', '-F', '#{pane_id} #{pane_pid} #{pane_current_path}')).split('\n');
  return panes.flatMap((pane, index) => {
    const [, pid, cwd = ''] = pane.split(' ');
    const [sessionId, project] = [randomUUID(), join(home, '.claude/projects', cwd.replace(/[^a-z0-9]/gi, '-'))];
    for (const folder of [project, join(home, '.claude/sessions')]) mkdirSync(folder, { recursive: true });
    const isBusy = agents[index]?.usual === 'working';
    const session = { sessionId, cwd, startedAt: Date.now(), status: isBusy ? 'busy' : 'idle' };
    writeFileSync(join(home, `.claude/sessions/${pid}.json`), JSON.stringify(session));
    const grow = transcript(join(project, `${sessionId}.jsonl`), cwd, bytes);
    // Agents do not all end their turns at the same moment.
    if (isBusy) for (let steps = 0; steps <= index % (STEPS_IN_TURN - 1); steps++) grow();
    return isBusy ? grow : [];
  });
}
