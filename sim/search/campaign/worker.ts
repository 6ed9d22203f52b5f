import { Console } from 'node:console';
import { workerData } from 'node:worker_threads';
import { playing } from '../../drivers/worlds.js';
import { SetupError } from '../../judge/own-hooks.js';
import { type Assignment, type Batch, BatchPlayer } from './batch.js';
import type { Tally } from './tally.js';

export interface WorkerData {
  readonly assignment: Assignment;
  /** File URLs. */
  readonly setup: string | undefined;
  readonly player: string | undefined;
}

// Standard output is the report's, whatever a setup module prints.
globalThis.console = new Console(process.stderr);

// The pool puts its own data first.
const [, { assignment, setup, player: module }] = workerData as [unknown, WorkerData];
const Player: typeof BatchPlayer = module === undefined ? BatchPlayer : (await import(module)).default;
const player = new Player(
  assignment,
  setup === undefined ? undefined : await (await import('../../drivers/setup/load.js')).loadSetup(setup),
);

/** An error loses its class on the way to another thread, so a `SetupError` goes as its message. */
export type WorkerReply = Tally | string;

export default async function play(batch: Batch): Promise<WorkerReply> {
  try {
    return await playing(assignment.stack, () => player.play(batch));
  } catch (error) {
    if (error instanceof SetupError) return error.message;
    throw error;
  }
}
