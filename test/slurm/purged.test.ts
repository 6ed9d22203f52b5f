import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { HAS_ACCOUNTING, ownCluster, VERSION } from './cluster.js';
import { eventually, jobOn, jobOnOwnCluster, resubmitOn, UNTIL_LET_GO } from './supervised.js';

/** The job ends and is purged while no supervisor runs. */
async function missedEnd(context, shape, last: string, policy = {}) {
  const job = await jobOnOwnCluster(context, { nodes: 1, ...shape });
  await job.submit(`echo ran; ${UNTIL_LET_GO}; ${last}`, [], policy);
  const { stop } = job.supervise();
  await job.logs('ran');
  await stop();
  job.letGo();
  await eventually(async () => expect(await job.cluster.slurm('squeue', ['--noheader'])).toBe(''));
  await job.cluster.purge();
  return job;
}

describe.concurrent('with no accounting', () => {
  test('a job whose end was missed is held, until a person states its outcome', async (context) => {
    const job = await missedEnd(context, {}, 'true');
    const { settled } = job.supervise();
    await job.reaches({ state: 'held', cause: 'lost', reason: expect.stringContaining('conclude') });
    await job.operator.conclude(job.id, { outcome: 'succeeded', by: 'ann' });
    expect(await settled()).toMatchObject({ state: 'succeeded', reason: expect.stringContaining('ann stated') });
    expect(job.log()).toBe('ran\n');
  });

  test('exit code, nodes and times outlast the purge', async (context) => {
    const job = await jobOnOwnCluster(context, { nodes: 1 });
    await job.submit('sleep 2; exit 3');
    await job.supervise().settled();
    await job.cluster.purge();
    const [{ executions, last }] = (await job.status()).submissions;
    expect([executions, last]).toMatchObject([[], { exitCode: 3, nodes: ['n1'] }]);
    expect(last.endedAt - last.startedAt).toBeGreaterThanOrEqual(2000);
  });
});

describe.runIf(HAS_ACCOUNTING).concurrent('with accounting', () => {
  test('a job whose end was missed has its true outcome', async (context) => {
    const job = await missedEnd(context, { accounting: true }, 'exit 3');
    const last = { exitCode: 3, nodes: ['n1'], startedAt: expect.any(Number), endedAt: expect.any(Number) };
    const status = { state: 'failed', cause: 'failed', submissions: [{ last }], escalations: [] };
    expect(await job.supervise().settled()).toMatchObject(status);
  });

  test('a job that was refused its requeue and exited 0 has failed, though its end was missed', async (context) => {
    const job = await missedEnd(context, { accounting: true }, '/usr/bin/scontrol requeue $SLURM_JOB_ID; exit 0');
    const reason = expect.stringContaining('refused to requeue');
    expect(await job.supervise().settled()).toMatchObject({ state: 'failed', reason });
  });

  test('a lost rule does not run finished work again, even while slurmdbd is down', async (context) => {
    const policy = { ...resubmitOn('lost'), checkpoint: 'private' };
    const job = await missedEnd(context, { accounting: true }, 'true', policy);
    job.cluster.crash('slurmdbd');
    const { settled } = job.supervise();
    await eventually(() => expect(job.failures.join()).toContain('its end is not known yet'));
    await sleep(2000);
    expect(await job.status()).toMatchObject({ history: [] });
    await job.cluster.restoreNodes();
    expect(await settled()).toMatchObject({ history: [{ to: 'succeeded' }] });
    expect(job.log()).toBe('ran\n');
  });

  test('a lost rule waits only so long for an end that accounting will never hear of', async (context) => {
    let lead = 0;
    const cluster = await ownCluster({ nodes: 1, accounting: true, settings: ['KillWait=600'] });
    context.onTestFinished(cluster.stop, 90_000);
    const job = await jobOn(context, cluster.environment, { now: () => Date.now() + lead });
    const first = `trap '' TERM; echo ran; until [ -e ask ]; do sleep 0.3; done; scontrol requeue $SLURM_JOB_ID; echo asked`;
    const policy = { ...resubmitOn('lost'), checkpoint: 'private' };
    await job.submit(`[ $DISPATCH_SUBMISSION = 1 ] || exit 0; ${first}; ${UNTIL_LET_GO}`, [], policy);
    const { stop } = job.supervise();
    await job.logs('ran');
    await stop();
    writeFileSync(job.path('ask'), '');
    await job.logs('asked');
    await cluster.slurm('scancel', [await job.slurmId()]);
    job.letGo();
    await eventually(async () => expect(await cluster.slurm('squeue', ['--noheader'])).toBe(''));
    await cluster.purge();
    const { settled } = job.supervise();
    await eventually(() => expect(job.failures.join()).toContain('its end is not known yet'));
    lead = 60_000;
    await eventually(async () => expect((await job.status()).history[0]).toMatchObject({ cause: 'lost' }));
    lead = 0;
    expect(await settled()).toMatchObject({ state: 'succeeded' });
  });

  test('a job is held as lost while slurmdbd hangs, and has its outcome once that answers', async (context) => {
    const job = await missedEnd(context, { accounting: true }, 'true');
    job.cluster.signal('slurmdbd', 'SIGSTOP');
    const { settled } = job.supervise();
    await job.reaches({ state: 'held', cause: 'lost' }).finally(() => job.cluster.signal('slurmdbd', 'SIGCONT'));
    expect(await settled()).toMatchObject({ state: 'succeeded', cause: 'completed' });
  });

  test('an exit that may have been a preemption is left to a person before 24.05', async (context) => {
    const settings = ['PreemptType=preempt/partition_prio', 'PreemptMode=CANCEL'];
    const job = await missedEnd(context, { accounting: true, settings }, 'true');
    job.supervise();
    await job.reaches(VERSION < 24.05 ? { state: 'held', cause: 'lost' } : { state: 'succeeded' });
  });
});
