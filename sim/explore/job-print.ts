import { lookUp, rowsOf } from '../../src/record/collections.js';
import type { Job, RecordedObject, Submission } from '../../src/record/job.js';
import { CESSATION_INTERVAL, type Instant } from '../../src/time.js';
import { causeCode, escalationCode, stateCode } from '../world/codes.js';
import type { Imprint } from '../world/imprint.js';

// The fold's part of a fingerprint: all that a later pass can read of it. The history, the texts for people and
// the revision are left out, and a time counts only by what still falls due from it.

export function printJob(job: Job, print: Imprint): void {
  const { hasher } = print;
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
    printEscalations(job, print);
    return;
  }
  print.due(plus(cancelledAt ?? outcome?.at, header.cleanupDeadline));
  print.count(latest?.number);
  if (latest) printSubmission(job, latest, print);
  for (const { submission, attempt, at } of job.unresolved) {
    hasher.word(submission ^ (attempt << 16));
    print.due(at + header.unresolvedAge);
  }
  const objects = rowsOf(job.objects);
  hasher.word(~objects.length);
  for (const object of objects) printRecorded(job, object, print);
  for (const call of job.calls) {
    if (call.couldLandUntil <= print.floor) continue;
    print.call(call.number);
    hasher.text(call.kind);
    print.text(call.ref);
    print.count(call.instance);
    print.time(call.couldLandUntil);
  }
  print.due(requeuesExpire);
  print.text(job.requeueIntent);
  print.hold(job.backendHold);
  print.hold(job.recoveryHold);
  for (const firings of job.firings) hasher.word(firings);
  for (const { instance } of job.refusedHolds) hasher.word(instance);
  printEscalations(job, print);
}

function printEscalations(job: Job, { hasher }: Imprint): void {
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

function printSubmission(job: Job, submission: Submission, print: Imprint): void {
  const { hasher } = print;
  const { canonical, end, cessation } = submission;
  print.text(canonical);
  hasher.word(submission.recoveryHolds);
  if (canonical === undefined) {
    hasher.word(
      submission.attempts ^ (submission.busy << 10) ^ (submission.refused << 20) ^ (submission.abandoned ? 1 << 30 : 0),
    );
    print.due(plus(submission.firstAttemptAt, job.header.unresolvedAge));
    print.due(submission.retryAt);
    return;
  }
  hasher.word(end ? causeCode(end.cause) | (end.provenDead ? 16 : 0) | ((end.exitCode ?? -1) << 5) : -1);
  const backOffFrom = end?.at ?? lookUp(job.objects, canonical)?.fencedAt;
  if (!end && backOffFrom === undefined) return;
  for (const { after } of job.header.plan.rules) if (after > 0) print.due(plus(backOffFrom, after));
  print.due(plus(cessation?.askedAt, CESSATION_INTERVAL));
  hasher.flag(cessation?.ceased === true);
  print.hold(submission.resubmittedFrom);
}

function printRecorded(job: Job, object: RecordedObject, print: Imprint): void {
  print.text(object.key);
  print.hasher.word(
    (object.seen ? 1 : 0) |
      (object.foreign ? 2 : 0) |
      (object.retired ? 4 : 0) |
      (object.verifiedStopped ? 8 : 0) |
      (object.fencedAt === undefined ? 0 : 16) |
      (object.lost ? 1 << 31 : 0) |
      ((object.restarts << 5) ^ (object.restartsExpected << 14) ^ ((object.unexpectedRestart ?? 0) << 22)),
  );
  if (object.seen) print.object(object.seen);
  print.due(object.seenAt);
  print.due(plus(object.nodeLostAt, job.header.nodeLossWindow));
}

export function plus(at: Instant | undefined, duration: number): Instant | undefined {
  return at === undefined ? undefined : at + duration;
}
