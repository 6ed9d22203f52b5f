import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { slurm } from './cluster.js';
import { eventually, jobOn, jobOnOwnCluster, resubmitOn, UNTIL_LET_GO } from './supervised.js';

const blockedBy = (words: RegExp) => [{ kind: 'blocked', detail: expect.stringMatching(words) }];

describe.concurrent('a job that waits', () => {
  test("for more time than its partition allows is escalated, in Slurm's words", async (context) => {
    const job = await jobOnOwnCluster(context, { settings: ['PartitionName=short Nodes=ALL MaxTime=10'] });
    await job.submit('echo ran', ['--partition=short', '--time=120']);
    const { settled } = job.supervise();
    await job.reaches({ reason: 'PartitionTimeLimit', escalations: blockedBy(/PartitionTimeLimit/) });
    await job.control('update', `JobId=${await job.slurmId()}`, 'TimeLimit=5');
    expect(await settled()).toMatchObject({ state: 'succeeded' });
  });

  test('for a node that does not exist is not put down to an administrator', async (context) => {
    const job = await jobOn(context);
    await job.submit('true', ['--mem=1T']);
    job.supervise();
    await job.reaches({ escalations: blockedBy(/BadConstraints|PartitionConfig/) });
    await job.operator.cancel(job.id);
  });

  test('behind maintenance says so, and alarms nobody', async (context) => {
    const job = await jobOnOwnCluster(context);
    const terms = ['StartTime=now+1day', 'Duration=60', 'Nodes=ALL', 'Flags=MAINT', 'Users=root'];
    await job.control('create', 'reservation', ...terms);
    await job.submit('true');
    job.supervise();
    await job.reaches({ state: 'pending', reason: expect.stringMatching(/ReqNodeNotAvail/), escalations: [] });
  });

  test("at a gate that a site's filter keeps shut is escalated, in scontrol's words", async (context) => {
    const filter = `function slurm_job_submit() return slurm.SUCCESS end
      function slurm_job_modify() return slurm.ERROR end`;
    const shape = { files: { 'job_submit.lua': filter }, settings: ['JobSubmitPlugins=lua'] };
    const job = await jobOnOwnCluster(context, shape);
    await job.submit('true');
    job.supervise();
    await job.reaches({ escalations: blockedBy(/gate does not open: scontrol: Unspecified error/) });
  });

  test("for a partition to take jobs again shows sbatch's words", async (context) => {
    const job = await jobOnOwnCluster(context, { settings: ['PartitionName=shut Nodes=ALL State=DRAIN'] });
    await job.submit('true', ['--partition=shut']);
    job.supervise();
    await job.reaches({ state: 'pending', reason: expect.stringMatching(/sbatch: .*partition not available/) });
  });

  test("in vain, as sbatch refuses it, keeps sbatch's words", async (context) => {
    const job = await jobOn(context);
    await job.submit('true', ['--partition=none']);
    const reason = expect.stringMatching(/Invalid partition/);
    expect(await job.supervise().settled()).toMatchObject({ cause: 'submit-refused', reason });
  });
});

describe.concurrent('an object that is edited by hand', () => {
  test('stays held after scontrol uhold, until its owner releases it', async (context) => {
    const job = await jobOnOwnCluster(context, { settings: ['PartitionName=later Nodes=ALL State=DOWN'] });
    await job.submit('echo ran', ['--partition=later']);
    const { settled } = job.supervise();
    await eventually(async () => expect((await job.store.read(job.id)).facts.at(-1).object?.state).toBe('queued'));
    await job.control('uhold', await job.slurmId());
    await job.control('update', 'PartitionName=later', 'State=UP');
    await job.reaches({ reason: expect.stringContaining('release it there'), escalations: blockedBy(/on hold/) });
    await sleep(4000);
    expect(job.log()).toBe('');
    await job.control('release', await job.slurmId());
    expect(await settled()).toMatchObject({ state: 'succeeded' });
  });

  describe.for([[['Comment=mine']], [['JobName=other']], [['Comment=mine', 'JobName=other']]])('to %j', ([edits]) => {
    async function edited(context) {
      const job = await jobOn(context);
      await job.submit(`echo ran; ${UNTIL_LET_GO}`, [], { ...resubmitOn('lost'), checkpoint: 'private' });
      const supervisor = job.supervise();
      await job.logs('ran');
      const id = await job.slurmId();
      await slurm('scontrol', ['update', `JobId=${id}`, ...edits]);
      await sleep(2000);
      return { ...job, ...supervisor, inSlurm: () => slurm('squeue', ['-h', '-t', 'all', '-j', id, '-o', '%T']) };
    }

    test('is still the job, and no second copy runs', async (context) => {
      const job = await edited(context);
      job.letGo();
      expect(await job.settled()).toMatchObject({ history: [{ to: 'succeeded' }], escalations: [] });
      expect(job.log()).toBe('ran\n');
    });

    test('is stopped by a cancel, with no supervisor', async (context) => {
      const job = await edited(context);
      await job.stop();
      await job.operator.cancel(job.id);
      expect(await job.inSlurm()).toMatch(/COMPLETING|CANCELLED/);
    });
  });

  test('or by the pbs plugin, which adds to its comment, is ours', async (context) => {
    const job = await jobOnOwnCluster(context, { settings: ['JobSubmitPlugins=pbs'] });
    await job.submit('echo ran');
    expect(await job.supervise().settled()).toMatchObject({ state: 'succeeded', escalations: [] });
    expect(await job.control('show', 'job', await job.slurmId())).toMatch(/Comment=dispatch:\S+,stdout=/);
  });
});
