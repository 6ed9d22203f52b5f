import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { SlurmBackend } from '../../../../src/adapters/slurm/index.js';
import { BusyError, InvalidSpecError, RefusedError, UnavailableError } from '../../../../src/core/errors.js';
import { headerFor } from '../../../../src/core/record/header.js';
import { fakeSlurm, listingOf, NAMESPACE, nodeLine, REF, rowOf, USER } from './fake-slurm.js';

const known = { objects: [] };
const within = (duration = 30_000) => ({
  signal: new AbortController().signal,
  deadline: Date.now() + duration,
  known,
});

function setUp(fakes = {}, { environment = {}, ...options } = {}) {
  const slurm = fakeSlurm(fakes);
  const backend = new SlurmBackend({
    namespace: NAMESPACE,
    environment: { ...slurm.environment, ...environment },
    ...options,
  });
  const start = (work = {}, call = within()) => {
    const spec = { id: 'job', work: { script: '#!/bin/sh\n', directory: slurm.folder, ...work } };
    return backend.start(headerFor(spec, { callBound: 0 }, 0), 1, 1, call);
  };
  return { slurm, backend, start };
}

test('with no Slurm on the PATH, the backend says so', () => {
  expect(() => new SlurmBackend({ namespace: NAMESPACE, environment: { PATH: '/nowhere' } })).toThrow(
    /sbatch is not on the PATH: install Slurm/,
  );
});

test.each([
  { margin: Number.POSITIVE_INFINITY },
  { killWait: Number.NaN },
  { listingInterval: -1 },
  { concurrency: 0 },
])('an option that cannot be kept is refused: %o', (options) => {
  expect(() => setUp({}, options)).toThrow(InvalidSpecError);
});

test('with a runner of its own, the backend needs no Slurm, and keeps the deadline above it', async () => {
  const lines = [];
  const runCommand = async (line) => {
    lines.push(line);
    const listing = listingOf(
      [rowOf({ State: 'PENDING', NodeList: '' })],
      line.environment.SQUEUE_FORMAT2?.split(':').at(-1),
    );
    return { status: 0, stdout: line.program === 'squeue' ? listing : '', stderr: '' };
  };
  const backend = new SlurmBackend({ namespace: NAMESPACE, environment: {}, runCommand, now: () => 1000 });
  await backend.requeue('job', REF, 1, { ...within(), deadline: 3500 });
  expect(lines.at(-1)).toMatchObject({
    program: 'scontrol',
    arguments: ['update', 'JobId=7', 'Requeue=1'],
    timeLimit: 2500,
  });
});

