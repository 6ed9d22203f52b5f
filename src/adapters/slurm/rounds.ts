import { UnavailableError } from '../../core/errors.js';
import type { Duration } from '../../core/time.js';
import { type RuntimeEnvironment, sleep } from '../../runtime/environment.js';

/** How many rounds may go at once after a quiet spell, so that a lone command never waits. */
const BURST = 8;

/**
 * Lets callers share one query. A caller joins only a round that has not been sent, so its answer is never older than
 * its call. One round is out at a time and, beyond a short burst, they are an interval apart.
 */
export class Rounds<Key, Answer> {
  private gathering: { readonly keys: Set<Key>; readonly answer: Promise<Answer> } | undefined;
  private previous: Promise<unknown> = Promise.resolve();
  /** When the rounds sent so far would have ended, at one to an interval. */
  private paidUntil = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly query: (keys: ReadonlySet<Key>) => Promise<Answer>,
    private readonly interval: () => Duration,
    private readonly runtime: RuntimeEnvironment,
  ) {}

  async join(key: Key, signal?: AbortSignal): Promise<Answer> {
    if (signal?.aborted) throw gaveUp();
    if (!this.gathering) {
      const keys = new Set<Key>();
      this.gathering = { keys, answer: this.previous.then(() => this.send(keys)) };
      this.previous = this.gathering.answer.catch(() => {});
    }
    this.gathering.keys.add(key);
    const { answer } = this.gathering;
    return new Promise((resolve, reject) => {
      const leave = () => reject(gaveUp());
      signal?.addEventListener('abort', leave);
      answer.then(resolve, reject).finally(() => signal?.removeEventListener('abort', leave));
    });
  }

  private async send(keys: ReadonlySet<Key>): Promise<Answer> {
    const { runtime } = this;
    const interval = this.interval();
    await sleep(runtime, Math.max(0, this.paidUntil - (BURST - 1) * interval - runtime.elapsed()));
    this.paidUntil = Math.max(this.paidUntil, runtime.elapsed()) + interval;
    this.gathering = undefined;
    return this.query(keys);
  }
}

function gaveUp(): UnavailableError {
  return new UnavailableError("Slurm's controller did not answer in time");
}
