import { expect, test } from 'vitest';
import { sharedHarness } from '../../../../dist/sim/drivers/setup/setup.js';
import { fuzz, parseScenario } from '../../../../dist/sim/index.js';
import { FORFEITS } from '../../../../dist/sim/judge/forfeits.js';
import { INVARIANTS } from '../../../../dist/sim/judge/invariants/index.js';
import { runSeed } from '../../../../dist/sim/search/fuzz/seed.js';
import { workspace } from '../../cli/workspace.js';

test.each(Object.keys(FORFEITS))('with %s, runs break the assumption and keep the other promises', (breaking) => {
  const runs = Array.from({ length: 60 }, (_, seed) => runSeed(seed, sharedHarness(), { breaking }));
  expect(runs.flatMap(({ failures }) => failures)).toEqual([]);
  expect(runs.filter(({ brokenAssumption }) => brokenAssumption).length).toBeGreaterThan(3);
  expect(Object.keys(INVARIANTS)).toEqual(expect.arrayContaining(FORFEITS[breaking]));
});

test('the verdict says what was not judged', async () => {
  const { stdout, status } = await workspace().sim('fuzz --seed 1 --runs 5 --breaking opened-gates');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /no violation of the promises that should survive opened-gates.*not judged +only-canonical-runs/s,
  );
});

test('a mistake still fails, and its story and its command keep the breach', async () => {
  const { failures } = await fuzz({ seed: 1, runs: 100, breaking: 'stale-reads', mutant: 'call-before-commit' });
  expect(parseScenario(failures[0].story).world.breaking).toBe('stale-reads');
  expect(failures[0].replay).toContain('--breaking stale-reads');
});

test.each([{ from: { steps: [] } }, { stack: 'slurm' }])('it is refused with %o', async (options) => {
  await expect(fuzz({ breaking: 'late-calls', ...options })).rejects.toThrow('random worlds with no stack');
});
