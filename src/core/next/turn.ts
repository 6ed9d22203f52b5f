import { isLive, type Ref, type SchedulerObject, shown } from '../objects.js';
import { lookUp } from '../record/collections.js';
import { fold } from '../record/fold.js';
import { isTerminal, type Job } from '../record/job.js';
import { CALL_DEADLINE, type Instant } from '../time.js';
import { type Deadlined, factFor, type Step } from './steps.js';

/** One call of `next`, part way through. */
export interface Turn {
  /** The record with every fact asked for so far folded in. */
  job: Job;
  readonly objects: readonly SchedulerObject[];
  /** What the Find proves is judged at `findAt`, and what is due at `now`. */
  readonly findAt: Instant;
  readonly now: Instant;
  readonly steps: Step[];
}

/** Asks for the steps of one kind that are due. */
export type StepRule = (turn: Turn) => void;

export function ask(turn: Turn, step: Step): void {
  turn.steps.push(step);
  const fact = factFor(step, turn.findAt, turn.now);
  if (fact) turn.job = fold(turn.job, fact);
}

export function newCall({ job, now }: Turn, ref: Ref): Deadlined {
  const deadline = now + CALL_DEADLINE;
  return { call: job.callsMade + 1, ref, deadline, expires: deadline + job.header.callBound };
}

/** The canonical object of a job that goes on, if this Find shows it live and it has never been seen to end. */
export function liveCanonical({ job, objects }: Turn): SchedulerObject | undefined {
  if (isTerminal(job) || job.latest?.end) return undefined;
  const object = shown(objects, job.latest?.canonical);
  return object && isLive(object) ? object : undefined;
}

export function isRetired(job: Job, ref: Ref): boolean {
  return lookUp(job.objects, ref)?.retired === true;
}
