// Ends each job of a store in turn, and prints its id once that commit has returned.
import { writeSync } from 'node:fs';
import { SqliteStore } from '../../../../dist/src/adapters/sqlite/index.js';

const store = await SqliteStore.open(process.argv[2]);
for (const id of await store.list()) {
  if ((await store.read(id)).facts.length > 0) continue;
  await store.commit(id, 0, { kind: 'outcome', outcome: 'failed', cause: 'failed', at: 1 });
  writeSync(1, `${id}\n`);
}
