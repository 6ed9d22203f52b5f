import { createHarness } from '../../../dist/sim/drivers/setup/setup.js';
import { discardDatabase } from '../../../dist/sim/drivers/stack/disk.js';
import { playing } from '../../../dist/sim/drivers/worlds.js';
import { withWatchdog } from '../../../dist/sim/engine/watchdog.js';
import { runSeed } from '../../../dist/sim/search/fuzz/seed.js';

/** In ms: hundreds of times what a run takes. */
const ENDLESS = 10_000;
const harness = createHarness();
const OPTIONS = { stack: 'slurm', digest: false };

export { playing };

export function* campaignOf(runs) {
  for (let seed = 0; seed < runs; seed++) {
    const run = runSeed(seed, harness, OPTIONS);
    yield { seed, run: { ok: run.ok, failures: run.failures, events: run.world.stack.events } };
  }
}

/** What the first of these runs to fail says. */
export function failureAmong(seeds) {
  // The last mutant may have made it.
  discardDatabase();
  for (const seed of seeds) {
    try {
      const run = withWatchdog(ENDLESS, () => runSeed(seed, harness, OPTIONS));
      if (!run.ok) return { seed, message: run.failures?.[0].message ?? 'the run never ends' };
    } catch (error) {
      return { seed, message: String(error) };
    }
  }
  return undefined;
}
