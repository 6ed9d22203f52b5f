import { DAY, type Duration, type Instant } from '../../core/time.js';
import type { RuntimeEnvironment } from '../../runtime/environment.js';

/** Remembers when each key was first asked about, for a day. */
export class FirstSightings<Key> {
  private readonly since = new Map<Key, Instant>();

  constructor(private readonly runtime: RuntimeEnvironment) {}

  has(key: Key): boolean {
    return this.since.has(key);
  }

  age(key: Key): Duration {
    return this.runtime.now() - this.note(key);
  }

  /** Returns when it was first noted. */
  note(key: Key): Instant {
    const now = this.runtime.now();
    for (const [oldest, since] of this.since) {
      if (now - since < DAY) break;
      this.since.delete(oldest);
    }
    const since = this.since.get(key) ?? now;
    this.since.set(key, since);
    return since;
  }

  forget(key: Key): void {
    this.since.delete(key);
  }
}
