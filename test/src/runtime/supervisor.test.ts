import { describe, expect, test, vi } from 'vitest';
import {
  ask,
  createDispatch,
  DisplacedError,
  InvalidSpecError,
  MINUTE,
  NotFoundError,
  nextWith,
  RefusedError,
} from '../../../src/index.js';
import { ended, stranger } from '../core/story.js';
import { never, Rig, supervised, supervisedRunning, TIMEOUT, tick, useFakeClock, watchStream, withJob } from './rig.js';

useFakeClock();
const delay = (duration) => new Promise((resolve) => setTimeout(resolve, duration));

describe('a pass', () => {
  test.each(['find', 'read', 'acquire'])(
    'decides nothing after a failed %s, and tries again at the next poll',
    async (call) => {
      const onFailure = vi.fn();
      const rig = await withJob({}, { onFailure });
      vi.spyOn(call === 'find' ? rig.backend : rig.store, call).mockRejectedValueOnce(TIMEOUT);
      await rig.supervise();
      expect(rig.log).toEqual([]);
      expect(onFailure.mock.calls).toMatchObject([['job', { kind: call }, { kind: 'unknown', reason: 'timed out' }]]);
      expect(await rig.poll()).toContain('open()');
    },
  );
  test('takes findAt from the sending of the Find, and now from its reply', async () => {
    const rig = await supervised();
    rig.backend.find.mockImplementationOnce(() => delay(700).then(() => [ended('failed')]));
    await tick(10_700);
    expect((await rig.facts('observe')).at(-1)).toMatchObject({ findAt: 10_000, at: 10_700 });
  });
  test('does not send the call that a commit with an unknown result was to precede', async () => {
    const rig = await withJob();
    rig.onCommit('attempt', (commit) => commit().then(() => Promise.reject(TIMEOUT)));
    await rig.supervise();
    expect(rig.log).toEqual(['authorize', 'attempt']);
    await rig.poll();
    expect(rig.objects).toMatchObject([{ attempt: 2 }]);
  });
  test('gives up on a reply after 10 s, aborts the call, and takes its result as unknown', async () => {
    const rig = await supervised({}, { backend: { start: vi.fn(never) } });
    await tick(10_000);
    expect(rig.backend.start.mock.calls[0][3].signal.aborted).toBe(true);
    expect(await rig.poll()).toEqual(['attempt']);
  });
  test('sleeps after a failed call, although it committed something', async () => {
    const rig = await supervised({}, { backend: { open: vi.fn().mockRejectedValue(new RefusedError('no')) } });
    expect(rig.backend.open).toHaveBeenCalledOnce();
    expect(await rig.poll()).toEqual(['opening']);
  });
  test.each(['find', 'open', 'start'])(
    "takes a backend's NotFoundError from %s as unknown, not as a missing record",
    async (call) => {
      const rig = await withJob();
      rig.backend[call].mockRejectedValueOnce(new NotFoundError('no such object'));
      await rig.supervise();
      expect(await rig.poll()).toContain('open()');
      expect(rig.exit).toBeUndefined();
    },
  );
  test('carries out the steps of a replaced rule', async () => {
    const next = nextWith({ open: (turn) => turn.job.revision < 3 && ask(turn, { kind: 'stop-job' }) });
    const rig = await supervised({}, { next });
    expect(rig.backend.stopJob).toHaveBeenCalledOnce();
    expect(rig.backend.open).not.toHaveBeenCalled();
  });
});

describe('calls with a deadline', () => {
  async function requeueing(requeue) {
    const rig = await supervisedRunning({}, { replyTimeout: MINUTE, backend: { requeue: vi.fn(requeue) } });
    await rig.operator.requeue('job');
    await tick(MINUTE);
    return rig;
  }
  test.each([
    ['refused', new RefusedError('no'), [{ result: 'refused' }]],
    ['unknown', TIMEOUT, []],
  ])('a requeue stops at a part that is %s, and only a definite reply is committed', async (_name, error, replies) => {
    const rig = await requeueing(async (_job, _ref, part) => part === 2 && Promise.reject(error));
    expect(rig.backend.requeue).toHaveBeenCalledTimes(2);
    expect((await rig.facts('reply')).filter(({ to }) => to === 'call')).toMatchObject(replies);
  });
  test('no part is sent after the deadline', async () => {
    expect((await requeueing(() => delay(30_001))).backend.requeue).toHaveBeenCalledOnce();
  });
  test('an attempt is not spent on a start that is already too late', async () => {
    const rig = await withJob({}, { replyTimeout: MINUTE });
    rig.onCommit('authorize', (commit) => delay(30_001).then(commit));
    await rig.supervise();
    await tick(30_001);
    expect(await rig.facts('attempt')).toMatchObject([{ attempt: 1, at: 30_001 }]);
  });
  test('a hold with an unknown result stays in force, and is sent again', async () => {
    const rig = await supervised();
    rig.backend.hold.mockRejectedValueOnce(TIMEOUT);
    await rig.operator.hold('job');
    expect(await rig.poll()).toEqual(['hold-call']);
    expect(await rig.poll()).toContain('hold()');
  });
});

