import { describe, expect, test, vi } from 'vitest';
import { HOUR, InvalidSpecError, NotFoundError, RefusedError, UnavailableError } from '../../../src/index.js';
import { ended, holdOn, resubmitOn } from '../core/story.js';
import { Rig, supervised, supervisedRunning, TIMEOUT, tick, useFakeClock, withJob } from './rig.js';

useFakeClock();

/** A job in each situation that the table of operations tells apart. */
const after = (prepare, action) => async () => {
  const rig = await prepare();
  await action(rig);
  return rig;
};
const unanswered = () => supervised({}, { backend: { start: () => Promise.reject(TIMEOUT) } });
const SITUATIONS = {
  new: withJob,
  unanswered,
  abandoned: after(unanswered, (rig) => rig.operator.abandon('job')),
  running: supervisedRunning,
  'sharing a checkpoint': () => supervisedRunning({ checkpoint: 'shared' }),
  held: after(supervised, (rig) => rig.operator.hold('job')),
  'in a recovery hold': after(
    () => supervised(holdOn('failed')),
    (rig) => rig.sees(ended('failed')),
  ),
  cancelled: after(supervised, (rig) => rig.operator.cancel('job')),
};

describe('operations', () => {
  const ALLOWED = [
    ['hold', 'new', { kind: 'hold-placed', hold: { kind: 'backend', instance: 1, until: HOUR } }],
    ['hold', 'in a recovery hold', { kind: 'hold-placed' }],
    ['release', 'held', { kind: 'hold-released', instance: 1 }],
    ['requeue', 'running', { kind: 'requeue-intent', ref: 'o1' }],
    ['resubmit', 'in a recovery hold', { kind: 'resubmit', submission: 1 }],
    ['abandon', 'unanswered', { kind: 'abandon', submission: 1 }],
    ['cancel', 'running', { kind: 'cancel' }],
  ];
  test.each(ALLOWED)('%s of a job that is %s commits its fact, with its author', async (operation, situation, fact) => {
    const rig = await SITUATIONS[situation]();
    await rig.operator[operation]('job', { by: 'on-call' });
    expect((await rig.facts(fact.kind)).at(-1)).toMatchObject({ ...fact, by: 'on-call' });
  });
  test.each(ALLOWED)(
    '%s of a job that is %s is applied once when its commit lands unanswered',
    async (operation, situation, { kind }) => {
      const rig = await SITUATIONS[situation]();
      const before = await rig.facts(kind);
      rig.onCommit(kind, (commit) => commit().then(() => Promise.reject(TIMEOUT)));
      await rig.operator[operation]('job');
      expect(await rig.facts(kind)).toHaveLength(before.length + 1);
    },
  );
  test.each([
    ['hold', 'held', 'already held'],
    ['hold', 'cancelled', 'final'],
    ['release', 'running', 'no hold'],
    ['release', 'in a recovery hold', 'resubmit ends it'],
    ['requeue', 'cancelled', 'final'],
    ['requeue', 'new', 'no canonical object'],
    ['requeue', 'unanswered', 'no canonical object'],
    ['requeue', 'sharing a checkpoint', 'second writer'],
    ['resubmit', 'held', 'no recovery hold'],
    ['abandon', 'cancelled', 'final'],
    ['abandon', 'running', 'has a canonical object'],
    ['abandon', 'new', 'no submission'],
    ['abandon', 'abandoned', 'no submission'],
  ])('%s of a job that is %s is refused: %s', async (operation, situation, reason) => {
    const rig = await SITUATIONS[situation]();
    rig.store.commit.mockClear();
    const error = await rig.operator[operation]('job').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RefusedError);
    expect(error.message).toContain(reason);
    expect(rig.store.commit).not.toHaveBeenCalled();
  });
  test('force lets a job that shares a checkpoint be requeued', async () => {
    const rig = await SITUATIONS['sharing a checkpoint']();
    await rig.operator.requeue('job', { force: true });
    expect(await rig.poll()).toContain('requeue()');
  });
  test('after a conflict, an operation is judged on the new record', async () => {
    const rig = await withJob();
    rig.onCommit('hold-placed', (commit) => rig.operator.cancel('job').then(commit));
    await expect(rig.operator.hold('job')).rejects.toThrow('cancelled');
  });
  test('a retry with the id of an applied operation changes nothing, even after it was undone', async () => {
    const { operator, log } = await withJob();
    await operator.hold('job', { operationId: 'once' });
    await operator.release('job');
    await operator.hold('job', { operationId: 'once' });
    expect(log).toEqual(['hold-placed', 'hold-released']);
  });
  test('a port that never gives a definite answer is an UnavailableError', async () => {
    const rig = await withJob({}, { backend: { stopJob: () => Promise.reject(TIMEOUT) } });
    rig.store.commit.mockRejectedValue(TIMEOUT);
    await expect(rig.operator.cancel('job')).rejects.toThrow(UnavailableError);
    await expect(rig.stopper.emergencyStop('job')).rejects.toThrow(UnavailableError);
  });
  test('an UnavailableError says whether a write is in doubt', async () => {
    const rig = await withJob();
    rig.store.commit.mockRejectedValue(new RefusedError('locked'));
    await expect(rig.operator.hold('job')).rejects.toThrow('did not take effect: locked');
    rig.store.commit.mockRejectedValueOnce(TIMEOUT);
    await expect(rig.operator.hold('job')).rejects.toThrow('may or may not have taken effect');
  });
  test('a misspelt key of a spec or a rule is refused, naming the right one', async () => {
    const { operator } = new Rig();
    await expect(operator.submit({ id: 'job', checkPoint: 'shared' })).rejects.toThrow(/checkPoint.*checkpoint/);
    const rules = [{ on: 'failed', do: 'resubmit', time: 2 }];
    await expect(operator.submit({ id: 'job', rules })).rejects.toThrow(/rule 1.*"time".*times/);
  });
  test('a job with no record is a NotFoundError', async () => {
    await expect(new Rig().operator.cancel('job')).rejects.toThrow(NotFoundError);
  });
  test('an aborted operation commits nothing', async () => {
    const { operator, log } = await withJob();
    await expect(operator.hold('job', { signal: AbortSignal.abort(TIMEOUT) })).rejects.toBe(TIMEOUT);
    expect(log).toEqual([]);
  });
  test.each([-1, Number.NaN, Number.POSITIVE_INFINITY])('a hold cannot last %s', async (duration) => {
    await expect((await withJob()).operator.hold('job', { for: duration })).rejects.toThrow(InvalidSpecError);
  });
});

