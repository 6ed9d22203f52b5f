import { expect, test } from 'vitest';
import { nextThat, workspace } from './workspace.js';

const NO_ZOMBIE = "export const invariants = { 'no-zombie': (world) => world.scheduler.zombies.length === 0 };";

test.each([
  ['invariant', NO_ZOMBIE, 'the invariant "no-zombie"'],
  ['next', nextThat("if (job.cancelledAt !== undefined) throw new Error('boom')"), "a setup's next"],
])("a failure of a setup's %s is refused without that setup", async (_, setup, need) => {
  const { json, sim } = workspace({ 'setup.mjs': setup });
  const [{ scenario }] = (await json('fuzz --seed 1 --setup setup.mjs')).failures;
  const commands = [
    `run ${scenario}`,
    `replay ${scenario}`,
    `check ${scenario}`,
    'fuzz --runs 1 --regressions failures',
  ];
  for (const result of await Promise.all(commands.map(sim)))
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(`the story needs ${need}`) });
  expect((await sim(`run ${scenario} --setup setup.mjs`)).status).toBe(1);
});

test('a saved failure passes on a fixed core, and is said to reach its fault no longer', async () => {
  // The mistake makes a call that the real core does not, and the fault takes that call.
  const { json, sim } = workspace({
    'broken.mjs': `import { next as real } from 'dispatch-sim';
      export const next = (job, ...rest) => (job.latest ? real(job, ...rest) : [{ kind: 'stop', ref: '9' }, ...real(job, ...rest)]);
      export const invariants = { mine: { faulted: { stop: (_, { request }) => request.ref === '9' && 'It was disturbed.' } } };`,
    'fixed.mjs': "export { next } from 'dispatch-sim'; export { invariants } from './broken.mjs';",
  });
  expect((await json('fuzz --seed 1 --setup broken.mjs')).failures).toMatchObject([{ invariant: 'mine' }]);
  for (const command of ['run failures', 'fuzz --runs 1 --regressions failures']) {
    expect(await sim(`${command} --setup fixed.mjs`)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/mine-\d+.yaml:\d+: the story no longer reaches this fault/),
    });
  }
});

test('a failure that release 0.1.0 saved needs its invariant, and not its fault', async () => {
  const { sim } = workspace({
    'setup.mjs': NO_ZOMBIE,
    'old.yaml': `name: A story that breaks no-zombie
about: It returned false. Found by fuzz, with seed 6.
steps:
  - fault: { call: requeue, part: 2, is: request-lost }`,
  });
  expect(await sim('run old.yaml')).toMatchObject({ status: 2, stderr: expect.stringContaining('"no-zombie"') });
  expect(await sim('run old.yaml --setup setup.mjs')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('no longer'),
  });
});
