import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { onTestFinished } from 'vitest';
import { SqliteStore } from '../../../../src/adapters/sqlite/index.js';

/** A path in a folder that lasts as long as the test. */
export function scratchPath(name = 'jobs.db') {
  const folder = mkdtempSync(join(tmpdir(), 'dispatch-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, name);
}

export async function openStore(path, options = {}) {
  const store = await SqliteStore.open(path, options);
  onTestFinished(() => store.close());
  return store;
}

/** Runs SQL on a file as another program would. */
export function runSql(path, sql) {
  const database = new Database(path);
  database.exec(sql);
  database.close();
}
