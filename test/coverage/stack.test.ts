import { expect, test } from 'vitest';
import { createHarness } from '../../sim/drivers/setup/setup.js';
import { playing } from '../../sim/drivers/worlds.js';
import { runSeed } from '../../sim/search/fuzz/seed.js';

const RUNS = Number(process.env.COVERAGE_RUNS ?? 2000);

test(`${RUNS} runs on the Slurm stack are clean`, async () => {
  const harness = createHarness();
  for (let seed = 1; seed <= RUNS; seed++) {
    const { failures } = await playing(true, () => runSeed(seed, harness, { stack: 'slurm' }));
    expect(failures, `seed ${seed}`).toEqual([]);
  }
});
