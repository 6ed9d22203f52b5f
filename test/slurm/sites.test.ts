import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { processRunner } from '../../src/adapters/slurm/commands.js';
import { SlurmBackend } from '../../src/adapters/slurm/index.js';
import { Operator, Service } from '../../src/index.js';
import { scratchFolder, slurm, VERSION } from './cluster.js';
import { eventually, jobOn, resubmitOn } from './supervised.js';

const { SLURM_TEST_STRICT_CONF: SLURM_CONF, SLURM_TEST_TOKEN: SLURM_JWT } = process.env;
const strict = { ...process.env, SLURM_CONF };

/** Submits more jobs like the one given, and serves them all. */
async function many(job, count: number, script: string, options = {}) {
  const ids = Array.from({ length: count }, (_, index) => `${job.id}-${index}`);
  const work = { script: `#!/bin/sh\n${script}\n`, directory: job.path('.'), options: ['--output=/dev/null'] };
  for (const id of ids) await job.operator.submit({ id, work });
  const { backend, store } = job;
  return { ids, serve: (signal?) => new Service({ backend, store, ...options }).run({ untilSettled: true, signal }) };
}

test('sixty jobs are cancelled with a few calls to Slurm', async (context) => {
  const calls = [];
  const run = processRunner(process.env.PATH);
  const runCommand = (line) => calls.push(line.program) && run(line);
  const job = await jobOn(context);
  const { ids, serve } = await many(job, 60, 'true', { poll: 1000 });
  for (const id of ids) await job.operator.hold(id);
  const controller = new AbortController();
  const serving = serve(controller.signal);
  const queue = () => slurm('squeue', ['--noheader', `--name=${ids}`]);
  await eventually(async () => expect((await queue()).split('\n')).toHaveLength(60));
  controller.abort();
  await serving;
  // A backend of its own, as the supervisor's may yet send a listing that was queued.
  const backend = await SlurmBackend.connect({ namespace: 'tests', runCommand });
  const operator = new Operator({ backend, store: job.store });
  calls.length = 0;
  const receipts = await Promise.all(ids.map((id) => operator.cancel(id)));
  expect(receipts.filter(({ cleanupComplete }) => cleanupComplete)).toHaveLength(60);
  expect([calls, await queue()]).toEqual([['squeue', 'scancel', 'squeue'], '']);
});

// One after another, as they share the user's rate limit.
describe.runIf(SLURM_CONF)('at a site that hides its nodes and limits its users', () => {
  test('a job that was killed is resubmitted with no person, as its node has reported its exit', async (context) => {
    await expect(slurm('scontrol', ['show', 'node'], strict)).rejects.toThrow(/permission denied/);
    const job = await jobOn(context, strict);
    await job.submit('echo ran; [ "$DISPATCH_SUBMISSION" = 2 ] || exec sleep 600', [], resubmitOn('killed'));
    const { settled } = job.supervise();
    await job.logs('ran');
    await slurm('scancel', [await job.slurmId()], strict);
    expect(await settled()).toMatchObject({ state: 'succeeded', escalations: [] });
  });

  test.runIf(VERSION >= 23.02)('a supervisor with a short poll keeps within the rate limit', async (context) => {
    const calls = [];
    const run = processRunner(process.env.PATH);
    const runCommand = (line) => calls.push(line.program) && run(line);
    const job = await jobOn(context, strict, { runCommand, listingInterval: 0 });
    const began = Date.now();
    const { ids, serve } = await many(job, 4, 'sleep 15', { poll: 50 });
    expect(await serve()).toEqual([]);
    for (const id of ids) expect(await job.observer.get(id)).toMatchObject({ state: 'succeeded', escalations: [] });
    // A burst of eight, and then one in four seconds.
    expect(calls.filter((program) => program === 'squeue').length).toBeLessThanOrEqual(9 + (Date.now() - began) / 4000);
  });

  test.runIf(SLURM_JWT)(
    'a host with a token and no munge runs a job, and says what it cannot promise',
    async (context) => {
      const conf = join(scratchFolder(), 'slurm.conf');
      writeFileSync(conf, readFileSync(SLURM_CONF, 'utf8').replace(/socket=[^,\n]*/, 'socket=/nonexistent'));
      const host = { ...process.env, SLURM_CONF: conf };
      await expect(slurm('squeue', [], host)).rejects.toThrow(/Munge|authentication/i);
      const job = await jobOn(context, { ...host, SLURM_JWT });
      await job.submit('echo ran');
      const plan = { identityWeakened: expect.stringContaining('SLURM_JWT') };
      expect(await job.supervise().settled()).toMatchObject({ state: 'succeeded', plan });
    },
  );
});
