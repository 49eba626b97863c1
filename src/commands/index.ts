// The one judge of what an agent asks to run or edit. Dialogs, standing rules and the sign for harmful commands all ask
// it. A shell parser takes a command apart, the tables in programs/ say what each part does, and the worst part gives
// the class. It reads no file and runs nothing. It prevents accidents, and is no sandbox.
import { posix } from 'node:path';
import { redact } from '../text/secrets.ts';
import { writing } from './files.ts';
import type { Folders } from './paths.ts';
import type { Judgement, Part, Place, ProgramCall } from './types.ts';
import { isFullyKnown, shown } from './unseen.ts';
import { isWorse, READS, unknown } from './verdicts.ts';
import { walkThrough } from './walk.ts';

/** In characters. A longer command is `unknown` at once. */
export const LONGEST_COMMAND = 50_000;

const LONGEST_NAMED = 60;
const SOME_PROJECT: Place = { cwd: '/project' };

export function judgeCommand(command: string, place: Place = SOME_PROJECT): Judgement {
  if (command.length > LONGEST_COMMAND) return unjudged('The command is too long to judge');
  if (!isFullyKnown(command)) return unjudged('The command holds control characters');
  if (command.trim() === '') return unjudged('The command is empty');
  try {
    const outside = new Map<string, boolean>();
    const judgement = judgementOf(walkThrough(command, { ...foldersOf(place), outside }).parts);
    // The target of a copy is noted both as a file and as a folder.
    const places = [...outside].flatMap(([path, isHarmful]) =>
      outside.has(posix.dirname(path)) && (!isHarmful || outside.get(posix.dirname(path)))
        ? []
        : { path: asWritten(path), isHarmful },
    );
    return places.length > 0 ? { ...judgement, outside: places } : judgement;
  } catch (error) {
    if (error instanceof RangeError) return unjudged('The command has too many parts to judge');
    throw error;
  }
}

export function judgeEdit(paths: string[], place: Place): Judgement {
  if (paths.length === 0) return unjudged('The edit names no file');
  const folders = foldersOf(place);
  const parts = paths.map((path): Part => {
    const verdict = writing(path.replace(/^~(?=\/)/, folders.home), folders, 'edit');
    const words = ['edit', path];
    const isElsewhere = verdict.class === 'reads' || verdict.why.includes('temporary');
    return { ...(isElsewhere ? unknown('writes outside the worktree') : verdict), words, written: words, plain: false };
  });
  return judgementOf(parts);
}

/** The paths, from the top of the worktree, that a command or an edit changes, and whether each may lose what it holds. */
export function pathsTouched({ command, files = [] }: { command?: string; files?: string[] }, place: Place) {
  const folders = { ...foldersOf(place), touched: new Map<string, boolean>() };
  if (command !== undefined) walkThrough(command, folders);
  for (const path of files) writing(path, folders, 'edit');
  return folders.touched;
}

/** Whether a command on a screen would delete, overwrite or force-push. Its line breaks may be real or only wrapping. */
export const isDestructiveOnScreen = (text: string): boolean =>
  [...new Set(['\n', ' ', ''].map((joint) => text.replace(/\n */g, joint)))].some(
    (command) => judgeCommand(command).destructive,
  );

/**
 * Every program that a script starts, in whatever branch, loop or substitution, without wrappers such as `timeout`.
 * `$` stands for whatever is only filled in when it runs.
 */
export function callsInScript(script: string, cwd: string): ProgramCall[] {
  const visible = (word: string) => word.replace(/[\x01-\x04]+/g, '$');
  try {
    return walkThrough(script, { ...foldersOf({ cwd }), findsDeep: true }, true).calls.map((call) => ({
      program: visible(call.program),
      args: call.args.map(visible),
      cwd: posix.resolve(cwd, visible(call.cwd)),
      redirects: call.redirects.map(visible),
    }));
  } catch (error) {
    if (error instanceof RangeError) return [{ program: '$', args: [], cwd, redirects: [] }];
    throw error;
  }
}

const foldersOf = ({ cwd, root = cwd, home = '/~' }: Place): Folders => ({
  cwd: posix.resolve('/', cwd),
  root: posix.resolve('/', root),
  home: posix.resolve('/', home),
});

const asWritten = (path: string): string => shown(path).replace(/^\/~/, '~');

const unjudged = (why: string): Judgement => ({ class: 'unknown', why, destructive: false, parts: [] });

function judgementOf(found: Part[]): Judgement {
  const all = found.map((part) => ({ ...part, words: part.words.map(shown), written: part.written.map(shown) }));
  const parts = [...new Map(all.map((part) => [JSON.stringify(part), part])).values()];
  const deciding = parts.reduce<Part | undefined>((one, part) => (!one || isWorse(part, one) ? part : one), undefined);
  const destructive = parts.some((part) => part.destructive);
  if (!deciding || deciding.class === 'reads')
    return { class: 'reads', why: `The command ${READS.why}`, destructive, parts };
  return { class: deciding.class, why: aboutPart(deciding), destructive, parts };
}

/** Such as "`git reset --hard` discards uncommitted changes". */
export const aboutPart = (part: Part): string => `${nameOf(part)} ${part.why}`;

function nameOf({ words }: Part): string {
  const name = redact(words.join(' ')).replace(/\s+/g, ' ');
  if (name === '') return 'The text';
  return `\`${name.length > LONGEST_NAMED ? `${name.slice(0, LONGEST_NAMED - 1)}…` : name}\``;
}
