import type { PortRequest, Result } from '../../src/drive/requests.js';
import type { Ref, SchedulerObject } from '../../src/objects.js';
import type { OperationExit, Order } from '../../src/operate/operation.js';
import type { Job } from '../../src/record/job.js';
import type { Instant } from '../../src/time.js';
import type { Disturbance, Fault, Happening } from '../scenario/scenario.js';
import type { NextCall } from './hooks.js';
import type { Placement, Zombie } from './scheduler.js';

/** The three events of one request share an `id`. */
interface OfRequest {
  readonly id: number;
  /** `supervisor 1`, `person`, … */
  readonly actor: string;
  readonly request: PortRequest;
}

export type Occurrence = Readonly<
  /** `fault` is the very step that armed it. In an outage, a request is lost without one. */
  | ({ kind: 'call'; fault: Fault | undefined; lost: boolean } & OfRequest)
  /** The result is `unknown` for a request that arrives in an outage. */
  | ({ kind: 'lands'; result: Result } & OfRequest)
  /** The result is `unknown` when the caller gives up. `next` is there after a Find, `returns` at an operation's end. */
  | ({
      kind: 'reply';
      result: Result;
      next: NextCall | undefined;
      returns: { order: Order; exit: OperationExit } | undefined;
    } & OfRequest)
  /** `actor` for a wake, `ref` for the rest. */
  | { kind: 'event'; name: Happening; actor: string | undefined; ref: Ref | undefined }
  | { kind: 'disturbance'; disturbance: Disturbance }
>;

/** The world just after an event. Parts that did not change are the same objects as in the event before. */
export interface Snapshot {
  readonly job: Job;
  /** What a fault-free Find would return. */
  readonly objects: readonly SchedulerObject[];
  readonly zombies: readonly Zombie[];
  /** Nodes that are cut off, noticed or not. */
  readonly unreachable: readonly Placement[];
  readonly owner: string | undefined;
}

export type TraceEvent = Occurrence & {
  /** By the true clock. */
  readonly at: Instant;
  /** Idle polls were skipped since the event before. */
  readonly afterSkip: boolean;
  readonly snapshot: Snapshot;
};

export interface Violation {
  readonly invariant: string;
  /** One sentence, with the real objects and times. */
  readonly message: string;
  readonly at: Instant;
  /** The index in the trace of the event that broke it. */
  readonly event: number;
}

/** No run lasts this long, so a later instant is a real job's. */
const FIRST_REAL_DAY = 10_000;

/** A real date in UTC, or a moment of a run, as `mm:ss.t` or `h:mm:ss.t`, with the days before it if there are any. */
export function formatClock(at: Instant): string {
  const [days, time] = [Math.floor(at / 86_400_000), new Date(at).toISOString().slice(11, 21)];
  if (days >= FIRST_REAL_DAY) return `${new Date(at).toISOString().slice(0, 21)}Z`;
  return days > 0 ? `${days}d ${time}` : time.replace(/^00:|^0/, '');
}
