import { basename, resolve } from 'node:path/posix';
import { callsInScript } from '../commands/index.ts';
import type { ProgramCall } from '../commands/types.ts';
import type { Host } from '../host/types.ts';
import { mayBeCheck } from '../trail/runs.ts';
import type { Step } from '../trail/types.ts';
import { fileNamesIn, hasAll } from '../trail/words.ts';
import { keeping, matching, NOTHING, reachOfCall } from './reach-of-call.ts';
import { onlyPlacesOf, patchAppliedBy, placesWrittenIn, scriptRunBy } from './scripts.ts';

/** How a step bears on a file, from the surest down. */
const REACHES = [
  // It writes this file anew, or deletes it.
  'replaces',
  // It changes a part of this file, or moves it.
  'amends',
  // It resets, deletes or patches whatever it finds there.
  'sweeps',
  // It runs a script that writes files, and has this one's path in it.
  'mentions',
  // It runs a program that was given the file, printed its name, or writes in its folder.
  'names',
  'formats',
  // It runs something that could write anything.
  'unknown',
] as const;
export type Reach = (typeof REACHES)[number];
export const SURE: Reach[] = ['replaces', 'amends'];

/** What became of a file. One that is `lost` held uncommitted work, or its deletion is uncommitted. */
export type Effect = 'made' | 'changed' | 'deleted' | 'lost';

/** Takes an absolute path. Undefined when the step cannot have done that to it. */
export type ReachOf = (path: string, effect: Effect) => Reach | undefined;

const DEEPEST_SCRIPT = 3;
const ANYTHING: ReachOf = () => 'unknown';
const DELETES_NO_FILE = /^(?:(?:multi)?edit|write(?:_?file)?|replace)$/i;
const TOUCHES_NO_FILE = /todo|plan|search|fetch|glob|grep|list|question|ask|skill|topic|output|wait|task/i;

/** `text` is the step's command, with the scripts that it runs. */
export async function reachOf(step: Step, root: string, host: Host): Promise<{ reach: ReachOf; text: string }> {
  const cwd = step.cwd ?? root;
  if (step.kind !== 'command' || step.outcome === 'declined') return { reach: reachOfTool(step, cwd), text: '' };
  const [reaches, texts] = [[] as ReachOf[], [] as string[]];
  // Tests and jobs run for long, and are told of files that they only read.
  const isAside = ({ program, args }: ProgramCall) =>
    step.background || (step.check && mayBeCheck([program, ...args].join(' ')));
  const isEmptied = (path: string) => deleting.some((one) => one(path, 'deleted'));
  const deleting: ReachOf[] = [];

  async function add(script: string, from: string, depth: number): Promise<void> {
    texts.push(script);
    for (const call of callsInScript(script, from)) {
      for (const target of call.redirects)
        reaches.push(keeping(matching([target], call.cwd, appendsTo(script, target) ? 'amends' : 'replaces')));
      const known = reachOfCall(call);
      // A patch sweeps, and its words show which changes are its own.
      texts.push(await patchAppliedBy(call, script, host));
      if (known && basename(call.program) === 'rm') deleting.push(known);
      if (known || isAside(call) || depth >= DEEPEST_SCRIPT) {
        reaches.push(known ?? ANYTHING);
        continue;
      }
      // What is deleted before a program runs is most likely made anew by it.
      if (deleting.length > 0) reaches.push((path) => (isEmptied(path) ? 'mentions' : undefined));
      const run = await scriptRunBy(call, host);
      if (run?.isShell) await add(run.text, call.cwd, depth + 1);
      else {
        // A script can also stand in the command itself.
        const source = run?.text ?? script;
        const operands = call.args.filter((word) => !word.startsWith('-') && !/^\.\/?$/.test(word));
        const places = placesWrittenIn(source, run ? operands : []);
        texts.push(source);
        reaches.push(matching(places, call.cwd, 'mentions', 'names'), told(operands, call.cwd));
        reaches.push(
          elsewhere(
            step,
            run && /^(node|python[\d.]*)$/.test(call.program) ? onlyPlacesOf(source, call.cwd) : undefined,
          ),
        );
      }
    }
  }

  await add(step.command ?? '', cwd, 0);
  const reach: ReachOf = (path, effect) => {
    const found = reaches.map((one) => one(path, effect));
    return REACHES.find((one) => found.includes(one));
  };
  return { reach, text: [...new Set(texts)].join('\n') };
}

function reachOfTool(step: Step, cwd: string): ReachOf {
  if (step.outcome === 'declined' || step.kind === 'read') return NOTHING;
  if (step.kind === 'subagent') return step.steps?.length ? NOTHING : ANYTHING;
  if (step.kind === 'tool') return TOUCHES_NO_FILE.test(step.tool) ? NOTHING : ANYTHING;
  if (step.outcome === 'failed') return NOTHING;
  const files = new Set(step.files.map((file) => resolve(cwd, file)));
  const named: ReachOf = (path) => (files.has(path) ? 'amends' : undefined);
  return files.size === 0 ? ANYTHING : DELETES_NO_FILE.test(step.tool) ? keeping(named) : named;
}

const appendsTo = (script: string, target: string): boolean =>
  script
    .split('>>')
    .slice(1)
    .some((rest) => rest.replace(/^[\s'"]+/, '').startsWith(target));

/** A linter is told of a folder too, so only a path that it is given whole counts. */
function told(operands: string[], cwd: string): ReachOf {
  const paths = new Set(operands.map((word) => resolve(cwd, word)));
  return (path) => (paths.has(path) ? 'names' : undefined);
}

/** `starts` are the starts of all the paths that a program can write, where those are known. */
const elsewhere =
  ({ words = '' }: Step, starts: string[] | undefined): ReachOf =>
  (path) => {
    if (starts && !starts.some((start) => path.startsWith(start))) return undefined;
    const name = fileNamesIn(basename(path));
    return name && hasAll(words, name) ? 'names' : 'unknown';
  };
