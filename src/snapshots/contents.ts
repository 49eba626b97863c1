import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { BoundedMap } from '../agents/transcript/memory.ts';
import { readingGit } from '../git/run.ts';
import { type WordSet, wordsChanged, wordsIn } from '../trail/words.ts';
import type { LockedCheckout } from './advance.ts';
import { blobOf, contentKey, type Edit } from './edits.ts';

const MOST_BYTES = { inFile: 1 << 20, atOnce: 2 << 20 };

/** What a change did to the words of a file, and the words that it left there. */
export interface Wording {
  changed: WordSet;
  left: WordSet;
}

/** What the content of changes says about who made them. Questions that come together cost one git command. */
export interface Contents {
  /** Undefined for a file that is too large to compare. */
  wordingOf(edit: Edit): Promise<Wording | undefined>;
  /** Whether the user's repo has this very content, as it has after a checkout or a `stash pop`. */
  isInRepo(version: string): Promise<boolean>;
}

/** Owners are worked out again and again while a turn runs. */
const wordings = new BoundedMap<Wording>(500);

export function contentsOf(locked: LockedCheckout): Contents {
  const compare = together((edits: Edit[]) => compareAll(locked, edits));
  return {
    wordingOf: async (edit) => wordings.get(contentKey(edit)) ?? compare(edit),
    isInRepo: together(async (versions: string[]) => {
      const git = readingGit(locked.host, locked.worktree.root);
      const { stdout } = await git.attempt(['cat-file', '--batch-check'], { input: asInput(versions) });
      const found = stdout.split('\n');
      return versions.map((_, index) => found[index]?.includes(' blob ') ?? false);
    }),
  };
}

export const textOf = async ({ objects }: LockedCheckout, version: string | undefined): Promise<string> =>
  version ? objects.git(['cat-file', 'blob', blobOf(version)]) : '';

const sidesOf = ({ before, after }: Edit): string[] => [before, after].flatMap((version) => version ?? []);
const asInput = (versions: string[]): string => versions.map((version) => `${blobOf(version)}\n`).join('');

async function compareAll({ objects: { git } }: LockedCheckout, edits: Edit[]): Promise<(Wording | undefined)[]> {
  const versions = edits.flatMap(sidesOf);
  const sizes = (await git(['cat-file', '--batch-check=%(objectsize)'], { input: asInput(versions) })).split('\n');
  const sizeOf = new Map(versions.map((version, index) => [version, Number(sizes[index])]));
  const waiting = edits.filter((edit) => sidesOf(edit).every((one) => Number(sizeOf.get(one)) <= MOST_BYTES.inFile));
  const found = new Map<Edit, Wording>();
  while (waiting.length > 0) {
    let bytes = 0;
    const isPastLimit = (edit: Edit) => {
      for (const version of sidesOf(edit)) bytes += sizeOf.get(version) ?? 0;
      return bytes > MOST_BYTES.atOnce;
    };
    const some = waiting.splice(0, waiting.findIndex(isPastLimit) + 1 || waiting.length);
    const mark = randomUUID();
    const texts = (await git(['cat-file', `--batch=${mark}`], { input: asInput(some.flatMap(sidesOf)) })).split(mark);
    let next = 1;
    for (const edit of some) {
      const [before = '', after = ''] = [edit.before, edit.after].map((version) => version && texts[next++]);
      found.set(edit, { changed: wordsChanged(before, after), left: wordsIn(after) });
      wordings.set(contentKey(edit), found.get(edit) as Wording);
      await nextTurn();
    }
  }
  return edits.map((edit) => found.get(edit));
}

function together<Question, Answer>(answerAll: (questions: Question[]) => Promise<Answer[]>) {
  let open: { questions: Question[]; answers: Promise<Answer[]> } | undefined;
  return async (question: Question): Promise<Answer> => {
    if (!open) {
      const questions: Question[] = [];
      const answers = nextTurn().then(() => {
        open = undefined;
        return answerAll(questions);
      });
      open = { questions, answers };
    }
    const index = open.questions.push(question) - 1;
    return (await open.answers)[index] as Answer;
  };
}
