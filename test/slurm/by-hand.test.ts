import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Probe } from '../../src/adapters/conformance/backend-probe.js';
import { processRunner } from '../../src/adapters/slurm/commands.js';
import { SlurmBackend } from '../../src/adapters/slurm/index.js';
import { createDispatch, MINUTE } from '../../src/index.js';
import { slurm } from './cluster.js';
import { backendFixture } from './fixture.js';
import { jobOn, jobOnOwnCluster } from './supervised.js';
import { eventually, userOn } from './user.js';

const stateOf = (id: string) => slurm('squeue', ['-h', '-t', 'all', '-j', id, '-o', '%T']);

describe.concurrent('emergency-stop', () => {
  async function edited(context, job: string, ...edits: string[]) {
    const user = userOn(context);
    user.write(`${job}.sh`, '#!/bin/sh\nexec sleep 600\n');
    await user.succeeds(`dispatch submit ${job}.sh -- word`);
    const supervisor = user.supervise();
    await eventually(() => expect(supervisor.output.stdout).toContain('running'));
    supervisor.child.kill('SIGTERM');
    await supervisor.ended;
    const id = await slurm('squeue', ['-h', '-n', job, '-o', '%i']);
    await slurm('scontrol', ['update', `JobId=${id}`, ...edits]);
    return { ...user, id };
  }

  test('stops an object that was renamed', async (context) => {
    const { succeeds, id } = await edited(context, 'renamed', 'JobName=new-name');
    await succeeds('dispatch emergency-stop new-name');
    expect(await stateOf(id)).toBe('RUNNING');
    expect(await succeeds('dispatch emergency-stop renamed')).toContain(`${id}/1.1@`);
    expect(await stateOf(id)).toMatch(/COMPLETING|CANCELLED/);
  });

  test.for([['unmarked'], ['disguised', 'JobName=other']])(
    'stops an object whose comment was replaced: %s',
    async ([job, ...more], context) => {
      const { succeeds, id } = await edited(context, job, 'Comment=mine', ...more);
      expect(await succeeds(`dispatch emergency-stop ${job}`)).toContain(`${id}/1.1@`);
      expect(await stateOf(id)).toMatch(/COMPLETING|CANCELLED/);
    },
  );
});

test.concurrent.for(['mine.sh', '--wrap=true'])(
  'a job submitted by hand as %s that gets the id of a forgotten object is not ours',
  async (what, context) => {
    const { backend, id: job, path } = await jobOn(context);
    writeFileSync(path('mine.sh'), '#!/bin/sh\n');
    const words = ['--parsable', '--hold', '--no-requeue', `--job-name=${job}`, what.replace('mine.sh', path)];
    const id = await slurm('sbatch', words);
    context.onTestFinished(async () => void (await slurm('scancel', [id])));
    const objects = [{ ref: `${id}/1.1@${Math.floor(Date.now() / 1000)}`, seen: undefined, awaitsEnd: false }];
    const known = { cluster: undefined, objects, rerunsIfLost: false, purpose: 'act' } as const;
    expect(await backend.find(job, { signal: context.signal, known })).toMatchObject([{ foreign: true }]);
  },
);

test.concurrent('an open that is paused after its listing lifts no hold that is made meanwhile', async (context) => {
  const real = processRunner(process.env.PATH);
  let pause = 0;
  const runCommand = (line) => {
    if (line.program === 'squeue') pause += MINUTE;
    return real(line);
  };
  const probe = new Probe(await backendFixture(context));
  const ref = await probe.start();
  const paused = new SlurmBackend({ namespace: 'tests', runCommand, now: () => Date.now() + pause });
  await expect(paused.open(probe.job, ref, probe.options)).rejects.toThrow(/its time was up/);
  await probe.shows(ref, { state: 'gated' });
});

test.concurrent('a hold made straight after the gate opened stays, under the next supervisor too', async (context) => {
  const real = processRunner(process.env.PATH);
  const releases: string[] = [];
  const runCommand = async (line) => {
    const output = await real(line);
    const [verb, id] = line.arguments;
    if (verb !== 'release') return output;
    releases.push(id);
    await slurm('scontrol', ['uhold', id]);
    return output;
  };
  const job = await jobOn(context, process.env, { runCommand });
  const first = await slurm('sbatch', ['--parsable', '--hold', '--output=/dev/null', '--wrap=true']);
  await job.submit('echo ran', [`--dependency=afterany:${first}`]);
  const { stop } = job.supervise();
  await job.reaches({ reason: expect.stringContaining('release it there'), escalations: [{ kind: 'blocked' }] });
  await stop();
  await slurm('scancel', [first]);

  const backend = new SlurmBackend({ namespace: 'tests', runCommand });
  const next = createDispatch({ backend, store: job.store, poll: 400 }).supervisor.run(job.id);
  await sleep(4000);
  expect([job.log(), releases.length]).toEqual(['', 1]);
  await slurm('scontrol', ['release', await job.slurmId()]);
  await next;
  expect(await job.status()).toMatchObject({ state: 'succeeded' });
});

describe.concurrent('at a site with a PrologSlurmctld', () => {
  const siteWith = (context, body: string) =>
    jobOnOwnCluster(context, {
      nodes: 1,
      files: { prolog: `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n` },
      settings: ['PrologSlurmctld=@/prolog'],
    });

  test('a job that it fails is given no outcome, and runs when a person resubmits it', async (context) => {
    const job = await siteWith(context, '! mkdir @/failed');
    await job.submit('echo ran');
    const { settled } = job.supervise();
    const escalations = [{ kind: 'lost', detail: expect.stringContaining('a Prolog failed') }];
    await job.reaches({ state: 'held', escalations });
    expect(job.log()).toBe('');
    await job.operator.resubmit(job.id);
    expect([(await settled()).state, job.log()]).toEqual(['succeeded', 'ran\n']);
  });

  test('a script that exits 0 on a scancel was killed', async (context) => {
    const job = await siteWith(context, 'true');
    await job.submit(`trap 'exit 0' TERM; echo ran; sleep 600 & while :; do sleep 0.2; done`);
    const { settled } = job.supervise();
    await job.logs('ran');
    await job.cluster.slurm('scancel', [await job.slurmId()]);
    expect(await settled()).toMatchObject({ state: 'failed', cause: 'killed', escalations: [] });
  });

  test('a job that is cancelled while that runs is cleaned up, and alarms nobody', async (context) => {
    const job = await siteWith(context, 'exec sleep 600');
    await job.submit('echo ran');
    const { settled } = job.supervise();
    await job.reaches({ submissions: [{ executions: [{ state: 'running' }] }] });
    await job.operator.cancel(job.id);
    expect(await settled()).toMatchObject({ state: 'cancelled', escalations: [] });
    await eventually(async () => expect(await job.operator.cancel(job.id)).toMatchObject({ cleanupComplete: true }));
  });
});
