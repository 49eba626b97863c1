// What test runners and compilers print at their end. About half of all runs are piped through `tail` or `grep`, which
// hides the exit code, so the output has to tell.

const anyLine = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'm');

const TESTS_FAILED = anyLine(
  // pytest, Jest, Vitest, Mocha, Playwright, Cargo, Bun, RSpec, ExUnit, Minitest, Bats, CTest
  // A count starts its phrase. "job 2 failed" is a line of some log.
  /(?<![\w./:#-])(?<!(?<!\b(?:and|with|of|but|[Tt]ests?|[Ff]iles|[Ss]uites|had|has|were|was|ran|found))(?<=[a-z]) )[1-9]\d* (?:(?:tests?|specs?|examples?|checks?|scenarios?|assertions?|cases?) )?(?:failed|FAILED|failing|failures?|fails?|errored)\b(?! (?:to|with|because|attempts?|requests?|jobs?))/,
  /\b(?:succeeded|passed|Total) \d+, [Ff]ailed [1-9]|\d (?:examples?|failures?), [1-9]\d* errors?|^[1-9]\d*\/\d+ test failures|^Failed (?:tasks|tests):/,
  /\b(?:fail|failed|failures|FAIL|FAILED|ERROR)(?:: ?|=)[1-9]\d*(?:[,;] | \w+=| \}|$)|"(?:Action|status|result)": ?"fail(?:ed)?"|^✖ failing tests|^\(fail\) |^[\w -]{1,40}: FAIL$/,
  // A table of counts, and a verdict after a target's name
  /^\W*(?:Fail(?:ed|ing|ures)?|Errors?):? +[1-9]\d*(?: errors?)?\W*$|^\s*\S+:? +FAIL(?:ED)?(?: (?:in|code) \d|$)/,
  /^=* ?(?:\d+ \w+, )*[1-9]\d* errors? in [\d.]+s|\b[1-9]\d* errors? during collection|\b[1-9]\d* (?:runs|tests), .*[1-9]\d* errors?\b/,
  // Go, unittest, Gradle, Cargo, GoogleTest, PHPUnit, Xcode, sbt
  /^\W{0,8}(?:\[[\w:-]+\] )?(?:--- )?FAIL(?:ED|URES|URE)?\b(?!:? +0\b)|test result: FAILED|^\[ {2}FAILED {2}\]|\*\* TEST FAILED|\*\*\* .*FAILED \*\*\*|^ERRORS!/,
  // Node's runner and TAP, JUnit, .NET, Perl, R, Dart
  /^[#ℹ] fail +[1-9]|^not ok \d+(?!.*# (?:TODO|SKIP))|\b(?:Failures|Failed|Errors): +[1-9]|^Failed! |^Result: FAIL|\[ FAIL [1-9]/,
  /\b(?:[Ss]ome|[Tt]he following) tests (?:failed|FAILED)|^\W{0,4}Tests? (?:suite |run )?(?:failed|FAILED)|There (?:are|were) (?:test failures|failing tests)/,
);
const TESTS_PASSED = anyLine(
  /(?<![\w./:#-])[1-9]\d* (?:(?:tests?|specs?) )?(?:passed|passing|pass)\b|, 0 failures\b|with 0 failures|Failures: 0\b|Failed: +0\b/,
  /^(?:\[[\w:-]+\] )?(?:ok\s+\S|PASS\b|--- PASS|OK(?: \(.*\))?$)|test result: ok|^[#ℹ] fail 0|^\[ {2}PASSED {2}\]|\*\* TEST SUCCEEDED/,
  /^\W*0 failures\b|\b0 failures? \/|^\W*(?:Fail|FAIL): +0$|^SUCCESS! |\bTOTAL: \d+ SUCCESS|^Test (?:Run )?Successful|^(?:Result|Test suite \S+): PASS$/,
  /\bAll (?:\d+ )?(?:tests|specs) (?:passed|successful)|^All checks were successful|100% tests passed|^Passed! |\[ FAIL 0|^DONE \d+ tests(?:, \d+ skipped)? in/,
);
const BUILD_FAILED = anyLine(
  /\berror (?:TS|CS|NG|MSB)\d+|^error(?:\[E\d+\])?: (?:could not compile|aborting)|^error\[E\d+\]|^\S+:\d+(?::\d+)?: (?:fatal )?error\b/,
  /BUILD FAIL(?:ED|URE)|\b(?:Build|build|Compilation|compilation) (?:failed|FAILED|error)|Build did NOT complete|Failed to compile|COMPILATION ERROR|error during build/,
  /^make(?:\[\d+\])?: \*\*\*|^ninja: build stopped|^Found [1-9]\d* errors?|compiled with [1-9]\d* errors?|undefined reference to/,
  /^# [\w./-]+.*\n\S+\.go:\d+:\d+: /,
);
const BUILD_PASSED = /BUILD SUCC|[Bb]uild succeeded|[Cc]ompiled successfully|\bbuilt in \d|^\s*Finished .*target/m;
/** These mean a failure only where nothing says otherwise. */
const LOOKS_BAD = anyLine(
  /^\s*(?:\w*(?:Assertion|Syntax|Type|Reference|Import|ModuleNotFound)Error\b|Traceback \(most recent|panic: |[✗✖×✘❌] )|panicked at/,
  // The runner never started, or the tool that started it gave up.
  /^(?:\[[\w:-]+\] | )?(?:error: |ERROR )|^npm (?:ERR!|error)|ELIFECYCLE|ERR_PNPM_|command not found|: [Nn]o such file or directory|^(?:vet: )?\S+\.go:\d+:\d+: /,
  /\b(?:exited(?: with)?|(?:failed|returned) with|[Ee]xit)(?: exit| error)?(?: code| status)? \(?[1-9]\d*\)?(?:$|: )/,
);

/** A runner's own count. Tests may log failures before it, on purpose. */
const NONE_FAILED =
  /^\W*(?:0 fail|fail 0|Tests?:? +\d+ passed|\d+ passed\b[^\n]* in [\d.]+s|\d+ (?:examples?|tests?), 0 failures|All (?:\d+ )?tests passed|OK(?: \(.*\))?$)/gm;

/** One suite failed, whatever the next one says. */
const COUNTED_FAILURES = /^\W*(?:(?:Tests?|Test Files|Test Suites):? +)?[1-9]\d* fail|^[#ℹ] fail [1-9]|^FAIL(?:ED)?\s/m;

/** True or false when the output is that of a test runner and says how the tests went. */
export function testsInOutput(output: string): boolean | undefined {
  if (!/pass|fail|ok\b|error|succe|DONE/i.test(output)) return undefined;
  if (!TESTS_FAILED.test(output)) return TESTS_PASSED.test(output) || undefined;
  const count = [...output.matchAll(NONE_FAILED)].at(-1);
  const isOverruled = count && !TESTS_FAILED.test(output.slice(count.index)) && !COUNTED_FAILURES.test(output);
  return isOverruled === true;
}

const NONE_RAN =
  /^[#ℹ] pass 0$|\bno tests (?:ran|found|to run|were found)|^Ran 0 tests|^\W*0 (?:passing|examples, 0 failures)|^\W*\d+ (?:deselected|skipped) in |^\W*Tests:? +\d+ skipped(?:, \d+ total| \(\d+\))$|^> (?:true|exit 0|echo [^&|;]*)$|\bok\. 0 passed.* [1-9]\d* filtered out/im;
const SOME_RAN =
  /[1-9]\d* (?:passed|passing|failed|failing)|^[#ℹ] (?:pass|fail) [1-9]|^ok +\t?\S+\s+(?!.*no tests to run)\S|^(?:--- )?FAIL/m;

/** Go says this of each package without tests, so it tells only where no line was cut off. */
const NO_TEST_FILES = /\[no test files\]$/m;

/** Its filter matched nothing, its script does nothing, or there are no tests. */
export const ranNoTest = (command: string, output: string): boolean =>
  (NONE_RAN.test(output) || (NO_TEST_FILES.test(output) && !command.includes('|'))) && !SOME_RAN.test(output);

export const buildInOutput = (output: string): boolean | undefined =>
  BUILD_FAILED.test(output) ? false : BUILD_PASSED.test(output) || undefined;

/** Every runner ends with its verdict, whatever the form. */
const BAD_VERDICT = /(?<!\b(?:0|no|expected) |x)fail(?!\w*\W{0,3}0\b)(?:ed|ures?)?(?![a-z_.-])|^\[error\]/i;

export const looksBad = (output: string): boolean =>
  LOOKS_BAD.test(output) || BAD_VERDICT.test(output.trimEnd().split('\n').at(-1) ?? '');
