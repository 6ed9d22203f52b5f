import assert from 'node:assert';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Probe } from '../../src/adapters/conformance/backend-probe.js';
import { SlurmBackend } from '../../src/adapters/slurm/index.js';
import { BusyError, RefusedError, UnavailableError } from '../../src/core/errors.js';
import { SYSTEM_RUNTIME } from '../../src/runtime/environment.js';
import { slurm } from './cluster.js';
import { backendFixture, clusterFixture, idOf } from './fixture.js';
import { eventually, UNTIL_LET_GO } from './supervised.js';

/** A probe whose `long` work is changed so. */
function probeOf(fixture, work = {}) {
  return new Probe({ ...fixture, work: { ...fixture.work, long: { ...fixture.work.long, ...work } } });
}

const outputOf = ({ directory }) => readFileSync(join(directory, 'out'), { encoding: 'utf8', flag: 'a+' });
const script = (body: string) => ({ script: `#!/bin/sh\n#SBATCH -o out\n${body}\n` });

describe.concurrent('on Slurm', () => {
  test("the supervisor's variables neither steer a client nor reach the job", async (context) => {
    const fixture = await backendFixture(context, {
      ...process.env,
      TZ: 'Pacific/Kiritimati',
      A_SECRET: 'secret',
      SBATCH_ARRAY_INX: '1-3',
      SLURM_CLUSTERS: 'elsewhere',
      SLURM_TIME_FORMAT: 'relative',
      SQUEUE_PARTITION: 'none',
      SCANCEL_STATE: 'SUSPENDED',
    });
    const probe = probeOf(fixture, { ...script('env; echo end; exec sleep 600'), environment: { MINE: 'a, "b"' } });
    const ref = await probe.start();
    await probe.backend.hold(probe.job, ref, 41, probe.options);
    expect(await probe.find()).toMatchObject([{ holdInstance: 41 }]);
    await probe.backend.release(probe.job, ref, 41, probe.options);
    await probe.backend.open(probe.job, ref, probe.options);
    while (!outputOf(fixture).endsWith('end\n')) await sleep(100);
    expect(outputOf(fixture)).toContain('MINE=a, "b"\n');
    expect(outputOf(fixture)).toContain(`DISPATCH_JOB=${probe.job}\n`);
    expect(outputOf(fixture)).not.toMatch(/secret|SBATCH_|SQUEUE_|SLURM_TIME_FORMAT|SLURM_ARRAY/);
    await probe.stop(ref);
  });

  test('directives for other schedulers make no array', async (context) => {
    const probe = probeOf(await backendFixture(context), { script: '#!/bin/sh\n#PBS -t 1-3\n' });
    const id = idOf(await probe.start());
    expect(await slurm('squeue', ['--noheader', '--array', `--name=${probe.job}`, '--format=%i'])).toBe(id);
  });

  test('two stores with one job id leave each other alone, and a stop with no store reaches both', async (context) => {
    const fixture = await backendFixture(context);
    const [one, other, storeless] = [
      fixture.backend,
      await SlurmBackend.connect({ namespace: 'other' }),
      undefined,
    ].map((backend) => probeOf({ ...fixture, backend: backend ?? new SlurmBackend({ namespace: undefined }) }));
    const [ref, otherRef] = [await one.start(), await other.start()];
    expect((await one.find()).map(({ foreign }) => foreign)).toEqual([false, true]);
    await one.backend.stopJob(one.job, one.options);
    await one.shows(ref, { state: 'ended' });
    await other.shows(otherRef, { state: 'gated' });
    await storeless.backend.stopJob(one.job, one.options);
    await other.shows(otherRef, { state: 'ended' });
  });

  test('ids that differ only in case are different jobs', async (context) => {
    const probe = probeOf(await backendFixture(context));
    const ref = await probe.start();
    const report = await probe.backend.stopJob(probe.job.toUpperCase(), probe.options);
    expect(report).toEqual({ stopped: [], alive: [], unproven: [] });
    await probe.shows(ref, { state: 'gated' });
  });

  test.runIf(process.env.SLURM_TEST_STRANGER)("another user's job is foreign, whatever its text", async (context) => {
    const probe = probeOf({ ...(await backendFixture(context)), job: process.env.SLURM_TEST_STRANGER });
    await probe.start();
    await probe.backend.stopJob(probe.job, probe.options);
    expect(await probe.find()).toMatchObject([
      { foreign: true, state: 'gated' },
      { foreign: false, state: 'ended' },
    ]);
    const incurious = new SlurmBackend({ namespace: 'tests', ownJobsOnly: true });
    expect(await incurious.find(probe.job)).toMatchObject([{ foreign: false }]);
  });

  test('a job held and released straight after a requeue runs again, and keeps its output', async (context) => {
    const fixture = await backendFixture(context);
    const probe = probeOf(fixture, script('echo ran; [ "$SLURM_RESTART_COUNT" ] || exec sleep 600'));
    const ref = await probe.running();
    while (outputOf(fixture) === '') await sleep(100);
    for (const part of [1, 2, 3]) await probe.backend.requeue(probe.job, ref, part, probe.options);
    await probe.backend.hold(probe.job, ref, 1, probe.options);
    await probe.until(ref, { state: 'queued', holdInstance: 1 });
    await probe.backend.release(probe.job, ref, 1, probe.options);
    expect(await probe.until(ref, { state: 'ended' })).toMatchObject({ cause: 'completed', restarts: 1 });
    expect(outputOf(fixture).match(/^ran$/gm)).toHaveLength(2);
  });

  test.for([
    [['--partition=none'], /Invalid partition/],
    [['--bogus'], /unrecognized option/],
    [['--time=soon'], /time/],
    [['--gres=gpu:1'], /gres/],
  ])('a submit that can never work is refused in the words of sbatch: %j', async ([options, words], context) => {
    const starting = probeOf(await backendFixture(context), { options }).start();
    await expect(starting).rejects.toThrow(RefusedError);
    await expect(starting).rejects.toThrow(words);
  });

  test('a job that no node could run, which Slurm finds out only at the open, shows as blocked', async (context) => {
    const probe = probeOf(await backendFixture(context), { options: ['--mem=1T'] });
    expect(await probe.until(await probe.opened(), { blocked: true })).toMatchObject({
      adminHold: false,
      reason: expect.any(String),
    });
  });

  test('a stop by name is done while one object is already stopping, and reaches the other', async (context) => {
    const fixture = await clusterFixture(context, { settings: ['KillWait=600'] });
    const probe = probeOf(fixture, script(`trap '' TERM; echo ran; ${UNTIL_LET_GO}`));
    const [ref, twin] = [await probe.running(), await probe.start('long', 1, 2)];
    while (outputOf(fixture) === '') await sleep(100);
    await probe.backend.stop(probe.job, ref, probe.options);
    const report = await probe.backend.stopJob(probe.job, probe.options);
    expect(report).toMatchObject({ alive: [{ ref, state: 'stopping' }], stopped: [{ ref: twin }] });
    writeFileSync(join(fixture.directory, 'go'), '');
  });

  test('a full queue is busy, and sbatch is not left retrying', async (context) => {
    const fixture = await clusterFixture(context, { settings: ['MaxJobCount=2'] });
    // The clock stands still, because on a machine that stalls for a second the honest answer is unknown.
    const runtime = { ...SYSTEM_RUNTIME, elapsed: () => 0 };
    const backend = await SlurmBackend.connect({ namespace: 'x', environment: fixture.cluster.environment, runtime });
    const probe = probeOf({ ...fixture, backend });
    const startMany = async () => {
      for (const attempt of [1, 2, 3]) await probe.start('long', 1, attempt);
    };
    await expect(startMany()).rejects.toThrow(BusyError);
  });

  test('a submit to a frozen controller is unknown, and lands only within callBound', async (context) => {
    const fixture = await clusterFixture(context, { auth: 'ttl=10' });
    const { environment } = fixture.cluster;
    const probe = probeOf({
      ...fixture,
      backend: await SlurmBackend.connect({ namespace: 'x', environment, margin: 2000 }),
    });
    expect(probe.backend.callBound).toBe(12_000);
    const startInVain = async (attempt) => {
      const patience = new AbortController();
      const starting = probe.start('long', 1, attempt, { deadline: Date.now() + 60_000, signal: patience.signal });
      const failure = expect(starting).rejects.toThrow(UnavailableError);
      await eventually(async () => assert(await fixture.cluster.hasRequestWaiting()));
      patience.abort();
      await failure;
    };
    fixture.cluster.freeze();
    await startInVain(1);
    await sleep(probe.backend.callBound);
    await startInVain(2);
    fixture.cluster.thaw();
    await eventually(async () => expect(await probe.find()).not.toEqual([]));
    await sleep(2000);
    expect(await probe.find()).toMatchObject([{ attempt: 2, state: 'gated' }]);
  });

  test('RequeueExit weakens identity just where Slurm lets it requeue our jobs', async (context) => {
    expect((await backendFixture(context)).backend.identityWeakened).toBeUndefined();
    const fixture = await clusterFixture(context, { settings: ['RequeueExit=42'] });
    const probe = probeOf(fixture, script('[ "$SLURM_RESTART_COUNT" ] || exit 42'));
    const ref = await probe.opened();
    await probe.until(ref, { state: 'ended' });
    await sleep(2000);
    const [{ restarts }] = await probe.find();
    expect(fixture.backend.identityWeakened ?? '').toMatch(restarts > 0 ? /RequeueExit/ : /^$/);
  });

  test('a process that ignores SIGTERM is dead by the time that it has ceased', async (context) => {
    const fixture = await clusterFixture(context, { settings: ['KillWait=12'] });
    const probe = probeOf(fixture, script("trap '' TERM; while echo alive; do sleep 0.2; done"));
    const ref = await probe.running();
    await fixture.loseNode(await probe.until(ref, { state: 'running' }));
    await probe.until(ref, { state: 'ended' });
    await fixture.restoreNode();
    await probe.eventually(async () => assert(await probe.backend.ceased(probe.job, ref, probe.options)));
    const written = outputOf(fixture);
    await sleep(1500);
    expect(written).toContain('alive');
    expect(outputOf(fixture)).toBe(written);
  });

  test('a node that was down before an object was made does not keep it from having ceased', async (context) => {
    const fixture = await clusterFixture(context);
    const { environment, slurm } = fixture.cluster;
    const probe = probeOf({
      ...fixture,
      backend: await SlurmBackend.connect({ namespace: 'x', environment, margin: 0 }),
    });
    await slurm('scontrol', ['update', 'NodeName=n2', 'State=DOWN', 'Reason=broken [fan]']);
    await sleep(2000);
    const ref = await probe.running();
    await probe.stop(ref);
    await fixture.purge();
    // From 23.11 the purge restarts each slurmd, which starts the wait again.
    await probe.eventually(async () => assert(await probe.backend.ceased(probe.job, ref, probe.options)));
    await slurm('scontrol', ['update', 'NodeName=n1', 'State=DOWN', 'Reason=broken']);
    expect(await probe.backend.ceased(probe.job, ref, probe.options)).toBe(false);
  });
});
