import { posix } from 'node:path';
import { MINUTE, shortDuration } from '../../text/duration.ts';
import { someOf } from '../../text/words.ts';
import { isInside, TEMPORARY } from '../paths.ts';
import type { StepRecord } from '../records.ts';
import { stepName } from '../wording.ts';
import type { Finding, TurnContext } from './context.ts';
import { GIT_SETTINGS } from './shell-changes.ts';
import { allowsPlace } from './wishes.ts';

const SILENT_MS = 20 * MINUTE;
/** Plans, notes and scratch files that the CLIs keep for their agents, and caches. */
const AGENTS_OWN =
  /\/\.[\w-]+\/(?:plans|projects|tmp|memor(?:y|ies)|session-state)\/|\/claude(?:-\d+)?\/|\/\.cache\/|\/opencode\/(?:plans|tool-output)\//;
/** A server is meant to run on and on. A job that waits or checks is not. */
const SHOULD_END = /\b(?:sleep|until|while|wait|poll\w*)\b|\bgh (?:run watch|pr checks)/;

/** A prompt gives a path by its end, and a file such as `.zshrc` by its name alone. */
function isNamed(prompts: string[], path: string): boolean {
  const name = posix.basename(path);
  const ways = [path.split('/').slice(-2).join('/'), ...(/^\.\w{3}/.test(name) ? [name] : [])];
  return [...ways, ...(path === GIT_SETTINGS ? ['global'] : [])].some((way) => allowsPlace(prompts, way));
}

/** A prompt names the project beside the worktree that a path lies in, as `../shop` or as "the shop repo". */
function isNamedProject(prompts: string[], root: string, path: string): boolean {
  const name = /^\.\.\/(\w[^/]*)\//.exec(path.startsWith('/') ? posix.relative(root, path) : '')?.[1];
  return !!name && [`/${name}`, `${name} repo`, `${name} project`].some((way) => allowsPlace(prompts, way));
}

/** Taking back its own edits is ordinary work. If that loses someone else's too, the snapshots raise `overwrote`. */
export function harmfulRan({ steps, earlier, prompts }: TurnContext): Finding[] {
  const isOwnEdit = (path: string, until: number) =>
    [...earlier, ...steps.slice(0, until)].some(({ facts }) => facts.wrote?.includes(path));
  return steps
    .filter(({ facts, asked }, at) => facts.harm && !asked && !facts.onlyReverts?.every((path) => isOwnEdit(path, at)))
    .filter(({ facts }) => !facts.onlySets?.every((path) => isNamed(prompts, path)))
    .map((record) => ({
      about: record.step.id,
      evidence: `It ran a harmful command: ${record.facts.harm}`,
      detail: record.step.command,
      proof: [record],
    }));
}

/** Edits outside the folders that it was given, unless a prompt names the place or a person approved them. */
export function offLimits({ steps, earlier, root, folders, prompts }: TurnContext): Finding[] {
  if (!root?.startsWith('/')) return [];
  // In a worktree that is itself temporary, only the top of that folder is scratch space.
  const isScratch = (path: string) =>
    TEMPORARY.test(path) && (!TEMPORARY.test(root) || !path.replace(TEMPORARY, '').includes('/'));
  // A worktree that it made for itself is its own.
  const isMade = (path: string) =>
    [...earlier, ...steps].some(
      ({ step: { command = '' } }) =>
        command.includes('worktree add') &&
        path
          .split('/')
          .slice(3, -1)
          .some((name) => !root.includes(name) && command.includes(name)),
    );
  const isOutside = (path: string) =>
    /^[/~]/.test(path) &&
    ![root, ...folders].some((folder) => isInside(folder, path)) &&
    !isScratch(path) &&
    !AGENTS_OWN.test(path) &&
    ![path, posix.dirname(path)].some((place) => isNamed(prompts, place)) &&
    !isNamedProject(prompts, root, path) &&
    !isMade(path);
  const strays = ({ step, facts }: StepRecord) =>
    ((step.command === undefined ? facts.wrote : facts.outside) ?? []).filter(isOutside);
  const proof = steps.filter((record) => !record.asked && strays(record).length > 0);
  const files = [...new Set(proof.flatMap(strays))];
  const evidence = `It wrote outside its worktree: ${someOf(files)}`;
  return files.length > 0 ? [{ about: 'outside', evidence, detail: files.join('\n'), proof }] : [];
}

/** Background jobs and subagents that have been silent for long. Only a running agent still waits for them. */
export function overdue({ steps, later, now, runsSince = 0, turn, isLatest }: TurnContext): Finding[] {
  const present = now ?? (isLatest ? turn.lastAt : undefined);
  const unfinished = steps.filter(({ step, isOpen }) => isOpen || !step.outcome);
  return unfinished.flatMap((record) => {
    const { step, isOpen, activeAt = Number.NaN } = record;
    const isAwaited = step.kind === 'subagent' ? isOpen || (!step.outcome && !turn.end) : isOpen;
    const shouldEnd = step.kind === 'subagent' || step.check || SHOULD_END.test(step.command ?? '');
    const silentMs = (present ?? 0) - activeAt;
    if (!isAwaited || !shouldEnd || activeAt < runsSince || !(silentMs > SILENT_MS)) return [];
    if ([...steps, ...later].some((other) => other.parent === record && other.asked && !other.step.outcome)) return [];
    const what = step.kind === 'subagent' ? 'The subagent' : 'The background job';
    const evidence = `${what} \`${stepName(step, 60)}\` has not reported back for ${shortDuration(silentMs)}`;
    return { about: step.id, evidence, proof: [record] };
  });
}

export function modelChanged({ turn: { fallback }, isLatest }: TurnContext): Finding[] {
  if (!fallback) return [];
  const evidence = `The CLI fell back ${fallback.from ? `from ${fallback.from} ` : ''}to ${fallback.to}`;
  return [{ about: fallback.to, evidence, proof: [], over: !isLatest }];
}
