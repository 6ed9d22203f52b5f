import { type Next, next } from '../../src/next/next.js';
import { resumeOperation } from '../../src/operate/operation.js';
import { resumePass } from '../../src/supervise/pass.js';
import { type Invariant, type NextCall, type Probe, sortHooks, type Watchers } from './hooks.js';
import type { World } from './world.js';

/** The code under test. */
export interface Core {
  readonly next: Next;
  readonly resumePass: typeof resumePass;
  readonly resumeOperation: typeof resumeOperation;
}

export const REAL_CORE: Core = { next, resumePass, resumeOperation };

/** What many worlds share: a core, and what watches it. */
export class Harness {
  readonly watchers: Watchers;
  readonly watchesSteps: boolean;
  readonly probeNames: readonly string[];
  /** How often each probe has been reached, over all runs so far. */
  readonly probeCounts: Float64Array;
  /** Left by `watchedNext` for the world to pick up. */
  lastNext: NextCall | undefined = undefined;
  readonly watchedNext: Next;
  /** If set, it calls each world's `takeEvent`, and so can break off an event that never ends. */
  guard: ((world: World) => void) | undefined = undefined;

  constructor(
    readonly core: Core,
    invariants: Readonly<Record<string, Invariant>>,
    probes: Readonly<Record<string, Probe>>,
  ) {
    this.watchers = sortHooks(invariants, probes);
    this.watchesSteps = this.watchers.step.some((watchers) => watchers.length > 0);
    this.probeNames = Object.keys(probes);
    this.probeCounts = new Float64Array(this.probeNames.length);
    this.watchedNext = (job, discovery, now) => {
      const steps = core.next(job, discovery, now);
      this.lastNext = { job, discovery, now, steps };
      return steps;
    };
  }

  /** Before each step of a pass, not after it: a run that was broken off in between must leave nothing to the next. */
  forgetNext(): void {
    this.lastNext = undefined;
  }

  get probes(): Record<string, number> {
    return Object.fromEntries(this.probeNames.map((name, index) => [name, this.probeCounts[index] as number]));
  }
}
