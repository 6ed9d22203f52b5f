import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import { type RuntimeEnvironment, sleep } from '../../../src/runtime/environment.js';
import { running } from './process.js';

// An adapter may use libraries that know nothing of its runtime. While a process runs, these globals are that process's.

type Callback = (...given: unknown[]) => void;
// biome-ignore lint/suspicious/noExplicitAny: one table stands in for functions of many shapes.
type StandIn = (runtime: RuntimeEnvironment, ...given: any[]) => unknown;

/** As much of Node's `Timeout` as libraries use. */
class VirtualTimer {
  cancel = () => {};
  ref = () => this;
  hasRef = () => true;

  constructor(
    private readonly runtime: RuntimeEnvironment,
    private readonly delay: number,
    private readonly callback: () => void,
  ) {
    this.refresh();
  }

  refresh(): this {
    this.cancel();
    this.cancel = this.runtime.after(this.delay, this.callback);
    return this;
  }

  /** It no longer counts as left behind. */
  unref(): this {
    const { process } = running;
    if (process?.lastTimer) process.unreferenced.add(process.lastTimer);
    return this;
  }
}

const clear: StandIn = (_, timer?: VirtualTimer) => timer?.cancel?.();
const TIMERS: Record<string, StandIn> = {
  setTimeout: (runtime, callback: Callback, delay = 1, ...given) =>
    new VirtualTimer(runtime, delay, () => callback(...given)),
  setImmediate: (runtime, callback: Callback, ...given) => new VirtualTimer(runtime, 0, () => callback(...given)),
  setInterval(runtime, callback: Callback, delay = 1, ...given) {
    const timer: VirtualTimer = new VirtualTimer(runtime, Math.max(1, delay), () => {
      timer.refresh();
      callback(...given);
    });
    return timer;
  },
  ...{ clearTimeout: clear, clearImmediate: clear, clearInterval: clear },
};

async function waitFor(
  runtime: RuntimeEnvironment,
  delay = 1,
  value?: unknown,
  { signal }: { signal?: AbortSignal } = {},
) {
  await sleep(runtime, delay, signal);
  signal?.throwIfAborted();
  return value;
}

function timeOut(runtime: RuntimeEnvironment, delay: number): AbortSignal {
  const controller = new AbortController();
  new VirtualTimer(runtime, delay, () => controller.abort(new DOMException('timed out', 'TimeoutError'))).unref();
  return controller.signal;
}

/** Does the work with the stand-ins in place. Outside a process's turn they are the system's own. */
export function withVirtualGlobals<Result>(work: () => Result, onRealCall: (name: string) => void): Result {
  const randomUUID: StandIn = (runtime) => runtime.uniqueId();
  const standIns: [object, Record<string, StandIn>][] = [
    [globalThis, { ...TIMERS, fetch: () => new Promise(() => onRealCall('fetch')) }],
    [timers, TIMERS],
    [timerPromises, { setTimeout: waitFor, setImmediate: (runtime, ...given) => waitFor(runtime, 0, ...given) }],
    [Date, { now: (runtime) => runtime.now() }],
    [performance, { now: (runtime) => runtime.elapsed() }],
    [process.hrtime, { bigint: (runtime) => BigInt(runtime.elapsed()) * 1_000_000n }],
    [Math, { random: (runtime) => runtime.random() }],
    [AbortSignal, { timeout: timeOut }],
    [crypto, { randomUUID }],
    [globalThis.crypto, { randomUUID }],
  ];
  const undo = standIns.flatMap(([owner, table]) =>
    Object.entries(table).map(([name, standIn]) =>
      replace(owner, name, {
        apply: (real, self, given) =>
          running.process ? standIn(running.process.runtime, ...given) : Reflect.apply(real, self, given),
      }),
    ),
  );
  undo.push(
    replace(globalThis, 'Date', {
      construct: (real, given, kind) => Reflect.construct(real, given.length > 0 ? given : [Date.now()], kind),
    }),
  );
  syncBuiltinESMExports();
  try {
    return work();
  } finally {
    for (const putBack of undo) putBack();
    syncBuiltinESMExports();
  }
}

function replace(owner: object, name: string, handler: ProxyHandler<Callback>): () => void {
  const real = Reflect.get(owner, name);
  Reflect.set(owner, name, new Proxy(real, handler));
  return () => Reflect.set(owner, name, real);
}

/** What a simulated run never starts. The event loop stands still during one, so whatever did is still active. */
const REAL_IO = /^(FSReq|TCP|UDP|GetAddr|Connect|Process|ChildProcess|Timeout)/;

/** Returns a function that names some real work which has been started since. */
export function watchForRealIo(): () => string | undefined {
  const underWay = () => process.getActiveResourcesInfo().filter((name) => REAL_IO.test(name));
  const before = underWay();
  const count = (names: string[], name: string) => names.filter((each) => each === name).length;
  return () => underWay().find((name, _, now) => count(now, name) > count(before, name));
}
