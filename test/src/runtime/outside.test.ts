import { describe, expect, onTestFinished, test } from 'vitest';
import {
  CancelStopError,
  InvalidSpecError,
  MINUTE,
  Operator,
  RefusedError,
  Service,
  WrongClusterError,
} from '../../../src/index.js';
import { Rig, supervised, supervisedRunning, tick, useFakeClock, withJob } from './rig.js';

// What the scheduler, the job and its owner do to an object, and what the roles make of it.

useFakeClock();

const statusOf = (rig) => rig.observer.get('job');
const resubmitOn = (on) => ({ rules: [{ on, do: 'resubmit' }] });
const ON_SLURM = { cluster: 'a', defaultCheckpoint: 'shared' };

describe("the backend's default for the checkpoint", () => {
  test('applies where the spec names none', async () => {
    expect(await statusOf(await withJob({}, { backend: ON_SLURM }))).toMatchObject({
      checkpoint: 'shared',
      cluster: 'a',
    });
    expect((await statusOf(await withJob({ checkpoint: 'private' }, { backend: ON_SLURM }))).checkpoint).toBe(
      'private',
    );
    expect((await statusOf(await withJob())).checkpoint).toBe('private');
  });

  test('leaves an older record as it is, and its spec the same spec', async () => {
    const rig = await withJob();
    const operator = new Operator({ store: rig.store, backend: { ...rig.backend, ...ON_SLURM } });
    await operator.submit({ id: 'job' });
    await expect(operator.submit({ id: 'job', checkpoint: 'shared' })).rejects.toThrow('another spec');
    expect(await statusOf(rig)).toMatchObject({ checkpoint: 'private', cluster: '' });
  });

  test('is not the same as a private checkpoint that was asked for', async () => {
    const { operator } = await withJob({ checkpoint: 'private' }, { backend: ON_SLURM });
    await expect(operator.submit({ id: 'job' })).rejects.toThrow('another spec');
  });
});

describe('on the wrong cluster', () => {
  const wrong = () => Promise.reject(new WrongClusterError('it belongs to a'));

  test('the same spec is refused', async () => {
    const { store, backend } = await withJob({}, { backend: ON_SLURM });
    const operator = new Operator({ store, backend: { ...backend, cluster: 'b' } });
    await expect(operator.submit({ id: 'job' })).rejects.toThrow('exists on cluster a');
  });

  test('a supervisor gives up its lease, status is as last recorded, and a cancel says that its stop failed', async () => {
    const rig = await supervisedRunning();
    Object.assign(rig.backend, { find: wrong, stopJob: wrong });
    await rig.poll();
    expect([rig.exit, await rig.store.owner('job')]).toEqual([expect.any(WrongClusterError), undefined]);
    expect(await statusOf(rig)).toMatchObject({ state: 'running', reason: 'shown as last recorded: it belongs to a' });
    await expect(rig.operator.cancel('job')).rejects.toThrow(CancelStopError);
  });
});

test('a backend is told what the record knows, and whether a missing object would run again', async () => {
  const rig = await supervisedRunning(resubmitOn('lost'), { backend: ON_SLURM });
  const known = () => rig.backend.find.mock.lastCall[1].known;
  const objects = [{ ref: 'o1', seen: { state: 'running' }, awaitsEnd: true }];
  expect(known()).toMatchObject({ cluster: 'a', objects, rerunsIfLost: true, purpose: 'act' });
  await rig.sees({ state: 'ended', cause: 'completed' });
  await statusOf(rig);
  expect(known()).toMatchObject({ objects: [{ awaitsEnd: false }], rerunsIfLost: false, purpose: 'show' });
});

describe('a successor', () => {
  async function afterNodeLoss(ceased) {
    const rig = await supervisedRunning({ checkpoint: 'shared' }, { backend: { ceased } });
    await rig.sees({ state: 'ended', cause: 'node-loss', unproven: true, nodes: ['n1'] });
    return () => rig.operator.submit({ id: 'next', supersedes: 'job' });
  }

  test('waits past the reply timeout for the old process to cease', async () => {
    const submit = await afterNodeLoss(() => new Promise((resolve) => setTimeout(resolve, MINUTE, true)));
    await Promise.all([expect(submit()).resolves.toBeUndefined(), tick(MINUTE)]);
  });

  test('is refused if it has not', async () => {
    await expect((await afterNodeLoss(async () => false))()).rejects.toThrow(/may still write .* from n1/);
  });
});

