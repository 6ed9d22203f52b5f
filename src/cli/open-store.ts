import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { SqliteOptions, SqliteStore } from '../adapters/sqlite/index.js';
import { DamagedStoreError } from '../core/errors.js';
import { UsageError } from '../text/program.js';

/** Opens the store that the flag or the environment names, or else the user's own. */
export async function openStore(
  flag: string | undefined,
  { create = false, busyTimeout }: SqliteOptions = {},
): Promise<SqliteStore> {
  const { SqliteStore, StoreFileError } = await import('../adapters/sqlite/index.js');
  const path = flag || process.env.DISPATCH_STORE || (await ownStore(create));
  return SqliteStore.open(path, { create, busyTimeout }).catch((error: unknown) => {
    throw error instanceof StoreFileError || error instanceof DamagedStoreError ? new UsageError(error.message) : error;
  });
}

async function ownStore(create: boolean): Promise<string> {
  const folder = join(homedir(), '.dispatch');
  if (create) await mkdir(folder, { recursive: true, mode: 0o700 });
  return join(folder, 'jobs.db');
}
