import type { Cause, Ref } from '../objects.js';
import type { Instant } from '../time.js';
import { lookUp, withRow } from './collections.js';
import type { Header } from './header.js';
import type { Job, RecordedObject, State, Submission } from './job.js';

// The fold writes to fresh copies. They are spelled out because object spread takes twice as long.

export type Draft<Value> = { -readonly [Key in keyof Value]: Value[Key] };

export function newJob(header: Header): Job {
  return {
    header,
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

/** Puts a copy of `old`, or a new submission, in the job as its latest, and returns it for writing. */
export function draftLatest(job: Draft<Job>, old: Submission | undefined): Draft<Submission> {
  const submission: Draft<Submission> = {
    number: old?.number ?? 0,
    attempts: old?.attempts ?? 0,
    busy: old?.busy ?? 0,
    refused: old?.refused ?? 0,
    firstAttemptAt: old?.firstAttemptAt,
    retryAt: old?.retryAt,
    canonical: old?.canonical,
    abandoned: old?.abandoned ?? false,
    end: old?.end,
    cessation: old?.cessation,
    recoveryHolds: old?.recoveryHolds ?? 0,
    resubmittedFrom: old?.resubmittedFrom,
  };
  job.latest = submission;
  return submission;
}

/** Puts a copy of the recorded object, or a new one, in the job, and returns it for writing. */
export function draftObject(job: Draft<Job>, ref: Ref): Draft<RecordedObject> {
  const old = lookUp(job.objects, ref);
  const object: Draft<RecordedObject> = {
    key: ref,
    seen: old?.seen,
    seenAt: old?.seenAt,
    foreign: old?.foreign ?? false,
    retired: old?.retired ?? false,
    lost: old?.lost ?? false,
    verifiedStopped: old?.verifiedStopped ?? false,
    nodeLostAt: old?.nodeLostAt,
    fencedAt: old?.fencedAt,
    restarts: old?.restarts ?? 0,
    restartsExpected: old?.restartsExpected ?? 0,
    unexpectedRestart: old?.unexpectedRestart,
  };
  job.objects = withRow(job.objects, object);
  return object;
}

export function transition(job: Draft<Job>, to: State, cause: Cause | undefined, at: Instant): void {
  job.history = { first: { from: job.state, to, cause, submission: job.latest?.number ?? 0, at }, rest: job.history };
  job.state = to;
}
