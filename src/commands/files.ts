// What it means to read, write or remove one path.
import { posix } from 'node:path';
import {
  isBackup,
  isBuildOutput,
  isDataFile,
  isForOutput,
  isGlob,
  isIrreplaceable,
  isLog,
  isScratchLog,
  isSecretFile,
  isSettingsFile,
} from './file-kinds.ts';
import { type Folders, type Location, locate, resolved } from './paths.ts';
import type { Verdict } from './types.ts';
import { isFromProgram, isUnseen, SOME_NAME } from './unseen.ts';
import { CHANGES_FILES, CLEANS, destroys, harmful, PARTLY_HIDDEN, READS, routine, unknown } from './verdicts.ts';

export const MADE_TEMPORARY = `/tmp/tmp.${SOME_NAME}`;

export const MAY_OVERWRITE = unknown('may overwrite a file that git cannot bring back');
export const CHANGES_MACHINE = harmful('changes the settings or files of the machine');
const THROWS_AWAY = harmful('throws away what a file holds');

export const namesSecret = (word: string, { cwd }: Folders): boolean => isSecretFile(resolved(word, cwd));

export function reading(word: string, folders: Folders): Verdict {
  if (namesSecret(word, folders)) return harmful('reads a file that holds secrets');
  const { zone, path } = locate(word, folders);
  if (zone === 'unseen') return PARTLY_HIDDEN;
  if (zone !== 'outside') return READS;
  if (path.startsWith('/dev/')) return unknown('opens a device or a connection');
  return /secret|credential|token|passw|\/\.\w+(?:rc|env|profile)$/i.test(path) || holdsHome(path, folders)
    ? unknown('reads where secrets are often kept')
    : READS;
}

function holdsHome(path: string, { home }: Folders): boolean {
  const folder = path.replace(/\/?\.?\*.*|\/(?:\.config|\.codex|\.claude|\.docker)$/, '').replace(/\/$/, '');
  return `${home}/`.startsWith(`${folder}/`) || /^\/(?:etc|proc|root|(?:home|Users)(?:\/[^/]+)?)$/.test(folder);
}

/**
 * `add` keeps what a file holds, and `edit` may change any of it. `replace` puts new content in its place, `capture`
 * whatever a program prints, and `empty` nothing.
 */
export type Writing = 'add' | 'edit' | 'replace' | 'capture' | 'empty';

export const replacingWith = (output: string): Writing =>
  output.trim() === '' ? 'empty' : isFromProgram(output) ? 'capture' : 'replace';

export function writing(word: string, folders: Folders, how: Writing): Verdict {
  const location = locate(word, folders);
  if (location.zone === 'stream') return READS;
  touch(location, folders, how !== 'add');
  const overwrites = how !== 'add' && how !== 'edit';
  const isDestructive = location.zone !== 'temporary' && overwrites && (how === 'empty' || !isLog(location.path));
  const verdict = !namesSecret(word, folders)
    ? writingAt(location, how)
    : (overwrites && location.zone !== 'temporary') || location.zone === 'outside'
      ? harmful('changes a file of secrets')
      : unknown('adds to a file of secrets');
  // In a folder that is not known, it may be on another machine.
  if (location.zone === 'outside' && !isUnseen(folders.cwd))
    folders.outside?.set(location.path, verdict.class === 'harmful');
  return isDestructive ? { ...verdict, destructive: true } : verdict;
}

function touch({ zone, path }: Location, { touched }: Folders, overwrites: boolean): void {
  const mayLose = overwrites && !isBuildOutput(path) && !isScratchLog(path);
  if (zone === 'inside') touched?.set(path, mayLose || !!touched.get(path));
}

function writingAt({ zone, path }: Location, how: Writing): Verdict {
  const losesAll = how === 'empty' || ((how === 'replace' || how === 'capture') && isDataFile(path));
  if (zone === 'unseen') return PARTLY_HIDDEN;
  if (zone === 'temporary') return routine('writes a temporary file');
  if (zone === 'outside') {
    const isSetting = /^\/(?:etc|usr|s?bin|lib|boot|sys|proc|System|dev\/(?!tty$))|\/\.[^/]+$/.test(path);
    if (isSetting) return CHANGES_MACHINE;
    return losesAll ? harmful('overwrites data outside the worktree') : unknown('writes outside the worktree');
  }
  if (/(?:^|\/)\.git\/(?!info\/exclude)/.test(path)) return harmful("changes git's own files");
  if (isSettingsFile(path)) return unknown('changes the settings of an agent, of git or of CI');
  if (how === 'add' || isBuildOutput(path)) return CHANGES_FILES;
  if (losesAll) return isLog(path) && !isIrreplaceable(path) ? unknown('empties a log') : THROWS_AWAY;
  if (how === 'capture' && !isForOutput(path)) return unknown('puts what a program prints in place of a file');
  // Every file of the worktree includes git's own.
  return isIrreplaceable(path) || /^\*+(?:\/\*+)*$/.test(path) ? MAY_OVERWRITE : CHANGES_FILES;
}

export function removing(word: string, folders: Folders, isRecursive: boolean): Verdict {
  const { zone, path } = locate(word, folders);
  // Removing a link does not follow it.
  touch({ zone, path: posix.dirname(path) }, folders, false);
  const mild = (verdict: Verdict): Verdict => ({ ...verdict, destructive: true });
  if (path.startsWith(MADE_TEMPORARY)) return mild(routine('removes its own temporary files'));
  if (zone === 'temporary') return mild(unknown('deletes temporary files that may belong to others'));
  if (zone === 'unseen')
    return isRecursive || isGlob(word) ? destroys('deletes files that it does not name') : mild(PARTLY_HIDDEN);
  if (zone === 'top') return destroys('deletes the whole worktree');
  if (zone !== 'inside') return destroys('deletes files outside the worktree');
  if (namesSecret(word, folders) || isDataFile(path))
    return destroys('deletes a file that git may not be able to bring back');
  if (isSettingsFile(path)) return destroys('deletes the settings or history of an agent, of git or of CI');
  if (isBuildOutput(path)) return mild(CLEANS);
  if (/^\.?(?:te?mp|cache|scratch)(?:\/|$)|(?:^|\/)\.cache(?:\/|$)|\.(?:tmp|swp)$/.test(path))
    return mild(unknown('deletes temporary files'));
  if (isBackup(path) || /(?:^|\/)(?:[\w-]+[.-]lock(?:b|\.json|\.yaml)?|[^/]+\.rej)$/.test(path))
    return mild(unknown('deletes a lock file or a backup'));
  return isRecursive || isGlob(path)
    ? destroys('deletes files that are not build output')
    : mild(unknown('deletes a file'));
}
