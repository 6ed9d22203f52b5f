import { describe, expect, test } from 'vitest';
import { CancelStopError, Observer, Stopper, stopReportOf, UnsupportedError } from '../../../src/index.js';
import { Rig, supervised, supervisedRunning, TIMEOUT, tick, useFakeClock, withJob } from '../runtime/rig.js';
import { DUPLICATE, EXPIRY, ended, gated, object, onLostNode, resubmitOn, stranger } from './story.js';

useFakeClock();

describe('CancelReceipt', () => {
  /** Cancels a job whose stop leaves these objects. */
  async function leaving(...objects) {
    const rig = await withJob({}, { backend: { stopJob: async () => stopReportOf(objects) } });
    return rig.operator.cancel('job');
  }
  /** Ends with the requeue call just committed. */
  async function requeueing(reply) {
    const rig = await supervisedRunning();
    rig.backend.requeue.mockImplementation(reply);
    await rig.operator.requeue('job');
    await rig.poll();
    return rig;
  }

  test('cancel commits the cancel, then stops every object by name, and reports the two halves apart', async () => {
    const rig = await supervisedRunning();
    expect(await rig.operator.cancel('job')).toEqual({
      committed: true,
      already: 'pending',
      cleanupComplete: true,
      live: [],
      cessationUnproven: [],
    });
    expect(rig.log.slice(-2)).toEqual(['cancel', 'stopJob()']);
  });
  test('Committed is true once the cancel is in the record, and from then on it is final', async () => {
    const rig = await supervisedRunning(resubmitOn(['completed', 'killed']));
    await rig.operator.cancel('job');
    expect(await rig.operator.cancel('job')).toMatchObject({ committed: true, already: 'pending' });
    expect(await rig.facts('cancel')).toHaveLength(1);
    await rig.sees(ended('completed'));
    expect(await rig.observer.get('job')).toMatchObject({ state: 'cancelled', submissions: [{ n: 1 }] });
  });
  test('Already is the state that an earlier outcome left, which the cancel does not change', async () => {
    const rig = await requeueing(async () => {});
    await rig.sees(ended('failed'));
    expect(await rig.operator.cancel('job')).toMatchObject({ committed: true, already: 'failed' });
    expect(await rig.observer.get('job')).toMatchObject({
      state: 'failed',
      cause: 'failed',
      cleanup: 'pending',
      history: [{ to: 'failed' }],
    });
  });
  test('Committed is false for a record that settled without a cancel, which is left as it is', async () => {
    const rig = await supervised();
    await rig.sees(ended('completed'));
    expect(await rig.operator.cancel('job')).toMatchObject({ committed: false, already: 'succeeded' });
    expect(await rig.facts('cancel')).toEqual([]);
  });
  test('CleanupComplete needs the stop to have left nothing of the job alive', async () => {
    expect((await leaving(ended('killed'), stranger())).cleanupComplete).toBe(true);
    expect((await leaving(object({ state: 'stopping' }))).cleanupComplete).toBe(false);
  });
  test('beyond the spec, CleanupComplete is false while a process may still be running', async () => {
    expect((await leaving(ended('killed', { unproven: true }))).cleanupComplete).toBe(false);
  });
  test('CleanupComplete is true when every requeue call has landed', async () => {
    const rig = await requeueing(async () => {});
    expect((await rig.operator.cancel('job')).cleanupComplete).toBe(true);
  });
  test('CleanupComplete is otherwise true only if they had expired when the stop was sent', async () => {
    const rig = await requeueing(() => Promise.reject(TIMEOUT));
    await tick(EXPIRY - 1);
    rig.backend.stopJob.mockImplementationOnce(() => tick(2).then(() => stopReportOf([])));
    expect((await rig.operator.cancel('job')).cleanupComplete).toBe(false);
    expect((await rig.operator.cancel('job')).cleanupComplete).toBe(true);
  });
  test('Live is the objects still stopping', async () => {
    expect((await leaving(object({ state: 'stopping' }), ended('killed', DUPLICATE))).live).toEqual(['o1']);
  });
  test('CessationUnproven is the nodes that unproven objects last ran on, each once', async () => {
    const receipt = await leaving(
      ended('killed', { unproven: true, nodes: ['n1', 'n2'] }),
      onLostNode({ ...DUPLICATE, nodes: ['n2', 'n3'] }),
    );
    expect(receipt.cessationUnproven).toEqual(['n1', 'n2', 'n3']);
  });
  test("CessationUnproven has the object's id when its nodes aren't known", async () => {
    expect((await leaving(ended('killed', { unproven: true }))).cessationUnproven).toEqual(['o1']);
  });
  test('when stopJob fails, its error comes with a receipt that says only Committed, and the sweeps finish', async () => {
    const rig = await supervisedRunning();
    rig.backend.stopJob.mockRejectedValueOnce(TIMEOUT);
    const error = await rig.operator.cancel('job').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CancelStopError);
    expect(error.message).toContain('timed out');
    expect(error.receipt).toEqual({
      committed: true,
      already: 'pending',
      cleanupComplete: false,
      live: [],
      cessationUnproven: [],
    });
    await rig.poll();
    expect(await rig.observer.get('job')).toMatchObject({ state: 'cancelled', cleanup: 'clear' });
    expect(rig.objects).toMatchObject([{ state: 'ended' }]);
  });
});

