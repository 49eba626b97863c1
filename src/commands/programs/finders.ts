// Programs that list and search files. What they list stands for itself as a glob, so that what gets it can be judged.
import { readArguments } from '../arguments.ts';
import { isSecretFile } from '../file-kinds.ts';
import { namesSecret, reading, removing } from '../files.ts';
import type { Program, Table } from '../program.ts';
import { isUnseen, SOME_NAME, UNSEEN } from '../unseen.ts';
import { destroys, PARTLY_HIDDEN, READS, RUNS_CODE, SHOWS_SECRETS, unknown, worst } from '../verdicts.ts';

const SEARCH_VALUED = `-e -f -m -A -B -C --regexp --file --max-count --context --include --exclude --exclude-dir`;

const SEARCHES_SECRETS = unknown('searches a file of secrets');

const search: Program = ({ name, args, folders, input, prints }) => {
  const own = name === 'rg' ? '-g -t -T -r -j -M --glob --iglob --type --type-not --replace --max-depth' : '';
  const { operands, has, values } = readArguments(args, `${SEARCH_VALUED} ${own}`);
  const files = has('-e -f --regexp --file --files') ? operands : operands.slice(1);
  const isRecursive = !name.endsWith('grep') || has('-r -R --recursive');
  const searched = files.length === 0 && isRecursive && input === undefined ? ['.'] : files;
  const listsNames = has('-l --files-with-matches --files');
  if (listsNames) prints(searched.map((path) => (isRecursive ? `${path}/*` : path)).join('\n') || UNSEEN);
  else if (has('-c --count') && searched.length <= 1 && !isRecursive) prints(SOME_NAME);
  else if (searched.length === 0 && input?.includes('*') && !has('-o')) prints(input);

  const patterns = [...values('-e --regexp'), ...operands.slice(0, 1)].join(' ');
  const seeksSecrets = /passw(?:or)?d|secret|api.?key|private.key|AKIA|\bsk-/i.test(patterns);
  const showsNoLines = listsNames || has('-c --count -q --quiet');
  const reachesSecrets = name === 'rg' ? has('-u --no-ignore') : isRecursive && !has('--include');
  return worst([
    ...searched.map((path) => (showsNoLines && namesSecret(path, folders) ? SEARCHES_SECRETS : reading(path, folders))),
    ...values('-f --file').map((path) => reading(path, folders)),
    values('--include -g --glob --iglob').some((glob) => !glob.startsWith('!') && isSecretFile(glob)) && SHOWS_SECRETS,
    seeksSecrets &&
      reachesSecrets &&
      !listsNames &&
      searched.some((path) => /^[./~*]*$/.test(path)) &&
      unknown('may print secrets'),
    args.some(isUnseen) && PARTLY_HIDDEN,
    has('--pre --hostname-bin --pager') && RUNS_CODE,
  ]);
};

const find: Program = ({ args, folders, run, prints }) => {
  const given = args.slice(args.findIndex((arg) => !/^-[HLPEXx]$/.test(arg)));
  const end = given.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = end === 0 || given.length === 0 ? ['.'] : given.slice(0, end < 0 ? undefined : end);
  const actionAt = given.findIndex((arg) => /^-(?:delete|exec|ok)/.test(arg));
  const tests = given.slice(0, actionAt < 0 ? undefined : actionAt);
  const names = tests.filter(
    (_, at) => /^-i?name$/.test(tests[at - 1] ?? '') && !/^(?:!|-not)$/.test(tests[at - 2] ?? ''),
  );
  // Each side of an `-o` needs a name of its own, or it may match anything.
  const isNarrowed =
    !/(?:!|-not) \(|-prune|,/.test(tests.join(' ')) &&
    tests
      .join(' ')
      .split(/ -or? /)
      .every((side) => /(?<!(?:!|-not) )-i?name /.test(side));
  const below = folders.findsDeep && !/-maxdepth 1\b/.test(tests.join(' ')) ? '/**/' : '/';
  const found = starts.flatMap((start) => (isNarrowed ? names : ['*', ...names]).map((name) => start + below + name));
  prints(given.includes('-printf') ? UNSEEN : found.join('\n'));

  given.forEach((arg, at) => {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(arg)) return;
    const last = given.findIndex((word, index) => index > at && /^[;+]$/.test(word));
    const words = given.slice(at + 1, last < 0 ? undefined : last);
    const paths = at === actionAt ? found : starts.map((start) => `${start}/*`);
    for (const path of paths) run(words.map((word) => word.replaceAll('{}', path)));
  });
  const onlyEmpty = tests.includes('-empty') && !given.some((arg) => /^(?:!|,|-not|-or?)$/.test(arg));
  const deleted = given.includes('-delete')
    ? given.slice(actionAt).some((arg) => /^-or?$/.test(arg))
      ? starts
      : found
    : [];
  return worst([
    ...deleted.map((path) => (onlyEmpty ? unknown('deletes empty files or folders') : removing(path, folders, true))),
    args.some(isUnseen) && PARTLY_HIDDEN,
    given.some((arg) => /^-f(?:print|ls)/.test(arg)) && unknown('writes a file'),
  ]);
};

const fd: Program = ({ args, run }) => {
  const at = args.findIndex((arg) => /^(?:-[a-zA-Z]*[xX]|--exec(?:-batch)?)$/.test(arg));
  if (at >= 0) run([...args.slice(at + 1).filter((word) => !word.includes('{')), UNSEEN]);
  if (at >= 0 && args[at + 1] === 'rm') return destroys('deletes every file that it finds');
  return args.some((arg) => isUnseen(arg) || /^--exec.*=|^-[xX]./.test(arg)) ? PARTLY_HIDDEN : READS;
};

const list: Program = ({ args, prints }) => {
  const { operands, has } = readArguments(args);
  if (!has('-a -A -l'))
    prints(
      (operands.length > 0 ? operands : ['*']).map((path) => (path.includes('*') ? path : `${path}/*`)).join('\n'),
    );
  return READS;
};

export const finders = (): Table => ({
  'grep egrep fgrep zgrep rg ag ack': search,
  find,
  'fd fdfind': fd,
  'ls eza exa': list,
});
