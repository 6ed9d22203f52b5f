import { expect, test } from 'vitest';
import { nextThat, workspace } from './workspace.js';

// What a command does not check, it refuses or says.

test('the last mention of a toggle wins', async () => {
  const { json } = workspace();
  const mentions = [
    '--no-require-probes --require-probes',
    '--require-probes --no-require-probes',
    '--require-probes false',
  ];
  const results = await Promise.all(mentions.map((flags) => json(`fuzz --runs 1 ${flags}`)));
  expect(results.map(({ status }) => status)).toEqual([1, 0, 0]);
});

test.each([
  ['check --with merging --without merging', '', 'both with and without merging'],
  ['fuzz --setup given.mjs', 'export const invariants = {};', 'adds nothing'],
  [
    'fuzz --setup given.mjs',
    "import { nextWith } from 'dispatch-sim'; export const next = nextWith({});",
    'adds nothing',
  ],
  ['mutants never-retire --setup given.mjs', nextThat(''), "leave the setup's next untested"],
  ['run given.yaml', 'violates: one-sub', '--setup'],
  ['run given.yaml', 'job: { rules: [{ on: host, do: hold }] }', '"host"; valid here'],
  ['run given.yaml', 'job: { rules: [{ on: lsot, do: hold }] }', 'did you mean "lost"'],
  ['run given.yaml', 'job: { rules: [{ on: lost, do: requeue }] }', '"requeue"; valid here'],
])('%s is refused (%#)', async (command, text, cause) => {
  const { sim } = workspace({ 'given.mjs': text, 'given.yaml': text });
  expect(await sim(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

test('shards of another release, or with other time limits, do not merge', async () => {
  const { shell, sim } = workspace({ 'old.json': '{ "campaign": { "version": "0.0.1" }, "regressions": 1 }' });
  await shell('for i in 1 2; do dispatch-sim fuzz --seed 1 --runs 2 --time $i\\m --shard $i/2 --json > $i.json; done');
  expect((await sim('merge 1.json 2.json')).stderr).toContain('differ in time (1m and 2m)');
  expect((await sim('merge old.json')).stderr).toMatch(/written by release 0.0.1, and this is \d/);
});

test.each([
  ['fuzz --runs 1 --regressions empty', /saved stories +none was played/],
  ['check --disturbances 0', /disturbances +none was made\n/],
  [
    'check --disturbances 0 --setup next.mjs --with merging',
    /if what you promise.*assumed +the setup reads nothing that merging/s,
  ],
  ['run mutant.yaml --mutant none', /mutant.yaml:2: violates was not checked/],
  ['run optional.yaml', /no request matched this optional fault/],
])('%s passes, and says what it left out', async (command, words) => {
  const { sim } = workspace({
    'empty/.gitkeep': '',
    'next.mjs': nextThat(''),
    'mutant.yaml': 'mutant: never-retire\nviolates: progress',
    'optional.yaml': 'steps: [fault: { call: requeue, is: refused, optional: true }]',
  });
  expect(await sim(command)).toMatchObject({ status: 0, stdout: expect.stringMatching(words) });
});

test("among saved failures, a mutant's story with no violates is held to its expect", async () => {
  const { sim } = workspace({ 'saved/story.yaml': 'mutant: never-retire\nexpect: { state: failed }' });
  expect((await sim('fuzz --runs 1 --regressions saved')).status).toBe(1);
});

test("beside a setup's next, mutants tries those that apply and names the rest", async () => {
  const { json } = workspace({ 'next.mjs': nextThat('') });
  const { status, mutants, inapplicable } = await json('mutants --setup next.mjs --harm-runs 0 --workers 1');
  expect([status, mutants.length > 0]).toEqual([3, true]);
  expect(inapplicable).toContain('never-retire');
});
