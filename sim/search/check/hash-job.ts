import { lookUp, rowsOf } from '../../../src/core/record/collections.js';
import type { Job } from '../../../src/core/record/job.js';
import { isTerminal } from '../../../src/core/record/job.js';
import { ownRequeueExpires, type RecordedObject } from '../../../src/core/record/recorded-object.js';
import type { Settings } from '../../../src/core/record/settings.js';
import type { Submission } from '../../../src/core/record/submission.js';
import { CESSATION_INTERVAL, type Instant } from '../../../src/core/time.js';
import { causeCode, escalationCode, stateCode } from '../../world/codes.js';
import type { StateHasher } from '../../world/state-hasher.js';
import type { HashPlan } from './hash-plan.js';
import { CONSTANT, HASHED, leftOut, ONLY_SHOWN } from './hash-plan.js';

// The fold's part of a fingerprint. A time counts only by what still falls due from it.

/** A setting never changes in a run, so it is hashed only through the times that it makes fall due. */
export const SETTINGS_PLAN: HashPlan<Settings> = {
  nodeLossWindow: HASHED,
  unresolvedAge: HASHED,
  cleanupDeadline: HASHED,
  checkpoint: leftOut('it sets no time'),
};

export const JOB_PLAN: HashPlan<Job> = {
  state: HASHED,
  latest: HASHED,
  unresolved: HASHED,
  objects: HASHED,
  calls: HASHED,
  requeuesExpire: HASHED,
  requeueIntent: HASHED,
  backendHold: HASHED,
  recoveryHold: HASHED,
  holdsPlaced: HASHED,
  refusedHolds: HASHED,
  firings: HASHED,
  outcome: HASHED,
  cancelledAt: HASHED,
  sweptAt: HASHED,
  escalations: HASHED,
  undelivered: HASHED,
  history: HASHED,
  settled: HASHED,
  callsMade: HASHED,
  header: CONSTANT,
  revision: leftOut('actors hash how far behind it they are'),
  earlier: HASHED,
  operations: leftOut('a person hashes whether their own operation is among them'),
};

export const SUBMISSION_PLAN: HashPlan<Submission> = {
  number: HASHED,
  attempts: HASHED,
  busy: HASHED,
  refused: HASHED,
  firstAttemptAt: HASHED,
  retryAt: HASHED,
  canonical: HASHED,
  abandoned: HASHED,
  end: HASHED,
  cessation: HASHED,
  recoveryHolds: HASHED,
  resubmittedFrom: HASHED,
  refusal: ONLY_SHOWN,
  leftGate: HASHED,
  openings: HASHED,
  openAgainAt: HASHED,
};

export const RECORDED_OBJECT_PLAN: HashPlan<RecordedObject> = {
  key: HASHED,
  seen: HASHED,
  seenAt: HASHED,
  foreign: HASHED,
  retired: HASHED,
  lost: HASHED,
  verifiedStopped: HASHED,
  nodeLostAt: HASHED,
  fencedAt: HASHED,
  unprovenOn: HASHED,
  restarts: HASHED,
  restartsExpected: HASHED,
  unexpectedRestart: HASHED,
  ownRestarts: HASHED,
};

