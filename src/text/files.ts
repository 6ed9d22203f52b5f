import { closeSync, openSync, readSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../core/errors.js';
import { refuse } from './error.js';

export const MOST_BYTES = 2 * 1024 * 1024;

export function checkSize(file: string, bytes: number): void {
  if (bytes > MOST_BYTES) refuse(file, `is larger than the limit of ${MOST_BYTES / 1024 / 1024} MiB`);
}

const PLAINER: Partial<Record<string, string>> = {
  EISDIR: 'is a folder, not a file',
  EEXIST: 'is a file that already exists',
};

/** Runs something that touches `path`, and turns the system's refusal into an `InputError`. */
export function accessing<Result>(path: string, access: () => Result): Result {
  try {
    return access();
  } catch (error) {
    const { code = '', errno = 0 } = error as NodeJS.ErrnoException;
    return refuse(path || '""', PLAINER[code] ?? getSystemErrorMap().get(errno)?.[1] ?? messageOf(error));
  }
}

let buffer: Buffer | undefined;

/** Reads no further than the limit, so that an endless pipe is refused too. */
export function readText(path: string): string {
  buffer ??= Buffer.allocUnsafe(MOST_BYTES + 1);
  const bytes = buffer;
  const size = accessing(path, () => fill(bytes, path));
  checkSize(path, size);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes.subarray(0, size));
  } catch {
    return refuse(path, 'is not UTF-8 text; save it with the encoding UTF-8');
  }
}

function fill(bytes: Buffer, path: string): number {
  const descriptor = openSync(path, 'r');
  try {
    for (let size = 0; ; ) {
      const read = readSync(descriptor, bytes, size, bytes.length - size, null);
      if (read === 0) return size;
      size += read;
    }
  } finally {
    closeSync(descriptor);
  }
}
