import { posix } from 'node:path';
import { isGlob } from './file-kinds.ts';
import type { Place } from './types.ts';
import { isUnseen, UNSEEN } from './unseen.ts';

/** `cwd` is unseen after a `cd` that tend could not follow, and on another machine. */
export interface Folders extends Required<Place> {
  /** Collects the paths in the worktree that are changed, and whether each may lose what it holds. */
  touched?: Map<string, boolean>;
  /** Collects the paths that are written outside the worktree, other than temporary ones, and whether that is harmful. */
  outside?: Map<string, boolean>;
  /** Listed files come as patterns that match all of them, also in deeper folders. A judge needs only their kind. */
  findsDeep?: boolean;
}

export interface Location {
  /** `top` is the worktree itself, and `temporary` is below a folder such as /tmp. */
  zone: 'top' | 'inside' | 'temporary' | 'stream' | 'outside' | 'unseen';
  /** From the top of the worktree when it is inside, else absolute. */
  path: string;
}

const TEMPORARY = /^(?:\/private)?(?:\/tmp|\/var\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)\/([^/]+)/;

export const resolved = (word: string, cwd: string): string =>
  isUnseen(word) || (isUnseen(cwd) && !word.startsWith('/')) ? `${UNSEEN}/${word}` : posix.resolve(cwd, word);

/** Goes by the names alone. Where a link leads is not known. */
export function locate(word: string, { cwd, root, home }: Folders): Location {
  const path = resolved(word, cwd);
  // In some shells `.*` matches the parent folder.
  if (isUnseen(path) || /(?:^|\/)\.[*?[][^/]*\//.test(word)) return { zone: 'unseen', path };
  if (/^\/dev\/(?:null|zero|u?random|std(?:in|out|err)|fd\/\d+)$/.test(path)) return { zone: 'stream', path };
  // An agent that was started in the home folder has no worktree of its own.
  const hasWorktree = root !== '/' && root !== home;
  if (hasWorktree && path === root) return { zone: 'top', path: '.' };
  if (hasWorktree && path.startsWith(`${root}/`)) return { zone: 'inside', path: path.slice(root.length + 1) };

  const name = TEMPORARY.exec(path)?.[1];
  const isNeighbour = word.includes('..') || [root, home].some((folder) => TEMPORARY.exec(folder)?.[1] === name);
  const isShared = !name || isGlob(name) || /^(?:tmux|ssh|tend)-\w+$/.test(name);
  return { zone: isShared || isNeighbour ? 'outside' : 'temporary', path };
}

export const isInWorktree = ({ zone }: Location): boolean => zone === 'top' || zone === 'inside';
