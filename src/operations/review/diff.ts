import * as z from 'zod';
import { InputError } from '../../errors.ts';
import type { Diff } from '../../snapshots/types.ts';
import { turnName } from '../../trail/turn-name.ts';
import { operation } from '../operation.ts';
import { paneField } from '../supervise/reach.ts';

export const diff = operation({
  name: 'diff',
  summary: 'Show what an agent changed, without the work of others in the same checkout',
  examples: [
    'tend diff billing-fix',
    'tend diff %3 --turn 2',
    'tend diff %3 --unseen --mark-seen',
    'tend diff %3 --all',
  ],
  access: 'orchestrator',
  tool: true,
  input: z.object({
    pane: paneField,
    turn: turnName
      .optional()
      .describe('a turn by its number in tend trail, or by its id (default: the latest that changed something)'),
    all: z.boolean().optional().describe('all its turns'),
    unseen: z.boolean().optional().describe('all that it changed since you last marked its diff as seen'),
    markSeen: z.boolean().optional().describe('mark its changes as seen'),
    upTo: z.int().min(0).optional().describe('with --mark-seen: only up to this cursor of a diff printed with --json'),
  }),
  positional: ['pane'],
  async run({ pane, turn, all, unseen, markSeen, upTo }, context): Promise<Diff> {
    if ([turn, all, unseen].filter(Boolean).length > 1)
      throw new InputError('give only one of --turn, --all and --unseen');
    if (markSeen && (await context.caller()).access !== 'operator')
      throw new InputError('only the operator can mark a diff as seen');
    const [{ checkout, keys, ...present }, { readDiff }, work] = await Promise.all([
      import('./reviewed.ts').then(({ reviewed }) => reviewed(context, pane)),
      import('../../snapshots/diff.ts'),
      import('../../snapshots/work.ts'),
    ]);
    const found = await readDiff(checkout, keys, { turn, all, unseen }, present);
    if (markSeen) work.markSeen(checkout, keys[0] ?? '', upTo ?? found.cursor);
    if (!context.options.json) {
      context.say(
        found.files.length > 0
          ? `${found.title} (+${found.added} -${found.removed})`
          : `${pane} has no changes to show`,
      );
      for (const note of found.notes) context.say(note);
    }
    return found;
  },
  text: ({ patch }) => patch.replace(/\n$/, ''),
});
