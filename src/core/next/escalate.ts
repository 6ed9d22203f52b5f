import { isLive, type SchedulerObject } from '../objects.js';
import { lookUp } from '../record/collections.js';
import { type EscalationKind, escalationKey, type Hold } from '../record/facts.js';
import { cleanupDue, hasCome, isTerminal, type Job } from '../record/job.js';
import { HELD_BY_HAND, isHeldByHand, wayOutOfHold } from '../status/reason.js';
import { formatDuration, type Instant } from '../time.js';
import { isQuiet } from './finish.js';
import { openSubmission } from './submit.js';
import { ask, isRetired, liveCanonical, type Turn } from './turn.js';

export function escalate(turn: Turn): void {
  const { job, now } = turn;
  const { backendHold, recoveryHold, header } = job;
  if (hasCome(unresolvedDue(job), now)) {
    raise(turn, 'unresolved-submission', latestSubject(job), () => {
      const words = job.latest?.refusal ? ` (${job.latest.refusal})` : '';
      return `no object after ${formatDuration(header.unresolvedAge)}${words}; wait for one, or abandon the submission`;
    });
  }
  for (const { instance, reason } of job.refusedHolds) {
    raise(turn, 'hold-refused', `hold ${instance}`, () => `the job is not held: ${reason}`);
  }
  if (recoveryHold) {
    const kind = recoveryHold.rule === undefined ? 'lost' : 'recovery-hold';
    const nth = job.latest?.recoveryHolds;
    const subject = nth === 1 ? latestSubject(job) : `${latestSubject(job)}, recovery hold ${nth}`;
    raise(turn, kind, subject, () => `${recoveryHold.reason}; ${wayOutOfHold(job)}`);
    if (recoveryHold.until <= now) raiseOverdue(turn, subject, recoveryHold);
  }
  if (backendHold && backendHold.until <= now) raiseOverdue(turn, `hold ${backendHold.instance}`, backendHold);
  for (const object of turn.objects) escalateObject(turn, object);
  escalateBlocked(turn);
  if (hasCome(cleanupDue(job), now) && !settlesUnaided(turn)) {
    raise(turn, 'cleanup-overdue', 'job', () => `not settled ${formatDuration(header.cleanupDeadline)} after it ended`);
  }
}

/** When the submission that waits for an object has waited too long. */
export function unresolvedDue(job: Job): Instant | undefined {
  const since = isTerminal(job) ? undefined : openSubmission(job)?.firstAttemptAt;
  return since === undefined ? undefined : since + job.header.unresolvedAge;
}

function escalateObject(turn: Turn, object: SchedulerObject): void {
  const { job } = turn;
  if (object.foreign) {
    raise(
      turn,
      'foreign-object',
      `object ${object.ref}`,
      () => "it has the job's name and is not ours; it is left alone",
    );
    return;
  }
  if (object.adminHold && isLive(object) && !isTerminal(job) && !isRetired(job, object.ref)) {
    raise(turn, 'admin-hold', `object ${object.ref}`, () => 'an administrator holds it, and only one can release it');
  }
  const restart = lookUp(job.objects, object.ref)?.unexpectedRestart;
  if (restart !== undefined) {
    raise(turn, 'unexpected-restart', `object ${object.ref} restart ${restart}`, () => 'no requeue call explains it');
  }
}

/** The canonical object waits for something that only a person can bring about. */
function escalateBlocked(turn: Turn): void {
  const object = liveCanonical(turn);
  if (!object) return;
  if (object.blocked) {
    raise(turn, 'blocked', executionOf(object), () => withReason('the scheduler will not start it as it is', object));
  } else if (isHeldByHand(turn.job, object)) {
    raise(turn, 'blocked', `hold on ${executionOf(object)}`, () => HELD_BY_HAND);
  } else if (object.state === 'gated' && !object.adminHold && turn.job.latest?.openAgainAt !== undefined) {
    raise(turn, 'blocked', `gate of ${executionOf(object)}`, () => withReason('its gate does not open', object));
  }
}

function executionOf({ ref, restarts }: SchedulerObject): string {
  return `object ${ref}${restarts > 0 ? ` restart ${restarts}` : ''}`;
}

function withReason(words: string, { reason }: SchedulerObject): string {
  return reason ? `${words}: ${reason}` : words;
}

/** A sweep asked for in this turn may yet fail, every time. */
function settlesUnaided(turn: Turn): boolean {
  return isQuiet(turn) && !turn.steps.some((step) => step.kind === 'stop-job');
}

function latestSubject(job: Job): string {
  return `submission ${job.latest?.number}`;
}

function raiseOverdue(turn: Turn, subject: string, { kind, by, since, until }: Hold): void {
  raise(
    turn,
    'hold-overdue',
    subject,
    () => `the ${kind} hold by ${by} has outlasted its ${formatDuration(until - since)}`,
  );
}

/** Every pass comes here for as long as the concern lasts, so the detail is worded only the first time. */
function raise(turn: Turn, kind: EscalationKind, subject: string, detail: () => string): void {
  if (lookUp(turn.job.escalations, escalationKey({ kind, subject }))) return;
  ask(turn, { kind: 'escalate', escalation: kind, subject, detail: detail() });
}
