import type { Ref, SchedulerObject } from '../objects.js';
import { CALL_DEADLINE, type Instant } from '../time.js';
import type { Draft } from './collections.js';

/** What the record knows of an object that a Find showed or a start's reply named. */
export interface RecordedObject {
  readonly key: Ref;
  /** Undefined until a Find shows it, and again once a decision has recorded its absence. */
  readonly seen: SchedulerObject | undefined;
  readonly seenAt: Instant | undefined;
  readonly foreign: boolean;
  readonly retired: boolean;
  /** It was canonical when a decision took it for lost, and has not been taken back. */
  readonly lost: boolean;
  readonly verifiedStopped: boolean;
  readonly nodeLostAt: Instant | undefined;
  readonly fencedAt: Instant | undefined;
  /** Where a process of its may live on: nodes, or its ref if those are not known. */
  readonly unprovenOn: readonly string[];
  readonly restarts: number;
  /** Requeue calls that may yet account for a rise in the restart count. */
  readonly restartsExpected: number;
  /** Restarts that the job's own requests account for. */
  readonly ownRestarts: number;
  /** The latest restart count that neither accounts for. */
  readonly unexpectedRestart: number | undefined;
}

const NOWHERE: readonly string[] = [];

/** A copy of `old` to write to, or a new entry. */
export function draftRecordedObject(ref: Ref, old: RecordedObject | undefined): Draft<RecordedObject> {
  return {
    key: ref,
    seen: old?.seen,
    seenAt: old?.seenAt,
    foreign: old?.foreign ?? false,
    retired: old?.retired ?? false,
    lost: old?.lost ?? false,
    verifiedStopped: old?.verifiedStopped ?? false,
    nodeLostAt: old?.nodeLostAt,
    fencedAt: old?.fencedAt,
    unprovenOn: old?.unprovenOn ?? NOWHERE,
    restarts: old?.restarts ?? 0,
    restartsExpected: old?.restartsExpected ?? 0,
    ownRestarts: old?.ownRestarts ?? 0,
    unexpectedRestart: old?.unexpectedRestart,
  };
}

/** While the job has asked for a restart that has not come: until when it may be between setting its bit and using it. */
export function ownRequeueExpires({ seen, seenAt, ownRestarts }: RecordedObject): Instant | undefined {
  return seenAt !== undefined && (seen?.restartsAsked ?? 0) > ownRestarts ? seenAt + CALL_DEADLINE : undefined;
}
