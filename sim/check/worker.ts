import { parentPort, workerData } from 'node:worker_threads';
import type { Assignment, Reply } from './crew.js';
import { Explorer, type Level } from './explorer.js';
import { Gauges } from './gauges.js';
import { loadModel } from './load.js';
import { Store } from './store.js';

const { href, options, memory, gauges }: Assignment = workerData;
const model = await loadModel(href, options);
const explorer = new Explorer(model, new Store(memory), new Gauges(gauges));

parentPort?.on('message', (level: Level) => {
  const ending = explorer.work(level);
  parentPort?.postMessage({ ending, counters: model.counters?.() ?? {} } satisfies Reply);
});
