import type { Instant } from '../../../src/core/time.js';

/** Whoever an entry is for. It waits while they are paused, and is dropped once they are dead. */
export interface Recipient {
  readonly pausedUntil: Instant;
  readonly isDead: boolean;
}

export interface Entry {
  at: Instant;
  readonly run: () => void;
  readonly recipient: Recipient | undefined;
  /** A run is not at rest before it. A timer is not awaited, since it may repeat for ever. */
  readonly isAwaited: boolean;
  /** It waited out a pause. Such entries come one by one, each after all that the one before it set off. */
  wasHeld?: boolean;
}

/** What is to happen outside the jobs' own worlds: timers, and messages on their way. Ties keep their order. */
export class Timetable {
  /** Latest first. */
  private readonly entries: Entry[] = [];
  awaited = 0;

  get first(): Entry | undefined {
    return this.entries.at(-1);
  }

  add(entry: Entry): Entry {
    const { entries } = this;
    let index = entries.length;
    for (; index > 0 && goesBefore(entries[index - 1] as Entry, entry); index--)
      entries[index] = entries[index - 1] as Entry;
    entries[index] = entry;
    if (entry.isAwaited) this.awaited++;
    return entry;
  }

  remove(entry: Entry): void {
    const index = this.entries.lastIndexOf(entry);
    if (index < 0) return;
    this.entries.splice(index, 1);
    if (entry.isAwaited) this.awaited--;
  }

  runFirst(): void {
    const entry = this.entries.pop() as Entry;
    const { recipient } = entry;
    if (entry.isAwaited) this.awaited--;
    if (recipient?.isDead) return;
    if (!recipient || recipient.pausedUntil <= entry.at) {
      entry.run();
      return;
    }
    entry.at = recipient.pausedUntil;
    entry.wasHeld = true;
    this.add(entry);
  }
}

function goesBefore(older: Entry, newer: Entry): boolean {
  return older.at < newer.at || (older.at === newer.at && (!older.wasHeld || newer.wasHeld === true));
}
