import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { SlurmBackend } from '../../src/adapters/slurm/index.js';
import { idOf } from '../../src/adapters/slurm/marks.js';
import { ownCluster, type Shape, scratchFolder } from './cluster.js';

export { idOf };

/** The conformance suite's fixture, on the shared cluster unless an environment names another. */
export async function backendFixture({ onTestFinished }, environment = process.env) {
  const backend = await SlurmBackend.connect({ namespace: 'tests', environment, listingInterval: 100 });
  const job = `job-${randomUUID()}`;
  const directory = scratchFolder();
  const work = (command: string) => ({ script: `#!/bin/sh\n${command}\n`, directory });
  onTestFinished(async () => void (await backend.stopJob(job, { signal: AbortSignal.timeout(30_000) })));
  return {
    backend,
    job,
    directory,
    work: { short: work('true'), long: work('exec sleep 600'), failing: work('exit 3') },
    elapse: (duration: number) => sleep(duration),
    startsWithin: 4000,
  };
}

/** The same on a cluster of its own, with what only a cluster's owner can do. */
export async function clusterFixture(context, shape: Shape = {}) {
  const cluster = await ownCluster(shape);
  context.onTestFinished(cluster.stop, 90_000);
  const fixture = await backendFixture(context, cluster.environment);
  return {
    ...fixture,
    cluster,
    async addForeignObject() {
      await cluster.slurm('sbatch', ['--hold', `--job-name=${fixture.job}`, '--wrap=true']);
    },
    async adminHold(ref: string) {
      await cluster.slurm('scontrol', ['hold', idOf(ref)]);
    },
    async loseNode({ nodes }) {
      // Slurm shows a job as running before its node has launched it.
      while (readdirSync(fixture.directory).length === 0) await sleep(100);
      await sleep(1000);
      cluster.killNode(nodes[0]);
      // Until now, no stall of the machine could pass for a lost node.
      await cluster.configure('SlurmdTimeout=15');
    },
    restoreNode: cluster.restoreNodes,
    purge: cluster.purge,
  };
}
