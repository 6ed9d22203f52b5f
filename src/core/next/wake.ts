import { lookUp } from '../record/collections.js';
import { cleanupDue, fenceDue, isTerminal } from '../record/job.js';
import { ownRequeueExpires } from '../record/recorded-object.js';
import type { Instant } from '../time.js';
import { unresolvedDue } from './escalate.js';
import { verdictOf } from './plan.js';
import { NOTHING_DUE } from './steps.js';
import { openSubmission } from './submit.js';
import { ask, type Turn } from './turn.js';

export function wait(turn: Turn): void {
  ask(turn, { kind: 'wait', wake: turn.job.settled ? NOTHING_DUE : earliestDue(turn) });
}

function earliestDue(turn: Turn): Instant {
  const { job, now } = turn;
  let wake = sooner(NOTHING_DUE, job.backendHold?.until, now);
  wake = sooner(wake, job.recoveryHold?.until, now);
  wake = sooner(wake, job.requeuesExpire, now);
  wake = sooner(wake, cleanupDue(job), now);
  wake = sooner(wake, unresolvedDue(job), now);
  if (!isTerminal(job)) wake = sooner(wake, openSubmission(job)?.retryAt, now);
  if (!isTerminal(job)) wake = sooner(wake, job.latest?.openAgainAt, now);
  for (const call of job.calls) wake = sooner(wake, call.couldLandUntil, now);
  for (const { submission, at } of job.unresolved) {
    if (submission === job.latest?.number) wake = sooner(wake, at + job.header.unresolvedAge, now);
  }
  for (const { ref } of turn.objects) {
    const recorded = lookUp(job.objects, ref);
    // A sighting by a clock that runs ahead of ours holds back our own until then.
    if (recorded) wake = sooner(sooner(wake, fenceDue(job, recorded), now), recorded.seenAt, now);
    if (recorded) wake = sooner(wake, ownRequeueExpires(recorded), now);
  }
  const verdict = verdictOf(turn);
  return verdict?.do === 'resubmit' ? sooner(wake, verdict.notBefore, now) : wake;
}

function sooner(wake: Instant, due: Instant | undefined, now: Instant): Instant {
  return due !== undefined && due > now && (wake === NOTHING_DUE || due < wake) ? due : wake;
}