export function hashJob(job: Job, hash: StateHasher): void {
  const { hasher } = hash;
  const { header, latest, outcome, cancelledAt, sweptAt, requeuesExpire } = job;
  const isSwept = sweptAt !== undefined && sweptAt >= (requeuesExpire ?? sweptAt);
  hasher.word(
    stateCode(job.state) |
      (job.settled ? 1 << 3 : 0) |
      (sweptAt === undefined ? 0 : 1 << 4) |
      (isSwept ? 1 << 5 : 0) |
      (cancelledAt === undefined ? 0 : 1 << 6) |
      (outcome ? (causeCode(outcome.cause) + 1) << 7 : 0) |
      (job.holdsPlaced << 11),
  );
  if (job.settled) {
    hashEscalations(job, hash);
    return;
  }
  // The judge compares each transition with the one before it.
  const last = job.history?.first;
  hasher.word(last && !isTerminal(job) ? stateCode(last.from) | (stateCode(last.to) << 4) : -1);
  hash.due(plus(cancelledAt ?? outcome?.at, header.cleanupDeadline));
  hash.count(latest?.number);
  if (latest) hashSubmission(job, latest, hash);
  for (let link = job.earlier; link; link = link.rest) hash.text(link.first.canonical);
  for (const { submission, attempt, at } of job.unresolved) {
    hasher.word(submission ^ (attempt << 16));
    hash.due(at + header.unresolvedAge);
  }
  const objects = rowsOf(job.objects);
  hasher.word(~objects.length);
  for (const object of objects) hashRecorded(job, object, hash);
  for (const call of job.calls) {
    if (call.couldLandUntil <= hash.floor) continue;
    hash.call(call.number);
    hasher.text(call.kind);
    hash.text(call.ref);
    hash.count(call.instance);
    hash.time(call.couldLandUntil);
  }
  hash.due(requeuesExpire);
  hash.text(job.requeueIntent);
  hash.hold(job.backendHold);
  hash.hold(job.recoveryHold);
  for (const firings of job.firings) hasher.word(firings);
  for (const { instance } of job.refusedHolds) hasher.word(instance);
  hashEscalations(job, hash);
}

function hashEscalations(job: Job, { hasher }: StateHasher): void {
  const rows = rowsOf(job.escalations);
  hasher.word(~rows.length);
  for (const { escalation } of rows) {
    hasher.word(escalationCode(escalation.kind));
    hasher.text(escalation.subject);
  }
  for (let link = job.undelivered; link; link = link.rest) {
    hasher.word(escalationCode(link.first.kind));
    hasher.text(link.first.subject);
  }
}

function hashSubmission(job: Job, submission: Submission, hash: StateHasher): void {
  const { hasher } = hash;
  const { canonical, end, cessation } = submission;
  hash.text(canonical);
  hasher.word(submission.recoveryHolds);
  if (canonical === undefined) {
    hasher.word(
      submission.attempts ^ (submission.busy << 10) ^ (submission.refused << 20) ^ (submission.abandoned ? 1 << 30 : 0),
    );
    hash.due(plus(submission.firstAttemptAt, job.header.unresolvedAge));
    hash.due(submission.retryAt);
    return;
  }
  // An end is final, unless it is a loss that is taken back.
  if (!isTerminal(job) && (!end || end.cause === 'lost')) {
    hasher.word(submission.leftGate ? -1 : submission.openings);
    hash.due(submission.openAgainAt);
  }
  hasher.word(end ? causeCode(end.cause) | (end.provenDead ? 16 : 0) | ((end.exitCode ?? -1) << 5) : -1);
  const backOffFrom = end?.at ?? lookUp(job.objects, canonical)?.fencedAt;
  if (!end && backOffFrom === undefined) return;
  for (const { after } of job.header.plan.rules) if (after > 0) hash.due(plus(backOffFrom, after));
  hash.due(plus(cessation?.askedAt, CESSATION_INTERVAL));
  hasher.flag(cessation?.ceased === true);
  hash.hold(submission.resubmittedFrom);
}

function hashRecorded(job: Job, object: RecordedObject, hash: StateHasher): void {
  hash.text(object.key);
  hash.hasher.word(
    (object.seen ? 1 : 0) |
      (object.foreign ? 2 : 0) |
      (object.retired ? 4 : 0) |
      (object.verifiedStopped ? 8 : 0) |
      (object.fencedAt === undefined ? 0 : 16) |
      (object.lost ? 1 << 31 : 0) |
      ((object.restarts << 5) ^ (object.restartsExpected << 14) ^ ((object.unexpectedRestart ?? 0) << 22)),
  );
  if (object.seen) hash.object(object.seen);
  hash.due(object.seenAt);
  if (object.seen?.restartsAsked) {
    hash.count(object.ownRestarts);
    hash.due(ownRequeueExpires(object));
  }
  hash.places(object.unprovenOn);
  hash.due(plus(object.nodeLostAt, job.header.nodeLossWindow));
}

export function plus(at: Instant | undefined, duration: number): Instant | undefined {
  return at === undefined ? undefined : at + duration;
}
