import { setTimeout as sleep } from 'node:timers/promises';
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

  join(key: Key): Promise<Answer> {
    if (!this.gathering) {
      const keys = new Set<Key>();
      this.gathering = { keys, answer: this.previous.then(() => this.send(keys)) };
      this.previous = this.gathering.answer.catch(() => {});
    }
    this.gathering.keys.add(key);
    return this.gathering.answer;
  }

  private async send(keys: ReadonlySet<Key>): Promise<Answer> {
    await sleep(Math.max(0, this.paidUntil - (BURST - 1) * this.interval - performance.now()));
    this.paidUntil = Math.max(this.paidUntil, performance.now()) + this.interval;
    this.gathering = undefined;
    return this.query(keys);
  }
}
