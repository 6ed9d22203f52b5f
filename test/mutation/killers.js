import { readFileSync } from 'node:fs';
import { checkModel } from '../../dist/sim/check/index.js';
import { DispatchModel } from '../../dist/sim/explore/model.js';
import { CONFIGURATIONS } from '../../dist/sim/explore/scope.js';
import { runSeed } from '../../dist/sim/fuzz/seed.js';
import { simulate } from '../../dist/sim/scenario/simulate.js';
import { createHarness } from '../../dist/sim/setup.js';

const SEEDS = 2000;
const SEEDS_IN_A_BATCH = 20;
const DISTURBANCES = 1;
/** The real core stays below this in every killer, or the first run fails. Unlike a time limit, it ignores the load. */
const MOST_EVENTS = 200_000;

let isEndless = false;

function guarded(harness) {
  harness.guard = (world) => {
    if (world.events < MOST_EVENTS) return world.takeEvent();
    isEndless = true;
    world.halt('no-hang', `The run took more than ${MOST_EVENTS} events.`);
  };
  return harness;
}

const harness = guarded(createHarness());

function fuzz(first) {
  for (let seed = first; seed < first + SEEDS_IN_A_BATCH; seed++) {
    const [failure] = runSeed(seed, harness, { digest: false }).failures;
    if (failure) return `seed ${seed}: ${failure.message}`;
  }
  return undefined;
}

async function check(configuration) {
  const model = new DispatchModel({ disturbances: DISTURBANCES, configurations: [configuration] });
  guarded(model.initial[0].world.harness);
  const { failure } = await checkModel(model, { maxDepth: DISTURBANCES });
  return failure && JSON.stringify(failure);
}

/** By name, cheapest first. Each returns what went wrong, if anything did. */
export const KILLERS = new Map([
  ...JSON.parse(readFileSync('dist/stories.json', 'utf8')).map(({ file, scenario }) => [
    file,
    () => simulate(scenario, { harness }).failures[0]?.message,
  ]),
  ...Array.from({ length: SEEDS / SEEDS_IN_A_BATCH }, (_, batch) => 1 + batch * SEEDS_IN_A_BATCH).map((first) => [
    `fuzz from seed ${first}`,
    () => fuzz(first),
  ]),
  ...Object.keys(CONFIGURATIONS).map((name) => [`check ${name}`, () => check(name)]),
]);

export async function failureOf(killer) {
  isEndless = false;
  try {
    const message = await killer();
    return message && { message, isEndless };
  } catch (error) {
    return { message: String(error), isEndless };
  }
}
