import { closeSync, constants, openSync, readFileSync, statSync } from 'node:fs';
import { open, readdir, stat as statPath } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { hasCode } from '../text/system-error.ts';
import type { FileInfo, Frequent, Host } from './types.ts';

// Opening a named pipe would otherwise wait for a writer.
const FOR_READING = constants.O_RDONLY | constants.O_NONBLOCK;

export const localFiles: Pick<Host, 'readFile' | 'stat' | 'list'> = { readFile, stat, list };

async function readFile(path: string, { firstBytes, lastBytes, isFrequent }: Parameters<Host['readFile']>[1] = {}) {
  if (isFrequent) return readAtOnce(path).catch(ignoreMissing);
  const file = await open(path, FOR_READING).catch(ignoreMissing);
  if (!file) return undefined;
  try {
    const wanted = firstBytes ?? lastBytes;
    if (wanted === undefined) return await file.readFile('utf8');
    const { size } = await file.stat();
    const length = Math.min(wanted, size);
    const start = firstBytes === undefined ? size - length : 0;
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, start);
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await file.close();
  }
}

async function readAtOnce(path: string): Promise<string> {
  const file = openSync(path, FOR_READING);
  try {
    return readFileSync(file, 'utf8');
  } finally {
    closeSync(file);
  }
}

const statAtOnce = async (path: string) => statSync(path);

async function stat(path: string, { isFrequent }: Frequent = {}): Promise<FileInfo | undefined> {
  const found = await (isFrequent ? statAtOnce : statPath)(path).catch(ignoreMissing);
  return (
    found && { name: basename(path), size: found.size, modifiedAt: found.mtimeMs, isDirectory: found.isDirectory() }
  );
}

async function list(directory: string): Promise<FileInfo[]> {
  const names = (await readdir(directory).catch(ignoreMissing)) ?? [];
  const entries = await Promise.all(names.map((name) => stat(join(directory, name))));
  return entries.filter((entry) => entry !== undefined);
}

function ignoreMissing(error: unknown): undefined {
  if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP')) throw error;
}
