import { EventEmitter, on } from 'node:events';
import { setImmediate as letRun } from 'node:timers/promises';
import type { PortRequest } from '../../src/drive/requests.js';
import type { MemoryStore } from '../../src/stores/memory.js';
import { DAY, type Duration, type Instant } from '../../src/time.js';
import type { WorldSettings } from '../world/settings.js';
import { type Ports, wrapPorts } from './ports.js';
import type { Stage } from './stage.js';
import type { Timeline } from './timeline.js';
import type { Perform, Wire } from './wire.js';

export interface Company {
  readonly stage: Stage;
  readonly wire: Wire;
  readonly store: MemoryStore;
  readonly settings: WorldSettings;
}

/** Runs production code, a supervisor or a person's operation, one request at a time on the story's clock. */
export class Player {
  readonly ports: Ports;
  pausedUntil: Instant = 0;
  /** How its part ended, once it has. */
  ending: PromiseSettledResult<unknown> | undefined;
  /** The index of the mark after its first commit was sent. */
  committingFrom: number | undefined;
  private readonly timeline: Timeline;
  private readonly life = new AbortController();
  private readonly bell = new EventEmitter();
  private pending: { send(): void; fail(): void } | undefined;

  constructor(
    private readonly company: Company,
    skew: Duration,
    /** When it is to wake, if it goes to sleep now. */
    private readonly wakesAt: () => Instant,
  ) {
    const { stage, store, settings } = company;
    this.timeline = stage.timeline;
    const ports = wrapPorts(stage.backend, store, settings, (request, perform) => this.carry(request, perform));
    this.ports = {
      ...ports,
      // A supervisor's sleep is on the real clock, so the watch ends it. The wire times replies out.
      backend: { ...ports.backend, watch: (_, { signal }) => on(this.bell, 'ring', { signal }) },
      now: () => this.timeline.now + skew,
      replyTimeout: DAY,
    };
  }

  get isDown(): boolean {
    return this.life.signal.aborted;
  }

  async begin(part: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    void Promise.allSettled([part(this.life.signal)]).then(([ending]) => {
      this.ending = ending;
    });
    await this.proceed();
  }

  /** What it has sent may still land. It sends nothing more, not even the release of its lease. */
  crash(): void {
    this.life.abort();
    this.pending?.fail();
  }

  private carry<Value>(request: PortRequest, perform: Perform<Value>): Promise<Value> {
    return new Promise<() => Value>((resolve, reject) => {
      const fail = () => reject(new Error('crashed'));
      const send = () => {
        if (request.kind === 'commit') this.committingFrom ??= this.timeline.marks.length;
        this.company.wire.send(request, perform, (at, outcome) =>
          this.unpaused(at, false, () => {
            this.timeline.mark({ lastOn: 'reply', lastRequest: request });
            this.pending = undefined;
            resolve(outcome);
          }),
        );
      };
      if (this.isDown) fail();
      else this.pending = { send, fail };
    }).then((outcome) => outcome());
  }

  /** Lets the code run to its next request, its next sleep or its end. */
  private async proceed(): Promise<void> {
    await letRun();
    const { timeline, pending } = this;
    if (this.ending) return;
    if (pending) return timeline.add({ at: timeline.now, run: () => (this.isDown ? undefined : pending.send()) });
    this.unpaused(this.wakesAt(), true, () => {
      timeline.mark({ lastOn: 'event', lastHappening: 'supervisor-wakes' });
      // Its own timer may have run out while the story's clock stood still.
      if (!this.pending) this.bell.emit('ring');
    });
  }

  private unpaused(at: Instant, isPoll: boolean, resume: () => void): void {
    const run = async () => {
      if (this.isDown) return;
      if (this.timeline.now < this.pausedUntil) return this.unpaused(this.pausedUntil, false, resume);
      resume();
      await this.proceed();
    };
    this.timeline.add({ at, isPoll, run });
  }
}
