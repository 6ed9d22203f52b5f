import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  CancelStopError,
  createDispatch,
  DAY,
  InvalidSpecError,
  Observer,
  Operator,
  Service,
  Stopper,
  Supervisor,
  UnavailableError,
} from '../../../src/index.js';
import { never, Rig, TIMEOUT, tick, useFakeClock, withJob } from './rig.js';

useFakeClock();

/** Holds `value` or `error` once the promise has settled. */
function watched(promise) {
  const seen = {};
  promise.then(
    (value) => Object.assign(seen, { value }),
    (error) => Object.assign(seen, { error }),
  );
  return seen;
}

function serve({ backend, store }, options = {}, how = {}) {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const run = new Service({ backend, store, ...options }).run({ ...how, signal: controller.signal });
  return { controller, run: watched(run) };
}

describe('a port that hangs', () => {
  test('does not keep a service from stopping', async () => {
    const rig = new Rig();
    rig.store.list = never;
    const { controller, run } = serve(rig);
    await tick();
    controller.abort();
    await tick();
    expect(run).toEqual({ value: [] });
  });

  test('fails one list of a service, which lists again', async () => {
    const rig = await withJob();
    vi.spyOn(rig.store, 'list').mockImplementationOnce(never);
    const events = [];
    serve(rig, { onEvent: (event) => events.push(event) });
    await tick(20_000);
    expect(events.slice(0, 2)).toEqual([
      { kind: 'list-failed', reason: 'no reply to list within 10s' },
      { kind: 'found', job: 'job' },
    ]);
  });

  test.each([
    ['read', (observer, options) => observer.get('job', options)],
    ['owner', (observer, options) => observer.get('job', options)],
    ['list', (observer, options) => observer.list({}, options)],
    ['read', (observer, options) => observer.list({}, options)],
    ['read', (observer, options) => observer.watch('job', options).next()],
  ])("in the store's %s ends an observer's call at its abort or its timeout", async (method, call) => {
    const { observer, store } = await withJob();
    store[method] = never;
    const controller = new AbortController();
    const [aborted, left] = [watched(call(observer, { signal: controller.signal })), watched(call(observer, {}))];
    await tick();
    controller.abort(TIMEOUT);
    await tick();
    expect([aborted, left]).toEqual([{ error: TIMEOUT }, {}]);
    await tick(10_000);
    expect(left.error).toBeInstanceOf(UnavailableError);
  });

  test('holds up an aborted supervisor for 10 s at most, however long its replyTimeout', async () => {
    const rig = await (await withJob({}, { replyTimeout: DAY, backend: { find: never } })).supervise();
    rig.abort();
    await tick(10_000);
    expect(rig.exit).toMatchObject({ message: 'told to stop' });
    expect(await rig.store.owner('job')).toBeUndefined();
  });
});

describe.each([
  [
    'throws',
    () => {
      throw new Error('disk full');
    },
  ],
  ['rejects', () => Promise.reject(new Error('disk full'))],
])('a listener that %s', (_, listener) => {
  function warnings() {
    const spy = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    onTestFinished(() => spy.mockRestore());
    return spy;
  }

  test('is warned of, and the service goes on and still stops its supervisors', async () => {
    const [rig, warned] = [await withJob(), warnings()];
    const { controller, run } = serve(rig, { onEvent: listener });
    await tick();
    expect([run, rig.objects]).toMatchObject([{}, [{ state: 'queued' }]]);
    controller.abort();
    await tick();
    expect([run, await rig.store.owner('job')]).toEqual([{ value: [] }, undefined]);
    expect(warned).toHaveBeenCalledWith('onEvent failed: disk full');
  });

  test("does not take the place of a cancel's receipt", async () => {
    const warned = warnings();
    const { operator } = await withJob(
      {},
      { onFailure: listener, backend: { stopJob: () => Promise.reject(TIMEOUT) } },
    );
    await expect(operator.cancel('job')).rejects.toThrow(CancelStopError);
    expect(warned).toHaveBeenCalledWith('onFailure failed: disk full');
  });
});

