import { MINUTE, SECOND } from '../time.js';
import type { Draft } from './collections.js';
import { draftLatest, draftObject, transition } from './draft.js';
import type { FactOf } from './facts.js';
import { recordAbsence, resolveAttempt } from './fold-objects.js';
import type { Job } from './job.js';
import { OPENINGS_BEFORE_ALARM } from './submission.js';

const FIRST_BACK_OFF = 10 * SECOND;
const LONGEST_BACK_OFF = 5 * MINUTE;

export function foldAuthorize(job: Draft<Job>, fact: FactOf<'authorize'>): void {
  if (fact.cause) recordAbsence(job, fact.cause, fact.findAt);
  if (job.latest) job.earlier = { first: job.latest, rest: job.earlier };
  draftLatest(job, undefined).number = fact.submission;
  job.requeueIntent = undefined;
  countFiring(job, fact.rule);
  if (fact.submission === 1) return;
  transition(job, 'recovering', fact.cause, fact.at);
  if (job.backendHold) job.state = 'held';
}

export function countFiring(job: Draft<Job>, rule: number | undefined): void {
  if (rule !== undefined) job.firings = job.firings.map((firings, index) => (index === rule ? firings + 1 : firings));
}

export function foldAttempt(job: Draft<Job>, { submission, attempt, at }: FactOf<'attempt'>): void {
  const latest = draftLatest(job, job.latest);
  latest.attempts = attempt;
  latest.firstAttemptAt ??= at;
  latest.retryAt = undefined;
  job.unresolved = [...job.unresolved, { submission, attempt, at }];
}

/** A gate that stays shut is tried once a minute, so that the record does not grow at every pass. */
export function foldOpening(job: Draft<Job>, { at }: FactOf<'opening'>): void {
  const latest = draftLatest(job, job.latest);
  latest.openings = Math.min(latest.openings + 1, OPENINGS_BEFORE_ALARM);
  if (latest.openings === OPENINGS_BEFORE_ALARM) latest.openAgainAt = at + MINUTE;
}

export function foldStartReply(job: Draft<Job>, fact: FactOf<'reply'> & { to: 'start' }): void {
  const { answer } = fact;
  resolveAttempt(job, fact.submission, fact.attempt);
  if (answer.result === 'done') {
    draftObject(job, answer.ref);
    return;
  }
  if (job.latest?.number !== fact.submission) return;
  const latest = draftLatest(job, job.latest);
  latest.refusal = answer.reason;
  if (answer.result === 'refused') {
    latest.refused++;
  } else {
    latest.retryAt = fact.at + Math.min(FIRST_BACK_OFF * 2 ** latest.busy, LONGEST_BACK_OFF);
    latest.busy++;
  }
}
