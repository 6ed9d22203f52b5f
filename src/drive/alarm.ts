import type { JobId } from '../objects.js';
import type { Backend } from '../ports.js';
import type { Duration } from '../time.js';

/** Sleeps that the backend's watch, or the caller's signal, cuts short. */
export class Alarm {
  private readonly watching = new AbortController();
  private rung = false;
  private wakeUp: (() => void) | undefined;

  constructor(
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
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.wakeUp = resolve;
        timer = setTimeout(resolve, Math.min(Math.max(0, duration), LONGEST_TIMER));
      });
      clearTimeout(timer);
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

/** `setTimeout` fires at once when asked for more. */
const LONGEST_TIMER = 2 ** 31 - 1;
