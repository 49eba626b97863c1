import { hasAll } from '../trail/words.ts';
import { type Circumstances, CLOCK_SLACK_MS, type Claim, overlaps } from './claims.ts';
import type { Change } from './history.ts';
import { SURE } from './reach.ts';

/** A file that was last written this long before or after a write was noticed may have been written twice. */
const NOTICED_WITHIN_MS = 100;
/** A step's time takes in its wait for approval, and a person can save a file at any moment of it. */
const BEFORE_END_MS = 5000;
/** `sed` or `cp` writes as its step begins or ends. In between, another part of the command runs, such as the tests. */
const EDGE_MS = 3000;
const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

/** Time and path show that a step can have made a change. Where someone else can have too, the content has to agree. */
export async function isBelieved(claim: Claim, own: Claim[], change: Change, around: Circumstances) {
  const { turn, step, reach } = claim;
  const { path, at, before, after, noticedAt } = change;
  if (!Number.isFinite(step.to)) return false;
  const beforeEnd = step.to - at;
  // The folder changed after the step. Unless another file accounts for that, this one may have gone only then.
  if (change.orEarlier && beforeEnd < -CLOCK_SLACK_MS && !SURE.includes(reach))
    if (reach !== 'sweeps' || (-beforeEnd > BEFORE_END_MS && !around.wasWritten(at))) return false;
  const sinceStart = step.wait && at > step.wait.from ? at - step.wait.to : at - step.from;
  // A script that is followed by tests writes as its step begins.
  const isTimely = beforeEnd <= BEFORE_END_MS || (!!step.runsCheck && sinceStart <= BEFORE_END_MS);
  if (!after && reach === 'sweeps') return change.isClean || Math.min(sinceStart, beforeEnd) <= BEFORE_END_MS;
  if (!after) return reach !== 'formats' && (SURE.includes(reach) || isTimely);
  const isMidway = step.command !== undefined && Math.min(sinceStart, beforeEnd) > EDGE_MS;
  // What a reset, a checkout or a move leaves behind is no person's work, unless git has it from that person's commit.
  if (reach === 'sweeps' && !around.othersCommitted(turn, { from: at, to: step.to })) {
    const history = around.changesTo(path);
    // Git also has what was stashed or staged afterwards.
    const isSweptNext = history.some((one) => one.at > at && one.at <= step.to && one.before === after);
    const comesBack = history.some((one) => one.at < at && one.before === after);
    const mayBeFromRepo = comesBack || !(isMidway || isSweptNext);
    if (change.isClean || (mayBeFromRepo && (await around.contents.isInRepo(after)))) return true;
  }
  if (!before && around.wasDeleted(after) && reach !== 'formats') return true;

  // A write that was noticed before any of these steps began is somebody else's, and may still be in the file.
  if (own.every((one) => (noticedAt ?? at) < one.step.from - CLOCK_SLACK_MS)) return false;
  const during = around.changesTo(path).filter((one) => overlaps(step, { from: one.at, to: one.at }));
  const isOnlyWrite = during.filter((one) => one.after && !one.after.endsWith(EMPTY_BLOB)).length <= 1;
  // A busy machine notices a write late. An edit has its words to go by then, which a command often has not.
  const lateBy = (noticedAt ?? Number.NaN) - at;
  const isWatched = lateBy >= -NOTICED_WITHIN_MS && (step.command !== undefined || lateBy <= NOTICED_WITHIN_MS);
  const isNew = !before || before.endsWith(EMPTY_BLOB);
  // `sed -i` writes a file also when it finds nothing to change.
  const isItsWrite =
    isOnlyWrite && !isMidway && !(step.command && (change.previousAt ?? 0) > step.from - CLOCK_SLACK_MS);
  if (reach === 'replaces' && (isItsWrite || isNew)) return true;
  if (reach === 'amends' && isItsWrite && isWatched) return true;
  if (reach === 'mentions' && isTimely && (isNew || (isOnlyWrite && isWatched))) return true;
  if (reach === 'names' && isTimely && !before) return true;
  // A file that was moved and then edited. Without a watch, it could hold an edit from before the move that nobody saw.
  if (reach === 'amends' && step.command && isTimely && !before && noticedAt !== undefined) return true;

  const wording = await around.contents.wordingOf(change);
  if (!wording || (reach === 'formats' && wording.changed === '')) return Boolean(wording);
  if (reach === 'formats' || (!SURE.includes(reach) && (!isTimely || wording.changed === ''))) return false;
  const words = (await Promise.all(own.map((one) => one.step.words()))).join('');
  return hasAll(words, wording.changed) || hasAll(words, wording.left);
}
