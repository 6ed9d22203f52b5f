import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sharedHarness } from '../../../dist/sim/drivers/setup/setup.js';
import {
  MUTANT_NAMES,
  parseScenario,
  printScenario,
  scenarioArbitrary,
  shrink,
  simulate,
} from '../../../dist/sim/index.js';
import { roundOf } from '../../../dist/sim/search/fuzz/rounds.js';
import { scenarioOfSeed } from '../../../dist/sim/search/fuzz/seed.js';
import { Steering } from '../../../dist/sim/search/fuzz/steering.js';

const MOST_RUNS = 50_000;
const kills = new Map();

function killOf(mutant) {
  if (kills.has(mutant)) return kills.get(mutant);
  const harness = sharedHarness(undefined, mutant);
  let steering: Steering;
  for (let seed = 0; seed < MOST_RUNS; seed++) {
    if (seed === roundOf(seed)) steering = new Steering(seed, harness);
    const { violation } = steering.play(seed, { digest: false }).run;
    if (!violation) continue;
    const whole = scenarioOfSeed(seed, harness, { origin: steering.originOf(seed) });
    return kills.set(mutant, { violation, story: shrink({ ...whole, mutant }) }).get(mutant);
  }
  return expect.fail(`${mutant} survived ${MOST_RUNS} runs`);
}

test.each(MUTANT_NAMES)('fuzzing kills %s, with a short story that the real core passes', (mutant) => {
  const { violation, story } = killOf(mutant);
  const text = printScenario(story);
  const saved = parseScenario(text);
  expect(saved.steps.length, text).toBeLessThanOrEqual(10);
  expect(simulate(saved).violation?.invariant, text).toBe(violation.invariant);
  expect(simulate(saved).brokenAssumption, text).toBeUndefined();
  expect(simulate(saved, { mutant: 'none' }).violation, text).toBeUndefined();
});

test('the median shrunk story has at most 6 steps', () => {
  const lengths = MUTANT_NAMES.map((mutant) => killOf(mutant).story.steps.length).sort((a, b) => a - b);
  expect(lengths[lengths.length >> 1]).toBeLessThanOrEqual(6);
});

test('a property of 300 runs kills three quarters of the mutants', () => {
  const survivors = MUTANT_NAMES.filter((mutant) => {
    const property = fc.property(scenarioArbitrary({ mutant }), (scenario) => !simulate(scenario).violation);
    return !fc.check(property, { seed: 1, numRuns: 300, endOnFailure: true }).failed;
  });
  expect(survivors.length, survivors.join(', ')).toBeLessThanOrEqual(MUTANT_NAMES.length / 4);
});