test('a listener that aborts the run leaves no supervisor behind', async () => {
  const rig = await withJob();
  const { controller, run } = serve(rig, { onEvent: () => controller.abort() });
  await tick();
  expect([run, await rig.store.owner('job')]).toEqual([{ value: [] }, undefined]);
});

describe('a port method that is not async', () => {
  test('is done when it returns', async () => {
    const onFailure = vi.fn();
    const backend = { hold: (_job, ref, holdInstance) => rig.change(ref, { holdInstance }) };
    const rig = await withJob({}, { backend, onFailure });
    await rig.operator.hold('job');
    await rig.supervise();
    expect(await rig.observer.get('job')).toMatchObject({ state: 'held' });
    expect(onFailure).not.toHaveBeenCalled();
  });

  test('answers an observer', async () => {
    expect(await new Observer({ backend: { find: () => [] } }).get('job')).toMatchObject({ state: 'pending' });
  });
});

describe('a duration', () => {
  test.each([Number.POSITIVE_INFINITY, 30 * DAY])(
    'of %d as replyTimeout waits for a slow reply',
    async (replyTimeout) => {
      const slowly = () => new Promise((resolve) => setTimeout(resolve, 26 * 3_600_000, []));
      const rig = await withJob({}, { replyTimeout, backend: { find: slowly } });
      const getting = watched(rig.observer.get('job'));
      await rig.supervise();
      await tick(26 * 3_600_000);
      expect(getting.value).toMatchObject({ state: 'pending' });
      expect(rig.log).toContain('start()');
    },
  );

  test("of 30 days as a service's poll is kept", async () => {
    const rig = new Rig();
    const list = vi.spyOn(rig.store, 'list');
    serve(rig, { poll: 30 * DAY });
    await tick(30 * DAY - 1);
    expect(list).toHaveBeenCalledTimes(1);
    await tick(1);
    expect(list).toHaveBeenCalledTimes(2);
  });

  test.each([
    ...[Number.NaN, 0, -1, '5000'].map((replyTimeout) => ({ replyTimeout })),
    ...[Number.NaN, Number.POSITIVE_INFINITY, '5000'].flatMap((value) => [{ poll: value }, { lease: value }]),
  ])('that cannot be kept is refused by every role: %o', (given) => {
    const { backend, store } = new Rig();
    for (const Role of [Supervisor, Service, Observer, Operator, Stopper]) {
      expect(() => new Role({ backend, store, ...given }), Role.name).toThrow(InvalidSpecError);
    }
  });
});

describe('the runtime environment', () => {
  test("gives the roles and the store their time, ids and timers, and the system's are left alone", async () => {
    const delays = new Set();
    const after = (delay) => {
      delays.add(delay);
      return () => {};
    };
    const runtime = { now: () => 777, elapsed: () => 0, after, random: () => 0, uniqueId: () => 'drawn' };
    const { operator, supervisor, store } = createDispatch({ backend: new Rig().backend, runtime, poll: 123 });
    await operator.submit({ id: 'job' });
    await operator.hold('job');
    void supervisor.run('job');
    await tick();
    expect((await store.read('job')).facts[0]).toMatchObject({ at: 777, operation: 'drawn' });
    expect([delays, vi.getTimerCount()]).toEqual([new Set([10_000, 123]), 0]);
    await tick(DAY);
    expect(await store.owner('job')).toBe('drawn');
  });

  test('is the only place in src that reaches a clock, a timer or randomness', () => {
    const ambient =
      /Date\.now|new Date\(\)|performance\.now|hrtime|set(Timeout|Interval|Immediate)|node:timers|AbortSignal\.timeout|Math\.random|random(Bytes|UUID|Int)/;
    const files = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));
    const reaching = files.filter((file) => ambient.test(readFileSync(`src/${file}`, 'utf8')));
    expect(reaching).toEqual(['runtime/environment.ts']);
  });
});
