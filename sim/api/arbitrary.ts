import { isDeepStrictEqual } from 'node:util';
import { Arbitrary, type Random, type Stream, stream, type Value } from 'fast-check';
import { unknownWord } from '../../src/core/words.js';
import { type Configuration, createWorld } from '../drivers/machines/create.js';
import type { Harness } from '../drivers/machines/harness.js';
import { needsAllOf, type Setup, sharedHarness, stackOf, waiversOf } from '../drivers/setup/setup.js';
import { SetupError } from '../judge/own-hooks.js';
import { NO_HANG } from '../search/campaign/hangs.js';
import { checkWhole } from '../search/campaign/seeds.js';
import { withMutant } from '../search/campaign/stories.js';
import { drawConfiguration } from '../search/fuzz/configuration.js';
import { Dice } from '../search/fuzz/dice.js';
import { Fuzzer } from '../search/fuzz/fuzzer.js';
import { CLAIM_KINDS, claimsIn } from '../story/claims.js';
import { storyOfTrace } from '../story/retell.js';
import type { Claims, Scenario } from '../story/scenario.js';
import { passesTime } from '../story/scenario.js';
import { SIMPLIFIERS } from '../story/shrink/candidates.js';
import { costOf } from '../story/shrink/cost.js';
import type { DisturbanceKind } from '../world/disturbance-types.js';
import { disturb } from '../world/disturbances.js';
import { checked, ScenarioError } from './checked.js';
import type { AnyOptions } from './options.js';
import { checkOptions } from './options.js';
import { guarded, Simulation } from './simulate.js';
import { StackArbitrary } from './stack-arbitrary.js';
import { valueFor } from './story-value.js';

// Steps drawn blindly would mostly be impossible, and seldom meet a delicate state. So a story is the retelling of a
// fuzz run, and it shrinks by the command line's simplifications, of which only those that still play are offered.

/** The kinds of step that the fuzzer draws. Each keeps within the protocol's assumptions. */
export const GENERATED_KINDS = [
  ...(['fault', 'outage', 'crash', 'restart', 'pause'] as const),
  ...(['cancel', 'hold', 'release', 'requeue', 'resubmit', 'abandon', 'conclude', 'emergency-stop'] as const),
  ...(['end', 'lose-node', 'restore-node', 'power-off-node', 'slow-stop', 'scheduler-requeue', 'purge'] as const),
  ...(['admin-hold', 'admin-release', 'set-requeue-bit', 'foreign-object'] as const),
  ...(['self-requeue', 'user-hold', 'user-release', 'block', 'unblock', 'submit'] as const),
] as const satisfies readonly DisturbanceKind[];
type GeneratedKind = (typeof GENERATED_KINDS)[number];

const ONLY_AFTER: Partial<Record<GeneratedKind, GeneratedKind>> = {
  restart: 'crash',
  'restore-node': 'lose-node',
  'admin-release': 'admin-hold',
};

/** `job` and `world` are drawn unless they are given. A story is sure to play only with the same `setup` and `mutant`. */
export interface ArbitraryOptions extends Configuration, Claims, AnyOptions {
  /** The kinds of disturbance. The `wait` and `until` steps between them are always allowed. */
  readonly kinds?: readonly GeneratedKind[] | undefined;
  /** The most steps in a story, `wait` and `until` included. */
  readonly maxSteps?: number | undefined;
}

const OWN_KEYS = ['job', 'world', 'kinds', 'maxSteps', ...CLAIM_KINDS] satisfies (keyof ArbitraryOptions)[];
/** A seed's swarm may leave out every kind that was asked for, so an undisturbed story is drawn again. */
const MOST_DRAWS = 40;

