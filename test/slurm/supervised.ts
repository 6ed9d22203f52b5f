import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { SlurmBackend } from '../../src/adapters/slurm/index.js';
import { idOf } from '../../src/adapters/slurm/marks.js';
import { createDispatch } from '../../src/index.js';
import { ownCluster, type Shape, scratchFolder } from './cluster.js';

export const eventually = <Value>(check: () => Value) => vi.waitFor(check, { timeout: 120_000, interval: 300 });

/** A script's line that lasts until the test calls `letGo`. */
export const UNTIL_LET_GO = 'until [ -e go ]; do sleep 0.3; done';

/** One job with the library's defaults, but for a short poll. Its script's output goes to `log`. */
export async function jobOn({ onTestFinished }, environment = process.env, options = {}) {
  const backend = await SlurmBackend.connect({ namespace: 'tests', environment, listingInterval: 200, ...options });
  const failures: string[] = [];
  const onFailure = (_job, { kind }, { reason }) => failures.push(`${kind}: ${reason}`);
  // On a starved machine, a start that timed out would keep the job from settling for ten minutes.
  const roles = createDispatch({ backend, poll: 400, replyTimeout: 60_000, onFailure });
  const id = `job-${randomUUID()}`;
  const directory = scratchFolder();
  const path = (name: string) => join(directory, name);
  const status = () => roles.observer.get(id);
  const reaches = (part) =>
    eventually(async () => {
      const now = await status();
      expect(now).toMatchObject(part);
      return now;
    });
  const log = () => (existsSync(path('log')) ? readFileSync(path('log'), 'utf8') : '');
  return {
    ...roles,
    ...{ backend, id, path, status, reaches, failures, log },
    submit(body: string, sbatch: string[] = [], policy = {}) {
      const work = { script: `#!/bin/bash\nexec >>log\n${body}\n`, directory, options: sbatch };
      return roles.operator.submit({ id, work, ...policy });
    },
    /** `settled` is the status once the job has settled, and `stop` takes the supervisor away. */
    supervise() {
      const controller = new AbortController();
      const run = roles.supervisor.run(id, { signal: controller.signal });
      const over = run.catch(() => {});
      const stop = () => {
        controller.abort();
        return over;
      };
      onTestFinished(stop);
      return { stop, settled: () => run.then(status) };
    },
    logs: (text: string) => eventually(() => expect(log()).toContain(text)),
    letGo: () => writeFileSync(path('go'), ''),
    slurmId: async () => idOf((await status()).submissions.at(-1).canonical),
  };
}

/** The same, on a cluster of its own. */
export async function jobOnOwnCluster(context, shape: Shape = {}) {
  const cluster = await ownCluster(shape);
  context.onTestFinished(cluster.stop, 90_000);
  const control = (...words: string[]) => cluster.slurm('scontrol', words);
  return { ...(await jobOn(context, cluster.environment)), cluster, control };
}

export const resubmitOn = (on: string) => ({ rules: [{ on, do: 'resubmit' }] });
