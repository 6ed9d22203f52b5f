import { DamagedStoreError, messageOf, RefusedError, UnavailableError } from '../../core/errors.js';

/** The file is missing, out of reach, not a store, or of a newer format. It is left as it was. */
export class StoreFileError extends RefusedError {}

const RESULT_CODES = { busy: 5, corrupt: 11, notADatabase: 26 } as const;

/** An extended result code has the primary one in its low byte. */
export function hasCode(error: unknown, name: keyof typeof RESULT_CODES): boolean {
  return (((error as { rawCode?: number }).rawCode ?? 0) & 0xff) === RESULT_CODES[name];
}

export function damaged(path: string, cause: string): DamagedStoreError {
  return new DamagedStoreError(`the store ${path} is damaged: ${cause}`);
}

/** What SQLite's error means before COMMIT, when it certainly has had no effect. */
export function refusalOf(path: string, error: unknown): RefusedError {
  if (error instanceof RefusedError) return error;
  if (hasCode(error, 'busy')) return new RefusedError(`another process keeps the store ${path} locked`);
  if (hasCode(error, 'corrupt')) return damaged(path, messageOf(error));
  if (hasCode(error, 'notADatabase'))
    return new StoreFileError(`${path} is not a dispatch store: it does not start as an SQLite database does`);
  return new StoreFileError(`cannot use the store ${path}: ${messageOf(error)}`, { cause: error });
}

/** A COMMIT that fails may have reached the disk first. */
export function doubtOf(path: string, error: unknown): UnavailableError {
  return new UnavailableError(`a write to the store ${path} may not have lasted: ${messageOf(error)}`, {
    cause: error,
  });
}
