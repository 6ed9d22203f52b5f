import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ownCluster } from './cluster.js';

describe.concurrent('a private cluster', () => {
  test('keeps its daemons through reconfigures, and can be brought up in the midst of one', async (context) => {
    const cluster = await ownCluster({ nodes: 1 });
    context.onTestFinished(cluster.stop, 90_000);
    const pids = () =>
      ['slurmctld', 'slurmd-n1'].map((name) => readFileSync(join(cluster.folder, 'run', `${name}.pid`)));
    const before = pids();
    for (const _ of [1, 2]) {
      await cluster.purge();
      await cluster.restoreNodes();
    }
    expect(pids()).toEqual(before);
  });

  test("that cannot start fails with its daemon's own words", async () => {
    await expect(ownCluster({ settings: ['NoSuchSetting=1'] })).rejects.toThrow(/NoSuchSetting.*slurmctld has exited/s);
  });
});
