import { type EndCause, isLive, isOnLostNode, type SchedulerObject } from '../objects.js';
import type { Instant } from '../time.js';
import { lookUp } from './collections.js';
import { type Draft, draftLatest, draftObject } from './draft.js';
import type { FactOf } from './facts.js';
import { fenceDue, hasCome, isTerminal, type Job, type RecordedObject, requeuesHaveExpired } from './job.js';

/** Evidence can be committed late, after a newer Find's. */
export function isOlderThanRecord(recorded: RecordedObject | undefined, findAt: Instant): boolean {
  return recorded?.seenAt !== undefined && findAt < recorded.seenAt;
}

export function foldObserve(job: Draft<Job>, { object, findAt }: FactOf<'observe'>): void {
  if (isOlderThanRecord(lookUp(job.objects, object.ref), findAt)) return;
  const recorded = draftObject(job, object.ref);
  recorded.seen = object;
  recorded.seenAt = findAt;
  recorded.foreign = object.foreign;
  if (object.foreign) return;
  resolveAttempt(job, object.submission, object.attempt);
  trackNode(job, recorded, object, findAt);
  trackRestarts(job, recorded, object, findAt);
  if (job.latest?.canonical !== object.ref) return;
  if (recorded.lost) takeBackLoss(job, recorded);
  recordEnd(job, recorded);
}

export function foldCanonical(job: Draft<Job>, { ref }: FactOf<'canonical'>): void {
  draftLatest(job, job.latest).canonical = ref;
  recordEnd(job, lookUp(job.objects, ref));
}

export function resolveAttempt(job: Draft<Job>, submission: number, attempt: number): void {
  if (job.unresolved.length === 0) return;
  job.unresolved = job.unresolved.filter((open) => open.submission !== submission || open.attempt !== attempt);
}

/** A decision that acts on an end which no Find showed records that end, and makes the next sighting new. */
export function recordAbsence(job: Draft<Job>, cause: EndCause, findAt: Instant): void {
  const { latest } = job;
  if (latest?.canonical === undefined || latest.end) return;
  draftLatest(job, latest).end = { cause, exitCode: undefined, at: findAt, provenDead: false };
  const recorded = draftObject(job, latest.canonical);
  recorded.lost = cause === 'lost';
  recorded.seen = undefined;
  recorded.seenAt = findAt;
}

/** Sets the state for when a hold has ended with no submission to follow. */
export function leaveHeld(job: Draft<Job>): void {
  if (!isTerminal(job) && !job.backendHold && !job.recoveryHold) job.state = job.earlier ? 'recovering' : 'pending';
}

function trackNode(job: Job, recorded: Draft<RecordedObject>, object: SchedulerObject, findAt: Instant): void {
  recorded.nodeLostAt = isOnLostNode(object) ? (recorded.nodeLostAt ?? findAt) : undefined;
  if (hasCome(fenceDue(job, recorded), findAt)) recorded.fencedAt = findAt;
}

function trackRestarts(job: Job, recorded: Draft<RecordedObject>, object: SchedulerObject, findAt: Instant): void {
  const rise = Math.max(0, object.restarts - recorded.restarts);
  if (rise > recorded.restartsExpected) recorded.unexpectedRestart = object.restarts;
  recorded.restartsExpected = requeuesHaveExpired(job, findAt) ? 0 : Math.max(0, recorded.restartsExpected - rise);
  recorded.restarts += rise;
}

/** The first end recorded stands. */
function recordEnd(job: Draft<Job>, recorded: RecordedObject | undefined): void {
  if (job.latest?.end || !recorded?.seen || isLive(recorded.seen)) return;
  const { cause: shownCause = 'failed', exitCode, unproven } = recorded.seen;
  const byFence = recorded.fencedAt !== undefined && (shownCause === 'killed' || shownCause === 'lost');
  const cause = byFence ? 'node-loss' : shownCause;
  const provenDead = !unproven && cause !== 'node-loss' && cause !== 'lost';
  draftLatest(job, job.latest).end = { cause, exitCode, at: recorded.seenAt as Instant, provenDead };
}

function takeBackLoss(job: Draft<Job>, recorded: Draft<RecordedObject>): void {
  recorded.lost = false;
  const latest = draftLatest(job, job.latest);
  latest.end = undefined;
  latest.cessation = undefined;
  latest.resubmittedFrom = undefined;
  job.recoveryHold = undefined;
  leaveHeld(job);
}
