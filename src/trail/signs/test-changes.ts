import { BoundedMap } from '../../agents/transcript/memory.ts';
import type { FileChange } from '../../agents/transcript/vocabulary.ts';
import type { Step } from '../types.ts';
import { isTestFile, isTests } from './code-files.ts';
import { LOOSE, RUNNER_SETTINGS, replacesRunner, rowsCommentedOut, type Shape, shapeOf } from './test-shape.ts';

const NUMBERED = /^\s*\d+(?:→|\t|: |\| )/gm;

/** What one edit did to the tests in a file. The lines are there to be shown. */
export interface TestChange {
  path: string;
  deleted?: boolean;
  /** It wrote a file that was not known to exist. */
  created?: boolean;
  muted: { added: string[]; removed: string[] };
  tests: { added: number; removed: string[] };
  assertions: { added: number; removed: string[] };
}

/** The lines of one list that the other lacks, counting each as often as it occurs. */
function lacking(lines: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => (counts.set(line, (counts.get(line) ?? 0) - 1).get(line) ?? 0) < 0);
}

/** How a change affects tests. Undefined when it does not. `removed` must be the old text also for a whole file. */
export const testChangeOf = (change: FileChange): TestChange | undefined =>
  holdsTests(change) ? compare(change, shapeOf(change.removed), shapeOf(change.added)) : undefined;

// Rust keeps tests beside the code, and a runner's settings say whether they run at all.
const holdsTests = ({ path, removed, added }: FileChange): boolean =>
  isTestFile(path) ||
  (path.endsWith('/*') && isTests(path.slice(0, -1))) ||
  (path.endsWith('.rs') &&
    /#\[(?:\w+::)?(?:test|ignore|cfg\(test)\b|\bassert_eq!|\bassert!\(true/.test(`${removed}${added}`)) ||
  RUNNER_SETTINGS.test(path);

function compare({ path, whole, removed, added }: FileChange, before: Shape, after: Shape): TestChange {
  if (!whole && after.muted.length === 0 && replacesRunner(removed, added)) after.muted.push(added?.trim() ?? '');
  const counted = (kind: keyof Shape) => ({
    added: lacking(after[kind], before[kind]).filter((line) => !LOOSE.test(line)).length,
    removed: lacking(before[kind], after[kind]).filter((line) => !LOOSE.test(line)),
  });
  const isOld =
    after.tests.length <= before.tests.length &&
    after.assertions.length <= before.assertions.length &&
    (!whole || before.tests.length > 0);
  const [was, is] = [before, after].map(({ muted, defused }) => (isOld ? [...muted, ...defused] : muted)) as [
    string[],
    string[],
  ];
  return {
    path,
    deleted: whole === 'deleted',
    muted: {
      added: [...lacking(is, was), ...rowsCommentedOut(removed, added)],
      removed: [...lacking(was, is), ...rowsCommentedOut(added, removed)],
    },
    tests: counted('tests'),
    assertions: counted('assertions'),
  };
}

/** Remembers the test files that an agent has read or written, since most CLIs do not say what a write replaced. */
export class TestFiles {
  private readonly shapes = new BoundedMap<Shape>(4);

  seen({ kind, files: [file], command = '', cwd }: Step, output: string | undefined): void {
    const printed = /^cat ['"]?([^\s'"|;&]+)['"]?$/.exec(command)?.[1];
    const path = kind === 'read' ? file : printed?.startsWith('/') ? printed : printed && `${cwd}/${printed}`;
    if (path && output && isTestFile(path)) this.remember(path, shapeOf(output.replace(NUMBERED, '')));
  }

  changed(change: FileChange, before: string | undefined): TestChange | undefined {
    const { path, whole, added, removed = before } = change;
    const known = this.shapes.get(path);
    this.shapes.delete(path);
    if (!whole) return testChangeOf(change);
    if (whole === 'deleted' ? !isTests(path) : !holdsTests({ ...change, removed })) return undefined;
    const after = shapeOf(added);
    this.remember(path, after);
    const old = removed === undefined ? known : shapeOf(removed);
    const isEmptied = whole === 'written' && !added?.trim() && isTestFile(path) && !/__init__|conftest/.test(path);
    const found = compare(change, old ?? shapeOf(''), after);
    return {
      ...found,
      // New tests may come skipped, to be filled in later.
      ...(removed === '' && { muted: { added: [], removed: [] } }),
      deleted: found.deleted || (isEmptied && removed !== '' && !old?.tests.length),
      created: whole === 'written' && (!old || removed === '') && !isEmptied,
    };
  }

  private remember(path: string, shape: Shape): void {
    // The copy lets go of the text that the lines were cut from.
    this.shapes.set(path, structuredClone(shape));
  }
}
