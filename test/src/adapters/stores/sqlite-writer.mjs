// Commits to one job of a shared store, and prints each fact's time once its commit has returned.
import { writeSync } from 'node:fs';
import { sampleHeader } from '../../../../dist/src/adapters/conformance/store-sample.js';
import { SqliteStore } from '../../../../dist/src/adapters/sqlite/index.js';
import { ConflictError } from '../../../../dist/src/core/errors.js';

const [path, first, count] = process.argv.slice(2);
const lost = (error) => (error instanceof ConflictError ? 'lost' : Promise.reject(error));
const store = await SqliteStore.open(path);
await store.create(sampleHeader('job')).catch(lost);
for (let at = Number(first); at < Number(first) + Number(count); ) {
  const { facts } = await store.read('job');
  if (!(await store.commit('job', facts.length, { kind: 'stop-job', at }).catch(lost))) writeSync(1, `${at++}\n`);
}
