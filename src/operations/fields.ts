import * as z from 'zod';
import { jsonSchemaOf } from '../text/json-schema.ts';
import type { Operation } from './operation.ts';

/** One input of an operation, as a command line sees it. */
export interface Field {
  name: string;
  flag: string;
  description: string;
  kind: 'boolean' | 'number' | 'text';
  many: boolean;
  required: boolean;
  positional: boolean;
  choices?: string[];
  fallback?: unknown;
}

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Positional fields first, in their order. */
export function fieldsOf({ input, positional = [] }: Pick<Operation, 'input' | 'positional'>): Field[] {
  const { properties = {}, required = [] } = jsonSchemaOf(input);
  return [...new Set([...positional, ...Object.keys(properties)])].map((name) => {
    const schema = properties[name] as JsonSchema;
    const value = (schema.type === 'array' ? (schema.items ?? {}) : schema) as JsonSchema;
    const { type } = value.anyOf?.[0] ?? value;
    return {
      name,
      flag: `--${schema.default === true ? 'no-' : ''}${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
      description: schema.description ?? '',
      kind: type === 'boolean' ? 'boolean' : type === 'number' || type === 'integer' ? 'number' : 'text',
      many: schema.type === 'array',
      required: required.includes(name),
      positional: positional.includes(name),
      choices: value.enum?.map(String),
      fallback: schema.default,
    };
  });
}

export const COMMON_OPTIONS = z.object({
  socket: z
    .string()
    .optional()
    .describe('the tmux socket (default: the server that tend runs in, else the default one)'),
  session: z.string().optional().describe('only this tmux session'),
  host: z.array(z.string()).optional().describe('also supervise this machine, over ssh'),
  config: z.string().optional().describe('the config file (default: tend/config.json under XDG_CONFIG_HOME)'),
  json: z.boolean().optional().describe('print JSON, one value a line'),
});
