import { type EndCause, isLive, isOnLostNode, type SchedulerObject } from '../objects.js';
import type { Instant } from '../time.js';
import { type Draft, lookUp } from './collections.js';
import { draftLatest, draftObject } from './draft.js';
import type { FactOf } from './facts.js';
import { fenceDue, hasCome, isTerminal, type Job, requeuesHaveExpired } from './job.js';
import type { RecordedObject } from './recorded-object.js';
import type { Submission } from './submission.js';
import { withoutPlacesOf, withPlacesOf } from './unproven.js';

/** Evidence can be committed late, after a newer Find's. */
export function isOlderThanRecord(recorded: RecordedObject | undefined, findAt: Instant): boolean {
  return recorded?.seenAt !== undefined && findAt < recorded.seenAt;
}

export function foldObserve(job: Draft<Job>, { object, findAt }: FactOf<'observe'>): void {
  const known = lookUp(job.objects, object.ref);
  if (isOlderThanRecord(known, findAt)) return;
  // Nothing comes to life once a job has settled, so this is old whatever its clock says, and no Find would correct it.
  if (job.settled && known?.seen?.state === 'ended' && isLive(object)) return;
  const recorded = draftObject(job, object.ref);
  const before = recorded.seen;
  recorded.seen = object;
  recorded.seenAt = findAt;
  recorded.foreign = object.foreign;
  if (object.foreign) return;
  resolveAttempt(job, object.submission, object.attempt);
  if (before && recorded.nodeLostAt !== undefined && !isSameExecution(before, object)) recorded.nodeLostAt = undefined;
  trackNode(job, recorded, object, findAt);
  trackProcess(recorded, object);
  trackRestarts(job, recorded, object, findAt);
  if (job.latest?.canonical !== object.ref) return;
  if (recorded.lost) takeBackLoss(job, recorded);
  trackGate(job, job.latest, object);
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

/** For a decision on an end that no Find showed. The last sighting is cleared, so that a reappearance is recorded. */
export function recordAbsence(job: Draft<Job>, cause: EndCause, findAt: Instant): void {
  const { latest } = job;
  if (latest?.canonical === undefined || latest.end) return;
  draftLatest(job, latest).end = { cause, exitCode: undefined, at: findAt, provenDead: false };
  const recorded = draftObject(job, latest.canonical);
  recorded.lost = cause === 'lost';
  recorded.unprovenOn = withPlacesOf({ ref: recorded.key, nodes: recorded.seen?.nodes ?? [] }, recorded.unprovenOn);
  recorded.seen = undefined;
  recorded.seenAt = findAt;
}

/** Sets the state for when a hold has ended with no submission to follow. */
export function leaveHeld(job: Draft<Job>): void {
  if (!isTerminal(job) && !job.backendHold && !job.recoveryHold) job.state = job.earlier ? 'recovering' : 'pending';
}

/** An administrator's hold replaces the gate, and whoever turns it into a plain hold hands it back. */
function trackGate(job: Draft<Job>, before: Submission, { state, adminHold }: SchedulerObject): void {
  if (state === 'ended' || state === 'stopping' || (state === 'gated' && !adminHold)) return;
  const leftGate = state !== 'gated';
  if (leftGate === before.leftGate) return;
  const latest = draftLatest(job, job.latest);
  latest.leftGate = leftGate;
  latest.openings = 0;
  latest.openAgainAt = undefined;
}

function trackNode(job: Job, recorded: Draft<RecordedObject>, object: SchedulerObject, findAt: Instant): void {
  recorded.nodeLostAt = isOnLostNode(object) ? (recorded.nodeLostAt ?? findAt) : undefined;
  if (hasCome(fenceDue(job, recorded), findAt)) recorded.fencedAt = findAt;
}

/** A node-loss window is about one execution. The count of restarts rises while the old one is still stopping. */
function isSameExecution(before: SchedulerObject, after: SchedulerObject): boolean {
  const wasRequeued = after.restarts > before.restarts || (before.state === 'stopping' && before.restarts > 0);
  const hasRestarted = wasRequeued && after.state !== 'stopping';
  return !hasRestarted && before.nodes.join() === after.nodes.join();
}

function trackProcess(recorded: Draft<RecordedObject>, object: SchedulerObject): void {
  if (object.unproven || object.cause === 'node-loss' || object.cause === 'lost') {
    recorded.unprovenOn = withPlacesOf(object, recorded.unprovenOn);
  } else if (recorded.unprovenOn.length > 0) {
    recorded.unprovenOn = withoutPlacesOf(object, recorded.unprovenOn);
  }
}

function trackRestarts(job: Job, recorded: Draft<RecordedObject>, object: SchedulerObject, findAt: Instant): void {
  const rise = Math.max(0, object.restarts - recorded.restarts);
  const own = Math.min(rise, Math.max(0, (object.restartsAsked ?? 0) - recorded.ownRestarts));
  const others = rise - own;
  recorded.ownRestarts += own;
  if (others > recorded.restartsExpected) recorded.unexpectedRestart = object.restarts;
  recorded.restartsExpected = requeuesHaveExpired(job, findAt) ? 0 : Math.max(0, recorded.restartsExpected - others);
  recorded.restarts += rise;
}

/** The first end recorded stands. */
function recordEnd(job: Draft<Job>, recorded: RecordedObject | undefined): void {
  if (job.latest?.end || !recorded?.seen || isLive(recorded.seen)) return;
  const { cause: shownCause = 'failed', exitCode } = recorded.seen;
  const byFence = recorded.fencedAt !== undefined && (shownCause === 'killed' || shownCause === 'lost');
  const cause = byFence ? 'node-loss' : shownCause;
  const provenDead = recorded.unprovenOn.length === 0 && cause !== 'node-loss';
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
