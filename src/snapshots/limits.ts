import { DAY, HOUR } from '../text/duration.ts';

export const LIMITS = {
  fileBytes: 20_000_000,
  /** What one snapshot may add. The largest files are left out first. */
  snapshotBytes: 1_000_000_000,
  files: 250_000,
  /** How long files stay in the snapshots once they have become ignored, and how many. */
  ignoredMs: HOUR,
  ignoredFiles: 1000,
  /** All snapshots on one machine. */
  storeBytes: 2_000_000_000,
  ageMs: 14 * DAY,
  /** How much of one worktree's history the db keeps. */
  intervals: 2000,
  changes: 60_000,
};
