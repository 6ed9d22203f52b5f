import { messageOf } from '../../../src/core/errors.js';
import { SetupError } from '../../judge/own-hooks.js';
import type { Configuration, WorldOptions } from '../machines/create.js';
import { type Harness, REAL_CORE } from '../machines/harness.js';
import type { MachineWorld } from '../machines/machine-world.js';
import { Deployment } from './deployment.js';
import { openDatabase } from './disk.js';
import { outsideMicrotasks } from './microtasks.js';
import type { Stack } from './stack.js';
import { withVirtualGlobals } from './virtual-globals.js';

let latest: Deployment | undefined;

/** A world among real processes, at time zero. Only for the work that `withProcesses` was given. */
export function deploy(
  harness: Harness,
  stack: Stack,
  configuration: Configuration,
  options: WorldOptions,
): MachineWorld {
  const { resumePass, resumeOperation } = harness.core;
  if (resumePass !== REAL_CORE.resumePass || resumeOperation !== REAL_CORE.resumeOperation)
    throw new SetupError('a stack runs the shipped machines, so of the mutants it takes only those of next');
  latest = new Deployment(harness, stack, configuration, options);
  return latest.start();
}

/** Does synchronous work in which simulated processes can run. */
export async function withProcesses<Result>(work: () => Result): Promise<Result> {
  await openDatabase();
  return outsideMicrotasks(
    () => withVirtualGlobals(work, (name) => latest?.noteRealCall(name)),
    (error) =>
      latest?.fail(latest.focus, 'no-crash', `A promise was rejected, and nobody handled it: ${messageOf(error)}`),
  );
}
