import { Console } from 'node:console';
import { workerData } from 'node:worker_threads';
import { type Assignment, type Batch, BatchPlayer } from './batch.js';
import type { Tally } from './tally.js';

export interface WorkerData {
  readonly assignment: Assignment;
  /** A file URL. */
  readonly setup: string | undefined;
}

// Standard output is the report's, whatever a setup module prints.
globalThis.console = new Console(process.stderr);

// The pool puts its own data first.
const [, { assignment, setup }] = workerData as [unknown, WorkerData];
const player = new BatchPlayer(
  assignment,
  setup === undefined ? undefined : await (await import('./load-setup.js')).loadSetup(setup),
);

export default function play(batch: Batch): Tally {
  return player.play(batch);
}
