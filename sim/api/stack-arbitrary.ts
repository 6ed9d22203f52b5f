import { isDeepStrictEqual } from 'node:util';
import { Arbitrary, type Random, type Stream, stream, type Value } from 'fast-check';
import type { Configuration } from '../drivers/machines/create.js';
import { settingsOf } from '../drivers/machines/create.js';
import { slurmStack } from '../drivers/slurm/index.js';
import type { Stack } from '../drivers/stack/stack.js';
import { Dice } from '../search/fuzz/dice.js';
import { drawOnStack, stackMovesOf } from '../search/fuzz/stack-moves.js';
import type { Scenario } from '../story/scenario.js';
import { SIMPLIFIERS } from '../story/shrink/candidates.js';
import { costOf } from '../story/shrink/cost.js';
import type { StackName } from '../world/settings.js';
import { checked, ScenarioError } from './checked.js';
import type { AnyOptions } from './options.js';
import { sketches } from './simulate.js';
import { valueFor } from './story-value.js';

/**
 * fast-check generates and shrinks without waiting, and a stack cannot be played so. Its stories are therefore those of
 * the machines, with a site and the stack's own steps added blindly. Playing one leaves out what cannot be played.
 */
export class StackArbitrary extends Arbitrary<Scenario> {
  private readonly stack: Stack;

  constructor(
    private readonly plain: Arbitrary<Scenario>,
    private readonly name: StackName,
    private readonly options: Configuration & AnyOptions & { readonly kinds?: unknown; readonly maxSteps?: number },
  ) {
    super();
    this.stack = name === 'slurm' ? slurmStack : (options.setup?.stack as Stack);
  }

  generate(random: Random): Value<Scenario> {
    const { stack, name } = this;
    const { world: given, kinds, maxSteps = Number.POSITIVE_INFINITY } = this.options;
    const story = this.plain.generate(random, undefined).value;
    const dice = new Dice(random.nextInt(0, 2 ** 31 - 1));
    const { site, others } = given ?? drawOnStack(dice, story, name, stack).world ?? {};
    const steps = story.steps.filter(({ kind }) => !stack.lacks?.some((lacked) => lacked === kind));
    for (let more = kinds ? 0 : dice.between(0, 3); more > 0 && steps.length < maxSteps; more--) {
      const step = dice.pick(stackMovesOf(stack))(dice, settingsOf(story.world ?? {}));
      steps.splice(dice.between(0, steps.length), 0, step);
    }
    return sketch({ ...story, world: { ...story.world, stack: name, site, others }, steps });
  }

  canShrinkWithoutContext(_: unknown): _ is Scenario {
    return false;
  }

  shrink(scenario: Scenario): Stream<Value<Scenario>> {
    return stream(this.simplerThan(scenario));
  }

  private *simplerThan(scenario: Scenario): Generator<Value<Scenario>> {
    const { job, world, setup } = this.options;
    const keepsGiven = (candidate: Scenario) =>
      (!job || isDeepStrictEqual(candidate.job, scenario.job)) &&
      (!world || isDeepStrictEqual(candidate.world, scenario.world));
    for (const simplifier of SIMPLIFIERS) {
      for (const candidate of simplifier(scenario, () => [])) {
        if (costOf(candidate) >= costOf(scenario) || !keepsGiven(candidate)) continue;
        try {
          yield sketch(checked(candidate, setup));
        } catch (error) {
          // Dropping one setting can leave the others at odds.
          if (!(error instanceof ScenarioError)) throw error;
        }
      }
    }
  }
}

function sketch(story: Scenario): Value<Scenario> {
  const value = valueFor(story);
  sketches.add(value.value);
  return value;
}
