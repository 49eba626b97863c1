import { readArguments } from '../arguments.ts';
import { namesSecret } from '../files.ts';
import { isInWorktree, locate, resolved } from '../paths.ts';
import type { Call, Program, Table } from '../program.ts';
import type { Verdict } from '../types.ts';
import { isUnseen, SOME_NAME } from '../unseen.ts';
import {
  harmful,
  isOrdinary,
  NOT_KNOWN,
  PARTLY_HIDDEN,
  READS,
  RUNS_CODE,
  SHOWS_SECRETS,
  SKIPS_HOOKS,
  unknown,
  worst,
} from '../verdicts.ts';
import { gitChange, VALUED } from './git-changes.ts';

const ONLY_READS =
  /^(?:status|diff|log|show|blame|annotate|grep|shortlog|describe|rev-parse|rev-list|merge-base|merge-tree|ls-files|ls-tree|ls-remote|cat-file|for-each-ref|show-ref|show-branch|name-rev|diff-tree|diff-index|diff-files|range-diff|cherry|check-ignore|check-attr|check-ref-format|count-objects|whatchanged|verify-commit|verify-tag|check-mailmap|var|fsck|version|help)$/;
const SHOWS_CONTENT = /^(?:diff|log|show|blame|annotate|grep|cat-file)$/;
const HARMLESS_SETTING =
  /^(?:color\.|user\.(?:name|email)=|core\.quotepath=|advice\.|core\.(?:pager|editor)=(?:cat|true)$)/i;

const program: Program = (outer) => {
  const { operands, has, values } = readArguments(outer.args, '-C -c --git-dir --work-tree --namespace', true);
  const [command, ...args] = operands;
  if (command === undefined) return has('--version --help') ? READS : NOT_KNOWN;
  const cwd = values('-C').reduce((from, folder) => resolved(folder, from), outer.folders.cwd);
  const call = { ...outer, args, folders: { ...outer.folders, cwd } };
  const verdict =
    args.join() === '--help' ? READS : ONLY_READS.test(command) ? reads(command, call) : gitChange(command, call);
  const settings = values('-c').filter((setting) => !HARMLESS_SETTING.test(setting));
  return worst([
    verdict,
    settings.some((setting) => /^core\.hookspath/i.test(setting)) && SKIPS_HOOKS,
    (settings.length > 0 || has('--exec-path --config-env')) && unknown("changes git's settings for this run"),
    isOrdinary(verdict) && readArguments(args, VALUED[command]).operands.some(isUnseen) && PARTLY_HIDDEN,
    verdict.class === 'routine' &&
      (has('--git-dir --work-tree') || !isInWorktree(locate('.', call.folders))) &&
      unknown('changes a repo outside the worktree'),
    command === 'add' &&
      !args.includes('-n') &&
      args.some((arg) => !arg.startsWith(':') && namesSecret(arg, call.folders)) &&
      harmful('stages a file of secrets'),
  ]);
};

/** The globs that match what a pathspec does. In a pathspec, `*` also matches a slash. */
function patternsFor(pathspec: string): string[] {
  if (pathspec.startsWith(':')) return ['*'];
  return pathspec.includes('*') ? [pathspec.replace(/(^|\/)\*(?!\*)/, '$1**/*')] : [pathspec, `${pathspec}/*`];
}

function reads(command: string, { args, folders, prints }: Call): Verdict {
  const { operands, has } = readArguments(args, '-S -G -e --grep --format --author');
  if (has('--show-toplevel')) prints(isInWorktree(locate('.', folders)) ? folders.root : folders.cwd);
  else if (
    /^(?:merge-base|rev-list|describe)$/.test(command) ||
    (command === 'log' && args.some((arg) => /^--format=%h$/i.test(arg)) && !has('-p --stat --name-only')) ||
    (command === 'rev-parse' && args.every((arg) => /^(?:--short|--abbrev-ref|--verify|\w.*)$/.test(arg)))
  )
    prints(SOME_NAME);
  else if (command === 'ls-files' && folders.findsDeep && operands.length > 0)
    prints(operands.flatMap(patternsFor).join('\n'));
  else if ((command === 'ls-files' && !has('-o -i --others --ignored')) || has('--name-only'))
    prints(['*', ...operands.filter((word) => namesSecret(word, folders))].join('\n'));

  if (
    has('--output --open-files-in-pager… --upload-pack… --ext-diff --lost-found') ||
    (command === 'grep' && has('-O'))
  )
    return RUNS_CODE;
  const showsContent =
    SHOWS_CONTENT.test(command) && !has('--stat --name-only --name-status') && (command !== 'log' || has('-p --patch'));
  const paths = operands.slice(command === 'grep' && !has('-e') ? 1 : 0).filter((word) => !/^:[!^(]/.test(word));
  return showsContent && paths.some((word) => namesSecret(word.replace(/^[^:]*:/, ''), folders))
    ? SHOWS_SECRETS
    : READS;
}

export const git = (): Table => ({
  git: program,
  'git-filter-repo bfg': () => ({ ...harmful("rewrites the repo's history"), destructive: true }),
});
