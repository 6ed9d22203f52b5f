import { catchingHangs } from '../campaign/hangs.js';
import { withMutant } from '../campaign/stories.js';
import type { Scenario } from '../scenario/scenario.js';
import { simulate as play, Run } from '../scenario/simulate.js';
import { createHarness, type Setup, sharedHarness } from '../setup.js';
import type { Harness } from '../world/harness.js';
import type { TraceEvent } from '../world/trace.js';
import { checked } from './checked.js';
import { type CoreOptions, checkOptions } from './options.js';

/** A run. What would slow every run is worked out when it is first read, by playing the story again. */
export class Simulation extends Run {
  #trace: readonly TraceEvent[] | undefined;
  #probes: Readonly<Record<string, number>> | undefined;
  readonly #setup: Setup | undefined;

  constructor(
    /** As it was played. */
    readonly scenario: Scenario,
    setup: Setup | undefined,
  ) {
    const harness = sharedHarness(setup, scenario.mutant);
    const { world, violation, failures } = guarded(setup, harness, () => play(scenario, { harness }));
    super(world, violation, failures);
    this.#setup = setup;
  }

  /** Every event. */
  override get trace(): readonly TraceEvent[] {
    this.#trace ??= this.#again(this.world.harness, true).trace;
    return this.#trace;
  }

  /** How often the run reached each probe, built in or of the setup. */
  get probes(): Readonly<Record<string, number>> {
    const { mutant } = this.scenario;
    this.#probes ??= this.#again(
      createHarness({ setup: this.#setup, mutant, probes: true }),
      false,
    ).world.harness.probes;
    return this.#probes;
  }

  #again(harness: Harness, trace: boolean): Run {
    return guarded(this.#setup, harness, () => {
      harness.probeCounts.fill(0);
      return play(this.scenario, { harness, trace });
    });
  }
}

/** Plays a scenario against the core, checking every invariant after every event. Throws only for bad input. */
export function simulate(scenario: Scenario, options: CoreOptions = {}): Simulation {
  checkOptions(options);
  return new Simulation(withMutant(checked(scenario, options.setup), options.mutant), options.setup);
}

/** A time limit costs as much as a run, so only a user's code gets one. */
export function guarded<Result>(setup: Setup | undefined, harness: Harness, work: () => Result): Result {
  return setup ? catchingHangs(harness, work) : work();
}