describe('a lost job', () => {
  test('takes the outcome that a person states, once, and settles', async () => {
    const rig = await supervisedRunning();
    const conclude = (outcome, operationId?) => rig.operator.conclude('job', { outcome, by: 'ann', operationId });
    await expect(conclude('failed')).rejects.toThrow(RefusedError);
    rig.objects = [];
    await rig.poll();
    await expect(conclude('done')).rejects.toThrow(InvalidSpecError);
    await conclude('succeeded', 'once');
    await conclude('succeeded', 'once');
    await rig.poll();
    const reason = 'nobody saw it end, and ann stated the outcome';
    expect([await statusOf(rig), rig.exit]).toMatchObject([{ state: 'succeeded', cause: 'lost', reason }, 'settled']);
  });
});

describe("a status's reason", () => {
  test.each([
    [{ reason: 'Resources' }, 'Resources', []],
    [{ reason: 'PartitionTimeLimit', blocked: true }, 'PartitionTimeLimit', ['blocked']],
    [{ state: 'gated', blocked: true, restarts: 1, restartsAsked: 1 }, '', ['blocked']],
    [{ state: 'gated' }, expect.stringContaining('release it there'), ['blocked']],
    [{ state: 'ended', cause: 'failed', reason: 'no output' }, 'no output', []],
    [{ state: 'ended', cause: 'failed' }, '', []],
  ])('follows a queued object that changes so: %j', async (change, reason, kinds) => {
    const rig = await supervised();
    expect(await rig.sees(change)).not.toContain('open()');
    expect(await statusOf(rig)).toMatchObject({ reason, escalations: kinds.map((kind) => ({ kind })) });
  });

  test('tells of a gate that does not open, which is then tried once a minute', async () => {
    const rig = await supervised({}, { backend: { open: () => Promise.reject(new RefusedError('no')) } });
    await tick(90_000 + 5 * MINUTE);
    expect(await statusOf(rig)).toMatchObject({ reason: 'its gate does not open', escalations: [{ kind: 'blocked' }] });
    expect(await rig.facts('opening')).toHaveLength(15);
  });

  test("has the scheduler's words when every start was refused", async () => {
    const rig = await supervised({}, { backend: { start: () => Promise.reject(new RefusedError('no such queue')) } });
    expect(await statusOf(rig)).toMatchObject({ state: 'failed', reason: 'no such queue' });
  });
});

test('a hold that an administrator has handed back is the gate again, and is opened', async () => {
  const rig = await supervised();
  await rig.sees({ state: 'gated', adminHold: true });
  expect(await rig.sees({ adminHold: false })).toContain('open()');
});

test('a job that requeues itself has its bit cleared afterwards, and raises no alarm', async () => {
  const rig = await supervisedRunning();
  expect(await rig.sees({ requeueBit: true, restartsAsked: 1 })).toEqual(['observe']);
  expect(await rig.sees({ state: 'queued', restarts: 1 })).toContain('restoreRequeueBit()');
  expect((await statusOf(rig)).escalations).toEqual([]);
});

test('a service tells of each start, end, resubmission and outcome once', async () => {
  const rig = new Rig();
  await rig.operator.submit({ id: 'job', ...resubmitOn('failed') });
  const lines = [];
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const onEvent = ({ kind, detail }) => detail && lines.push(`${kind}: ${detail}`);
  void new Service({ backend: rig.backend, store: rig.store, onEvent }).run({ signal: controller.signal });
  await tick();
  await rig.sees({ state: 'running', nodes: ['n1'] });
  await rig.sees({ requeueBit: true });
  await rig.sees({ state: 'ended', cause: 'failed', exitCode: 3 });
  rig.change('o2', { state: 'ended', cause: 'completed' });
  await rig.poll();
  expect(lines).toEqual([
    'submitted: submission 1 is object o1',
    'running: object o1 on n1',
    'ended: object o1: failed, exit code 3',
    'resubmitting: submission 2, after failed, by rule 1',
    'submitted: submission 2 is object o2',
    'ended: object o2: completed',
    'outcome: succeeded (completed)',
  ]);
});
