import type { Eventually } from '../drivers/driver.js';
import type { WorldOptions } from '../drivers/machines/create.js';
import type { Harness } from '../drivers/machines/harness.js';
import { createHarness, type Setup, sharedHarness, withStack } from '../drivers/setup/setup.js';
import { catchingHangs } from '../search/campaign/hangs.js';
import { withMutant } from '../search/campaign/stories.js';
import type { Scenario } from '../story/scenario.js';
import { simulate as play, Run, withTrace } from '../story/simulate.js';
import type { StackName } from '../world/settings.js';
import type { TraceEvent } from '../world/trace.js';
import { checked } from './checked.js';
import type { AnyOptions, StackOptions } from './options.js';
import { type CoreOptions, whereAsked } from './options.js';

/** A run. What would slow every run is worked out when it is first read, by playing the story again. */
export class Simulation extends Run {
  #traced: Run | undefined;
  #probes: Readonly<Record<string, number>> | undefined;
  readonly #setup: Setup | undefined;

  constructor(
    /** As it was played. */
    readonly scenario: Scenario,
    setup: Setup | undefined,
  ) {
    // A stack cannot play again once the caller has the result, so it keeps all that it could be asked for.
    const trace = scenario.world?.stack !== undefined;
    const { mutant } = scenario;
    const harness = trace ? createHarness({ setup, mutant, probes: true }) : sharedHarness(setup, mutant);
    const run = guarded(setup, harness, () => {
      harness.probeCounts.fill(0);
      return play(scenario, { harness, trace });
    });
    super(run.world, run.violation, run.failures, run.remarks);
    this.#setup = setup;
    if (trace) [this.#traced, this.#probes] = [run, harness.probes];
  }

  /** Every event, or in a very long run those before its first failure. */
  override get trace(): readonly TraceEvent[] {
    return this.#withTrace().trace;
  }

  override get tracedFrom(): number {
    return this.#withTrace().tracedFrom;
  }

  /** How often the run reached each probe, built in or of the setup. */
  get probes(): Readonly<Record<string, number>> {
    const { mutant } = this.scenario;
    this.#probes ??= this.#again(createHarness({ setup: this.#setup, mutant, probes: true }), {}).world.harness.probes;
    return this.#probes;
  }

  #withTrace(): Run {
    this.#traced ??= withTrace((options) => this.#again(this.world.harness, options), this);
    return this.#traced;
  }

  #again(harness: Harness, options: WorldOptions): Run {
    return guarded(this.#setup, harness, () => {
      harness.probeCounts.fill(0);
      return play(this.scenario, { ...options, harness });
    });
  }
}

/** Plays a scenario against the core, checking every invariant after every event. Throws only for bad input. */
export function simulate(scenario: Scenario, options: StackOptions): Promise<Simulation>;
export function simulate(scenario: Scenario, options?: CoreOptions): Simulation;
export function simulate(scenario: Scenario, options: AnyOptions = {}): Eventually<Simulation> {
  return whereAsked(options, (stack) => simulationOf(scenario, options, stack));
}

export function simulationOf(
  given: Scenario,
  { setup, mutant }: CoreOptions,
  stack: StackName | undefined,
): Simulation {
  const scenario = withMutant(checked(withStack(given, stack), setup), mutant);
  let run = new Simulation(scenario, setup);
  if (!sketches.has(given)) return run;
  for (let unplayed = unplayedStep(run); unplayed !== undefined; unplayed = unplayedStep(run))
    run = new Simulation({ ...scenario, steps: run.scenario.steps.toSpliced(unplayed, 1) }, setup);
  return run;
}

/** Stories that were generated for a stack, without one to try them on. The steps that cannot be played are left out. */
export const sketches = new WeakSet<Scenario>();

function unplayedStep({ failures, scenario, brokenAssumption }: Simulation): number | undefined {
  const step = failures.find(({ kind }) => kind === 'step' || kind === 'until' || kind === 'fault')?.step;
  // A request that is sent later in its pass than on the machines may not be so late.
  const late = scenario.steps.findLastIndex((each) => each.kind === 'fault' && each.is === 'request-late');
  return step ?? (brokenAssumption && late >= 0 ? late : undefined);
}

/** A time limit costs as much as a run, so only a user's code gets one. */
export function guarded<Result>(setup: Setup | undefined, harness: Harness, work: () => Result): Result {
  return setup ? catchingHangs(harness, work) : work();
}
