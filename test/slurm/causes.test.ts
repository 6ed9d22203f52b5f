import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { THIS_HOST } from '../../src/adapters/slurm/host.js';
import { eventually, jobOn, jobOnOwnCluster, resubmitOn, UNTIL_LET_GO } from './supervised.js';

const FIRST_TIME = '[ "$DISPATCH_SUBMISSION" = 1 ] || { echo finished; exit; }';
/** It ignores SIGTERM, as a script does that is writing its checkpoint. */
const WRITER = `trap '' TERM; while echo writing; do sleep 0.2; done`;
const preemptBy = (mode: string, words = '') => ({
  nodes: 1,
  settings: [
    'PreemptType=preempt/partition_prio',
    `PreemptMode=${mode}`,
    `PartitionName=low Nodes=ALL ${words}`,
    'PartitionName=high Nodes=ALL PriorityTier=2',
  ],
});
const URGENT = ['--partition=high', '--ntasks=8', '--output=/dev/null'];

describe.concurrent('on Slurm, a job', () => {
  test('that saves and exits 0 in its grace time was preempted, and runs again', async (context) => {
    const job = await jobOnOwnCluster(context, preemptBy('CANCEL', 'GraceTime=60'));
    const task = `srun -n1 bash -c 'trap "echo saved; exit 0" TERM; echo began; sleep 300 & wait'`;
    await job.submit(`${FIRST_TIME}\n${task}`, ['--partition=low', '--ntasks=8'], resubmitOn('preempted'));
    const { settled } = job.supervise();
    await job.logs('began');
    await job.cluster.slurm('sbatch', [...URGENT, '--wrap=true']);
    const history = [{ cause: 'preempted' }, { to: 'succeeded' }];
    expect(await settled()).toMatchObject({ history, escalations: [] });
    expect(job.log()).toBe('began\nsaved\nfinished\n');
  });

  test('that was only suspended by a preemption, and then finished, has succeeded', async (context) => {
    const job = await jobOnOwnCluster(context, preemptBy('SUSPEND,GANG'));
    await job.submit(`echo began; ${UNTIL_LET_GO}`, ['--partition=low', '--ntasks=8']);
    const { settled } = job.supervise();
    await job.logs('began');
    await job.cluster.slurm('sbatch', [...URGENT, `--chdir=${job.path('.')}`, `--wrap=${UNTIL_LET_GO}`]);
    await eventually(async () => expect(await job.control('show', 'job', await job.slurmId())).toContain('SUSPENDED'));
    await sleep(2000);
    job.letGo();
    expect(await settled()).toMatchObject({ state: 'succeeded' });
  });

  test('that requeues itself twice runs again under its id, with no alarm and its bit clear', async (context) => {
    const job = await jobOn(context);
    const again = 'scontrol requeue $SLURM_JOB_ID; exit 0';
    await job.submit(`echo "$SLURM_JOB_ID"; [ "$SLURM_RESTART_COUNT" = 2 ] || { ${again}; }`);
    const submissions = [{ last: { restarts: 2, requeueBit: false } }];
    expect(await job.supervise().settled()).toMatchObject({ state: 'succeeded', submissions, escalations: [] });
    expect(job.log()).toBe(`${await job.slurmId()}\n`.repeat(3));
  });

  test.for([[[]], [['--output=%x-%j.out']], [['--output=out', '--error=%u.%j.err']]])(
    'whose child goes round the stand-in, is refused its requeue and exits 0 has not succeeded, with %j',
    async ([options], context) => {
      const job = await jobOn(context);
      writeFileSync(job.path('child'), '/usr/bin/scontrol requeue $SLURM_JOB_ID; exit 0\n');
      await job.submit('sh child', options);
      const reason = expect.stringContaining('refused to requeue');
      expect(await job.supervise().settled()).toMatchObject({ state: 'failed', reason });
    },
  );

  test('that was refused one requeue and granted another is left to a person, as either run may have asked', async (context) => {
    const job = await jobOn(context);
    writeFileSync(job.path('child'), '/usr/bin/scontrol requeue $SLURM_JOB_ID\n');
    await job.submit('[ "$SLURM_RESTART_COUNT" ] || { sh child; scontrol requeue $SLURM_JOB_ID; }');
    job.supervise();
    await job.reaches({ state: 'held', escalations: [{ kind: 'lost', detail: expect.stringContaining('refused') }] });
  });

  test('that is granted a requeue, and asks again as it stops, has succeeded when it finishes', async (context) => {
    const job = await jobOnOwnCluster(context, { nodes: 1, settings: ['KillWait=600'] });
    const twice = "trap '' TERM; scontrol requeue $SLURM_JOB_ID; scontrol requeue $SLURM_JOB_ID; echo asked";
    await job.submit(`[ "$SLURM_RESTART_COUNT" ] || { ${twice}; }`);
    expect([(await job.supervise().settled()).state, job.log()]).toEqual(['succeeded', 'asked\n']);
  });

  test('that has completed has its output read only until its end is recorded', async (context) => {
    const tailOf = vi.fn(THIS_HOST.tailOf);
    const job = await jobOn(context, process.env, { host: { ...THIS_HOST, tailOf } });
    await job.submit('true');
    await job.supervise().settled();
    expect(tailOf).toHaveBeenCalled();
    tailOf.mockClear();
    expect(await job.status()).toMatchObject({ submissions: [{ executions: [{ cause: 'completed' }] }] });
    expect(tailOf).not.toHaveBeenCalled();
  });

  test('that loses its node waits by default until the old writer is dead, and says so', async (context) => {
    const job = await jobOnOwnCluster(context, { settings: ['KillWait=5'] });
    const second = '[ "$DISPATCH_SUBMISSION" = 1 ] || { echo second; sleep 2; exit; }';
    await job.submit(`${second}\n${WRITER}`, [], resubmitOn('node-loss'));
    const { settled } = job.supervise();
    await job.logs('writing');
    job.cluster.killNode('n1');
    await job.control('update', 'NodeName=n1', 'State=DOWN', 'Reason=dead');
    const { reason } = await job.reaches({ state: 'held', checkpoint: 'shared' });
    expect(reason).toMatch(/by itself once .* n1; .* resubmit/);
    await job.cluster.restoreNodes();
    await job.control('update', 'NodeName=n1', 'State=RESUME');
    expect(await settled()).toMatchObject({ state: 'succeeded' });
    expect(job.log()).toMatch(/^(writing\n)+second\n$/);
  });

  test('that was cancelled on a node that was cut off is not called clean until its process is dead', async (context) => {
    const job = await jobOnOwnCluster(context, { nodes: 1, settings: ['KillWait=15'] });
    await job.submit(WRITER);
    const { stop } = job.supervise();
    await job.logs('writing');
    await stop();
    job.cluster.signal('slurmd-n1', 'SIGSTOP');
    await job.operator.cancel(job.id);
    await job.control('update', 'NodeName=n1', 'State=DOWN', 'Reason=cut off');
    job.cluster.signal('slurmd-n1', 'SIGCONT');
    await job.control('update', 'NodeName=n1', 'State=RESUME');
    await eventually(async () => expect((await job.operator.cancel(job.id)).cleanupComplete).toBe(true));
    const written = job.log();
    await sleep(1500);
    expect(job.log()).toBe(written);
  });

  test('whose node is booting has not lost it', async (context) => {
    const power = ['SuspendProgram=/bin/true', 'ResumeProgram=/bin/true', 'SuspendTime=3600', 'SuspendTimeout=1'];
    const job = await jobOnOwnCluster(context, { nodes: 1, settings: [...power, 'ResumeTimeout=200'] });
    const node = () => job.control('show', 'node', 'n1');
    await job.control('update', 'NodeName=n1', 'State=POWER_DOWN');
    job.cluster.killNode('n1');
    await eventually(async () => expect(await node()).toContain('POWERED_DOWN'));
    await job.submit('echo ran', [], { nodeLossWindow: 1000 });
    const { settled } = job.supervise();
    await eventually(async () => expect(await node()).toMatch(/NOT_RESPONDING.*POWERING_UP/));
    await sleep(3000);
    await job.cluster.bootNodes();
    expect(await settled()).toMatchObject({ state: 'succeeded', history: [{ to: 'succeeded' }] });
  });

  test("whose node's Prolog fails has lost that node, and runs once on another", async (context) => {
    const files = { prolog: '#!/bin/sh\n! mkdir @/failed 2>/dev/null\n' };
    const job = await jobOnOwnCluster(context, { files, settings: ['Prolog=@/prolog'] });
    await job.submit('echo ran', [], resubmitOn('node-loss'));
    const { state, submissions } = await job.supervise().settled();
    expect([state, job.log(), existsSync(join(job.cluster.folder, 'failed'))]).toEqual(['succeeded', 'ran\n', true]);
    expect(submissions[0].last).toMatchObject({ cause: 'node-loss', reason: expect.stringContaining('Prolog of n1') });
  });

  test('whose output cannot be opened fails with a hint', async (context) => {
    const job = await jobOn(context);
    await job.submit('true', ['--output=/proc/absent/out']);
    const reason = expect.stringContaining('could not open its output file');
    expect(await job.supervise().settled()).toMatchObject({ state: 'failed', reason });
  });
});
