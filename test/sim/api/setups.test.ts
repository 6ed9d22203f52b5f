import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkModel } from '../../../dist/sim/engine/index.js';
import {
  assertScenario,
  explore,
  fuzz,
  parseScenario,
  ScenarioError,
  SetupError,
  scenarioArbitrary,
  scenarioOfSeed,
  simulate,
  testScenarios,
} from '../../../dist/sim/index.js';
import { next, nextWith } from '../../../dist/src/index.js';
import { workspace } from '../cli/workspace.js';

// A setup must not be ignored, and must be able to fail.

const UNDISTURBED = { steps: [] };

describe.each([
  ['export const invariants = { mine: () => true }; export const probe = {};', 'unknown export "probe"'],
  ['export const invariants = new Map([["mine", () => false]]);', 'plain object'],
  ['export const invariants = { mine() {} };', 'mine returned undefined'],
  ['export const invariants = { mine: () => 0 };', 'mine returned 0'],
  ['export const invariants = { mine: () => null };', 'mine returned null'],
  ['export const invariants = { mine: { rest: () => true } };', 'mine returned true'],
  ['export const invariants = { mine: { commit: {} } };', 'has no hook'],
  ['export const invariants = { async mine() { throw new Error("no"); } };', 'is async'],
  ['export const invariants = { mine: () => Promise.reject(new Error("no")) };', 'returned a promise'],
  ['export const invariants = { mine: { lands: { async start() {} } } };', 'is async'],
  ['export const probes = { mine: async () => false };', 'is async'],
  ['export const invariants = { mine: { rest: () => 0 } };', 'mine returned 0'],
  ['export const invariants = { mine: { rest: () => null } };', 'mine returned null'],
  ['export const invariants = { mine: { rest: () => NaN } };', 'mine returned NaN'],
  ['export const invariants = { *mine() {} };', 'is a generator'],
  ['export const invariants = { next: () => true };', 'another name'],
  ['export const next = () => Promise.resolve([]);', 'next returned a promise'],
  [
    "import { nextWith } from 'dispatch-sim'; export const next = nextWith({ escalate: () => Promise.reject(1) });",
    'escalate returned a promise',
  ],
  ['export const next = async () => [];', 'is async'],
])('the setup `%s`', (text, cause) => {
  test('is refused by simulate, fuzz and explore', async () => {
    const module = workspace({ 'setup.mjs': text }).path('setup.mjs');
    const setup = await import(module);
    expect(() => simulate(UNDISTURBED, { setup: { ...setup } })).toThrow(SetupError);
    await expect(fuzz({ runs: 1, setup: module })).rejects.toThrow(cause);
    await expect(explore({ disturbances: 0, setupModule: module })).rejects.toThrow(cause);
  });
});

test('a wrong kind of answer is bad input to every command, with no stack', async () => {
  const { sim } = workspace({
    'setup.mjs': 'export const invariants = { mine: () => Promise.reject(new Error("no")) };',
    'a.yaml': 'steps: []',
  });
  for (const command of ['run a.yaml', 'replay 1', 'fuzz', 'check', 'mutants never-retire']) {
    const { status, stderr } = await sim(`${command} --setup setup.mjs`);
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^dispatch-sim: the invariant mine returned a promise.*\n$/),
    ]);
  }
});

test('a probe that returns a promise is not counted as reached', async () => {
  await expect(fuzz({ runs: 1, setup: { probes: { mine: () => Promise.resolve(false) } } })).rejects.toThrow(
    'a promise',
  );
});

test('nextWith refuses what would leave a standard rule at work', () => {
  expect(() => nextWith({ 'stop-job': () => {} })).toThrow('unknown rule "stop-job"; did you mean "stopJob"?');
  expect(() => nextWith({ stopJob: undefined })).toThrow('must be a function');
  expect(() => nextWith(new Map([['stopJob', () => {}]]))).toThrow('an object of named rules');
});

test("a mutant does not silently take the place of a setup's next", () => {
  expect(() => simulate(UNDISTURBED, { setup: { next }, mutant: 'never-retire' })).toThrow(
    "leave the setup's next untested",
  );
});

test('an invariant about time is asked before the clock jumps', () => {
  const soon = ({ now, store, scheduler }) =>
    now <= (store.job.cancelledAt ?? now) + 120_000 || !scheduler.objects.some(({ isExecuting }) => isExecuting);
  const story = (slower) =>
    parseScenario(
      `job: { runs: 2h }\nworld: { poll: 1h }\nsteps: [until: { state: running }, slow-stop: ${slower}, cancel]`,
    );
  const setup = { invariants: { soon } };
  expect(simulate(story('25m'), { setup }).violation).toMatchObject({
    invariant: 'soon',
    at: expect.closeTo(26 * 60_000, -5),
  });
  expect(simulate(story('1m'), { setup }).violation).toBeUndefined();
});

test("the story that assertScenario prints does not pass without the test's setup", () => {
  const setup = { invariants: { mine: ({ ledger }) => !ledger.cancelled } };
  let message = '';
  try {
    assertScenario({ steps: [{ kind: 'cancel' }] }, { setup });
  } catch (error) {
    message = error.message;
  }
  expect(message).toContain('replay story.yaml --setup setup.mjs');
  const story = parseScenario(message.split('Its story.yaml:')[1]);
  expect(() => simulate(story)).toThrow('needs the invariant "mine"');
  expect(simulate(story, { setup }).ok).toBe(false);
});

