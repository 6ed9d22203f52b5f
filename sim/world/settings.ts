import type { Policy } from '../../src/record/header.js';
import { SUPERVISOR_DEFAULTS } from '../../src/supervise/supervisor.js';
import { type Duration, MINUTE, SECOND } from '../../src/time.js';

export interface JobSettings extends Policy {
  /** How long an execution takes to complete. */
  readonly runs?: Duration;
}

export const DEFAULT_RUNS: Duration = 10 * MINUTE;
export const MOST_SUPERVISORS = 3;

export interface WorldSettings {
  readonly supervisors: number;
  /** Whether the store, the adapter and the supervisor have these ports. */
  readonly leases: boolean;
  readonly holder: boolean;
  readonly requeuer: boolean;
  readonly cessation: boolean;
  readonly notifier: boolean;
  readonly poll: Duration;
  readonly lease: Duration;
  readonly callBound: Duration;
  /** From eligible to running, afresh each time the object becomes eligible. */
  readonly queueWait: Duration;
  /** How long an ended object stays in Find. */
  readonly purgeAfter: Duration;
  /** From the first stop to the end, on a healthy node. */
  readonly killWait: Duration;
  /** From the loss of a node until Find shows it. */
  readonly noticeAfter: Duration;
  /** From the loss of a node until the scheduler itself ends the object on it. */
  readonly nodeTimeout: Duration;
  /** What a healthy request takes to land, and its reply to come back. At most 1 s. */
  readonly latency: Duration;
  /** How far ahead each supervisor's clock is, in order. */
  readonly skew: readonly Duration[];
  readonly personSkew: Duration;
}

export const WORLD_DEFAULTS: WorldSettings = {
  supervisors: 1,
  leases: true,
  holder: true,
  requeuer: true,
  cessation: true,
  notifier: true,
  poll: SUPERVISOR_DEFAULTS.poll,
  lease: SUPERVISOR_DEFAULTS.lease,
  callBound: MINUTE,
  queueWait: MINUTE,
  purgeAfter: 5 * MINUTE,
  killWait: 5 * SECOND,
  noticeAfter: 30 * SECOND,
  nodeTimeout: 10 * MINUTE,
  latency: 10,
  skew: [],
  personSkew: 0,
};
