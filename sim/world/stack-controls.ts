import type { JobId } from '../../src/core/objects.js';
import type { Disturbance } from './disturbance-types.js';
import type { World } from './world.js';

/** What a step will do, or why it is not possible. `afterwards` comes once its event has ended. */
export type Plan = string | { readonly target?: unknown; apply(): void; afterwards?(): void };

/** Where real processes run, a step may do more, or other, than it does to one job's world. */
export interface StackControls {
  readonly jobs: readonly JobId[];
  /** Of all jobs. */
  readonly events: number;
  /** It is down, or will be, with no restart to come. */
  isDownForGood(supervisor: number): boolean;
  plan(world: World, step: Disturbance, usual: Plan): Plan;
}