test('a search from a story refuses a setup that the story cannot do without', async () => {
  const from = { needs: ['mine'], steps: [] };
  await expect(fuzz({ runs: 1, from })).rejects.toThrow('needs the invariant "mine"');
  await expect(explore({ disturbances: 0, from })).rejects.toThrow('needs the invariant "mine"');
});

describe("a check with a user's own code", () => {
  const search = (text, options) =>
    explore({
      disturbances: 1,
      configurations: ['resubmit'],
      setupModule: workspace({ 'setup.mjs': text }).path('setup.mjs'),
      ...options,
    });

  test('sees a next that reads what the standard one does not', async () => {
    const setup = `import { nextWith, stepRules } from 'dispatch-sim';
      export const next = nextWith({ outcome(turn) {
        const { latest, header } = turn.job;
        if (!(latest?.firstAttemptAt - header.submittedAt > 60_000)) stepRules.outcome(turn);
      } });`;
    expect((await search(setup, { only: ['outage'] })).counterexample.steps).toContainEqual(
      expect.objectContaining({ kind: 'outage' }),
    );
    expect((await search(setup, { only: ['outage'], with: ['merging', 'independence', 'repeats'] })).complete).toBe(
      true,
    );
  });

  test('sees an invariant about an operation that is refused', async () => {
    const setup = "export const invariants = { mine: { returns: (_, { kind }) => kind === 'refused' && 'Refused.' } };";
    expect((await search(setup, { only: ['release', 'cancel'] })).counterexample).toBeDefined();
  });
});

test('an arbitrary whose stories could have no step is refused', () => {
  for (const kinds of [[], ['restart']])
    expect(() => scenarioArbitrary({ kinds })).toThrow('no story could have a step');
});

test('a campaign that is aborted is not ok', async () => {
  expect(await fuzz({ signal: AbortSignal.abort() })).toMatchObject({ ok: false, failures: [] });
  expect((await fuzz({ runs: 1 })).ok).toBe(true);
});

test.each([
  [undefined, 'plain object'],
  [new Map([['small', () => false]]), 'plain object'],
  [{ small: async () => false }, 'none of them async'],
  [{ small: () => 'It is too large.' }, 'must return true or false'],
])("the engine refuses a model's properties that could not fail (%#)", async (properties, cause) => {
  const model = { initial: [0], successors() {}, fingerprint() {}, properties };
  await expect(checkModel(model)).rejects.toThrow(cause);
});

test.each([Promise.resolve({}), new Map()])('%o is taken for no setup, options or scenario', async (given) => {
  for (const options of [given, { setup: given }]) {
    expect(() => simulate(UNDISTURBED, options)).toThrow(SetupError);
    expect(() => testScenarios(() => {}, 'scenarios', options)).toThrow(SetupError);
    expect(() => scenarioArbitrary(options)).toThrow(SetupError);
    await expect(fuzz(options)).rejects.toThrow(SetupError);
  }
  for (const scenario of [given, { steps: [], job: given }]) {
    expect(() => simulate(scenario)).toThrow(ScenarioError);
    await expect(fuzz({ runs: 1, from: scenario })).rejects.toThrow(ScenarioError);
  }
});

test('the failure of an invariant that throws needs that invariant, and one of the core needs none', async () => {
  const fine = () => true;
  const boom = { commit: { cancel: () => JSON.parse('x') } };
  const needs = async (options) => parseScenario((await fuzz({ seed: 1, ...options })).failures[0].story).needs;
  expect(await needs({ setup: { invariants: { fine, boom } } })).toEqual(['boom']);
  expect(await needs({ setup: { invariants: { fine } }, mutant: 'budget-off-by-one' })).toBeUndefined();
});

test.each([
  ['() => JSON.parse("x")', 'the probe mine threw'],
  ['{ rest: () => "yes" }', "the probe mine returned 'yes'"],
])('the probe `%s` is refused wherever it is asked', async (probe, cause) => {
  const { path, sim } = workspace({ 'setup.mjs': `export const probes = { mine: ${probe} };` });
  const setupModule = path('setup.mjs');
  const setup = await import(setupModule);
  expect(() => simulate(UNDISTURBED, { setup }).probes).toThrow(cause);
  await expect(explore({ disturbances: 0, setupModule, probes: true })).rejects.toThrow(cause);
  expect(await sim('fuzz --setup setup.mjs')).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect((await sim('replay 1 --setup setup.mjs')).stderr).toContain('checks nothing here');
});

test('a story that was drawn with a setup is refused without it, and shrinks with it', () => {
  const setup = { invariants: { mine: ({ ledger }) => !ledger.cancelled } };
  const outcome = (assertion) => fc.check(fc.property(scenarioArbitrary({ setup }), assertion), { seed: 1 });
  expect(outcome(assertScenario).errorInstance.message).toContain('needs the invariant "mine"');
  const [story] = outcome((drawn) => assertScenario(drawn, { setup })).counterexample;
  expect(story).toMatchObject({ needs: ['mine'], steps: [{ kind: 'cancel' }] });
  expect(() => simulate(scenarioOfSeed(1, { setup }))).toThrow('needs the invariant "mine"');
});

test.each(['only', 'configurations'])('a search with an empty %s is refused', async (key) => {
  await expect(explore({ disturbances: 1, [key]: [] })).rejects.toThrow(`${key} is empty`);
});

test('wait is no kind of disturbance, and no other is offered for it', () => {
  expect(() => scenarioArbitrary({ kinds: ['wait'] })).toThrow('wait is always allowed');
});
