import { basename, resolve } from 'node:path/posix';
import picomatch from 'picomatch';
import type { ProgramCall } from '../commands/types.ts';
import type { Effect, Reach, ReachOf } from './reach.ts';

const words = (list: string) => new Set(list.split(/\s+/));
const READS = words(`cat head tail less ls tree pwd echo printf grep egrep rg ag fd wc sort uniq cut tr nl diff cmp jq
  stat file which type date sleep wait true false test [ [[ ps kill export set mkdir du df basename dirname seq read
  exit sha256sum md5sum od xxd whoami id uname hostname realpath readlink`);
/** Programs that mostly read, and the arguments with which they write a file. */
const MAY_WRITE: [program: RegExp, args: RegExp][] = [
  [/^(?:sort|tree)$/, /(?:^| )(?:-[a-z]*o|--output)/],
  [/^(?:uniq|xxd)$/, /(?:^| )[^-\d ]\S* [^-\d ]/],
  [/^find$/, / -f(?:print|ls)/],
  [/^[gm]?awk$/, /\bprintf?\b[^;}]*[>|]|\bsystem ?\(|\binplace\b/],
  [/^g?sed$/, /(?:^|[ ;/\d$])[gp]?w \S/],
  [/^git$/, / --output\b|\bconfig\b.* (?:-f|--file)\b/],
];
const GIT_READS = words(`status log diff show add push fetch branch tag remote config rev-parse rev-list ls-files blame
  grep describe reflog shortlog cat-file ls-tree merge-base`);
/** Unless they are forced, these delete only committed files that the new commit lacks. */
const GIT_SPARES = words('checkout switch pull merge rebase cherry-pick revert');
const DELETES_OPERANDS = words('rm rmdir unlink');
const REPLACES_OPERANDS = words('tee shred');
const AMENDS_OPERANDS = words('touch truncate chmod');
const COPIES = words('cp ln install');
const FORMATS = /^(black|isort|rustfmt)$|^(gofmt|goimports|prettier|shfmt) -w|^clang-format -i|^rubocop -[aA]/;
const INSTALLS = /^(npm|pnpm|yarn|bun|cargo|go|uv|poetry|bundle|composer)$/;
const MANIFEST = /(^|\/)(package\.json|composer\.json|pyproject\.toml|Cargo\.toml|Gemfile|go\.mod)$/;
const LOCK_FILE = /(^|\/)(go\.sum|[\w.-]*[.-]lock(b|\.json|\.yaml)?)$/;

export const NOTHING: ReachOf = () => undefined;

const only =
  (effects: Effect[], reach: ReachOf): ReachOf =>
  (path, effect) =>
    effects.includes(effect) ? reach(path, effect) : undefined;

/** For what writes files, and deletes none. */
export const keeping = (reach: ReachOf): ReachOf => only(['made', 'changed'], reach);

/** Undefined for a program that tend does not know. */
export function reachOfCall({ program, args, cwd }: ProgramCall): ReachOf | undefined {
  const name = basename(program);
  const operands = args.filter((arg) => !arg.startsWith('-'));
  const has = (flag: RegExp) => args.some((arg) => flag.test(arg));
  const editsInPlace = /^(g?sed|perl)$/.test(name) && has(/^-[a-zA-Z0-9]*i|^--in-place/);
  if (!editsInPlace && MAY_WRITE.some(([one, writing]) => one.test(name) && writing.test(args.join(' '))))
    return undefined;
  if (READS.has(program) || program === '') return NOTHING;
  if (name === 'git') return reachOfGit(args, cwd);
  if (name === 'mv' || name === 'rsync') return reachOfCopy(name, args, cwd);
  if (COPIES.has(name)) return keeping(reachOfCopy(name, args, cwd));
  if (DELETES_OPERANDS.has(name)) return only(['deleted', 'lost'], matching(operands, cwd, 'replaces'));
  if (REPLACES_OPERANDS.has(name) || AMENDS_OPERANDS.has(name)) {
    const amends = AMENDS_OPERANDS.has(name) || has(/^-a$/);
    const named = matching(operands, cwd, amends ? 'amends' : 'replaces');
    return name === 'shred' ? named : keeping(named);
  }
  if (editsInPlace) {
    // `-i.bak` also leaves a copy of each file.
    const suffix = args.flatMap((arg) => /^(?:-[a-zA-Z0-9]*?i|--in-place=)(\W.*)$/.exec(arg)?.[1] ?? [])[0];
    const files = operands.filter(Boolean).slice(has(/^--(expression|file)=/) ? 0 : 1);
    const copies = matching(suffix ? files.map((file) => file + suffix) : [], cwd, 'replaces');
    const edited = only(['changed'], matching(files, cwd, 'amends'));
    return (path, effect) => edited(path, effect) ?? copies(path, effect);
  }
  if (name === 'find') return has(/^-delete$/) ? only(['deleted', 'lost'], () => 'sweeps') : NOTHING;
  if (/^(g?sed|awk)$/.test(name)) return NOTHING;
  if (name === 'patch') return () => 'sweeps';
  if (INSTALLS.test(name) && has(/^(i|install|add|remove|uninstall|update|tidy|get|lock|sync)$/)) {
    const changesManifest = operands.length > 1 || has(/^update$/);
    return (path) =>
      LOCK_FILE.test(path) ? 'replaces' : changesManifest && MANIFEST.test(path) ? 'mentions' : 'unknown';
  }
  const formats =
    [name, `${name} ${args[0]}`].some((start) => FORMATS.test(start)) || has(/^(--write|--fix|fmt|format|lint:fix)$/);
  return formats && !has(/^--check$/) ? () => 'formats' : undefined;
}

