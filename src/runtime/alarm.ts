import type { JobId } from '../core/objects.js';
import type { Backend } from '../core/ports.js';
import type { Duration } from '../core/time.js';
import type { RuntimeEnvironment } from './environment.js';

/** Sleeps that the backend's watch, or the caller's signal, cuts short. */
export class Alarm {
  private readonly watching = new AbortController();
  private rung = false;
  private wakeUp: (() => void) | undefined;

  constructor(
    private readonly runtime: RuntimeEnvironment,
    backend: Pick<Backend, 'watch'>,
    job: JobId,
    private readonly signal: AbortSignal | undefined,
  ) {
    signal?.addEventListener('abort', () => this.ring(), { signal: this.watching.signal });
    // A broken watch only costs promptness: the poll goes on.
    this.listen(backend, job).catch(() => {});
  }

  /** Returns at once if the watch has sent something since the last sleep, as the pass may have missed it. */
  async sleep(duration: Duration): Promise<void> {
    if (!this.rung && !this.signal?.aborted) {
      let cancel = () => {};
      await new Promise<void>((resolve) => {
        this.wakeUp = resolve;
        cancel = this.runtime.after(Math.max(0, duration), resolve);
      });
      cancel();
    }
    this.rung = false;
    this.signal?.throwIfAborted();
  }

  close(): void {
    this.watching.abort();
  }

  private async listen(backend: Pick<Backend, 'watch'>, job: JobId): Promise<void> {
    const { signal } = this.watching;
    for await (const _ of backend.watch?.(job, { signal }) ?? []) {
      if (signal.aborted) return;
      this.ring();
    }
  }

  private ring(): void {
    this.rung = true;
    this.wakeUp?.();
  }
}
