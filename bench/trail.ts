// What the trail costs: the first read of a large transcript, watching agents whose transcripts grow, and
// `tend usage` beside ccusage. Linux only.
// npx tsx bench/trail.ts [--ccusage PROGRAM] [--panes 32] [--megabytes 300] [--seconds 60]
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { format } from '../src/agents/claude/transcript-format.ts';
import { localHost } from '../src/host/local.ts';
import { Transcript } from '../src/trail/transcript.ts';
import { prepareTurns, turnsOf } from '../src/trail/turns.ts';
import { cpuMeter, median, START_UP_MS, table, until } from './watch/measure.ts';
import { startSwarm } from './watch/swarm.ts';
import { giveTranscripts, transcript } from './watch/transcripts.ts';
import { runTend, startLoop, startScreen } from './watch/watchers.ts';

const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
const { values } = parseArgs({
  options: { ccusage: text(''), panes: text('32'), megabytes: text('300'), seconds: text('60') },
});
const { ccusage, megabytes } = values;
const [size, seconds] = [Number(values.panes), Number(values.seconds)];
/** By then a screen has written its code cache. */
const CACHED_MS = 3000;

const swarm = await startSwarm(size);
const { home } = swarm;
const bytes = Number(megabytes) * 1e6;
const row = table(`The trail, with ${megabytes} MB of transcripts`, 'What', 'Result');

const large = join(home, 'large.jsonl');
transcript(large, home, bytes);
const stalls = monitorEventLoopDelay({ resolution: 1 });
const [memoryBefore, began] = [process.memoryUsage.rss(), performance.now()];
const reader = new Transcript(localHost(), format, { path: large }, 'recent');
stalls.enable();
await reader.update();
await prepareTurns(reader.conversation);
turnsOf(reader.conversation, {});
const speed = bytes / 1e3 / (performance.now() - began);
await sleep(5);
const grown = (process.memoryUsage.rss() - memoryBefore) / 1e6;
row(
  'First read of one file',
  `${speed.toFixed(0)} MB/s, ${grown.toFixed(0)} MB more memory, longest stall ${(stalls.max / 1e6).toFixed(0)} ms`,
);
stalls.disable();

const busy = await giveTranscripts(swarm, bytes / size);

const measureAndStop = await cpuMeter(swarm.serverPid, seconds);
const baseline = await measureAndStop(startLoop(swarm));
row('The capture loop, CPU % (own + tmux)', baseline.text);
const usage = () => runTend(swarm, 'usage', '--json');

async function openScreen() {
  const screen = await startScreen(swarm);
  await until(async () => JSON.parse((await usage()).stdout).agents.length === size, 500);
  return screen;
}

const first = await openScreen();
const times = { tend: [] as number[], ccusage: [] as number[] };
for (let run = 0; run < 9; run++) {
  const ours = await usage();
  times.tend.push(ours.durationMs);
  if (!ccusage) continue;
  const theirs = await execa(ccusage, ['claude', 'daily', '--json', '--offline'], { env: swarm.env, extendEnv: false });
  times.ccusage.push(theirs.durationMs);
  if (JSON.parse(theirs.stdout).totals.outputTokens !== JSON.parse(ours.stdout).total.output)
    throw new Error('The totals differ.');
}
row('`tend usage`, supervisor running', `${median(times.tend).toFixed(0)} ms`);
if (ccusage) row('ccusage on the same files', `${median(times.ccusage).toFixed(0)} ms`);
await sleep(CACHED_MS);
await first.stop();

const watcher = await openScreen();
// A real agent takes a step about every ten seconds.
let ticks = 0;
const growing = setInterval(() => busy[ticks++ % busy.length]?.(), 5000 / busy.length);
await sleep(START_UP_MS);
const cpu = await measureAndStop(watcher);
clearInterval(growing);
row(
  `The screen on ${size} agents, ${busy.length} taking a step every 5 s`,
  `${cpu.text}, ${(cpu.total / baseline.total).toFixed(2)} of the loop, ${cpu.memory.toFixed(0)} MB`,
);
swarm.close();
process.exit();
