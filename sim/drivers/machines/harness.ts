import { type Next, next } from '../../../src/core/next/next.js';
import { resumeOperation } from '../../../src/core/operate/operation.js';
import { resumePass } from '../../../src/core/supervise/pass.js';
import type { Invariant, Probe } from '../../judge/hooks.js';
import { Judge } from '../../judge/judge.js';
import type { JudgedWorld } from '../../judge/judged-world.js';
import type { NextCall } from '../../world/trace.js';

/** The code under test. */
export interface Core {
  readonly next: Next;
  readonly resumePass: typeof resumePass;
  readonly resumeOperation: typeof resumeOperation;
}

export const REAL_CORE: Core = { next, resumePass, resumeOperation };

/** The built-in invariants that a setup does without, and those for which it has its own. */
export interface Waivers {
  readonly waived: readonly string[];
  readonly replaced: readonly string[];
}

/** What many worlds share: a core, and what watches it. */
export class Harness extends Judge {
  /** Left by `watchedNext` for the world to pick up. */
  lastNext: NextCall | undefined = undefined;
  readonly watchedNext: Next;
  /** If set, it calls each world's `takeEvent`, and so can break off an event that never ends. */
  guard: ((world: JudgedWorld) => void) | undefined = undefined;

  constructor(
    readonly core: Core,
    invariants: Readonly<Record<string, Invariant>>,
    probes: Readonly<Record<string, Probe>>,
    /** The setup's, for worlds that ask for it. */
    readonly ownStack?: unknown,
    readonly waivers: Waivers = { waived: [], replaced: [] },
  ) {
    super(invariants, probes);
    this.watchedNext = (job, discovery, now) => {
      const steps = core.next(job, discovery, now);
      this.lastNext = { job, discovery, now, steps };
      return steps;
    };
  }

  /** Called before each step of a pass, so that a run that a time limit broke off leaves no stale call behind. */
  forgetNext(): void {
    this.lastNext = undefined;
  }
}
