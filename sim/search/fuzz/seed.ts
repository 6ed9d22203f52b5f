import { SimulatedDriver } from '../../drivers/driver.js';
import type { Configuration, WorldOptions } from '../../drivers/machines/create.js';
import type { Harness } from '../../drivers/machines/harness.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { withStack } from '../../drivers/setup/setup.js';
import { stackNamed, worldFor } from '../../drivers/worlds.js';
import { watchClaims } from '../../story/claim-watch.js';
import { claimsIn, claimsOf } from '../../story/claims.js';
import { isWithinLimits, StoryPlayer } from '../../story/player.js';
import { playAtOnce } from '../../story/playing.js';
import { retellFromHere } from '../../story/retell.js';
import type { Scenario, ScenarioStep } from '../../story/scenario.js';
import { type Failure, failureOf, Run } from '../../story/simulate.js';
import { restartAll } from '../../world/disturbances.js';
import type { Breach, StackName } from '../../world/settings.js';
import { drawConfiguration, drawForMachines } from './configuration.js';
import { Dice } from './dice.js';
import { Fuzzer } from './fuzzer.js';
import type { Sieve } from './narrowing.js';
import { StackFuzzer } from './stack-fuzzer.js';
import { drawOnStack } from './stack-moves.js';

export interface SeedOptions extends WorldOptions {
  /** Keep this story's job and world, and play its steps first. */
  readonly from?: Scenario | undefined;
  /** The run is a branch of another, which is played first, up to this point. */
  readonly origin?: BranchPoint | undefined;
  readonly watcher?: Watcher | undefined;
  /** A run on a stack is no branch, since its world cannot be copied. */
  readonly stack?: StackName | undefined;
  /** For a drawn world, with no stack. */
  readonly breaking?: Breach | undefined;
  readonly sieve?: Sieve | undefined;
}

/** The run of `seed` after so many events. That run may have branched from another in turn. */
export interface BranchPoint {
  readonly seed: number;
  readonly events: number;
  readonly origin: BranchPoint | undefined;
}

/** Is shown the world between events, and says whether the run goes on. */
export interface Watcher {
  goesOn(world: MachineWorld): boolean;
}

/** One fuzz run: a function of its seed and its origin alone. */
export function runSeed(
  seed: number,
  harness: Harness,
  options: SeedOptions = {},
  beforeFuzzing?: (player: StoryPlayer, world: MachineWorld) => void,
): Run {
  const { from, origin, watcher, sieve } = options;
  const dice = new Dice(firstSeedOf(seed, origin));
  const world = worldFor(harness, configurationOf(dice, harness, options), options);
  if (from) watchClaims(world, claimsOf(from));
  const story = new StoryPlayer(new SimulatedDriver(world));
  const setback = from && playAtOnce(story.playAll(from.steps));
  if (setback) return runOf(world, [{ ...setback, at: world.now }]);
  beforeFuzzing?.(story, world);
  const stack = options.stack ?? from?.world?.stack;

  if (stack) return playOut(world, new StackFuzzer(world, dice, stackNamed(stack, harness), sieve), watcher);
  const trunk = new Fuzzer(world, dice, sieve);
  if (!origin) return playOut(world, trunk, watcher);
  playUpTo(origin, world, trunk, sieve);
  return playBranch(seed, world, watcher, sieve);
}

/** Goes on from a world that is in the middle of another run. */
export function playBranch(seed: number, world: MachineWorld, watcher?: Watcher, sieve?: Sieve): Run {
  return playOut(world, Fuzzer.branching(world, new Dice(seed), sieve), watcher);
}

function configurationOf(dice: Dice, harness: Harness, { from, stack, breaking }: SeedOptions): Configuration {
  if (from) return withStack(from, stack);
  const drawn = drawConfiguration(dice);
  return stack ? drawOnStack(dice, drawn, stack, stackNamed(stack, harness)) : drawForMachines(dice, drawn, breaking);
}

function firstSeedOf(seed: number, origin: BranchPoint | undefined): number {
  return origin ? firstSeedOf(origin.seed, origin.origin) : seed;
}

function playUpTo(
  { seed, events, origin }: BranchPoint,
  world: MachineWorld,
  trunk: Fuzzer,
  sieve: Sieve | undefined,
): void {
  if (origin) playUpTo(origin, world, trunk, sieve);
  playWhile(world, origin ? Fuzzer.branching(world, new Dice(seed), sieve) : trunk, {
    goesOn: () => world.events < events,
  });
}

function playOut(world: MachineWorld, fuzzer: Pick<Fuzzer, 'step'>, watcher: Watcher | undefined): Run {
  playWhile(world, fuzzer, watcher);
  const limit = playAtOnce(new StoryPlayer(new SimulatedDriver(world)).finish());
  return runOf(world, limit ? [{ ...limit, step: undefined, at: world.now }] : []);
}

function playWhile(first: MachineWorld, fuzzer: Pick<Fuzzer, 'step'>, watcher: Watcher | undefined): void {
  do {
    if (watcher?.goesOn(first) === false) return;
  } while (fuzzer.step());
  const world = first.inFocus;
  if (world.violations.length === 0) restartAll(world);
  while (world.violations.length === 0 && isWithinLimits(world) && watcher?.goesOn(world) !== false && world.step());
}

function runOf({ inFocus: world }: MachineWorld, setbacks: readonly Failure[]): Run {
  const [violation] = world.violations;
  return new Run(world, violation, violation ? [...setbacks, failureOf(violation)] : setbacks);
}

/** The run of a seed as a story, unshrunk. */
export function scenarioOfSeed(
  seed: number,
  harness: Harness,
  { from, origin, stack, breaking, sieve }: Pick<SeedOptions, 'from' | 'origin' | 'stack' | 'breaking' | 'sieve'> = {},
): Scenario {
  const { job, world } = configurationOf(new Dice(firstSeedOf(seed, origin)), harness, { from, stack, breaking });
  let retell = (): ScenarioStep[] => [];
  runSeed(seed, harness, { from, origin, stack, breaking, sieve }, (...here) => {
    retell = retellFromHere(...here);
  });
  return { job, world, steps: [...(from?.steps ?? []), ...retell()], ...claimsIn(from) };
}
