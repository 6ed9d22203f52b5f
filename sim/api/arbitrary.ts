import { isDeepStrictEqual } from 'node:util';
import { Arbitrary, type Random, type Stream, stream, toStringMethod, Value } from 'fast-check';
import { unknownWord } from '../../src/input/words.js';
import { NO_HANG } from '../campaign/hangs.js';
import { checkWhole } from '../campaign/seeds.js';
import { withMutant } from '../campaign/stories.js';
import { printScenario } from '../format/print.js';
import { drawConfiguration } from '../fuzz/configuration.js';
import { Dice } from '../fuzz/dice.js';
import { Fuzzer } from '../fuzz/fuzzer.js';
import { storyOfTrace } from '../scenario/retell.js';
import type { DisturbanceKind, Scenario, ScenarioStep } from '../scenario/scenario.js';
import { type Setup, SetupError, sharedHarness } from '../setup.js';
import { SIMPLIFIERS } from '../shrink/candidates.js';
import { costOf } from '../shrink/cost.js';
import { type Configuration, createWorld } from '../world/create.js';
import { disturb } from '../world/disturbances.js';
import type { Harness } from '../world/harness.js';
import { checked, ScenarioError, vouched } from './checked.js';
import { type CoreOptions, checkOptions } from './options.js';
import { guarded, Simulation } from './simulate.js';

// Steps drawn blindly would mostly be impossible, and seldom meet a delicate state. So a story is the retelling of a
// fuzz run, and it shrinks by the command line's simplifications, of which only those that still play are offered.

/** The kinds of step that the fuzzer draws. Each keeps within the protocol's assumptions. */
export const GENERATED_KINDS = [
  ...(['fault', 'outage', 'crash', 'restart', 'pause'] as const),
  ...(['cancel', 'hold', 'release', 'requeue', 'resubmit', 'abandon', 'emergency-stop'] as const),
  ...(['end', 'lose-node', 'restore-node', 'power-off-node', 'slow-stop', 'scheduler-requeue', 'purge'] as const),
  ...(['admin-hold', 'admin-release', 'set-requeue-bit', 'foreign-object'] as const),
] as const satisfies readonly DisturbanceKind[];
type GeneratedKind = (typeof GENERATED_KINDS)[number];

/** `job` and `world` are drawn unless they are given. A story is sure to play only with the same `setup` and `mutant`. */
export interface ArbitraryOptions extends Configuration, CoreOptions {
  /** The kinds of disturbance. The `wait` and `until` steps between them are always allowed. */
  readonly kinds?: readonly GeneratedKind[] | undefined;
  /** The most steps in a story, `wait` and `until` included. */
  readonly maxSteps?: number | undefined;
}

const OWN_KEYS = ['job', 'world', 'kinds', 'maxSteps'] satisfies (keyof ArbitraryOptions)[];
/** A seed's swarm may leave out every kind that was asked for, so an undisturbed story is drawn again. */
const MOST_DRAWS = 40;

const passesTime = ({ kind }: ScenarioStep) => kind === 'wait' || kind === 'until';

/** Stories for fast-check that keep within the protocol's assumptions, and in which every step can be played. */
export function scenarioArbitrary(options: ArbitraryOptions = {}): Arbitrary<Scenario> {
  checkOptions(options, OWN_KEYS);
  const { kinds = [], maxSteps } = options;
  if (maxSteps !== undefined) checkWhole('maxSteps', maxSteps, 0);
  if (!Array.isArray(kinds)) throw new SetupError('kinds must be a list of kinds of step');
  const stranger = kinds.find((kind) => !GENERATED_KINDS.includes(kind));
  if (stranger !== undefined) throw new SetupError(unknownWord('kind', String(stranger), GENERATED_KINDS));
  return new ScenarioArbitrary(options);
}

class ScenarioArbitrary extends Arbitrary<Scenario> {
  /** What every story has. */
  private readonly fixed: Scenario;
  private readonly kinds: readonly string[];
  private readonly maxSteps: number;
  /** Only a changed `next` bears on what can be played. */
  private readonly setup: Setup | undefined;
  private readonly harness: Harness;

