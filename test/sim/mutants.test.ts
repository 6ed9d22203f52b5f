import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runSeed } from '../../dist/sim/fuzz/seed.js';
import {
  MUTANT_NAMES,
  parseScenario,
  printScenario,
  scenarioArbitrary,
  scenarioOfSeed,
  shrink,
  simulate,
} from '../../dist/sim/index.js';
import { sharedHarness } from '../../dist/sim/setup.js';

const MOST_RUNS = 50_000;
const kills = new Map();

function killOf(mutant) {
  const harness = sharedHarness(undefined, mutant);
  for (let seed = 0; seed < MOST_RUNS && !kills.has(mutant); seed++) {
    const { violation } = runSeed(seed, harness, { digest: false });
    if (violation) kills.set(mutant, { violation, story: shrink(scenarioOfSeed(seed, { mutant })) });
  }
  return kills.get(mutant) ?? expect.fail(`${mutant} survived ${MOST_RUNS} runs`);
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
