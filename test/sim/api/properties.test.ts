import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  assertScenario,
  GENERATED_KINDS,
  parseScenario,
  printScenario,
  scenarioArbitrary,
  simulate,
} from '../../../dist/sim/index.js';
import { foldRecord, isTerminal } from '../../../dist/src/index.js';

const holds = (check, options = {}, numRuns = 150) =>
  fc.assert(
    fc.property(scenarioArbitrary(options), (scenario) => void check(scenario)),
    { seed: 7, numRuns },
  );

describe('for any generated scenario', () => {
  test('every step plays, every invariant holds, and no assumption breaks', () =>
    holds(
      (scenario) => {
        assertScenario(scenario);
        expect(simulate(scenario).brokenAssumption).toBeUndefined();
      },
      {},
      500,
    ));

  test('printing it and reading it back gives the same scenario and digest', () =>
    holds(
      (scenario) => {
        const read = parseScenario(printScenario(scenario));
        expect(read).toEqual(scenario);
        expect(simulate(read).digest).toBe(simulate(scenario).digest);
      },
      {},
      300,
    ));

  test('folding the facts afresh gives the job that the store kept', () =>
    holds((scenario) => {
      const { facts, final } = simulate(scenario);
      expect(foldRecord(final.job.header, facts)).toEqual(final.job);
    }));

  test('a job that has ended has settled, with nothing left alive', () =>
    holds((scenario) => {
      const { job, live } = simulate(scenario).final;
      expect(job.settled).toBe(isTerminal(job));
      if (job.settled) expect(live).toBe(0);
    }));

  test('a cancel at its end settles the job', () =>
    holds((scenario) => {
      const cancelled = { ...scenario, steps: [...scenario.steps, { kind: 'cancel' }] };
      assertScenario({ ...cancelled, expect: { settled: true, live: 0 } });
    }));

  test('trouble with calls and supervisors never runs a job twice', () =>
    holds((scenario) => expect(simulate(scenario).final.executions).toBeLessThanOrEqual(1), {
      job: {},
      kinds: ['fault', 'crash', 'restart', 'pause', 'outage'],
    }));
});

test('generated scenarios have every kind of step, and reach every final state', () => {
  const scenarios = fc.sample(scenarioArbitrary(), { seed: 1, numRuns: 1500 });
  const kinds = new Set(scenarios.flatMap(({ steps }) => steps.map(({ kind }) => kind)));
  expect(kinds).toEqual(new Set([...GENERATED_KINDS, 'wait', 'until']));
  const states = scenarios.slice(0, 300).map((scenario) => simulate(scenario).final.summary.state);
  expect(states).toEqual(expect.arrayContaining(['succeeded', 'failed', 'cancelled', 'held']));
});
