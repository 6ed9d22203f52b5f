import { parentPort, workerData } from 'node:worker_threads';
import { Explorer, type Level } from './explorer.js';
import { loadModel } from './load.js';
import { Store } from './store.js';
import { ThreadProgress } from './thread-progress.js';
import type { Assignment, Reply } from './worker-pool.js';

const { href, options, memory, progress }: Assignment = workerData;
const model = await loadModel(href, options);
const explorer = new Explorer(model, new Store(memory), new ThreadProgress(progress));

parentPort?.on('message', (level: Level) => {
  const ending = explorer.work(level);
  parentPort?.postMessage({ ending, counters: model.counters?.() ?? {}, highest: explorer.highest } satisfies Reply);
});
