import { randomUUID } from 'node:crypto';
import type { Duration, Instant } from '../core/time.js';

/** The clocks, timers and randomness of one process. Nothing else in `src` reaches the system's. */
export interface RuntimeEnvironment {
  now(): Instant;
  /** The time since some fixed moment, on a clock that nobody sets. */
  elapsed(): Duration;
  /** Calls back once, later than the caller's own turn, unless the returned function is called first. */
  after(delay: Duration, callback: () => void): () => void;
  /** At least 0 and below 1. */
  random(): number;
  /** A UUID that nobody can guess. */
  uniqueId(): string;
}

export interface RuntimeOptions {
  /** The system's by default. */
  readonly runtime?: RuntimeEnvironment;
  /** Replaces the runtime's `now` alone. */
  readonly now?: () => Instant;
}

/** `setTimeout` fires at once when asked for more. */
const LONGEST_TIMER = 2 ** 31 - 1;

export const SYSTEM_RUNTIME: RuntimeEnvironment = {
  now: () => Date.now(),
  elapsed: () => performance.now(),
  after(delay, callback) {
    let timer: NodeJS.Timeout;
    const wait = (left: Duration) => {
      const due = left > LONGEST_TIMER ? () => wait(left - LONGEST_TIMER) : callback;
      timer = setTimeout(due, Math.min(Math.max(0, left), LONGEST_TIMER));
    };
    wait(delay);
    return () => clearTimeout(timer);
  },
  random: () => Math.random(),
  uniqueId: () => randomUUID(),
};

export function runtimeOf({ runtime = SYSTEM_RUNTIME, now }: RuntimeOptions): RuntimeEnvironment {
  if (!now) return runtime;
  return {
    now,
    elapsed: () => runtime.elapsed(),
    after: (delay, callback) => runtime.after(delay, callback),
    random: () => runtime.random(),
    uniqueId: () => runtime.uniqueId(),
  };
}

/** Returns early, with no error, if the signal aborts. */
export function sleep(runtime: RuntimeEnvironment, duration: Duration, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = () => {
      cancel();
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const cancel = runtime.after(duration, wake);
    signal?.addEventListener('abort', wake);
  });
}
