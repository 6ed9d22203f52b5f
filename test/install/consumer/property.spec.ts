import { nextWith } from 'dispatch-sim';
import {
  assertScenario,
  type Scenario,
  type Setup,
  scenarioArbitrary,
  simulate,
  testScenarios,
} from 'dispatch-sim/sim';
import fc from 'fast-check';
import { expect, test } from 'vitest';

test('every invariant holds', () => {
  fc.assert(fc.property(scenarioArbitrary(), (scenario) => assertScenario(scenario)));
});

test('a changed next is caught', () => {
  const setup: Setup = {
    next: nextWith({ escalate() {} }),
    invariants: { 'few-attempts': { commit: { attempt: (_, { attempt }) => attempt > 1000 && 'Too many.' } } },
  };
  const property = fc.property(scenarioArbitrary({ setup }), (scenario) => assertScenario(scenario, { setup }));
  expect(String(fc.check(property, { seed: 1, numRuns: 2000 }).errorInstance)).toContain('✗ progress');
});

test('a malformed scenario neither compiles nor runs', () => {
  // @ts-expect-error: a duration is a number
  const scenario: Scenario = { steps: [{ kind: 'wait', for: '90s' }] };
  expect(() => simulate(scenario)).toThrow('steps[0].for');
});

testScenarios(test, 'node_modules/dispatch-sim/scenarios/cases');
