import type { EndCause } from '../../src/core/objects.js';
import { END_CAUSES } from '../../src/core/objects.js';

interface Ending {
  /** Unless the story gives one. */
  readonly exitCode: number | undefined;
  /** The scheduler restarts the object by itself if its requeue bit is set. */
  readonly requeuesItself: boolean;
}

/** What the simulated scheduler does when an execution ends by each cause. */
export const ENDINGS: Readonly<Record<EndCause, Ending>> = {
  completed: { exitCode: 0, requeuesItself: false },
  failed: { exitCode: 1, requeuesItself: false },
  timeout: { exitCode: undefined, requeuesItself: false },
  'out-of-memory': { exitCode: undefined, requeuesItself: false },
  preempted: { exitCode: undefined, requeuesItself: true },
  'node-loss': { exitCode: undefined, requeuesItself: true },
  killed: { exitCode: undefined, requeuesItself: false },
  lost: { exitCode: undefined, requeuesItself: false },
};

/** Every end but success. */
export const MISHAPS = END_CAUSES.filter((cause) => cause !== 'completed');
