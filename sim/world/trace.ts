import type { Step } from '../../src/core/next/steps.js';
import type { Discovery, Ref, SchedulerObject } from '../../src/core/objects.js';
import type { OperationExit, Order } from '../../src/core/operate/operation.js';
import type { Job } from '../../src/core/record/job.js';
import type { PortRequest, Result } from '../../src/core/requests.js';
import type { Instant } from '../../src/core/time.js';

import type { Disturbance, Fault } from './disturbance-types.js';
import type { Happening } from './event-names.js';
import type { Placement, Zombie } from './scheduler.js';

/** A trace of this many events takes about 200 MB, and browsers cannot scroll much further. */
export const MOST_TRACED = 400_000;

/** One call of `next`. */
export interface NextCall {
  readonly job: Job;
  readonly discovery: Discovery;
  readonly now: Instant;
  readonly steps: readonly Step[];
}

/** The three events of one request share an `id`. */
interface OfRequest {
  readonly id: number;
  /** `supervisor 1`, `person`, … */
  readonly actor: string;
  readonly request: PortRequest;
}

/** A message that an adapter sent for a call, such as one of Slurm's commands. */
export interface CommandNote {
  readonly words: readonly string[];
  readonly fault: Fault | undefined;
  readonly isChange: boolean;
  /** Its reply in a few words, once it has landed. */
  outcome: string;
}

export type Occurrence = { readonly commands?: readonly CommandNote[] } & Readonly<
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
