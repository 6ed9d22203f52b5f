import { expect, test, vi } from 'vitest';
import { nextThat, workspace } from './workspace.js';

test('a failure under a mutant is saved so that run passes it, replay shows it, and later campaigns stay clean', async () => {
  const { json } = workspace();
  const found = await json('fuzz --seed 1 --mutant budget-off-by-one');
  const [{ seed, scenario }] = found.failures;
  const violation = { invariant: 'budget-respected' };
  expect(found).toMatchObject({ status: 1, runs: seed, failures: [violation] });
  expect(scenario).toBe(`failures/budget-respected-${seed}.yaml`);
  const [run, file, ofSeed, later, plain] = await Promise.all([
    json('run failures'),
    json(`replay ${scenario}`),
    json(`replay ${seed} --mutant Budget_Off_By_One`),
    json('fuzz --seed 9 --runs 1 --regressions failures'),
    json('replay 9'),
  ]);
  expect(run).toMatchObject({ status: 0, passed: 1 });
  for (const replayed of [file, ofSeed]) expect(replayed).toMatchObject({ status: 1, violation });
  expect(plain).toMatchObject({ status: 0, violation: null });
  expect(later).toMatchObject({ status: 0, runs: 1, digest: plain.digest, regressions: { passed: 1 } });
});

test("the printed command reproduces a failure of a user's next, and the saved story fails the next campaign", async () => {
  const setup = nextThat("console.log('noise'); if (job.cancelledAt !== undefined) throw new Error('boom')");
  const { shell, json, read } = workspace({ "it's.mjs": setup });
  const { failures } = await json("fuzz --seed 1 --setup it's.mjs --out $x");
  const [replayed, later] = await Promise.all([
    shell(failures[0].replay),
    json("fuzz --seed 1 --runs 1 --setup it's.mjs --regressions $x"),
  ]);
  expect(replayed).toMatchObject({ status: 1, stdout: expect.stringContaining('threw: boom') });
  expect(read('timeline.html')).toContain('no-crash');
  expect(later).toMatchObject({ status: 1, regressions: { failed: 1 } });
});

test('--require-probes fails a campaign that misses a probe, and names it', async () => {
  const { sim } = workspace({ 'setup.mjs': 'export default { probes: { unreachable: () => false } };' });
  expect(await sim('fuzz --runs 1 --require-probes --setup setup.mjs')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^Fuzzing with --seed \d+\n.*never reached.*unreachable/s),
  });
});

test('Ctrl-C reports what was done, and keeps what was found', async () => {
  const { launch, read } = workspace({
    'setup.mjs': "export const invariants = { restless: { rest: () => (console.log('seen'), 'It came to rest.') } };",
  });
  const { child, output, ended } = launch('fuzz --time 1h --workers 1 --keep-going --setup setup.mjs --json');
  await vi.waitFor(() => expect(output.stderr).toContain('seen'), 20_000);
  child.kill('SIGINT');
  const { status, stdout } = await ended;
  const { stopped, failures } = JSON.parse(stdout);
  expect([status, stopped, read(failures[0].scenario)]).toEqual([1, 'interrupted', failures[0].story]);
});

test('mutants gives the invariant that kills each, and ends with 1 if one survives', async () => {
  const { json } = workspace();
  expect(await json('mutants open-before-canonical restore-on-stale-find --runs 2')).toMatchObject({
    status: 1,
    mutants: [
      { name: 'open-before-canonical', killed: true, invariant: 'steps-justified', seconds: expect.any(Number) },
      { name: 'restore-on-stale-find', killed: false, invariant: null, runs: 2 },
    ],
  });
});

test("the command of an unsaved failure leaves out the story's mutant, as the campaign did", async () => {
  const { json } = workspace({ 'story.yaml': 'mutant: never-retire\nsteps: [release]' });
  const { campaign, failures } = await json('fuzz story.yaml --seed 1 --mutant none');
  expect(campaign.mutant).toBeNull();
  expect(failures[0].replay).toContain('replay story.yaml --mutant none');
});

test('--regressions takes one file too', async () => {
  const { json } = workspace({ 'story.yaml': 'steps: [cancel]' });
  expect(await json('fuzz --runs 1 --regressions story.yaml')).toMatchObject({ regressions: { passed: 1 } });
});
