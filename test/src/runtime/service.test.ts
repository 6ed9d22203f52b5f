import { expect, onTestFinished, test, vi } from 'vitest';
import { DamagedStoreError, RefusedError } from '../../../src/index.js';
import { Service } from '../../../src/runtime/service.js';
import { Rig, TIMEOUT } from './rig.js';

/** A service on the real clock. Its jobs are cancelled, so each settles in one pass. */
async function serviceWith(...jobs) {
  const rig = new Rig();
  const events = [];
  const add = async (id) => {
    await rig.operator.submit({ id });
    await rig.operator.cancel(id);
  };
  for (const id of jobs) await add(id);
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const onEvent = ({ kind, job }) => events.push(job ? `${kind} ${job}` : kind);
  const service = new Service({ backend: rig.backend, store: rig.store, poll: 2, onEvent });
  return { ...rig, events, add, controller, run: (options) => service.run({ ...options, signal: controller.signal }) };
}

function failReads(store, job, error) {
  const read = store.read.bind(store);
  return vi
    .spyOn(store, 'read')
    .mockImplementation((id, after) => (id === job ? Promise.reject(error) : read(id, after)));
}

test('a service settles every unsettled job, and outlasts a failed list', async () => {
  const { run, store, events } = await serviceWith('a', 'b');
  vi.spyOn(store, 'list').mockRejectedValueOnce(TIMEOUT);
  expect(await run({ untilSettled: true })).toEqual([]);
  expect(events.sort()).toEqual(['found a', 'found b', 'list-failed', 'settled a', 'settled b']);
});

test('given jobs, it supervises only those, each once, and returns the ones that it set aside', async () => {
  const { run, events } = await serviceWith('a', 'b');
  expect(await run({ jobs: ['a', 'a', 'absent'] })).toEqual(['absent']);
  expect(events.sort()).toEqual(['found a', 'found absent', 'set-aside absent', 'settled a']);
});

test('a damaged record is set aside, and does not hold up the others', async () => {
  const { run, store, events } = await serviceWith('a', 'b');
  failReads(store, 'a', new DamagedStoreError('bad checksum'));
  expect(await run({ untilSettled: true })).toEqual(['a']);
  expect(events).toContain('settled b');
});

test('with no end, it takes up new jobs, and tries a set-aside one again without repeating itself', async () => {
  const { run, store, events, add, controller } = await serviceWith('a');
  const read = failReads(store, 'a', new DamagedStoreError('bad checksum'));
  const running = run({});
  await vi.waitUntil(() => read.mock.calls.length > 6);
  read.mockRestore();
  await add('b');
  await vi.waitUntil(() => events.includes('settled a') && events.includes('settled b'));
  controller.abort();
  expect(await running).toEqual([]);
  expect(events.filter((event) => event.endsWith(' a'))).toEqual(['found a', 'set-aside a', 'settled a']);
});

test.each([TIMEOUT, new RefusedError('locked')])(
  'it waits out "%s", and an abort sets nothing aside',
  async (error) => {
    const { run, store, events, controller } = await serviceWith('a');
    const read = failReads(store, 'a', error);
    const running = run({});
    await vi.waitUntil(() => read.mock.calls.length > 3);
    controller.abort();
    expect(await running).toEqual([]);
    expect(events).toEqual(['found a']);
  },
);
