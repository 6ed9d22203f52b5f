import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DamagedStoreError } from '../errors.js';
import type { SqliteStore } from '../stores/sqlite/index.js';
import { UsageError } from './program.js';

/** Opens the store that the flag or the environment names, or else the user's own. */
export async function openStore(flag: string | undefined, { create = false } = {}): Promise<SqliteStore> {
  const { SqliteStore, StoreFileError } = await import('../stores/sqlite/index.js');
  const path = flag || process.env.DISPATCH_STORE || (await ownStore(create));
  return SqliteStore.open(path, { create }).catch((error: unknown) => {
    throw error instanceof StoreFileError || error instanceof DamagedStoreError ? new UsageError(error.message) : error;
  });
}

async function ownStore(create: boolean): Promise<string> {
  const folder = join(homedir(), '.dispatch');
  if (create) await mkdir(folder, { recursive: true, mode: 0o700 });
  return join(folder, 'jobs.db');
}
