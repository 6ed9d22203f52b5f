import { expect, onTestFinished, test, vi } from 'vitest';
import { DamagedStoreError, MemoryStore, Operator, stopReportOf } from '../../../src/index.js';
import { Service } from '../../../src/runtime/service.js';
import { gated } from '../core/story.js';

/** Each job completes as soon as it is opened, except `endless`. */
function setUp() {
  const objects = new Map();
  const backend = {
    callBound: 0,
    find: async (job) => objects.get(job) ?? [],
    start: async ({ id }) => objects.set(id, [gated({ ref: id })]) && id,
    async open(job, ref) {
      objects.set(job, [
        gated(job === 'endless' ? { ref, state: 'running' } : { ref, state: 'ended', cause: 'completed' }),
      ]);
    },
    stopJob: async () => stopReportOf([]),
  };
  const store = new MemoryStore();
  const events = [];
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const onEvent = ({ kind, job, detail }) => detail ?? events.push(job ? `${kind} ${job}` : kind);
  return {
    store,
    events,
    stop,
    submit: (...ids) => Promise.all(ids.map((id) => new Operator({ backend, store }).submit({ id }))),
    run: (options) => new Service({ backend, store, poll: 5, onEvent }).run({ signal: stop.signal, ...options }),
  };
}

test('a service picks up new jobs, and frees its leases when it is told to stop', async () => {
  const { store, events, stop, submit, run } = setUp();
  await submit('endless');
  const running = run();
  await vi.waitFor(async () => expect(await store.owner('endless')).toBeDefined());
  await submit('late');
  await vi.waitFor(() => expect(events).toEqual(['found endless', 'found late', 'settled late']));
  stop.abort();
  expect(await running).toEqual([]);
  expect(await store.owner('endless')).toBeUndefined();
});

test('given jobs, it leaves the others alone and returns those that do not exist', async () => {
  const { store, submit, run } = setUp();
  await submit('mine', 'other');
  expect(await run({ jobs: ['mine', 'missing'] })).toEqual(['missing']);
  expect(await store.list({ withoutLabel: 'settled' })).toEqual(['other']);
});

test('a damaged record, or one that cannot be folded, is set aside while the others settle', async () => {
  const { store, submit, run } = setUp();
  await submit('damaged', 'strange', 'sound');
  await store.commit('strange', 0, { kind: 'from-the-future', at: 0 });
  const read = store.read.bind(store);
  store.read = (job, after) => (job === 'damaged' ? Promise.reject(new DamagedStoreError('bad')) : read(job, after));
  expect((await run({ untilSettled: true })).sort()).toEqual(['damaged', 'strange']);
  expect((await read('sound')).labels).toEqual({ settled: 'true', state: 'succeeded' });
});

test('a service with no end tells of a damaged record once, and takes it up again once it is mended', async () => {
  const { store, events, submit, run } = setUp();
  await submit('job');
  const read = vi.spyOn(store, 'read').mockRejectedValue(new DamagedStoreError('bad'));
  void run();
  await vi.waitFor(() => expect(read.mock.calls.length).toBeGreaterThan(10));
  read.mockRestore();
  await vi.waitFor(() => expect(events).toEqual(['found job', 'set-aside job', 'settled job']));
});

test('a list that fails is not taken for an empty one', async () => {
  const { store, events, submit, run } = setUp();
  await submit('job');
  vi.spyOn(store, 'list').mockRejectedValueOnce(new Error('locked'));
  await run({ untilSettled: true });
  expect(events).toEqual(['list-failed', 'found job', 'settled job']);
});

test("it stands by while another holds the job's lease", async () => {
  const { store, submit, run } = setUp();
  await submit('job');
  const lease = await store.acquire('job', 'another', 60_000);
  const acquire = vi.spyOn(store, 'acquire');
  const running = run({ untilSettled: true });
  await vi.waitFor(() => expect(acquire.mock.calls.length).toBeGreaterThan(2));
  expect((await store.read('job')).facts).toEqual([]);
  await store.release('job', lease);
  await running;
  expect(await store.list({ withoutLabel: 'settled' })).toEqual([]);
});