describe('delivery', () => {
  test('an escalation is delivered once it is committed, and not again', async () => {
    const notify = vi.fn(async () => {});
    const rig = await supervised({}, { notifier: { notify } });
    expect(await rig.sees({ adminHold: true })).toEqual(['observe', 'escalate', 'delivered']);
    await rig.poll();
    expect(notify.mock.calls).toMatchObject([['job', { kind: 'admin-hold' }, {}]]);
  });
  test('undelivered escalations are tried again, oldest first, and before the job settles', async () => {
    const notify = vi.fn().mockRejectedValue(TIMEOUT);
    const rig = await supervised({}, { notifier: { notify } });
    await rig.sees({ adminHold: true });
    rig.objects = [ended('completed'), stranger()];
    expect(await rig.poll()).toEqual(['observe', 'observe', 'outcome', 'escalate']);
    notify.mockReset().mockResolvedValue(undefined);
    expect(await rig.poll()).toEqual(['delivered', 'delivered', 'settled']);
    expect(notify.mock.calls.map(([, { kind }]) => kind)).toEqual(['admin-hold', 'foreign-object']);
  });
  test('with no Notifier, an undelivered escalation does not hold up settlement', async () => {
    const rig = await supervised();
    await rig.sees({ adminHold: true });
    expect(await rig.sees(ended('completed'))).toEqual(['observe', 'outcome', 'settled']);
  });
});

describe('labels', () => {
  test('that a crash left unset are set by the next supervisor, and list leaves the job out meanwhile', async () => {
    const rig = await supervised();
    vi.spyOn(rig.store, 'setLabels').mockRejectedValueOnce(TIMEOUT);
    await rig.sees(ended('failed'));
    rig.abort();
    expect((await rig.store.read('job')).labels).toEqual({});
    expect(await rig.observer.list()).toEqual([]);
    await tick();
    await rig.supervise();
    expect((await rig.store.read('job')).labels).toEqual({ settled: 'true', state: 'failed' });
  });
});

describe('ownership', () => {
  test("a supervisor waits while another's lease has time left", async () => {
    const rig = await withJob();
    await rig.store.acquire('job', 'second', 15_000);
    await rig.supervise();
    expect(await rig.poll()).toEqual([]);
    expect(await rig.poll()).toContain('open()');
  });
  test('the lease outlasts a sleep however long the poll, and is released once the job settles', async () => {
    const rig = await supervised({}, { poll: 10 * MINUTE, lease: 20_000 });
    await tick(10 * MINUTE - 1);
    expect(await rig.store.owner('job')).toBe('first');
    await rig.sees(ended('completed'));
    await tick(10 * MINUTE);
    expect(await rig.store.owner('job')).toBeUndefined();
  });
  test("a displaced supervisor's run ends, and leaves the new lease alone", async () => {
    const rig = await supervised();
    await rig.takeOver();
    await rig.poll();
    expect(rig.exit).toBeInstanceOf(DisplacedError);
    expect(await rig.store.owner('job')).toBe('second');
  });
  test("a displaced supervisor's evidence is still committed", async () => {
    const rig = await withJob();
    rig.onCommit('reply', (commit) => rig.takeOver().then(commit));
    await rig.supervise();
    expect(rig.log.at(-1)).toBe('reply');
    expect(rig.exit).toBeInstanceOf(DisplacedError);
  });
  test('serve stands by for the lease once displaced', async () => {
    const rig = await (await withJob()).supervise('serve');
    await rig.takeOver();
    expect(await rig.sees(ended('completed'))).toEqual([]);
    await tick(MINUTE);
    expect(rig.exit).toBe('settled');
  });
});

describe('running and stopping', () => {
  test.each(['run', 'serve'])('%s on a job with no record throws NotFoundError', async (method) => {
    expect((await new Rig().supervise(method)).exit).toBeInstanceOf(NotFoundError);
  });
  test('an abort ends a sleep with its reason, hands the lease over and leaves no timer', async () => {
    const rig = await supervised();
    rig.abort();
    await tick();
    expect(rig.exit.message).toBe('told to stop');
    expect(await rig.store.owner('job')).toBeUndefined();
    expect(vi.getTimerCount()).toBe(0);
  });
  test('what the watch sends during a pass is not missed', async () => {
    const stream = watchStream();
    const rig = await supervised({}, { backend: { watch: stream.watch } });
    const before = rig.objects;
    rig.backend.find.mockImplementationOnce(() => delay(10).then(() => before));
    await rig.sees(ended('completed'));
    stream.send();
    await tick(10);
    expect(rig.exit).toBe('settled');
  });
  test('a broken watch leaves the poll', async () => {
    const watch = () => {
      throw TIMEOUT;
    };
    expect(await (await supervised({}, { backend: { watch } })).sees(ended('completed'))).toContain('settled');
  });
  test.each([{ poll: 0 }, { lease: -1 }, { poll: Number.NaN }])('%o is refused', (options) => {
    expect(() => new Rig(options)).toThrow(InvalidSpecError);
  });
  test('createDispatch needs only a backend, and every role reads the clock that it is given', async () => {
    const { operator, observer, store } = createDispatch({ backend: new Rig().backend, now: () => 42 });
    await operator.submit({ id: 'job' });
    await operator.hold('job', { for: 0 });
    expect((await observer.get('job')).hold).toMatchObject({ since: 42, overdue: true });
    expect((await store.read('job')).header.submittedAt).toBe(42);
  });
});
