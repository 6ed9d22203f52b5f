import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sharedHarness } from '../../../dist/sim/drivers/setup/setup.js';
import { playing } from '../../../dist/sim/drivers/worlds.js';
import {
  assertScenario,
  explore,
  fuzz,
  parseScenario,
  scenarioArbitrary,
  scenarioOfSeed,
  simulate,
} from '../../../dist/sim/index.js';
import { narrowingOf } from '../../../dist/sim/search/fuzz/narrowing.js';
import { scenarioOfSeed as retell } from '../../../dist/sim/search/fuzz/seed.js';
import { next } from '../../../dist/src/index.js';
import { codeBlocks } from '../../docs/examples.js';
import { workspace } from '../cli/workspace.js';

const PAGE = 'docs/questions.md';
const [JOB, CANCEL, SHARED] = codeBlocks(PAGE, 'yaml');
const FILES = { 'job.yaml': JOB, 'cancel.yaml': CANCEL, 'shared.yaml': SHARED };
const added = (text, own) =>
  parseScenario(text)
    .steps.slice(own)
    .filter(({ kind }) => kind !== 'wait' && kind !== 'until');

test.each([
  [0, 0],
  [1, 0],
  [2, 1],
])('command %i of the page prints what the page shows, and saves a story that does the same', async (index, status) => {
  const { shell, sim } = workspace(FILES);
  const result = await shell(`${codeBlocks(PAGE, 'sh')[index].replace('npx ', '').trim()} --workers 1`);
  expect(result.status).toBe(status);
  for (const part of codeBlocks(PAGE, 'text')[index].split('…\n')) expect(result.stdout).toContain(part);
  expect((await sim('run failures')).status).toBe(status);
});

test.each(readdirSync('scenarios/questions'))('%s has its answer, when asked as it says', async (name) => {
  const text = readFileSync(`scenarios/questions/${name}`, 'utf8');
  const { about, ...from } = parseScenario(text);
  const flag = (word) => new RegExp(`--${word} ('[^']+'|\\S+)`).exec(about)?.[1].replaceAll("'", '');
  const reach = flag('reach') && parseScenario(`expect: ${flag('reach')}`).expect;
  const longest = flag('longest') && parseScenario(`job: { runs: ${flag('longest')} }`).job.runs;
  const bounds = { from, only: flag('only')?.split(','), longest };
  const { complete, witness, worstCases } = await explore({ ...bounds, reach, disturbances: 1, workers: 0 });
  expect(reach ? witness : complete).toBeTruthy();
  expect(worstCases.filter((each) => each.longest === null)).toEqual([]);
});

describe('check --reach', () => {
  const ask = async (reach, flags = '', files = FILES) => {
    const { shell, sim } = workspace(files);
    const { status, stdout } = await shell(
      `dispatch-sim check job.yaml --reach '${reach}' --workers 1 --json ${flags}`,
    );
    return { status, ...JSON.parse(stdout), sim };
  };

  test('answers no only after a complete search', async () => {
    expect(await ask('{ executions: 3 }', '--only end')).toMatchObject({ status: 0, complete: true, reached: false });
    expect(await ask('{ executions: 9 }', '--time 0.01s')).toMatchObject({ status: 3, reached: null });
    expect(await ask('{ executions: 9 }', '--only admin-open', { 'job.yaml': 'steps: []' })).toMatchObject({
      status: 1,
      reached: null,
    });
  });

  test("says when the story's own steps get there, and saves a story that passes", async () => {
    const { reached, witness, sim } = await ask('state: pending');
    expect([reached, witness.report]).toEqual([true, expect.stringContaining("before the story's own steps are over")]);
    expect((await sim(`run ${witness.scenario}`)).status).toBe(0);
  });
});

