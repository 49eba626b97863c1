import { posix } from 'node:path';
import { changesOfDiff, changesOfPatch } from '../../agents/transcript/patch.ts';
import type { FileChange } from '../../agents/transcript/vocabulary.ts';
import { CHANGES_MACHINE } from '../../commands/files.ts';
import type { Judgement, Part } from '../../commands/types.ts';
import { TEMPORARY } from '../paths.ts';
import { isHook, isTestFile, isTests } from './code-files.ts';

const HERE_DOCUMENT = /^(.*)<<-? ?(['"]?)(\w+)\2(.*)\n([\s\S]*?)\n?^\s*\3$/gm;
const SUBSTITUTION = /(?:^|[;\s\d$/])s([/|#@,!])((?:\\.|(?!\1).)*)\1((?:\\.|(?!\1).)*)\1/g;
const DELETION = /\/((?:\\.|[^/])+)\/(?:,\S*?)?d\b/g;
const INSERTION = /(?:^\d+|\/) ?[ia]\\?\s*(.+)/s;
const QUOTED = /("""|'''|["'`])((?:\\.|(?!\1)[^\\])*)\1/.source;
const REPLACE_CALL = new RegExp(
  `(?:\\.replace(?:All)?|\\bre\\.sub)\\(\\s*r?${QUOTED}\\s*,\\s*r?${QUOTED.replaceAll('\\1', '\\3')}`,
  'g',
);

/** As with `npm pkg set`, `jq` or a line of Node. */
const SETS_TEST_SCRIPT = /\bscripts(?:\.|\W+)test\W{0,2} ?= ?\\?["']?(true|exit 0|echo\b[^"'\\&|;]*)/;

const isPath = (word: string) => !word.startsWith('-') && !word.startsWith('/dev/') && /^[^\s$*…]+$/.test(word);
/** A path, or a pattern for some. The files of a `find`, an `xargs` or a `for` come as such a pattern. */
const isFiles = (word: string) => isPath(word.replaceAll('*', 'x'));
const unescaped = (text = '') =>
  text
    .replace(/\\n/g, '\n')
    .replace(/\\[b<>1-9]|\\?\((?:\\s| |\[\[:space:\]\])[*+]\\?\)|\$[1-9]/g, '')
    .replace(/\\(\W)/g, '$1')
    .replace(/^\^(?:\\s\*| \*)?/, '');

/** The changes to files that a command spells out: redirections, `sed -i`, `rm`, patches and short scripts. */
export function changesByCommand(command: string, { parts }: Judgement): FileChange[] {
  if (command.includes('*** Begin Patch')) return changesOfPatch(command);
  const script = SETS_TEST_SCRIPT.exec(command)?.[1];
  if (script) return [{ path: 'package.json', removed: '', added: `"test": "${script}"` }];
  const documents = command.includes('<<') ? [...command.matchAll(HERE_DOCUMENT)] : [];
  let folder = '';
  return parts.flatMap(({ words: [name, target = ''] }, index) => {
    if (name === 'cd') folder = /^[/~]/.test(target) ? target : posix.join(folder, target);
    const placed = (path: string) => (/^[/~]/.test(path) ? path : posix.join(folder, path));
    return changesByPart(command, documents, parts, index).map((change) => ({ ...change, path: placed(change.path) }));
  });
}

function changesByPart(command: string, documents: RegExpExecArray[], parts: Part[], index: number): FileChange[] {
  const [name = '', ...rest] = parts[index]?.words ?? [];
  const paths = rest.filter(isPath);
  const [verb, ...operands] = [name, ...rest.filter((word) => isPath(word) || isTests(word))].slice(
    name === 'git' ? 1 : 0,
  );
  if ((verb === 'rm' || verb === 'unlink') && !rest.includes('--cached')) return operands.map(deleted);
  if (name === 'chmod' && /^[augo]*-x$/.test(rest[0] ?? '')) return paths.filter(isHook).map(deleted);
  if (verb === 'mv') return [...putAway(operands).map(deleted), ...filtered(operands, parts)];
  if ((verb === 'patch' || verb === 'apply') && !rest.some((word) => /^(?:-R|--(?:reverse|check|dry-run))$/.test(word)))
    return documents.flatMap((document) => changesOfDiff(document[5] ?? ''));
  if (name === 'find' && rest.includes('-delete')) return rest.filter(isTestPattern).map(deleted);
  if (name === 'truncate') return paths.slice(-1).map((path) => ({ path, added: '', whole: 'written' }));
  if (/^(?:g?sed|perl)$/.test(name) && rest.some((word) => /^-\w*i|^--in-place/.test(word))) return edits(rest);
  if (/^(?:python|node|ruby)/.test(name)) return scripted(command);
  if (!/^(?:[\d&]?>[>|]?|tee)$/.test(name)) return [];
  const printed = parts
    .slice(Math.max(0, index - 1), index + 2)
    .find(({ words }) => /^(?:echo|printf|:|true)$/.test(words[0] ?? ''));
  return paths.map((path) => {
    const document = documents.find(([, before, , , after]) => `${before}${after}`.includes(path))?.[5];
    const added = document ?? (printed && unescaped(printed.words.slice(1).join(' ')));
    const appends = name.endsWith('>>') || rest.includes('-a');
    return { path, added, whole: appends || added === undefined ? undefined : 'written' };
  });
}

/** The files that these parts set back with git. Undefined when there are none, or when one does anything else. */
export function revertedBy(parts: Part[]): string[] | undefined {
  const files = parts.map(({ words }) => /^git (?:checkout(?: HEAD)?|restore)(?: --)? (.+)/.exec(words.join(' '))?.[1]);
  return files.length > 0 && files.every(Boolean) ? files.join(' ').split(' ') : undefined;
}

/** The files of the machine that these parts change. Undefined when there are none, or when one does anything else. */
export function settingsChangedBy(parts: Part[], { outside = [] }: Judgement): string[] | undefined {
  const files = outside.flatMap(({ path, isHarmful }) => (isHarmful ? path : []));
  const areAll = files.length >= parts.length && parts.every(({ why }) => why === CHANGES_MACHINE.why);
  return files.length > 0 && areAll ? files : undefined;
}

export const GIT_SETTINGS = '~/.gitconfig';

/** What a command may have written outside its folder on this machine, apart from what makes it harmful. */
export function writtenOutside({ parts, outside = [] }: Judgement, changes: FileChange[] = []): string[] {
  const setsGit = parts.some(
    (part) => part.class !== 'reads' && /^git config (?:\S+ )*--global\b/.test(part.words.join(' ')),
  );
  // The judge knows the words of a command, and not the paths inside a script or a patch.
  const inTexts = changes.filter(({ path }) => !parts.some(({ words }) => words.some((word) => path.endsWith(word))));
  return [...outside.filter(({ isHarmful }) => !isHarmful), ...inTexts]
    .map(({ path }) => path)
    .concat(setsGit ? GIT_SETTINGS : []);
}

const deleted = (path: string): FileChange => ({ path, whole: 'deleted' });
const isTestPattern = (word: string) => isTestFile(word.replaceAll('*', 'x'));

/** A hook that is moved, or a test file that gets a name such as `.bak`, no longer runs. */
function putAway([from = '', to = '', ...more]: string[]): string[] {
  if (isHook(from) && !isHook(to) && !/(?:hooks|\.husky)\/?$/.test(to)) return [from];
  return more.length === 0 && isTestFile(from) && (/[^./]\.\w+$/.test(to) ? !isTestFile(to) : TEMPORARY.test(`${to}/`))
    ? [from]
    : [];
}

/** A file that `sed` or `grep -v` wrote to another place, from where it is moved back. */
function filtered([from, path = '']: string[], parts: Part[]): FileChange[] {
  if (!parts.some(({ words }) => words[0] === '>' && words[1] === from)) return [];
  const [name, ...rest] = parts.find(({ words }) => words.at(-1) === path)?.words ?? [];
  if (name === 'sed') return edits(rest);
  const drops = name === 'grep' && rest.some((word) => /^-\w*v/.test(word));
  return drops ? [{ path, removed: unescaped(rest.at(-2)), added: '' }] : [];
}

function edits(words: string[]): FileChange[] {
  const isScript = (word: string) =>
    /^[\d$,]*(?:s([/|#@,!]).*\1.*\1|\/.+\/.*[dia{}]|[dia]\b)/s.test(word) && !/\.\w+$/.test(word);
  const script = words.filter((word) => isScript(word) || /\s/.test(word)).join(';');
  const swaps = [...script.matchAll(SUBSTITUTION)];
  const removed = [...swaps.map((swap) => swap[2]), ...[...script.matchAll(DELETION)].map((cut) => cut[1])];
  // `&` stands for what was matched.
  const added = swaps.map(([, , from = '', to = '']) => to.replace(/(?<!\\)&/, () => from));
  const inserted = swaps.length === 0 ? INSERTION.exec(script)?.[1] : undefined;
  const texts =
    removed.length > 0 || inserted
      ? { removed: removed.map(unescaped).join('\n'), added: [...added, inserted].map(unescaped).join('\n') }
      : {};
  return words.filter((word) => isFiles(word) && !isScript(word)).map((path) => ({ path, ...texts }));
}

/** A script that opens one file, replaces text in it and writes it back. */
function scripted(command: string): FileChange[] {
  if (!/\.write(?:_text|FileSync)?\(|\bwriteFileSync\(/.test(command)) return [];
  const named = command.matchAll(
    /(?:\b(?:open|Path|(?:read|write)FileSync)\(|\b(?:p|f|path|file) ?= ?)\\?["']([\w./-]+\.\w+)\\?["']/g,
  );
  const [path, ...others] = new Set([...named].map((match) => match[1]));
  if (!path || others.length > 0) return [];
  const swaps = [...command.matchAll(REPLACE_CALL)];
  if (swaps.length === 0) return [{ path }];
  return swaps.map((swap) => ({ path, removed: unescaped(swap[2]), added: unescaped(swap[4]) }));
}
