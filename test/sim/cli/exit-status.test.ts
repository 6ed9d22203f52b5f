import { existsSync, readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { workspace } from './workspace.js';

// Status 0 means that what was asked for was checked, and held.

const SAYS_WHEN_PLAYING = "export const probes = { playing: { rest: () => void console.error('playing') } };";
const FALSE_STORY = 'steps: [cancel]\nexpect: { state: succeeded }';

test('shards whose saved stories failed do not merge into a pass', async () => {
  const { shell, sim } = workspace({ 'saved/story.yaml': FALSE_STORY });
  await shell(`dispatch-sim fuzz --seed 1 --runs 2 --shard 1/2 --regressions saved --json > 1.json || true
    dispatch-sim fuzz --seed 1 --runs 2 --shard 2/2 --json > 2.json`);
  const { status, stdout } = await sim('merge 1.json 2.json');
  expect(status).toBe(1);
  expect(stdout).toMatch(/^✗.*a saved story failed.*saved\/story.yaml:2/s);
});

test('a merge requires the probes that a shard was told to require', async () => {
  const { shell, sim } = workspace();
  await shell('dispatch-sim fuzz --seed 1 --runs 1 --require-probes --json > 1.json || true');
  expect(await sim('merge 1.json')).toMatchObject({ status: 1, stdout: expect.stringContaining('never reached') });
});

test.each(['SIGTERM', 'SIGINT'])('a campaign that %s cuts short is no pass, alone or merged', async (signal) => {
  const { launch, write, sim, read } = workspace({ 'setup.mjs': SAYS_WHEN_PLAYING });
  const { child, output, ended } = launch('fuzz --runs 1e8 --workers 1 --setup setup.mjs --json --junit fuzz.xml');
  await vi.waitFor(() => expect(output.stderr).toContain('playing'), 30_000);
  child.kill(signal);
  const { status, stdout } = await ended;
  expect([status, JSON.parse(stdout).ok]).toEqual([3, false]);
  expect(read('fuzz.xml')).toContain('errors="1"');
  write('shard.json', stdout);
  expect(await sim('merge shard.json')).toMatchObject({ status: 3, stdout: expect.stringMatching(/^\? Interrupted/) });
});

test('a reader that leaves early changes neither the status nor what is saved', async () => {
  const { launch, path } = workspace();
  const { child, ended } = launch('fuzz --mutant budget-off-by-one --workers 1');
  child.stdout.destroy();
  expect((await ended).status).toBe(1);
  expect(readdirSync(path('failures'))).toHaveLength(1);
});

test.runIf(existsSync('/dev/full'))('a verdict that cannot be written is no violation', async () => {
  const { status, stderr } = await workspace().shell('dispatch-sim fuzz --runs 1 --json > /dev/full');
  expect([status, stderr]).toEqual([2, expect.stringContaining('cannot be written')]);
});

test('a toggle takes the usual words for true and false, and no others', async () => {
  const { sim } = workspace();
  const results = await Promise.all(
    ['1', 'yes', 'no', 'maybe'].map((word) => sim(`fuzz --runs 1 --require-probes=${word}`)),
  );
  expect(results.map(({ status }) => status)).toEqual([1, 1, 0, 2]);
  expect(JSON.parse((await sim('fuzz --runs 0 --json=1')).stdout).error).toContain('--runs');
});

test.each([
  ['check --only release', 'no run gives the chance for release'],
  ['check settled.yaml', 'the story leaves nothing to disturb'],
  ['fuzz --seed 1 --runs 1 --shard 2/2', 'too few for 2 shards'],
  ['mutants never-retire --disturbances 1', 'goes with --smallest-k'],
  ['mutants never-retire --setup false.mjs', 'breaks never with no mutant'],
  ['run settled.yaml --setup exits.mjs', 'before there was a verdict'],
  ['fuzz --time 1h --setup throws.mjs', 'unexpected error: later'],
])('%s would check nothing, and is refused', async (command, cause) => {
  const { sim } = workspace({
    'settled.yaml': 'steps: [wait: 1d]',
    'false.mjs': 'export const invariants = { never: () => false };',
    'exits.mjs': 'export const probes = { always: () => true }; process.exit(0);',
    'throws.mjs': "export const probes = { always: () => true }; setTimeout(() => { throw new Error('later'); });",
  });
  expect(await sim(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

test('a check says which of the disturbances that were named it never made', async () => {
  const { status, coverage } = await workspace().json('check --disturbances 1 --only hold,release');
  expect([status, coverage.disturbances, coverage['never made']]).toEqual([
    0,
    ['hold'],
    [expect.stringMatching(/^release:/)],
  ]);
});

test("a story's text cannot become markup in a JUnit file", async () => {
  const { sim, read } = workspace({ 'story.yaml': `name: "a]]>b]]><b>&amp;\\u0001"\n${FALSE_STORY}` });
  await sim('run story.yaml --junit run.xml');
  expect(read('run.xml')).not.toMatch(/<b>|CDATA/);
  expect(read('run.xml')).toContain('✗ a]]&gt;b]]&gt;&lt;b&gt;&amp;amp;');
});

test('a story that reaches the limit of events fits in a small heap', async () => {
  const { shell } = workspace({ 'story.yaml': 'steps: [{outage: {of: scheduler, for: 3000d}}, wait: 3000d]' });
  expect(await shell('NODE_OPTIONS=--max-old-space-size=600 dispatch-sim run story.yaml')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/more than 5000000 events.*the last events/s),
  });
}, 180_000);

test('a save that fails leaves no file, and the story is printed', async () => {
  const { shell, path } = workspace();
  const { status, stdout } = await shell(
    "trap '' XFSZ; ulimit -f 0; dispatch-sim fuzz --seed 1 --mutant budget-off-by-one",
  );
  expect([status, readdirSync(path('failures'))]).toEqual([1, []]);
  expect(stdout).toMatch(/could not be saved.*violates: budget-respected/s);
});

test('a campaign that keeps going saves each failure while it runs', async () => {
  const { launch, path } = workspace();
  launch('fuzz --seed 1 --time 1h --workers 1 --keep-going --mutant budget-off-by-one');
  await vi.waitFor(() => expect(readdirSync(path('failures')).join()).toContain('budget-respected'), 30_000);
});
