import { setTimeout as sleep } from 'node:timers/promises';
import { UnavailableError } from '../../errors.js';
import type { Duration } from '../../time.js';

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
    private readonly interval: Duration,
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
    await sleep(Math.max(0, this.paidUntil - (BURST - 1) * this.interval - performance.now()));
    this.paidUntil = Math.max(this.paidUntil, performance.now()) + this.interval;
    this.gathering = undefined;
    return this.query(keys);
  }
}

function gaveUp(): UnavailableError {
  return new UnavailableError("Slurm's controller did not answer in time");
}
