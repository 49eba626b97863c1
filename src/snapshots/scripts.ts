import { basename, resolve } from 'node:path/posix';
import { parseEntry } from '../agents/transcript/entries.ts';
import type { ProgramCall } from '../commands/types.ts';
import type { Host } from '../host/types.ts';
import { scriptOf } from '../trust/calls.ts';

const MOST_BYTES = 200_000;
const MOST_PLACES = 200;
const MOST_PATCHES = 10;
const SHELL = /^(?:(?:ba|da|z|k)?sh|source|\.)$/;
const WRITES =
  /write|append|unlink|remove|\brm(?:tree|Sync|dir)?\b|rename|copy|\bdump\b|\bsave|\bto_(?:csv|json)|file_put_contents|\.Create\(|["'][wa]b?\+?["']/i;
const ONLY_READS =
  /^\s*(?:import|from) .*|\b(?:require|import|readFile(?:Sync)?|read_csv)\([^)]*\)|\bopen\([^,)]*(?:, *["']rb?["'])?\)/gm;
/** A call that writes the path which its first argument starts with. */
const WRITES_AT = /\b(?:(?:write|append)File(?:Sync)?|open)\(\s*f?["'`]([\w./-]+)(?:[^,()\n]*,\s*["'][wa]b?["'])?/g;
const MODULE = /(?:\brequire\(|\bimport\b\(?|\bfrom)\s*["']?(?:node:)?([\w./@-]+)/g;
const STARTS_NOTHING = /^(?:fs|fs\/promises|path|sys|json|re|time|math|random|datetime)$/;
const LITERAL = /(["'`])([\w@.$%{}()[\]/*+ -]{1,200}?)\1/g;
const PLACEHOLDER = /\$?\{[^}]*\}|%[sd]|\$\w+/g;

/** The script that a call runs, where tend can read it. A shell script has its arguments filled in. */
export async function scriptRunBy(
  call: ProgramCall,
  host: Host,
): Promise<{ text: string; isShell: boolean } | undefined> {
  const { program, args, cwd } = call;
  const name = basename(program);
  if (name === 'make') return recipeOf(await read(host, resolve(cwd, 'Makefile')), args);
  if (/^(?:npm|pnpm|yarn|bun)$/.test(name)) {
    const wanted = args.find((arg) => arg !== 'run' && !arg.startsWith('-')) ?? '';
    const text = parseEntry(await read(host, resolve(cwd, 'package.json')))?.scripts?.[wanted];
    if (typeof text === 'string') return { text, isShell: true };
  }
  const file = args.some((arg) => /^-[ce]$/.test(arg)) ? undefined : scriptOf(call);
  const text = file && (await read(host, resolve(cwd, file)));
  if (!file || !text || text.includes('\0')) return undefined;
  if (!SHELL.test(name) && !/^#!.*\b(?:ba|da|z|k)?sh\b/.test(text)) return { text, isShell: false };
  const given = args.slice(args.indexOf(file) + 1);
  const filled = text.replace(
    /\$\{?([1-9])\}?/g,
    (whole, place) => /^[\w./-]+$/.exec(given[place - 1] ?? '')?.[0] ?? whole,
  );
  return { text: filled, isShell: true };
}

/** The patch files that `patch` or `git apply` is given, joined. `command` may send one to its input. */
export async function patchAppliedBy(
  { program, args, cwd }: ProgramCall,
  command: string,
  host: Host,
): Promise<string> {
  if (basename(program) !== 'patch' && !(program === 'git' && args.includes('apply'))) return '';
  const piped = [...command.matchAll(/(?:(?<!<)< ?|\bcat )([\w./-]+)/g)].map(([, file = '']) => file);
  const files = [...args.filter((arg) => !arg.startsWith('-')), ...piped].slice(0, MOST_PATCHES);
  const texts = await Promise.all(files.map((file) => read(host, resolve(cwd, file))));
  return texts.filter((text) => text && /^\+\+\+ /m.test(text)).join('\n');
}

/** The paths and patterns that a script in any language has in quotes or is given, if it writes files at all. */
export function placesWrittenIn(source: string, operands: string[]): string[] {
  if (!WRITES.test(source)) return [];
  const literals = [...source.replace(ONLY_READS, '').matchAll(LITERAL)].map(([, , text = '']) =>
    text.replace(PLACEHOLDER, '*'),
  );
  // A path that ends in the middle of a name is completed by the script.
  const paths = literals.flatMap((text) => (/\/[^./*]+$/.test(text) ? [text, `${text}*`] : text));
  return [...new Set([...operands, ...paths])].filter((path) => /\w/.test(path)).slice(0, MOST_PLACES);
}

/** How each path that a small Node or Python script writes starts. Undefined when it could write others too. */
export function onlyPlacesOf(source: string, cwd: string): string[] | undefined {
  const modules = [...source.matchAll(MODULE)].map(([, name = '']) => name);
  const rest = source.replace(WRITES_AT, '').replace(/\.write\(|["']/g, '');
  const doesMore = WRITES.test(rest) || /open|exec|eval|chdir|link|mk|cp|mod|trunc|\.\.|^import .*,/im.test(rest);
  if (doesMore || modules.some((name) => !STARTS_NOTHING.test(name))) return undefined;
  const starts = [...source.matchAll(WRITES_AT)].map(([, start = '']) => resolve(cwd, start));
  return starts.length > 0 ? starts : undefined;
}

function recipeOf(makefile = '', args: string[]) {
  const rules = [...makefile.matchAll(/^([\w./-]+):.*\n((?:\t.*\n?)+)/gm)].filter(([, target = '']) =>
    args.includes(target),
  );
  const text = rules.map(([, , recipe = '']) => recipe.replace(/^\t[@-]*/gm, '')).join('\n');
  return text ? { text, isShell: true } : undefined;
}

async function read(host: Host, path: string): Promise<string | undefined> {
  const info = await host.stat(path).catch(() => undefined);
  // A pipe or a device has no size, and reading it might never end.
  const isScript = info && !info.isDirectory && info.size > 0 && info.size <= MOST_BYTES;
  return isScript ? host.readFile(path).catch(() => undefined) : undefined;
}
