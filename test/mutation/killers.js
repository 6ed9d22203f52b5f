import { readFileSync } from 'node:fs';
import { createHarness } from '../../dist/sim/drivers/setup/setup.js';
import { checkModel } from '../../dist/sim/engine/index.js';
import { DispatchModel } from '../../dist/sim/search/check/model.js';
import { CONFIGURATIONS } from '../../dist/sim/search/check/scope.js';
import { SEEDS_IN_A_ROUND } from '../../dist/sim/search/fuzz/rounds.js';
import { runSeed } from '../../dist/sim/search/fuzz/seed.js';
import { Steering } from '../../dist/sim/search/fuzz/steering.js';
import { simulate } from '../../dist/sim/story/simulate.js';

const DISTURBANCES = 1;
/** The real core stays below this in every killer, or the first run fails. Unlike a time limit, it ignores the load. */
const MOST_EVENTS = 200_000;

function guarded(harness) {
  harness.guard = (world) => {
    if (world.events < MOST_EVENTS) world.takeEvent();
    else world.halt('no-hang', `The run took more than ${MOST_EVENTS} events.`);
  };
  return harness;
}

const harness = guarded(createHarness());

/** The runs of `fuzz` from seed 0 with these options, each with what it takes to play it again. */
export function* campaignOf(runs, given = {}) {
  let steering;
  for (let seed = 0; seed < runs; seed++) {
    const options = { ...given, digest: false };
    if (seed % SEEDS_IN_A_ROUND === 0) steering = new Steering(seed, harness);
    const { run } = steering.play(seed, options);
    yield { seed, options: { ...options, origin: steering.originOf(seed) }, run };
  }
}

/** The numbers of runs that have killed, latest first. Neighbouring mutants tend to die of the same ones. */
let killingRuns = [];

export function fuzz(numbers, runs) {
  const chosen = new Set(numbers);
  for (const number of new Set([...killingRuns.filter((each) => chosen.has(each)), ...numbers])) {
    const { seed, options } = runs[number];
    const [failure] = runSeed(seed, harness, options).failures;
    if (!failure) continue;
    killingRuns = [number, ...killingRuns.filter((each) => each !== number)];
    return `seed ${seed} ${JSON.stringify({ ...options, origin: undefined, digest: undefined })}: ${failure.message}`;
  }
  return undefined;
}

async function check(configuration) {
  const model = new DispatchModel({ disturbances: DISTURBANCES, configurations: [configuration] });
  guarded(model.initial[0].world.harness);
  const { failure } = await checkModel(model, { maxDepth: DISTURBANCES });
  return failure && JSON.stringify(failure);
}

/** Those that follow `fuzz`, by name. The stories come last, so that a kill by one is a kill that no search made. */
export function laterKillers() {
  const stories = JSON.parse(readFileSync('dist/stories.json', 'utf8'));
  return [
    ...Object.keys(CONFIGURATIONS).map((name) => [`check ${name}`, () => check(name)]),
    ...stories.map(({ file, scenario }) => [file, () => simulate(scenario, { harness }).failures[0]?.message]),
  ];
}

/** What went wrong, if anything did. */
export async function failureOf(killer) {
  try {
    return await killer();
  } catch (error) {
    return String(error);
  }
}
