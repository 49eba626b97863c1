import { createHash } from 'node:crypto';
import * as z from 'zod';

/** How the operator names a turn: by its number, or by a short id that also holds after a new conversation has begun. */
export type TurnName = number | string;

const EXPECTED = 'give a number from 1, or an id that tend diff --all names';

export const turnName = z.union([z.int().min(1), z.string().regex(/^t[\da-f]{8}$/, EXPECTED)], EXPECTED);

/** `id` is the turn's id in its transcript. */
export const shortIdOf = (id: string): string => `t${createHash('sha1').update(id).digest('hex').slice(0, 8)}`;
