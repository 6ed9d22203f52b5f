import { UnavailableError } from '../core/errors.js';
import type { CallOptions } from '../core/ports.js';
import { type Duration, formatDuration } from '../core/time.js';
import type { RuntimeEnvironment } from './environment.js';

export interface Patience {
  readonly runtime: RuntimeEnvironment;
  readonly replyTimeout: Duration;
  readonly signal?: AbortSignal;
}

/** Calls a port, and gives up at the timeout or the abort even if the port pays no heed to its signal. */
export async function awaitReply<Value>(
  what: string,
  { runtime, replyTimeout, signal }: Patience,
  call: (options: CallOptions) => Value | Promise<Value>,
): Promise<Value> {
  signal?.throwIfAborted();
  let controller: AbortController | undefined;
  const options: CallOptions = {
    // Made on demand: a signal costs more than a whole call to an embedded store.
    get signal() {
      controller ??= new AbortController();
      return controller.signal;
    },
  };
  let cleanUp = () => {};
  try {
    return await new Promise<Value>((resolve, reject) => {
      const giveUp = (reason: unknown) => {
        reject(reason);
        controller ??= new AbortController();
        controller.abort(reason);
      };
      const onAbort = () => giveUp(signal?.reason);
      const cancel = runtime.after(replyTimeout, () =>
        giveUp(new UnavailableError(`no reply to ${what} within ${formatDuration(replyTimeout)}`)),
      );
      signal?.addEventListener('abort', onAbort);
      cleanUp = () => {
        cancel();
        signal?.removeEventListener('abort', onAbort);
      };
      Promise.resolve(call(options)).then(resolve, reject);
    });
  } finally {
    cleanUp();
  }
}
