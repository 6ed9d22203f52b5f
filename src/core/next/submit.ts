import type { EndCause, SchedulerObject } from '../objects.js';
import { hasCome, isTerminal, type Job } from '../record/job.js';
import type { Submission } from '../record/submission.js';
import { verdictOf } from './plan.js';
import { ask, isRetired, type Turn } from './turn.js';

export const SUBMIT_RETRIES = 2;

export function authorize(turn: Turn): void {
  const { latest } = turn.job;
  if (isTerminal(turn.job)) return;
  if (!latest) {
    askForSubmission(turn, 'first', undefined, undefined);
  } else if (latest.abandoned) {
    askForSubmission(turn, `abandoned:${latest.number}`, undefined, undefined);
  } else if (latest.resubmittedFrom) {
    const { awaitsCessation, rule, cause } = latest.resubmittedFrom;
    askForSubmission(turn, `resubmitted:${latest.number}`, awaitsCessation ? rule : undefined, cause);
  } else {
    const verdict = verdictOf(turn);
    if (verdict?.do !== 'resubmit' || turn.now < (verdict.notBefore ?? turn.now)) return;
    askForSubmission(turn, `ended:${latest.number}`, verdict.rule, verdict.cause);
  }
}

function askForSubmission(turn: Turn, triggerKey: string, rule: number | undefined, cause: EndCause | undefined): void {
  ask(turn, { kind: 'authorize', submission: (turn.job.latest?.number ?? 0) + 1, triggerKey, rule, cause });
}

/** The latest submission, while it waits for an object. */
export function openSubmission({ latest }: Job): Submission | undefined {
  return latest && latest.canonical === undefined && !latest.abandoned ? latest : undefined;
}

export function start(turn: Turn): void {
  const submission = openSubmission(turn.job);
  if (!submission || isTerminal(turn.job) || !needsAttempt(turn.job, submission)) return;
  // An object that is about to become canonical makes another attempt pointless.
  if (candidate(turn, submission)) return;
  if (submission.retryAt !== undefined && !hasCome(submission.retryAt, turn.now)) return;
  ask(turn, { kind: 'start', submission: submission.number, attempt: submission.attempts + 1 });
}

export function needsAttempt(job: Job, submission: Submission): boolean {
  const made = submission.attempts - submission.busy;
  return made === 0 || (made <= SUBMIT_RETRIES && job.unresolved.some((open) => open.submission === submission.number));
}

export function everyAttemptWasRefused(submission: Submission): boolean {
  return submission.refused > 0 && submission.refused === submission.attempts - submission.busy;
}

export function canonical(turn: Turn): void {
  const submission = openSubmission(turn.job);
  const object = submission && candidate(turn, submission);
  if (object) ask(turn, { kind: 'canonical', submission: object.submission, attempt: object.attempt, ref: object.ref });
}

function candidate({ job, objects }: Turn, submission: Submission): SchedulerObject | undefined {
  let lowest: SchedulerObject | undefined;
  for (const object of objects) {
    if (object.foreign || object.submission !== submission.number || isRetired(job, object.ref)) continue;
    if (!lowest || object.attempt < lowest.attempt) lowest = object;
  }
  return lowest;
}
