import type { JobId, Ref, SchedulerObject, StopReport } from './objects.js';
import type { Labels, Lease, RequeuePart } from './ports.js';
import type { Escalation, Fact } from './record/facts.js';
import type { Header } from './record/header.js';
import type { Job } from './record/job.js';
import type { Duration, Instant } from './time.js';

// The supervisor and the operations are machines: plain data that holds the request it waits on, and a pure
// function from that request's result to the next state. These are the words between a machine and its driver.

export type StoreRequest = Readonly<
  | { kind: 'create'; header: Header }
  | { kind: 'read'; job: JobId }
  | { kind: 'commit'; revision: number; fact: Fact; lease: Lease | undefined }
  | { kind: 'set-labels'; labels: Labels }
  | { kind: 'acquire'; holder: string; duration: Duration }
  | { kind: 'release-lease'; lease: Lease }
>;

export type DeadlineRequest = Readonly<
  | { kind: 'start'; header: Header; submission: number; attempt: number; deadline: Instant }
  | { kind: 'hold' | 'release'; call: number; ref: Ref; instance: number; deadline: Instant }
  | { kind: 'requeue'; call: number; ref: Ref; part: RequeuePart; deadline: Instant }
  | { kind: 'restore'; call: number; ref: Ref; deadline: Instant }
>;

export type CallRequest =
  | DeadlineRequest
  | Readonly<
      | { kind: 'find' }
      | { kind: 'open' | 'stop'; ref: Ref }
      /** `job` is given where the object is another job's. */
      | { kind: 'ceased'; ref: Ref; job?: JobId }
      | { kind: 'stop-job' }
      | { kind: 'notify'; escalation: Escalation }
    >;

export type PortRequest = StoreRequest | CallRequest;
export type Sleep = Readonly<{ kind: 'sleep'; until: Instant }>;
export type Exit<Value> = Readonly<{ kind: 'exit'; value: Value }>;
export type Request<Value> = PortRequest | Sleep | Exit<Value>;

export interface Failure {
  readonly kind: 'refused' | 'busy' | 'unknown' | 'conflict' | 'not-owner' | 'not-found';
  readonly reason: string;
}

export type Result =
  | Failure
  | Readonly<
      | { kind: 'done' }
      | { kind: 'leased'; lease: Lease }
      | { kind: 'record'; job: Job }
      | { kind: 'found'; objects: readonly SchedulerObject[] }
      | { kind: 'started'; ref: Ref }
      | { kind: 'swept'; report: StopReport }
      | { kind: 'answered'; ceased: boolean }
    >;

export const DONE: Result = { kind: 'done' };
export const HELD_BY_ANOTHER: Failure = { kind: 'not-owner', reason: 'another supervisor holds the lease' };

export function deadlineOf(request: { readonly kind: string; readonly deadline?: Instant }): Instant | undefined {
  return request.deadline;
}

export function reasonOf(result: Result): string {
  return 'reason' in result ? result.reason : `unexpected result: ${result.kind}`;
}
