import type { Instant } from '../../src/core/time.js';
import type { Disturbance } from '../world/disturbance-types.js';
import { disturb } from '../world/disturbances.js';
import type { MachineWorld } from './machines/machine-world.js';

export type Eventually<Value> = Value | Promise<Value>;

/** What moves a world for a story: at once in the simulator, and in its own time on a real cluster. */
export interface WorldDriver {
  readonly world: MachineWorld;
  /** Takes events while `goesOn`, until the world is at rest or its clock at `horizon`. */
  run(horizon: Instant, goesOn: () => boolean): Eventually<void>;
  /** Makes it happen now, or returns why it cannot. */
  disturb(step: Disturbance): Eventually<string | undefined>;
}

export class SimulatedDriver implements WorldDriver {
  constructor(private readonly first: MachineWorld) {}

  get world(): MachineWorld {
    return this.first.inFocus;
  }

  run(horizon: Instant, goesOn: () => boolean): void {
    while (goesOn() && this.world.step(horizon));
  }

  disturb(step: Disturbance): string | undefined {
    return disturb(this.world, step);
  }
}