test('the shards of check give the worst case, the witness and the probes of the whole', async () => {
  const { shell, json } = workspace(FILES);
  const both = (words) =>
    `for i in 1 2; do dispatch-sim check ${words} --workers 1 --shard $i/2 --json > $i.json; done`;
  const bounds = 'cancel.yaml --only fault:stop-job --probes';
  await shell(both(bounds));
  const [merged, whole] = [await json('merge 1.json 2.json'), await json(`check ${bounds} --workers 1`)];
  expect(merged.worstCases[0].longest).toBe(whole.worstCases[0].longest);
  expect(merged.probes['fault/stop-job/refused']).toBeGreaterThan(0);
  expect(merged.probes['fault/start/refused']).toBe(0);
  await shell(both("job.yaml --only hold,release --reach '{ facts: { hold-released: 1 } }'"));
  expect(await json('merge 1.json 2.json')).toMatchObject({ status: 0, reached: true, depth: 1 });
});

describe('fuzz', () => {
  const from = parseScenario(CANCEL);
  const campaign = { from, seed: 100, runs: 120, workers: 1, only: ['crash', 'fault:stop-job'], longest: 90_000 };
  const isInBounds = (step) => (step.kind === 'crash' ? step.for <= 90_000 : step.call === 'stop-job' && !step.for);

  test('gives a worst case within its bounds, which its story and its seed repeat', async () => {
    const {
      ok,
      worstCases: [{ longest, seed, story }],
    } = await fuzz(campaign);
    expect([ok, longest > 90_000, added(story, 2).every(isInBounds)]).toEqual([true, true, true]);
    expect(simulate(parseScenario(story)).worstCases[0].longest).toBe(longest);
    const replay = `replay ${seed} --scenario cancel.yaml --only crash,fault:stop-job --longest 90s`;
    expect((await workspace(FILES).json(replay)).worstCases[0].longest).toBe(longest);
  });

  test("shrinks a broken claim within its bounds, and keeps the story's own steps", async () => {
    const within = { ...from.within, for: 60_000 };
    const [{ invariant, story }] = (await fuzz({ ...campaign, from: { ...from, within } })).failures;
    expect([invariant, added(story, 2).every(isInBounds)]).toEqual(['within', true]);
    expect(parseScenario(story)).toMatchObject({ job: from.job, within });
    expect(parseScenario(story).steps.slice(0, 2)).toEqual(from.steps);
    expect(() => assertScenario(parseScenario(story))).toThrow('✗ within');
  });

  test('keeps to its bounds on a stack too', async () => {
    const {
      made,
      worstCases: [{ story }],
    } = await fuzz({ ...campaign, stack: 'slurm', runs: 10 });
    expect(made).toContain('crash');
    expect(added(story, 2).every(isInBounds)).toBe(true);
  });

  test('makes nothing but what it was asked for, in any run', async () => {
    const harness = sharedHarness();
    const bounds = { only: ['outage', 'pause:find', 'request-lost', 'lose-node'], longest: 20_000 };
    const steps = await playing(true, () =>
      Array.from({ length: 150 }, (_, seed) =>
        retell(seed, harness, { from, stack: seed < 8 ? 'slurm' : undefined, sieve: narrowingOf(bounds) }).steps.slice(
          2,
        ),
      ).flat(),
    );
    const kinds = new Set(steps.map((step) => step.is ?? step.kind));
    expect([...kinds].sort()).toEqual(['lose-node', 'outage', 'pause', 'request-lost', 'until', 'wait']);
    expect(Math.max(...steps.map((step) => (step.kind === 'wait' ? 0 : (step.for ?? 0))))).toBe(20_000);
  });

  test('says what it never made, and refuses a campaign that made nothing', async () => {
    const { json } = workspace();
    expect(await json('fuzz --runs 20 --only crash,unblock')).toMatchObject({ status: 0, neverMade: ['unblock'] });
    await expect(fuzz({ runs: 20, only: ['unblock'] })).rejects.toThrow('made no disturbance');
  });

  test('gives the first seed that reaches each probe', async () => {
    const { probes, probeSeeds } = await fuzz({ seed: 1, runs: 60, workers: 1 });
    expect(Object.keys(probeSeeds).sort()).toEqual(
      Object.keys(probes)
        .filter((name) => probes[name] > 0)
        .sort(),
    );
    const runs = Array.from({ length: 60 }, (_, index) => simulate(scenarioOfSeed(1 + index)).probes);
    for (const name of Object.keys(probeSeeds).filter((each) => each.startsWith('fault/')))
      expect(probeSeeds[name], name).toBe(1 + runs.findIndex((counts) => counts[name] > 0));
  });
});

