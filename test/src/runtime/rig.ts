import { afterEach, beforeEach, onTestFinished, vi } from 'vitest';
import { createDispatch, MemoryStore, RefusedError, stopReportOf } from '../../../src/index.js';
import { CALL_BOUND, gated } from '../core/story.js';

// The real roles on a MemoryStore, with an adapter that a test scripts through its mocks.

export function useFakeClock() {
  beforeEach(() => void vi.useFakeTimers({ now: 0 }));
  afterEach(() => void vi.useRealTimers());
}

export const tick = (duration = 0) => vi.advanceTimersByTimeAsync(duration);
export const never = () => new Promise(() => {});
export const TIMEOUT = new Error('timed out');

export class Rig {
  /** What the scheduler holds. A new object is `o1`, `o2`, and so on; an opened one goes to `queued`. */
  objects = [];
  /** Facts written, and `name()` for each call that the fake scheduler carried out, in order. */
  log = [];

  constructor({ without = [], backend = {}, ...options } = {}) {
    this.backend = { callBound: CALL_BOUND, find: vi.fn(async () => this.objects), ...this.calls(), ...backend };
    this.store = new MemoryStore();
    const commit = this.store.commit.bind(this.store);
    this.write = async (...given) => {
      await commit(...given);
      this.log.push(given[2].kind);
    };
    this.store.commit = vi.fn(this.write);
    for (const name of without) {
      if (name === 'Owner') Object.assign(this.store, { acquire: undefined, release: undefined, owner: undefined });
      else delete this.backend[name];
    }
    Object.assign(this, createDispatch({ backend: this.backend, store: this.store, name: 'first', ...options }));
  }

  calls() {
    const kill = (ref) => this.change(ref, { state: 'ended', cause: 'killed' });
    const effects = {
      start: (_header, submission, attempt) => {
        const ref = `o${this.log.filter((entry) => entry === 'start()').length}`;
        this.objects = [...this.objects, gated({ ref, submission, attempt })];
        return ref;
      },
      open: (_job, ref) => this.change(ref, { state: 'queued' }),
      stop: (_job, ref) => kill(ref),
      stopJob: () => {
        for (const { ref, state, foreign } of this.objects) if (state !== 'ended' && !foreign) kill(ref);
        return stopReportOf(this.objects);
      },
      hold: (_job, ref, holdInstance) => {
        if (this.objects.find((object) => object.ref === ref).state === 'running') throw new RefusedError('it runs');
        this.change(ref, { holdInstance });
      },
      release: (_job, ref) => this.change(ref, { holdInstance: undefined }),
      requeue: (_job, ref, part) =>
        this.change(ref, part === 2 ? { state: 'queued', restarts: 1 } : { requeueBit: part === 1 }),
      restoreRequeueBit: (_job, ref) => this.change(ref, { requeueBit: false }),
      ceased: () => false,
    };
    const logged = (name, effect) =>
      vi.fn(async (...given) => {
        this.log.push(`${name}()`);
        return effect(...given);
      });
    return Object.fromEntries(Object.entries(effects).map(([name, effect]) => [name, logged(name, effect)]));
  }

  change(ref, fields) {
    this.objects = this.objects.map((object) => (object.ref === ref ? { ...object, ...fields } : object));
  }

  /** Starts the supervisor, and lets it go as far as it can without time passing. */
  async supervise(method = 'run') {
    const controller = new AbortController();
    this.abort = () => controller.abort(new Error('told to stop'));
    this.exit = undefined;
    this.supervisor[method]('job', { signal: controller.signal }).then(
      () => Object.assign(this, { exit: 'settled' }),
      (error) => Object.assign(this, { exit: error }),
    );
    onTestFinished(this.abort);
    await tick();
    return this;
  }

  /** Lets one poll go by, and returns what was logged in it. */
  async poll() {
    const from = this.log.length;
    await tick(10_000);
    return this.log.slice(from);
  }

  sees(fields) {
    this.change('o1', fields);
    return this.poll();
  }

  async facts(kind) {
    return (await this.store.read('job')).facts.filter((fact) => fact.kind === kind);
  }

  /** Runs `action` in place of the next commit of that kind. It is given the commit, to make or not. */
  onCommit(kind, action) {
    this.store.commit.mockImplementation((...given) => {
      if (given[2].kind !== kind) return this.write(...given);
      this.store.commit.mockImplementation(this.write);
      return action(() => this.write(...given));
    });
  }

  /** Another supervisor takes the lease. */
  async takeOver() {
    await this.store.release('job', await this.store.acquire('job', 'first', 1));
    return this.store.acquire('job', 'second', 60_000);
  }
}

export async function withJob(spec = {}, options = {}) {
  const rig = new Rig(options);
  await rig.operator.submit({ id: 'job', ...spec });
  return rig;
}

/** At time 0, with `o1` canonical and queued. */
export async function supervised(spec = {}, options = {}) {
  return (await withJob(spec, options)).supervise();
}

/** At 10 s, with `o1` canonical and running. */
export async function supervisedRunning(spec = {}, options = {}) {
  const rig = await supervised(spec, options);
  await rig.sees({ state: 'running' });
  return rig;
}

/** A backend's watch that sends whenever the test calls `send`. */
export function watchStream() {
  const stream = {
    async *watch(_job, { signal }) {
      stream.signal = signal;
      for (;;) yield await new Promise((send) => Object.assign(stream, { send }));
    },
  };
  return stream;
}
