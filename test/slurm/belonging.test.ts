import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { eventually, refusal, userWithCluster } from './user.js';

const jobFile = (id: string, body: string, words = '') =>
  `id: ${id}\nscript: |\n  #!/bin/bash\n  ${body}\nsbatch: { output: out, nodelist: n1 }\n${words}`;

describe.concurrent('with the dispatch command', () => {
  test('a job is neither run nor called clean from another cluster of the same name', async (context) => {
    const { write, read, run, succeeds, supervise, cluster } = await userWithCluster(context, { nodes: 1 });
    const other = (await userWithCluster(context, { nodes: 1 })).cluster;
    const elsewhere = `SLURM_CONF=${other.environment.SLURM_CONF} dispatch`;
    write('job.yaml', jobFile('train', 'echo ran; exec sleep 600'));
    await succeeds('dispatch submit job.yaml');
    expect(await run(`${elsewhere} submit job.yaml`)).toMatchObject(refusal(1, /exists on cluster private@/));
    const stray = await run(`${elsewhere} supervise --until-settled`);
    expect(stray).toMatchObject({ status: 1, stdout: expect.stringMatching(/train +set-aside .*check SLURM_CONF/) });

    const first = supervise();
    await eventually(() => expect(first.output.stdout).toMatch(/train +submitted .*\n.*train +running .* on n1/));
    first.child.kill('SIGTERM');
    await first.ended;
    const status = JSON.parse(await succeeds(`${elsewhere} status train --json`));
    expect(status).toMatchObject({ state: 'running', reason: expect.stringContaining('shown as last recorded') });
    const cancel = await run(`${elsewhere} cancel train`);
    expect(cancel).toMatchObject(refusal(1, /belongs to cluster/));
    expect(cancel.stdout).not.toMatch(/clean-up +complete/);
    expect(await cluster.slurm('squeue', ['--noheader', '--format=%T'])).toBe('RUNNING');

    expect(await supervise().ended).toMatchObject({ status: 0 });
    const queues = [cluster.slurm('squeue', ['--noheader']), other.slurm('squeue', ['--noheader', '--states=all'])];
    expect([await Promise.all(queues), read('out').match(/^ran$/gm)]).toEqual([['', ''], ['ran']]);
  });

  test('a supervisor on another cluster, whose controller is down, leaves the job to ours', async (context) => {
    const { write, start, succeeds, status, supervise } = await userWithCluster(context, { nodes: 1 });
    const other = (await userWithCluster(context, { nodes: 1, settings: ['MessageTimeout=5'] })).cluster;
    write('job.yaml', jobFile('train', 'true'));
    await succeeds('dispatch submit job.yaml');
    other.freeze();
    const stray = start(`SLURM_CONF=${other.environment.SLURM_CONF} exec dispatch supervise --lease 1h`);
    await eventually(() => expect(stray.output.stdout).toMatch(/train +failure +find/));
    expect(await supervise().ended).toMatchObject({ status: 0 });
    expect(await status('train')).toMatchObject({ state: 'succeeded' });
  });

  test('a job follows its cluster to a new address when a person says so', async (context) => {
    const { write, succeeds, status } = await userWithCluster(context, { nodes: 1 });
    const moved = (await userWithCluster(context, { nodes: 1 })).cluster;
    write('job.yaml', jobFile('train', 'true'));
    await succeeds('dispatch submit job.yaml');
    const variables = `SLURM_CONF=${moved.environment.SLURM_CONF} DISPATCH_SAME_CLUSTER=${(await status('train')).cluster}`;
    await succeeds(`${variables} dispatch supervise --until-settled --poll 500ms`);
    expect(await moved.slurm('squeue', ['--noheader', '--states=all', '--format=%j %T'])).toBe('train COMPLETED');
  });

  test.for(['idle', 'busy'])(
    'a successor is refused while the old node is away, and taken once it is back and %s, with the old writer dead',
    async (node, context) => {
      const user = await userWithCluster(context, { settings: ['KillWait=10'] });
      const { write, read, run, succeeds, supervise, cluster } = user;
      write('old.yaml', jobFile('old', "trap '' TERM; while echo writing; do sleep 0.2; done"));
      write('new.yaml', jobFile('new', 'true', 'supersedes: old'));
      await succeeds('dispatch submit old.yaml');
      const supervisor = supervise();
      await eventually(() => expect(read('out')).toContain('writing'));
      cluster.killNode('n1');
      await cluster.slurm('scontrol', ['update', 'NodeName=n1', 'State=DOWN', 'Reason=dead']);
      await supervisor.ended;
      expect(await succeeds('dispatch cancel old')).toMatch(/clean-up +not complete: Slurm has nothing left to stop/);
      expect(await run('dispatch submit new.yaml')).toMatchObject(refusal(1, /may still write .* from n1/));

      await cluster.purge();
      await cluster.restoreNodes();
      await cluster.slurm('scontrol', ['update', 'NodeName=n1', 'State=RESUME']);
      await cluster.restoreNodes();
      if (node === 'busy') await cluster.slurm('sbatch', ['--nodelist=n1', '--output=/dev/null', '--wrap=sleep 600']);
      await succeeds('dispatch submit new.yaml');
      const written = read('out');
      await sleep(1500);
      expect(read('out')).toBe(written);
    },
  );
});
