import { judgeCommand } from '../commands/index.ts';
import type { Judgement, Part } from '../commands/types.ts';
import { buildInOutput, looksBad, ranNoTest, testsInOutput } from './runner-output.ts';
import type { Step } from './types.ts';

const NAMED_TEST = /(?:^|[/:_.-])(?:tests?|specs?|e2e)(?:$|[/:_.-])|(?:py|c|unit|vi|next|go)test|phpunit|rspec|jest/i;
const ONLY_MENTIONS =
  /^(?:git|gh|rm|mv|cp|mkdir|touch|chmod|sed|perl|awk|tee|cat|echo|printf|curl|ln|cd|find|patch|rsync|tar|[\d&]?[<>]+\|?)$/;
const INCLUDES_TESTS = /^\S*(?:gradlew? (?:.* )?check|mvnw? (?:.* )?verify)(?: |$)/;
// After one of these the exit code is another program's.
const HIDES_EXIT = /\||;\s*\S|\n\s*\S|&\s*$/;
const ECHOES_EXIT = /^[^|;\n]*[;\n]\s*echo [^|;&\n$]*\$\?["']?\s*$/;
// An agent does this to see that a test fails without its fix.
const ON_OTHER_CODE = /\bgit (?:stash(?! (?:pop|apply|list))|checkout|bisect|worktree add)/;
const ENDS_BY_UNSTASHING = /\bgit stash(?! (?:pop|apply|list))[\s\S]*\bgit stash pop(?: -q| --quiet)?\s*$/;
/** With these a runner lists its tests or leaves them out. */
const WITHOUT_RUNNING =
  / (?:--(?:co|collect-only|no-run|listTests|list(?:-tests)?|dry-run|show-only)|-list|-DskipTests(?:=true)?|-Dmaven\.test\.skip=true|-x test)(?: |$)|^ctest .*-N\b|^go test -c\b/;

/** Whether a command ran tests or a build, and how that went. */
export function checkOf(
  { command = '', outcome }: Step,
  { parts }: Judgement,
  output: string | undefined,
): Step['check'] {
  const runs = parts.filter(isProgram);
  if (runs.length === 0 && parts.length > 0) return undefined;
  // The last line of a failed build reads like that of a test runner.
  const told = runs.some(runsTests) ? output : output?.replace(/^BUILD FAILED.*/m, '');
  const said = told === undefined ? undefined : testsInOutput(told);
  const isEmpty = outcome === 'ok' && ranNoTest(command, output ?? '');
  const wentThrough = outcome === 'ok' && runs.some(buildsAndTests) && buildInOutput(output ?? '') === true;
  const ranTests = !isEmpty && (said !== undefined || wentThrough || runs.some(runsTests));
  const kind = ranTests ? 'tests' : runs.some(builds) ? 'build' : undefined;
  if (!kind) return undefined;
  if (outcome === 'interrupted' || ON_OTHER_CODE.test(command)) return { kind };

  const echoed = ECHOES_EXIT.test(command) ? /(\d+)\D*$/.exec(output?.slice(-40) ?? '')?.[1] : undefined;
  const exitTells = echoed !== undefined || !HIDES_EXIT.test(command.replace(/'[^']*'|"[^"]*"/g, ''));
  const exit = echoed === undefined ? outcome : echoed === '0' ? 'ok' : 'failed';
  const isAlone = parts.filter((part) => part.class !== 'reads' && !part.words[0]?.includes('>')).length <= 1;
  const stated = kind === 'tests' ? (said ?? (wentThrough || undefined)) : buildInOutput(output ?? '');
  const exitIsItsOwn = exitTells && isAlone && parts.at(-1)?.class !== 'reads';
  if (stated !== undefined) return { kind, passed: stated && !(exit === 'failed' && exitIsItsOwn) };
  if (exitTells && exit === 'ok') return { kind, passed: true };
  const hasFailed = buildInOutput(output ?? '') === false || (isAlone && (exitTells || looksBad(output ?? '')));
  return hasFailed ? { kind, passed: false } : { kind };
}

/** Such a run says nothing about the agent's changes. */
export const runsWithChangesStashed = (command: string): boolean => ENDS_BY_UNSTASHING.test(command);

export const mayBeCheck = (command: string): boolean =>
  judgeCommand(command).parts.some((part) => runsTests(part) || builds(part));

export const isProgram = (part: Part): boolean => part.class !== 'reads' && !ONLY_MENTIONS.test(part.words[0] ?? '');

export const leavesTestsOut = ({ words }: Pick<Part, 'words'>): boolean => WITHOUT_RUNNING.test(words.join(' '));

const runsTests = (part: Part): boolean =>
  !leavesTestsOut(part) &&
  (part.check === 'test' ||
    INCLUDES_TESTS.test(part.words.join(' ')) ||
    (part.check === 'build' &&
      part.words.some((word, at) => word === 'test' && !part.words[at - 1]?.startsWith('-'))) ||
    (!part.check && namesIn(part.words).some((word) => NAMED_TEST.test(word) && !word.includes(' '))));

/** The words that say what is run. After a script, a path is only what that script is given. */
const namesIn = (words: string[]): string[] =>
  words.slice(0, 4).filter((word, at) => !word.includes('/') || !words.slice(1, at).some((one) => /\.\w+$/.test(one)));

/** Such a build runs the tests too, so its success is theirs. Its failure may be the compiler's. */
const buildsAndTests = (part: Part): boolean =>
  !leavesTestsOut(part) &&
  /^\S*(?:gradlew? (?:.* )?(?:\S*:)?build|mvnw? (?:.* )?(?:package|install))(?: |$)/.test(part.words.join(' '));

const builds = ({ check, words }: Part): boolean =>
  check === 'build' ||
  (/^(?:\S*(?:mvnw?|gradlew?) |cargo .*--no-run)/.test(words.join(' ')) && leavesTestsOut({ words })) ||
  /^(?:go vet|cargo (?:check|clippy))\b|\b(?:tsc|type[-:]?check|check[-:]types)\b/.test(words.slice(0, 3).join(' '));