describe.runIf(process.platform === 'linux')('with fake commands', () => {
  test('options reach sbatch as they are, after ours, and the script on its input', async () => {
    const { slurm, start } = setUp({ sbatch: 'printf "%s\\n" "$@" >arguments; cat >input; echo 7' });
    await start({ options: ['--output=$(touch x); a b'] });
    const words = slurm.read('arguments').trim().split('\n');
    expect(words.slice(1, 3)).toEqual(['--hold', '--no-requeue']);
    expect(words.slice(-3)).toEqual(['--output=$(touch x); a b', '--', expect.stringMatching(/dispatch:.*\/job$/)]);
    expect(slurm.read('input')).toBe('#!/bin/sh\n');
  });

  test('work that was never checked, or whose directory is gone, is refused before sbatch runs', async () => {
    const { slurm, start } = setUp();
    await expect(start({ options: ['--array=1-2'] })).rejects.toThrow(RefusedError);
    await expect(start({ directory: '/nowhere' })).rejects.toThrow(/\/nowhere is missing/);
    expect(slurm.calls()).toEqual([]);
  });

  test.each([
    ['at its deadline', () => within(300)],
    ['when the caller gives up', () => ({ ...within(), signal: AbortSignal.timeout(300) })],
  ])('a client is killed %s, with all that it started, and the call is unknown', async (_, options) => {
    // The call returns only once nothing holds the client's output open.
    const { start } = setUp({ sbatch: 'sleep 600; echo 7' });
    await expect(start({}, options())).rejects.toThrow(/killed before it had an answer|its time was up/);
  });

  test('a start whose deadline has passed is busy, and nothing is sent', async () => {
    const { slurm, start } = setUp();
    await expect(start({}, within(-1))).rejects.toThrow(BusyError);
    expect(slurm.calls()).toEqual([]);
  });

  test('no more clients run at once than are allowed', async () => {
    const sbatch = 'mkdir lock || exit 1; sleep 0.02; rmdir lock; echo 7';
    const { start } = setUp({ sbatch }, { concurrency: 1 });
    expect(await Promise.all([start(), start(), start()])).toHaveLength(3);
  });

  test.each([
    ['Job is no longer pending execution for job 7', RefusedError],
    ['Job has already finished for job 7', RefusedError],
    ['Unexpected message received for job 7', UnavailableError],
  ])('a hold that gets %j is a %o', async (text, type) => {
    const { backend } = setUp({ rows: [rowOf({ State: 'PENDING' })], scontrol: `echo '${text}' >&2; exit 1` });
    await expect(backend.hold('job', REF, 1, within())).rejects.toThrow(type);
  });

  test('a listing that fails is no empty listing', async () => {
    const { backend } = setUp({ squeue: 'echo "slurm_load_jobs error: Socket timed out" >&2; exit 1' });
    await expect(backend.find('job')).rejects.toThrow('squeue: slurm_load_jobs error: Socket timed out');
  });

  test.each([{ Name: 'JOB' }, { UserID: `${USER + 1}` }, { Comment: rowOf().Comment.replace(':1:1:', ':1:2:') }])(
    'a job that has taken over the id is never touched: %j',
    async (fields) => {
      const { slurm, backend } = setUp({ rows: [rowOf({ State: 'PENDING', PriorityLong: '0', ...fields })] });
      await backend.stop('job', REF, within());
      await expect(backend.open('job', REF, within())).rejects.toThrow(RefusedError);
      await expect(backend.requeue('job', REF, 1, within())).rejects.toThrow(RefusedError);
      expect(slurm.calls('scancel').concat(slurm.calls('scontrol re'), slurm.calls('scontrol up'))).toEqual([]);
    },
  );

  test('a stop by name gives the user and our ids', async () => {
    const { slurm, backend } = setUp({ rows: [rowOf(), rowOf({ JobID: '8', Comment: '(null)' })] });
    await backend.stopJob('job', within());
    expect(slurm.calls('scancel')).toEqual([`scancel --user=${USER} 7`]);
  });

  test('a stop is done if its object ended a moment before, and unknown if scancel timed out', async () => {
    const stopDespite = (text) =>
      setUp({
        rows: [rowOf()],
        scancel: `echo 'scancel: error: Kill job error on job id 7: ${text}' >&2; exit 1`,
      }).backend.stop('job', REF, within());
    await stopDespite('Invalid job id specified');
    await expect(stopDespite('Socket timed out on send/recv operation')).rejects.toThrow(UnavailableError);
  });

  test('an object is sought under other names with no record, and after its end until it is gone', async () => {
    const known = { objects: [{ ref: REF, seen: { state: 'ended' }, awaitsEnd: false }], purpose: 'show' };
    const list = (rows) => `case "$*" in *--user=*) ${rows};; esac`;
    const row = rowOf({ Name: 'renamed', State: 'FAILED' });
    const renamed = setUp({ rows: [row], squeue: list(`sed "s/@/\${SQUEUE_FORMAT2##*:}/g" rows`) });
    expect(await renamed.backend.find('job', { ...within(), known })).toMatchObject([{ ref: REF }]);
    const moved = rowOf({ Name: 'renamed', Comment: `${rowOf().Comment},job=job;` });
    const unrecorded = setUp({ rows: [moved], squeue: list(`sed "s/@/\${SQUEUE_FORMAT2##*:}/g" rows`) });
    expect(await unrecorded.backend.find('job')).toMatchObject([{ ref: REF }]);
    const { backend, slurm } = setUp({ squeue: list(':') });
    for (const _ of [1, 2, 3]) await backend.find('job', { ...within(), known });
    expect(slurm.calls('squeue')).toHaveLength(4);
  });

  test('a thousand Finds share one listing', async () => {
    const { slurm, backend } = setUp({ rows: [rowOf({ Name: 'job-5' })] });
    const found = await Promise.all(Array.from({ length: 1000 }, (_, index) => backend.find(`job-${index}`, within())));
    expect(found.flatMap((objects, index) => objects.map(() => index))).toEqual([5]);
    expect(slurm.calls()).toHaveLength(2);
  });

  test('a Find never uses a listing that was sent before it', async () => {
    const { slurm, backend } = setUp({ squeue: 'sleep 0.1' });
    const first = backend.find('job', within());
    while (slurm.calls().length === 0) await sleep(2);
    await Promise.all([first, backend.find('job', within()), backend.find('job', within())]);
    expect(slurm.calls('squeue')).toHaveLength(2);
  });

  test('past a burst, listings wait for the interval, and a Find can give up on one', async () => {
    const { slurm, backend } = setUp({}, { listingInterval: 20_000 });
    const findForEver = async () => {
      for (;;)
        await backend.find('job', { known, signal: AbortSignal.timeout(slurm.calls().length < 8 ? 20_000 : 200) });
    };
    await expect(findForEver()).rejects.toThrow(UnavailableError);
    expect(slurm.calls()).toHaveLength(8);
  });

  test('an object has ceased only once its node has been back for KillWait', async () => {
    let now = 5_000_000;
    const scontrol = 'echo "AuthType = auth/munge"; echo "KillWait = 90 sec"';
    const { backend } = setUp({ rows: [rowOf({ State: 'NODE_FAIL' })], scontrol }, { now: () => now });
    const answers = [];
    for (const _ of [0, 60, 120]) {
      answers.push(await backend.ceased('job', REF, within()));
      now += 60_000;
    }
    expect(answers).toEqual([false, false, true]);
  });

  test('a purged object has not ceased while a node that went down in its lifetime is away', async () => {
    const { backend } = setUp({ nodes: nodeLine('n1') + nodeLine('n2', 'DOWN', 'Reason=Not responding [slurm@1500]') });
    expect(await backend.ceased('job', REF, within())).toBe(false);
  });
});
