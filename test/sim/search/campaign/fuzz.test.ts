import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createHarness } from '../../../../dist/sim/drivers/setup/setup.js';
import { fuzz } from '../../../../dist/sim/search/campaign/fuzz.js';
import { mergeShards } from '../../../../dist/sim/search/campaign/merge.js';
import { SeedRunner } from '../../../../dist/sim/search/campaign/seed-runner.js';
import { seedsOf } from '../../../../dist/sim/search/campaign/seeds.js';
import { runSeed } from '../../../../dist/sim/search/fuzz/seed.js';
import { essenceOf, nextThat, workspace } from '../../cli/workspace.js';

const MUTANT = 'budget-off-by-one';

async function inShards(of, options) {
  const shards = Array.from({ length: of }, (_, index) => fuzz({ ...options, shard: { index: of - index, of } }));
  return (await Promise.all(shards)).map((result) => ({ file: `${result.shard.index}.json`, result }));
}

test('run i has seed S + i, and a campaign is the sum of its runs, repeats aside', async () => {
  const harness = createHarness({ probes: true });
  const runs = Array.from({ length: 40 }, (_, index) => runSeed(7 + index, harness));
  const digest = runs.reduce((sum, run) => (sum + BigInt(`0x${run.digest}`)) % 2n ** 64n, 0n);
  expect(await fuzz({ seed: 7, runs: 40 })).toMatchObject({
    ...{ runs: 40, repeated: 1, stopped: 'runs', probes: harness.probes },
    events: runs.reduce((sum, { events }) => sum + events, 0),
    digest: digest.toString(16).padStart(16, '0'),
  });
});

test('workers load the setup, and change nothing in the result', async () => {
  const { path } = workspace({
    'setup.mjs': `import { isMainThread } from 'node:worker_threads';
      export const probes = { 'in-a-worker': { rest: () => !isMainThread } };`,
  });
  const campaign = { seed: 1, setup: path('setup.mjs'), outcomes: true };
  const interruption = new AbortController();
  const onProgress = ({ probes }) => probes['in-a-worker'] > 50 && interruption.abort();
  const two = await fuzz({ ...campaign, time: 150_000, workers: 2, signal: interruption.signal, onProgress });
  const one = await fuzz({ ...campaign, runs: two.runs, workers: 1 });
  expect(two.stopped).toBe('interrupted');
  expect(essenceOf({ ...two, probes: { ...two.probes, 'in-a-worker': 0 } })).toEqual(essenceOf(one));
});

test('the first failure ends a campaign, though a later one is found sooner', async () => {
  const sweep = (workers) => {
    const seeds = { first: 1, runs: 1e6 };
    return new SeedRunner({ assignment: { seed: 1, mutant: MUTANT }, seeds, workers, workersAfter: 0 }).run();
  };
  const [one, three] = [await sweep(1), await sweep(3)];
  expect(three).toEqual(one);
  expect(one.failures).toMatchObject([{ seed: one.runs, invariant: 'budget-respected' }]);
});

test.each([
  ['clean', { runs: 30, outcomes: true }],
  ['with one run for each shard', { runs: 3 }],
  ['that stops at a failure', { runs: 300, mutant: MUTANT }],
  ['that keeps going', { runs: 12, mutant: 'open-before-canonical', keepGoing: true }],
])('the shards of a campaign %s merge into the whole', async (_, options) => {
  const whole = await fuzz({ seed: 1, ...options });
  expect(essenceOf(mergeShards(await inShards(3, { seed: 1, ...options })))).toEqual(essenceOf(whole));
});

test('merging refuses shards that are missing, repeated or of another campaign', async () => {
  const [second, first] = await inShards(2, { seed: 1, runs: 2 });
  const [otherSeed] = await inShards(2, { seed: 2, runs: 2 });
  const [ofThree] = await inShards(3, { seed: 1, runs: 3 });
  expect(() => mergeShards([first])).toThrow('missing: 2/2');
  expect(() => mergeShards([first, second, second])).toThrow('shard 2/2 is given twice');
  expect(() => mergeShards([first, otherSeed])).toThrow('differ in seed (1 and 2)');
  expect(() => mergeShards([first, ofThree])).toThrow('one is of 2 shards and the other of 3');
});