describe('submit', () => {
  const spec = { id: 'job', work: { script: 'train', seed: 1 }, ...resubmitOn('failed') };
  test('the same spec again is a no-op, and another spec is refused', async () => {
    const { operator, store } = await withJob(spec);
    const record = await store.read('job');
    await tick(5);
    await operator.submit({ ...spec, work: { seed: 1, script: 'train' } });
    await expect(operator.submit({ ...spec, rules: [] })).rejects.toThrow('exists with another spec');
    expect(await store.read('job')).toEqual(record);
  });
  test('succeeds when its create lands unanswered', async () => {
    const { operator, store } = new Rig();
    const create = store.create.bind(store);
    vi.spyOn(store, 'create').mockImplementationOnce((header) => create(header).then(() => Promise.reject(TIMEOUT)));
    await operator.submit(spec);
    expect(await store.list()).toEqual(['job']);
  });
  test('supersedes must name a settled job', async () => {
    const rig = await supervised();
    await expect(rig.operator.submit({ id: 'new', supersedes: 'absent' })).rejects.toThrow(RefusedError);
    await expect(rig.operator.submit({ id: 'new', supersedes: 'job' })).rejects.toThrow('has not settled');
    await rig.sees(ended('failed'));
    await rig.operator.submit({ id: 'new', supersedes: 'job' });
    expect((await rig.observer.get('new')).supersedes).toBe('job');
  });
});
