import { storyOfTrace } from '../scenario/retell.js';
import type { Scenario } from '../scenario/scenario.js';
import { type Failure, failureOf, Run } from '../scenario/simulate.js';
import { Story } from '../scenario/story.js';
import { createWorld, type WorldOptions } from '../world/create.js';
import type { Harness } from '../world/harness.js';
import { drawConfiguration } from './configuration.js';
import { Dice } from './dice.js';
import { Fuzzer } from './fuzzer.js';

export interface SeedOptions extends WorldOptions {
  /** Keep this story's job and world, and play its steps first. */
  readonly from?: Scenario | undefined;
}

/** One fuzz run: a function of its seed alone. */
export function runSeed(seed: number, harness: Harness, options: SeedOptions = {}): Run {
  const { from } = options;
  const dice = new Dice(seed);
  const world = createWorld(harness, from ?? drawConfiguration(dice), options);
  const story = new Story(world);
  const failures: Failure[] = [];
  const stumble = from && story.playAll(from.steps);
  if (stumble) {
    failures.push({ ...stumble, at: world.now });
  } else {
    new Fuzzer(world, dice).run();
    const limit = story.finish();
    if (limit) failures.push({ ...limit, step: undefined, at: world.now });
  }
  const [violation] = world.violations;
  if (violation) failures.push(failureOf(violation));
  return new Run(world, violation, failures);
}

/** The run of a seed as a story, unshrunk. */
export function scenarioOfSeed(seed: number, harness: Harness, { from }: Pick<SeedOptions, 'from'> = {}): Scenario {
  const { job, world } = from ?? drawConfiguration(new Dice(seed));
  return { job, world, steps: storyOfTrace(runSeed(seed, harness, { from, trace: true }).trace) };
}