function reachOfCopy(name: string, args: string[], cwd: string): ReachOf {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  const first =
    name === 'rsync' ? undefined : /(?:^|\0)(?:-[a-z]*t\0|--target-directory[=\0])([^\0]+)/.exec(args.join('\0'))?.[1];
  const target = first ?? operands.at(-1) ?? '';
  const sources = first ? operands.filter((word) => word !== first) : operands.slice(0, -1);
  // A target that is a folder gains the sources, and keeps its other files as they are.
  const inside = sources.map((source) => `${target}/${basename(source)}`);
  const written =
    name === 'mv' ? matching([...sources, ...inside], cwd, 'amends') : matching(inside, cwd, 'replaces', 'names');
  const below = matching([target], cwd, name === 'mv' ? 'amends' : 'replaces', 'names');
  // With flags or with sources that are filled in later, it may copy a whole folder, or to other names.
  const isPlain = name === 'cp' && args.every((arg) => !/^-(?![fipv]+$)|\$/.test(arg));
  return (path, effect) => {
    const [own, within] = [written(path, effect), below(path, effect)];
    const found = own === 'unknown' ? (within ?? own) : (own ?? within);
    return isPlain && found === 'names' ? undefined : found;
  };
}

function reachOfGit(args: string[], from: string): ReachOf {
  const verbAt = args.findIndex((arg, index) => !arg.startsWith('-') && !/^-[cC]$/.test(args[index - 1] ?? ''));
  const [verb = '', ...rest] = args.slice(verbAt);
  const folderAt = args.slice(0, verbAt).indexOf('-C');
  const cwd = folderAt < 0 ? from : resolve(from, args[folderAt + 1] ?? '.');
  const operands = rest.filter((arg) => !arg.startsWith('-'));
  if (GIT_READS.has(verb) || (verb === 'reset' && !rest.some((arg) => /^--(hard|keep|merge)$/.test(arg))))
    return NOTHING;
  const onlyBranches = /^(checkout|switch)$/.test(verb) && rest.some((arg) => /^-q?[bBcC]$|^--create$/.test(arg));
  if (verb === 'commit' || (onlyBranches && operands.length === 1)) return () => 'unknown';
  // A submodule's entry goes or moves with it.
  if (/^(rm|mv)$/.test(verb)) {
    const named = verb === 'mv' ? reachOfCopy(verb, rest, cwd) : matching(operands, cwd, 'sweeps');
    return (path, effect) => named(path, effect) ?? (basename(path) === '.gitmodules' ? 'mentions' : undefined);
  }
  if (verb === 'restore' || (verb === 'checkout' && rest.includes('--'))) return matching(operands, cwd, 'sweeps');
  const spares = GIT_SPARES.has(verb) && !rest.some((arg) => /^-\w*f|^--(force|discard|abort|skip|continue)/.test(arg));
  return (_, effect) => (spares && effect === 'lost' ? 'unknown' : 'sweeps');
}

/** `exact` for a path that one of the words names, and `below` for one under a folder that it names. */
export function matching(given: string[], cwd: string, exact: Reach, below: Reach = 'sweeps'): ReachOf {
  const paths = given.filter((word) => word !== '' && word.length < 4096).map((word) => resolve(cwd, word));
  const globs = paths.filter((path) => /[*?{]/.test(path));
  const [isMatch, isBelowMatch] = [globs, globs.map((glob) => `${glob}/**`)].map((some) =>
    picomatch(some, { dot: true }),
  );
  // A variable can stand for any name, but the rest of the word still has to fit.
  const vague = given.filter((word) => word.length < 4096 && word.includes('$'));
  const isLikely = picomatch(
    vague.map((word) => resolve(cwd, word.replaceAll('$', '*').replace(/^\*+/, '**/*'))),
    { dot: true },
  );
  const likely = vague.every((word) => /\w/.test(word)) && exact !== 'names' ? 'mentions' : below;
  return (path) => {
    if (paths.includes(path) || isMatch?.(path)) return exact;
    if (paths.some((folder) => path.startsWith(`${folder}/`)) || isBelowMatch?.(path)) return below;
    return vague.length === 0 ? undefined : isLikely(path) ? likely : 'unknown';
  };
}