test('a generated story carries the claims that were asked for, and shrinks to one that breaks them', () => {
  const stories = scenarioArbitrary({ job: {}, world: {}, never: { state: 'cancelled' } });
  const {
    counterexample: [story],
    errorInstance,
  } = fc.check(fc.property(stories, assertScenario), { seed: 1 });
  expect(story.steps.map(({ kind }) => kind)).toEqual(['cancel']);
  expect(errorInstance.message).toContain('✗ never');
});

describe('a setup that sets an invariant aside', () => {
  const OPENED = 'steps: [until: { lands: start }, admin-open]';

  test('is named in the verdict of a merge, in its JSON and in its JUnit file', async () => {
    const { shell, read } = workspace({
      'opened.yaml': OPENED,
      'setup.mjs':
        "export const waives = ['only-canonical-runs']; export const replaces = { 'hold-order': () => true };",
    });
    const { status, stdout } = await shell(`dispatch-sim run opened.yaml --setup setup.mjs
      dispatch-sim check opened.yaml --disturbances 0 --setup setup.mjs
      for i in 1 2; do dispatch-sim fuzz --seed 1 --runs 4 --shard $i/2 --setup setup.mjs --json > $i.json; done
      dispatch-sim merge 1.json 2.json --junit junit.xml`);
    expect(status).toBe(0);
    expect(stdout.match(/The setup waives only-canonical-runs. The setup replaces hold-order./g)).toHaveLength(3);
    expect(stdout).not.toContain('never reached');
    expect(JSON.parse(read('1.json'))).toMatchObject({ waived: ['only-canonical-runs'], replaced: ['hold-order'] });
    expect(read('junit.xml')).toMatch(/skipped="2".*<skipped message="only-canonical-runs is waived/s);
  });

  test('is one of those that a changed next is not held to, unless the setup replaces it', () => {
    const changed = { next: (...args) => next(...args), replaces: { 'facts-true': () => true } };
    const { waived } = simulate(parseScenario('steps: []'), { setup: changed });
    expect(waived).toEqual([
      ...['escalations-true', 'escalations-on-time', 'back-off-respected'],
      ...['steps-justified', 'steps-on-time'],
    ]);
    expect(simulate(parseScenario('steps: []'), { setup: { next, invariants: { any: () => true } } }).waived).toEqual(
      [],
    );
  });

  test('has its own judged under that name, and a failure needs it', async () => {
    const setup = { replaces: { 'only-canonical-runs': ({ scheduler }) => scheduler.executions < 2 } };
    expect(simulate(parseScenario(OPENED)).violation.invariant).toBe('only-canonical-runs');
    expect(simulate(parseScenario(OPENED), { setup })).toMatchObject({ ok: true, replaced: ['only-canonical-runs'] });
    const [{ invariant, story }] = (await fuzz({ seed: 1, runs: 200, setup })).failures;
    expect(simulate(parseScenario(story), { setup }).violation.invariant).toBe(invariant);
    expect(() => simulate(parseScenario(story))).toThrow('needs the invariant "replaced only-canonical-runs"');
  });

  test.each([
    [{ waives: ['gate-wait'] }, 'did you mean "gate-waits"'],
    [{ waives: 'gate-waits' }, 'as a list'],
    [{ waives: ['no-crash'] }, 'a run does not go on'],
    [{ waives: ['gate-waits'], replaces: { 'gate-waits': () => true } }, 'both waives and replaces'],
    [{ replaces: { mine: () => true } }, 'unknown invariant "mine"'],
  ])('is refused if it is %j', (setup, message) => {
    expect(() => simulate({ steps: [] }, { setup })).toThrow(message);
  });
});
