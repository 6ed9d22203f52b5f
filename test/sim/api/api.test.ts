import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  assertScenario,
  explore,
  fuzz,
  parseScenario,
  printScenario,
  readScenario,
  ScenarioError,
  ScenarioFailure,
  scenarioArbitrary,
  shrink,
  simulate,
  testScenarios,
  timelinePage,
} from '../../../dist/sim/index.js';
import { findScenarioFiles } from '../../../dist/sim/story/format/read.js';
import { next, nextWith } from '../../../dist/src/index.js';

const RUNNING = { kind: 'until', expect: { state: 'running' } };
const PLAIN = { steps: [] };

function counterexampleOf(options, check = (scenario) => assertScenario(scenario, { setup: options.setup })) {
  const details = fc.check(fc.property(scenarioArbitrary(options), check), { seed: 3, numRuns: 2000 });
  return { details, scenario: details.counterexample[0], error: details.errorInstance };
}

describe('a property that fails', () => {
  test('shrinks, prints its story as YAML, and throws the report with a story that is ready to save', () => {
    const { details, scenario, error } = counterexampleOf({ mutant: 'verify-while-present' });
    expect(details.numShrinks).toBeGreaterThan(0);
    expect(scenario.steps.length).toBeLessThanOrEqual(4);
    expect(fc.defaultReportMessage(details)).toContain(printScenario(scenario));
    expect(error).toBeInstanceOf(ScenarioFailure);
    expect(error.message).toMatch(/^✗ receipts-true[\s\S]*← here/);
    expect(error.stack).toContain(error.message);
    const saved = parseScenario(error.message.split('Its story.yaml:')[1]);
    expect(simulate(saved)).toMatchObject({ ok: true, violation: { invariant: 'receipts-true' } });
  });

  test('is offered only stories that play and keep to its options, while it shrinks too', () => {
    const options = { job: { runs: 60_000 }, world: { supervisors: 2 }, kinds: ['crash', 'requeue'], maxSteps: 6 };
    const offered = [];
    const { scenario } = counterexampleOf(options, (each) => {
      offered.push(each);
      return simulate(each).final.executions < 2;
    });
    expect(scenario.steps.map(({ kind }) => kind)).toContain('requeue');
    for (const each of offered) {
      expect([each.job, each.world]).toEqual([options.job, options.world]);
      expect(each.steps.length).toBeLessThanOrEqual(6);
      expect([...options.kinds, 'wait', 'until']).toEqual(expect.arrayContaining(each.steps.map(({ kind }) => kind)));
      expect(simulate(each).failures).toEqual([]);
    }
  });
});

test.each([{ world: { callBound: 300_000 } }, { job: { unresolvedAge: 90_000 } }])(
  'what is drawn fits %j',
  (options) => {
    fc.assert(
      fc.property(scenarioArbitrary(options), (scenario) => assertScenario({ ...scenario })),
      { seed: 1, numRuns: 60 },
    );
  },
);

describe('a setup', () => {
  test('adds an invariant, which a property breaks', () => {
    const setup = { invariants: { 'runs-once': (world) => world.scheduler.executions < 2 || 'It ran twice.' } };
    expect(counterexampleOf({ setup }).error.message).toMatch(/^✗ runs-once[\s\S]*It ran twice\./);
  });

  test('adds a probe, which is counted beside the built-in ones', () => {
    const setup = { probes: { sighting: { commit: { observe: () => true } } } };
    const { probes, facts } = simulate(PLAIN, { setup });
    expect(probes.sighting).toBe(facts.filter(({ kind }) => kind === 'observe').length);
    expect(probes).toMatchObject({ 'start/first': 1, 'start/retry': 0 });
  });

  test('changes next, on which generated stories still play', () => {
    const setup = { next: nextWith({ escalate() {} }) };
    expect(counterexampleOf({ setup }).error.message).toMatch(/^✗ progress[\s\S]*nobody was told/);
  });

  test('whose next loops for ever fails a property', () => {
    const setup = {
      next(job, discovery, now) {
        while (job.latest);
        return next(job, discovery, now);
      },
    };
    const property = fc.property(
      scenarioArbitrary({ setup, maxSteps: 1 }),
      (scenario) => simulate(scenario, { setup }).violation?.invariant !== 'no-hang',
    );
    expect(fc.check(property, { seed: 1, numRuns: 5 }).failed).toBe(true);
  });
});

test('an unmet expectation is reported with what was expected and what was so', () => {
  expect(() => assertScenario({ steps: [RUNNING], expect: { state: 'failed' } })).toThrow(
    /expected failed +got succeeded[\s\S]*steps:/,
  );
});

test('a story that breaks nothing does not shrink', () =>
  expect(shrink({ steps: [RUNNING] })).toEqual({ steps: [RUNNING] }));

test('a run has its trace and its page without being asked beforehand', () => {
  const run = simulate(PLAIN);
  expect(run.trace).toHaveLength(run.events);
  expect(timelinePage(run, { title: 'A plain run' })).toContain('A plain run');
  expect(timelinePage(run)).toContain('<title>A run<');
});

test('fuzz and explore find a mutant', async () => {
  const mutant = 'authorize-after-cancel';
  expect((await fuzz({ seed: 1, runs: 5000, workers: 1, mutant })).failures[0].invariant).toBe('cancel-final');
  const { counterexample } = await explore({ disturbances: 1, only: ['cancel'], workers: 1, mutant });
  expect(simulate(counterexample, { mutant }).violation.invariant).toBe('cancel-final');
});

test('every shipped story, read into an object, is taken as it is', async () => {
  for (const file of findScenarioFiles(['scenarios'])) {
    const scenario = readScenario(file);
    expect((await simulate(scenario, { stack: scenario.world?.stack })).scenario, file).toEqual(scenario);
  }
});