describe('StopReceipt', () => {
  const objects = [ended('killed'), gated(DUPLICATE), ended('killed', { ref: 'far', unproven: true }), stranger()];
  const stopper = new Stopper({ backend: { stopJob: async () => stopReportOf(objects) } });
  test("its one field is the adapter's report, and it needs no store", async () => {
    expect(await stopper.emergencyStop('job')).toEqual({ report: stopReportOf(objects) });
  });
  test.each([
    ['Stopped is the objects verified stopped', 'stopped', 'o1'],
    ['Alive is the objects still alive', 'alive', 'twin'],
    ["Unproven is the objects whose stop couldn't be verified", 'unproven', 'far'],
  ])('%s', async (_name, field, ref) => {
    expect((await stopper.emergencyStop('job')).report[field]).toMatchObject([{ ref }]);
  });
  test('nothing is recorded, so recovery may still happen afterwards', async () => {
    const rig = await supervisedRunning(resubmitOn('killed'));
    rig.store.commit.mockClear();
    await rig.stopper.emergencyStop('job');
    expect(rig.store.commit).not.toHaveBeenCalled();
    await rig.poll();
    expect(rig.objects).toMatchObject([{ state: 'ended' }, { submission: 2, state: 'queued' }]);
  });
});

describe('Filter', () => {
  async function threeJobs() {
    const rig = await supervised();
    await rig.sees(ended('completed'));
    await rig.operator.submit({ id: 'waiting' });
    await rig.operator.submit({ id: 'paused' });
    await rig.operator.hold('paused');
    return Object.assign(rig, { ids: async (filter) => (await rig.observer.list(filter)).map(({ job }) => job) });
  }
  test('list returns a Status for each job that it keeps', async () => {
    const { observer } = await threeJobs();
    expect(await observer.list()).toEqual([await observer.get('waiting'), await observer.get('paused')]);
  });
  test('list needs a store', async () => {
    await expect(new Observer({ backend: new Rig().backend }).list()).rejects.toThrow(UnsupportedError);
  });
  test('States keeps the jobs whose current State is one of them, and every state when empty', async () => {
    const { ids } = await threeJobs();
    expect(await ids({ states: ['held', 'succeeded'] })).toEqual(['paused']);
    expect(await ids({ states: [] })).toEqual(['waiting', 'paused']);
  });
  test('States can keep running jobs, which only the Find shows', async () => {
    const rig = await supervised();
    rig.change('o1', { state: 'running' });
    expect(await rig.observer.list({ states: ['running'] })).toHaveLength(1);
  });
  test('Settled keeps unsettled records only, and adds settled ones when true', async () => {
    const { ids } = await threeJobs();
    expect(await ids({ settled: false })).toEqual(['waiting', 'paused']);
    expect(await ids({ settled: true })).toEqual(['job', 'waiting', 'paused']);
  });
  test('each job costs a Find, and an error from any of them fails the whole list', async () => {
    const { backend, ids } = await threeJobs();
    backend.find.mockClear();
    await ids({ states: ['failed'] });
    expect(backend.find.mock.calls.map(([job]) => job)).toEqual(['waiting', 'paused']);
    backend.find.mockResolvedValueOnce([]).mockRejectedValueOnce(TIMEOUT);
    await expect(ids()).rejects.toThrow('timed out');
  });
});