test('shards that only time ends share no seed', () => {
  const [first, second] = [1, 2].map((index) => seedsOf(5, undefined, { index, of: 2 }));
  expect([first.first, first.first + first.runs]).toEqual([5, second.first]);
});

test('a campaign that keeps going counts every failure, and saves only the first few', async () => {
  const { path } = workspace();
  const setup = { invariants: { '../no rest': { rest: () => 'It came to rest.' } } };
  const result = await fuzz({ seed: 1, runs: 20, keepGoing: true, setup, out: path('out') });
  expect(result).toMatchObject({ runs: 20, violations: { '../no rest': 20 } });
  expect(readdirSync(path('out'))).toEqual(['no-rest-1.yaml', 'no-rest-2.yaml', 'no-rest-3.yaml']);
});

test('a saved failure never overwrites another, and is printed if it cannot be saved', async () => {
  const { path, read } = workspace({ 'no-crash-1.yaml': 'mine', 'crash.mjs': nextThat('throw 1') });
  const failure = async (out) => (await fuzz({ seed: 1, setup: path('crash.mjs'), out })).failures[0];
  const saved = await failure(path('.'));
  expect([read('no-crash-1.yaml'), read('no-crash-1-2.yaml')]).toEqual(['mine', saved.story]);
  const unsaved = await failure(path('no-crash-1.yaml'));
  expect(unsaved.scenario).toBeNull();
  expect(unsaved.report).toContain(saved.story.trimEnd());
  expect(unsaved.replay).toContain(`replay 1 --setup ${path('crash.mjs')}`);
});

test('a run that does not repeat is a failure that names the first event that differs', async () => {
  const { path } = workspace({ 'setup.mjs': nextThat('if (calls === 1) return []') });
  const { failures } = await fuzz({ seed: 1, runs: 1, setup: path('setup.mjs') });
  expect(failures).toMatchObject([{ seed: 1, invariant: 'deterministic' }]);
  expect(failures[0].message).toMatch(/at event #\d+: first ".*next gives \[\]", then ".*next gives \[\w/);
});

test('a throw, in the core or in a hook, is a failure with its seed', async () => {
  const fail = () => {
    throw new Error('boom');
  };
  for (const setup of [{ next: fail }, { invariants: { mine: { rest: fail } } }]) {
    const { failures } = await fuzz({ seed: 4, runs: 9, setup });
    expect(failures).toMatchObject([{ seed: 4, invariant: 'no-crash', message: expect.stringContaining('boom') }]);
  }
});

test('a worker that cannot load the setup ends the campaign with the cause', async () => {
  const { path } = workspace({
    'setup.mjs': `import { isMainThread } from 'node:worker_threads';
      export const probes = { always: () => true };
      if (!isMainThread) throw new Error('not here');`,
  });
  await expect(fuzz({ time: 50_000, workers: 2, setup: path('setup.mjs') })).rejects.toThrow(/worker failed.*not here/);
});

test('a story whose own steps fail does not make a clean campaign', async () => {
  const { failures } = await fuzz({ seed: 1, runs: 5, from: { steps: [{ kind: 'release' }] } });
  expect(failures).toMatchObject([{ invariant: 'story-plays', message: expect.stringContaining('refused') }]);
});

test.each([{ runs: 0 }, { seed: -1 }, { seed: 2 ** 53 - 2 }, { workers: 0.5 }, { time: 0 }, { mutant: 'nobody' }])(
  'the library refuses %o',
  async (options) => {
    await expect(fuzz(options)).rejects.toThrow(Object.keys(options)[0]);
  },
);
