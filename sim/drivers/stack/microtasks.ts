import { setImmediate } from 'node:timers';

/**
 * Runs every pending promise callback now, as Node does between two timers. This is what lets async code be played by
 * the same synchronous fuzzer, shrinker and time limits as the machines. V8 ignores it inside a promise callback.
 */
export const runMicrotasks = (process as unknown as { _tickCallback: () => void })._tickCallback;

/** Does the work where `runMicrotasks` has an effect, and hears of the promises that it leaves rejected. */
export function outsideMicrotasks<Result>(work: () => Result, onRejection: (error: unknown) => void): Promise<Result> {
  return new Promise((resolve, reject) => {
    setImmediate(() => {
      // A test runner's listener would take a simulated crash for its own.
      const listeners = process.listeners('unhandledRejection');
      process.removeAllListeners('unhandledRejection').on('unhandledRejection', onRejection);
      try {
        resolve(work());
      } catch (error) {
        reject(error);
      } finally {
        process.off('unhandledRejection', onRejection);
        for (const listener of listeners) process.on('unhandledRejection', listener);
      }
    });
  });
}
