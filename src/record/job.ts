import type { Cause, EndCause, Ref, SchedulerObject } from '../objects.js';
import type { Instant } from '../time.js';
import type { Chain, Table } from './collections.js';
import type { BackendHold, Escalation, RecoveryHold } from './facts.js';
import type { Header } from './header.js';

export const STATES = ['pending', 'held', 'running', 'recovering', 'succeeded', 'failed', 'cancelled'] as const;
export type State = (typeof STATES)[number];
export type TerminalState = 'succeeded' | 'failed' | 'cancelled';

/** The end of a submission's canonical execution. */
export interface End {
  readonly cause: EndCause;
  readonly exitCode: number | undefined;
  readonly at: Instant;
  readonly provenDead: boolean;
}

export interface Submission {
  readonly number: number;
  /** Attempts made, and how many of them were answered busy or refused. */
  readonly attempts: number;
  readonly busy: number;
  readonly refused: number;
  readonly firstAttemptAt: Instant | undefined;
  /** The end of the back-off, while the latest answer is busy. */
  readonly retryAt: Instant | undefined;
  readonly canonical: Ref | undefined;
  readonly abandoned: boolean;
  readonly end: End | undefined;
  readonly cessation: { readonly askedAt: Instant; readonly ceased: boolean } | undefined;
  /** More than one only if its object was taken for lost, and then seen again. */
  readonly recoveryHolds: number;
  /** The recovery hold that a person resubmitted out of. */
  readonly resubmittedFrom: RecoveryHold | undefined;
}

export interface UnresolvedAttempt {
  readonly submission: number;
  readonly attempt: number;
  readonly at: Instant;
}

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
  readonly restarts: number;
  /** Requeue calls that may yet account for a rise in the restart count. */
  readonly restartsExpected: number;
  /** The latest restart count that no requeue call accounts for. */
  readonly unexpectedRestart: number | undefined;
}

export type CallKind = 'hold' | 'release' | 'requeue' | 'restore';

export interface Call {
  readonly number: number;
  readonly kind: CallKind;
  readonly ref: Ref;
  readonly instance: number | undefined;
  /** Its expiry, or the time of its definite reply if that came sooner. */
  readonly couldLandUntil: Instant;
}

export interface Transition {
  readonly from: State;
  readonly to: State;
  readonly cause: Cause | undefined;
  readonly submission: number;
  readonly at: Instant;
}

/** The fold of a record. */
export interface Job {
  readonly header: Header;
  readonly revision: number;
  /** The state by the record alone, so never `running`. It stays `held` from a recovery hold's end to the next submission. */
  readonly state: State;
  readonly latest: Submission | undefined;
  /** Newest first. */
  readonly earlier: Chain<Submission>;
  readonly unresolved: readonly UnresolvedAttempt[];
  readonly objects: Table<RecordedObject>;
  /** Calls that no Find has yet outlasted. */
  readonly calls: readonly Call[];
  readonly callsMade: number;
  /** When the last requeue call expires, replied to or not. */
  readonly requeuesExpire: Instant | undefined;
  readonly requeueIntent: Ref | undefined;
  readonly backendHold: BackendHold | undefined;
  readonly recoveryHold: RecoveryHold | undefined;
  readonly holdsPlaced: number;
  /** Refusals that have not been escalated yet. */
  readonly refusedHolds: readonly { readonly instance: number; readonly reason: string }[];
  readonly firings: readonly number[];
  readonly outcome: { readonly state: 'succeeded' | 'failed'; readonly cause: Cause; readonly at: Instant } | undefined;
  readonly cancelledAt: Instant | undefined;
  readonly sweptAt: Instant | undefined;
  readonly escalations: Table<{ readonly key: string; readonly escalation: Escalation }>;
  /** Newest first. */
  readonly undelivered: Chain<Escalation>;
  readonly operations: Table<{ readonly key: string }>;
  /** Newest first. */
  readonly history: Chain<Transition>;
  readonly settled: boolean;
}

export function isTerminal(job: Job): boolean {
  return job.outcome !== undefined || job.cancelledAt !== undefined;
}

/** When the node-loss window of an object on a lost node ends, until the fence has fallen. */
export function fenceDue(job: Job, object: RecordedObject): Instant | undefined {
  if (object.nodeLostAt === undefined || object.fencedAt !== undefined) return undefined;
  return object.nodeLostAt + job.header.nodeLossWindow;
}

export function cleanupDue(job: Job): Instant | undefined {
  const from = job.cancelledAt ?? job.outcome?.at;
  return from === undefined ? undefined : from + job.header.cleanupDeadline;
}

export function hasCome(due: Instant | undefined, now: Instant): boolean {
  return due !== undefined && due <= now;
}

/** Whether a call of that kind on that object could land after `at`. */
export function callCouldLand(job: Job, kind: CallKind, ref: Ref, at: Instant): boolean {
  for (const call of job.calls) {
    if (call.kind === kind && at < call.couldLandUntil && call.ref === ref) return true;
  }
  return false;
}

export function requeuesHaveExpired(job: Job, at: Instant): boolean {
  return job.requeuesExpire === undefined || job.requeuesExpire <= at;
}