/** Stories for fast-check that keep within the protocol's assumptions, and in which every step can be played. */
export function scenarioArbitrary(options: ArbitraryOptions = {}): Arbitrary<Scenario> {
  checkOptions(options, OWN_KEYS);
  const { kinds = [], maxSteps } = options;
  if (maxSteps !== undefined) checkWhole('maxSteps', maxSteps, 0);
  if (!Array.isArray(kinds)) throw new SetupError('kinds must be a list of kinds of step');
  const unknown: unknown = kinds.find((kind) => !GENERATED_KINDS.includes(kind));
  if (unknown === 'wait' || unknown === 'until')
    throw new SetupError(`${unknown} is always allowed; kinds names only disturbances`);
  if (unknown !== undefined) throw new SetupError(unknownWord('kind', String(unknown), GENERATED_KINDS));
  if (options.kinds?.every((kind) => ONLY_AFTER[kind])) {
    const why =
      kinds.map((kind) => `${kind} needs ${ONLY_AFTER[kind as GeneratedKind]} before it`).join(', ') || 'it is empty';
    throw new SetupError(`no story could have a step of these kinds: ${why}`);
  }
  const stack = stackOf(options) ?? options.world?.stack;
  if (!stack) return new ScenarioArbitrary(options);
  const { stack: _, site, others, ...plain } = options.world ?? {};
  const world = Object.keys(plain).length > 0 ? plain : undefined;
  return new StackArbitrary(new ScenarioArbitrary({ ...options, world }), stack, options);
}

class ScenarioArbitrary extends Arbitrary<Scenario> {
  /** What every story has. */
  private readonly fixed: Scenario;
  private readonly kinds: readonly string[];
  private readonly maxSteps: number;
  /** Only a changed `next`, and the invariants that no longer end a run, bear on what can be played. */
  private readonly setup: Setup | undefined;
  private readonly harness: Harness;
  /** An assertion that was not given the setup would pass without asking it. */
  private readonly needs: Pick<Scenario, 'needs'>;

  constructor({ job, world, kinds = GENERATED_KINDS, maxSteps, setup, mutant, ...claims }: ArbitraryOptions) {
    super();
    this.fixed = checked(withMutant({ job, world, steps: [], ...claimsIn(claims) }, mutant));
    this.kinds = kinds;
    this.maxSteps = maxSteps ?? Number.POSITIVE_INFINITY;
    const waives = Object.values(waiversOf(setup)).flat();
    this.setup = setup?.next || waives.length > 0 ? { next: setup?.next, waives } : undefined;
    this.needs = needsAllOf(setup);
    this.harness = sharedHarness(this.setup, this.fixed.mutant);
    const { brokenAssumption } = createWorld(this.harness, this.fixed);
    if (brokenAssumption) throw new SetupError(`this world breaks an assumption of the protocol: ${brokenAssumption}`);
  }

  generate(random: Random): Value<Scenario> {
    for (let draws = 1; ; draws++) {
      const seed = random.nextInt(0, 2 ** 31 - 1);
      const { story, isCutShort } = guarded(this.setup, this.harness, () => this.draw(new Dice(seed)));
      if (story.steps.length > 0 || isCutShort || draws === MOST_DRAWS) return valueFor({ ...story, ...this.needs });
    }
  }

  canShrinkWithoutContext(_: unknown): _ is Scenario {
    return false;
  }

  shrink(scenario: Scenario): Stream<Value<Scenario>> {
    return stream(this.simplerThan({ ...scenario, needs: undefined }));
  }

  private draw(dice: Dice): { story: Scenario; isCutShort: boolean } {
    const { fixed, kinds } = this;
    const drawn = drawConfiguration(dice);
    // These two settings must agree, so a drawn one gives way to the other half's.
    const job = fixed.job ?? (fixed.world ? { ...drawn.job, unresolvedAge: undefined } : drawn.job);
    const settings = fixed.world ?? (fixed.job ? { ...drawn.world, callBound: undefined } : drawn.world);
    const world = createWorld(this.harness, { job, world: settings }, { trace: true, digest: false });
    new Fuzzer(world, dice, {
      apply: (_, step) => (kinds.includes(step.kind) ? disturb(world, step) : 'not asked for'),
    }).run();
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
        if (story) yield valueFor({ ...story, ...this.needs });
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