describe('a malformed scenario is refused, with the place and the cause', () => {
  const step = (given) => ({ steps: [given] });
  const loop = { steps: [] };
  loop.job = loop;
  test.each([
    [step({ kind: 'cancle' }), 'scenario.steps[0]: unknown step "cancle"; did you mean "cancel"?'],
    [step({ kind: 'Cancel' }), "scenario.steps[0].kind: expected 'cancel', not 'Cancel'"],
    [step('cancel'), 'scenario.steps[0]: expected a step with a kind'],
    [step(undefined), 'scenario.steps[0]: expected a step with a kind'],
    [step({ kind: 'wait' }), 'scenario.steps[0].for: is missing; it takes a whole number of milliseconds'],
    [step({ kind: 'pause' }), 'scenario.steps[0].for: is missing; it takes a whole number of milliseconds'],
    [step({ kind: 'wait', for: '90s' }), "scenario.steps[0].for: expected 90000, not '90s'"],
    [step({ kind: 'wait', for: -1 }), 'scenario.steps[0].for: expected a whole number, 0 or more, not -1'],
    [step({ kind: 'wait', for: Number.NaN }), 'not NaN'],
    [step({ kind: 'wait', for: 1, supervisor: 1 }), 'scenario.steps[0].supervisor: is not a key here'],
    [step({ kind: 'crash', supervisor: 2 }), 'there is no supervisor 2'],
    [step({ kind: 'until', state: 'running' }), 'scenario.steps[0]: needs "anchor" or "expect"'],
    [step({ kind: 'until', anchor: { on: 'call', name: 'strat' } }), 'did you mean "start"?'],
    [step({ kind: 'fault', call: 'start', is: 'request-late' }), 'needs "by"'],
    [step({ kind: 'requeue', force: 'no' }), "scenario.steps[0].force: expected false, not 'no'"],
    [{ steps: [], world: { supervisors: 0 } }, 'scenario.world.supervisors: expected a whole number, from 1 to 3'],
    [{ steps: [], world: { supervisors: 9 } }, 'scenario.world.supervisors: expected a whole number, from 1 to 3'],
    [{ steps: [], world: { pol: 1000 } }, 'scenario.world: unknown key "pol"; did you mean "poll"?'],
    [{ steps: [], world: { call_bound: 1000 } }, 'scenario.world.call_bound: is not a key here'],
    [{ steps: [], expects: {} }, 'did you mean "expect"?'],
    [{ steps: [], violates: 'progres' }, 'did you mean "progress"?'],
    [{ steps: 'cancel' }, 'scenario.steps: expected a list'],
    ['story.yaml', 'readScenario'],
    [loop, 'nested too deeply'],
  ])('%#: %o', (scenario, message) => {
    expect(() => simulate(scenario)).toThrow(ScenarioError);
    expect(() => simulate(scenario)).toThrow(message);
  });

  test('even if it was generated, and changed since', () => {
    const [scenario] = fc.sample(scenarioArbitrary(), { seed: 1, numRuns: 1 });
    scenario.world.supervisors = 9;
    expect(() => simulate(scenario)).toThrow(ScenarioError);
  });
});

test.each([
  [{ invariants: {} }, 'unknown option "invariants"'],
  [{ mutant: 'never-retires' }, 'did you mean "never-retire"?'],
  [{ setup: { invariant: {} } }, 'did you mean "invariants"?'],
  [{ setup: { invariants: { mine: { rests() {} } } } }, 'did you mean "rest"?'],
  [{ setup: { probes: { mine: { commit: { outcom() {} } } } } }, 'did you mean "outcome"?'],
  [{ setup: { probes: { mine: { commit() {} } } } }, 'a function for each kind'],
  [{ kinds: ['admin-open'] }, 'unknown kind "admin-open"'],
  [{ maxSteps: -1 }, 'maxSteps must be a whole number'],
  [{ world: { skew: [120_000] } }, 'breaks an assumption'],
])('the options %j are refused', (options, message) => expect(() => scenarioArbitrary(options)).toThrow(message));

describe('testScenarios', () => {
  testScenarios(test, new URL('../../../scenarios/ports', import.meta.url));

  test('fails the test of a file that fails or cannot be read, with its line, and no other', () => {
    const folder = mkdtempSync(join(tmpdir(), 'dispatch-stories-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'good.yaml'), 'expect: { state: succeeded }');
    writeFileSync(join(folder, 'typo.yaml'), 'steps: [cancle]');
    writeFileSync(join(folder, 'wrong.yaml'), 'steps: [cancel]\nexpect: { state: succeeded }');
    const tests = {};
    testScenarios((name, body) => Object.assign(tests, { [name]: body }), folder);
    expect(Object.keys(tests)).toEqual(['good.yaml', 'typo.yaml', 'wrong.yaml']);
    expect(tests['good.yaml']).not.toThrow();
    expect(tests['typo.yaml']).toThrow('typo.yaml:1:9: unknown step');
    expect(tests['wrong.yaml']).toThrow(/wrong\.yaml:2[\s\S]*got cancelled/);
  });
});

test('a campaign refuses an option that it would otherwise ignore', async () => {
  await expect(fuzz({ rnus: 1 })).rejects.toThrow('did you mean "runs"');
  await expect(explore({ disturbances: 0, setup: 'setup.mjs' })).rejects.toThrow('did you mean "setupModule"');
});

test("a campaign leaves out a story's own mutant when it is told to", async () => {
  const start = { from: { mutant: 'never-retire', steps: [] }, mutant: 'none', workers: 1 };
  expect((await fuzz({ ...start, seed: 1, runs: 1 })).campaign.mutant).toBeNull();
  expect(await explore({ ...start, disturbances: 0 })).toMatchObject({ complete: true });
});
