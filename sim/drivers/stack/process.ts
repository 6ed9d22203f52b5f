import seedrandom from 'seedrandom';
import type { Duration, Instant } from '../../../src/core/time.js';
import type { RuntimeEnvironment } from '../../../src/runtime/environment.js';
import { SetupError } from '../../judge/own-hooks.js';
import { runMicrotasks } from './microtasks.js';
import type { Entry, Recipient, Timetable } from './timetable.js';

export interface Timer extends Entry {
  readonly delay: Duration;
}

/** What the processes of a run share. */
export interface Host {
  readonly now: Instant;
  readonly timetable: Timetable;
}

/** Whose code runs now, for the globals that stand in for the system's. */
export const running: { process: SimulatedProcess | undefined } = { process: undefined };

/** How often a time limit has broken this thread's work off, at any point and with no `finally`. */
export let breakOffs = 0;

/** Otherwise the thread would keep the clock of the process that was running. */
export function noteBreakOff(): void {
  running.process = undefined;
  breakOffs++;
}

/** Work that takes no simulated time does not wait this often. */
const MOST_INSTANT_WAITS = 1000;

/** One supervisor's service or one person's command, with a clock, timers and randomness of its own. */
export class SimulatedProcess implements Recipient {
  pausedUntil: Instant = 0;
  isDead = false;
  /** Its messages land at once and meet no fault. */
  isInstant = false;
  readonly timers = new Set<Timer>();
  readonly unreferenced = new WeakSet<Timer>();
  /** The last timer that its latest turn set, which is how a sleep is told from a time-out. */
  lastTimer: Timer | undefined;
  openWatches = 0;
  readonly runtime: RuntimeEnvironment;

  /** `number` counts the run's processes, and seeds this one's randomness. */
  constructor(
    private readonly host: Host,
    readonly name: string,
    readonly skew: Duration,
    number: number,
    private readonly afterTimer: () => void,
  ) {
    const startedAt = host.now;
    let random: seedrandom.PRNG | undefined;
    let ids = 0;
    const prefix = `${number.toString(16).padStart(8, '0')}-0000-4000-8000-`;
    this.runtime = {
      now: () => host.now + this.skew,
      elapsed: () => host.now - startedAt,
      after: (delay, callback) => this.after(delay, callback),
      random() {
        random ??= seedrandom.tychei(String(number));
        return random.quick();
      },
      uniqueId: () => prefix + (++ids).toString(16).padStart(12, '0'),
    };
  }

  /** Runs its code until all of it waits. */
  turn(work: () => void): void {
    this.lastTimer = undefined;
    running.process = this;
    try {
      work();
      runMicrotasks();
    } finally {
      running.process = undefined;
    }
  }

  /** Does async work with the clock standing still, by firing its timers as they are set. */
  instantly<Value>(work: () => Value | Promise<Value>): Value {
    let outcome: { value: Value } | { error: unknown } | undefined;
    this.isInstant = true;
    this.turn(() => {
      (async () => work())().then(
        (value) => (outcome = { value }),
        (error) => (outcome = { error }),
      );
    });
    for (let waits = 0; !outcome && this.timers.size > 0 && waits < MOST_INSTANT_WAITS; waits++) {
      const soonest = [...this.timers].reduce((one, other) => (other.at < one.at ? other : one));
      this.host.timetable.remove(soonest);
      soonest.run();
    }
    this.isInstant = false;
    if (!outcome) throw new SetupError('the stack waits for something that is not simulated, such as real I/O');
    if ('error' in outcome) throw outcome.error;
    return outcome.value;
  }

  private after(given: Duration, callback: () => void): () => void {
    const { host, timers } = this;
    const delay = given > 0 ? Math.ceil(given) : 0;
    const run = () => {
      timers.delete(timer);
      this.turn(callback);
      if (!this.isInstant) this.afterTimer();
    };
    const timer: Timer = { at: host.now + delay, run, recipient: this, isAwaited: false, delay };
    timers.add(timer);
    this.lastTimer = host.timetable.add(timer) as Timer;
    return () => {
      if (timers.delete(timer)) host.timetable.remove(timer);
    };
  }
}
