import type { Cause, Ref } from '../objects.js';
import type { Instant } from '../time.js';
import type { Chain, Draft, Table } from './collections.js';
import type { BackendHold, Escalation, RecoveryHold } from './facts.js';
import type { Header } from './header.js';
import type { RecordedObject } from './recorded-object.js';
import { POLICY_DEFAULTS, SETTING_NAMES } from './settings.js';
import type { Submission } from './submission.js';

export const STATES = ['pending', 'held', 'running', 'recovering', 'succeeded', 'failed', 'cancelled'] as const;
export type State = (typeof STATES)[number];
export type TerminalState = 'succeeded' | 'failed' | 'cancelled';

export interface UnresolvedAttempt {
  readonly submission: number;
  readonly attempt: number;
  readonly at: Instant;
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

export interface Outcome {
  readonly state: 'succeeded' | 'failed';
  readonly cause: Cause;
  readonly at: Instant;
  /** The person who stated it, for a job that nobody saw end. */
  readonly statedBy?: string;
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
  readonly outcome: Outcome | undefined;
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

/** A record that is older than a setting takes its default. */
export function newJob(header: Header): Job {
  return {
    header: SETTING_NAMES.every((name) => name in header) ? header : { ...POLICY_DEFAULTS, ...header },
    revision: 0,
    state: 'pending',
    latest: undefined,
    earlier: undefined,
    unresolved: [],
    objects: [],
    calls: [],
    callsMade: 0,
    requeuesExpire: undefined,
    requeueIntent: undefined,
    backendHold: undefined,
    recoveryHold: undefined,
    holdsPlaced: 0,
    refusedHolds: [],
    firings: header.plan.rules.map(() => 0),
    outcome: undefined,
    cancelledAt: undefined,
    sweptAt: undefined,
    escalations: [],
    undelivered: undefined,
    operations: [],
    history: undefined,
    settled: false,
  };
}

/** The fold writes to fresh copies. They are spelled out because object spread takes twice as long. */
export function draftJob(job: Job): Draft<Job> {
  return {
    header: job.header,
    revision: job.revision,
    state: job.state,
    latest: job.latest,
    earlier: job.earlier,
    unresolved: job.unresolved,
    objects: job.objects,
    calls: job.calls,
    callsMade: job.callsMade,
    requeuesExpire: job.requeuesExpire,
    requeueIntent: job.requeueIntent,
    backendHold: job.backendHold,
    recoveryHold: job.recoveryHold,
    holdsPlaced: job.holdsPlaced,
    refusedHolds: job.refusedHolds,
    firings: job.firings,
    outcome: job.outcome,
    cancelledAt: job.cancelledAt,
    sweptAt: job.sweptAt,
    escalations: job.escalations,
    undelivered: job.undelivered,
    operations: job.operations,
    history: job.history,
    settled: job.settled,
  };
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
