import type { FileChange } from './vocabulary.ts';

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/;

/** The lines that a diff takes out and puts in, each with the unchanged lines around them. */
export function sidesOf(diff: string[]): Pick<FileChange, 'removed' | 'added'> {
  const side = (mark: string) => diff.flatMap((line) => (line[0] === mark || line[0] === ' ' ? line.slice(1) : []));
  return { removed: side('-').join('\n'), added: side('+').join('\n') };
}

/** Reads the patch language that OpenAI's models write, which starts with `*** Begin Patch`. */
export function changesOfPatch(patch: string): FileChange[] {
  const files: { verb: string; path: string; lines: string[] }[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [, verb, path] = HEADER.exec(line) ?? [];
    if (verb && path) files.push({ verb, path: path.trim(), lines: [] });
    else files.at(-1)?.lines.push(line);
  }
  return files.map(({ verb, path, lines }): FileChange => {
    if (verb === 'Delete File') return { path, whole: 'deleted' };
    return verb === 'Add File' ? { path, added: sidesOf(lines).added, whole: 'written' } : { path, ...sidesOf(lines) };
  });
}

/** Reads a unified diff as an agent types it, whose line counts are often wrong. */
export const changesOfDiff = (diff: string): FileChange[] =>
  diff.split(/^(?=--- \S.*\n\+\+\+ )/m).flatMap((part): FileChange | [] => {
    const [, before, after, hunks = ''] = /^--- (?:a\/)?(\S+).*\n\+\+\+ (?:b\/)?(\S+).*\n([\s\S]*)/.exec(part) ?? [];
    if (!before || !after) return [];
    if (after === '/dev/null') return { path: before, whole: 'deleted' };
    const sides = sidesOf(hunks.split('\n'));
    return before === '/dev/null' ? { path: after, added: sides.added, whole: 'written' } : { path: after, ...sides };
  });
