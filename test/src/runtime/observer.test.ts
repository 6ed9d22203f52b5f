import { expect, test, vi } from 'vitest';
import { NotFoundError, Observer } from '../../../src/index.js';
import { ended, object } from '../core/story.js';
import { never, Rig, TIMEOUT, tick, useFakeClock, watchStream, withJob } from './rig.js';

useFakeClock();

test('get and watch of a job with no record throw NotFoundError', async () => {
  const { observer } = new Rig();
  await expect(observer.get('job')).rejects.toThrow(NotFoundError);
  await expect(observer.watch('job').next()).rejects.toThrow(NotFoundError);
});

test('get fails when its Find does, and does not guess', async () => {
  const { observer } = await withJob({}, { backend: { find: () => Promise.reject(TIMEOUT) } });
  await expect(observer.get('job')).rejects.toBe(TIMEOUT);
});

test("the caller's signal reaches the Find", async () => {
  const { observer, backend } = await withJob({}, { backend: { find: vi.fn(never) } });
  const controller = new AbortController();
  const getting = observer.get('job', { signal: controller.signal });
  await tick();
  controller.abort(TIMEOUT);
  await expect(getting).rejects.toBe(TIMEOUT);
  expect(backend.find.mock.calls[0][1].signal.aborted).toBe(true);
});

test("with no store, watch tells of objects coming and going, woken by the backend's watch", async () => {
  const stream = watchStream();
  const find = vi
    .fn()
    .mockResolvedValueOnce([])
    .mockResolvedValueOnce([object()])
    .mockResolvedValue([ended('completed')]);
  const events = new Observer({ backend: { find, watch: stream.watch }, poll: 100 }).watch('job');
  const first = events.next();
  await tick(100);
  expect((await first).value).toEqual({ from: 'pending', to: 'running', submission: 0, level: 'object-only', at: 100 });
  stream.send();
  expect((await events.next()).value).toMatchObject({ from: 'running', to: 'pending', at: 100 });
  await events.return(undefined);
  expect(stream.signal.aborted).toBe(true);
});

test.each(['before', 'after'])('a watch ends at once with the reason of a signal aborted %s it began', async (when) => {
  const { observer } = await withJob();
  const controller = new AbortController();
  const failed = vi.fn();
  if (when === 'before') controller.abort(TIMEOUT);
  observer.watch('job', { signal: controller.signal }).next().catch(failed);
  await tick();
  controller.abort(TIMEOUT);
  await tick();
  expect(failed).toHaveBeenCalledWith(TIMEOUT);
});