  constructor({ job, world, kinds = GENERATED_KINDS, maxSteps, setup, mutant }: ArbitraryOptions) {
    super();
    this.fixed = checked(withMutant({ job, world, steps: [] }, mutant));
    this.kinds = kinds;
    this.maxSteps = maxSteps ?? Number.POSITIVE_INFINITY;
    this.setup = setup?.next && { next: setup.next };
    this.harness = sharedHarness(this.setup, this.fixed.mutant);
    const { brokenAssumption } = createWorld(this.harness, this.fixed);
    if (brokenAssumption) throw new SetupError(`this world breaks an assumption of the protocol: ${brokenAssumption}`);
  }

  generate(random: Random): Value<Scenario> {
    for (let draws = 1; ; draws++) {
      const seed = random.nextInt(0, 2 ** 31 - 1);
      const { story, isCutShort } = guarded(this.setup, this.harness, () => this.draw(new Dice(seed)));
      if (story.steps.length > 0 || isCutShort || draws === MOST_DRAWS) return valueFor(story);
    }
  }

  canShrinkWithoutContext(_: unknown): _ is Scenario {
    return false;
  }

  shrink(scenario: Scenario): Stream<Value<Scenario>> {
    return stream(this.simplerThan(scenario));
  }

  private draw(dice: Dice): { story: Scenario; isCutShort: boolean } {
    const { fixed, kinds } = this;
    const drawn = drawConfiguration(dice);
    // These two settings must agree, so a drawn one gives way to the other half's.
    const job = fixed.job ?? (fixed.world ? { ...drawn.job, unresolvedAge: undefined } : drawn.job);
    const settings = fixed.world ?? (fixed.job ? { ...drawn.world, callBound: undefined } : drawn.world);
    const world = createWorld(this.harness, { job, world: settings }, { trace: true, digest: false });
    new Fuzzer(world, dice, (_, step) => (kinds.includes(step.kind) ? disturb(world, step) : 'not asked for')).run();
    const steps = storyOfTrace(world.trace ?? []).slice(0, this.maxSteps);
    const length = steps.findLastIndex((step) => !passesTime(step)) + 1;
    const story = { ...fixed, job, world: settings, steps: steps.slice(0, length) };
    return { story, isCutShort: world.violations.length > 0 };
  }

  private *simplerThan(scenario: Scenario): Generator<Value<Scenario>> {
    const run = new Simulation(scenario, this.setup);
    // Each try would wait out a time limit. The report shrinks such a story with a shorter one.
    if (run.violation?.invariant === NO_HANG) return;
    const cost = costOf(scenario);
    for (const simplifier of SIMPLIFIERS) {
      for (const candidate of simplifier(scenario, () => run.trace)) {
        const story = costOf(candidate) < cost && this.isAskedFor(candidate) && this.playable(candidate);
        if (story) yield valueFor(story);
      }
    }
  }

  private isAskedFor({ job, world, steps }: Scenario): boolean {
    const { fixed, kinds, maxSteps } = this;
    return (
      steps.length <= maxSteps &&
      steps.every((step) => passesTime(step) || kinds.includes(step.kind)) &&
      isDeepStrictEqual([job, world], [fixed.job ?? job, fixed.world ?? world])
    );
  }

  private playable(candidate: Scenario): Scenario | undefined {
    try {
      const { scenario, failures, brokenAssumption } = new Simulation(checked(candidate), this.setup);
      return !brokenAssumption && failures.every(({ kind }) => kind === 'violation') ? scenario : undefined;
    } catch (error) {
      // Dropping one setting can leave the others at odds.
      if (error instanceof ScenarioError) return undefined;
      throw error;
    }
  }
}

function valueFor(story: Scenario): Value<Scenario> {
  const scenario = vouched(story);
  // Not enumerable, so the story stays plain data to everyone but fast-check's report.
  Object.defineProperty(scenario, toStringMethod, { value: () => `\n${printScenario(scenario)}` });
  return new Value(scenario, undefined);
}
