import type { Discovery } from '../objects.js';
import type { Job } from '../record/job.js';
import type { Instant } from '../time.js';
import { escalate } from './escalate.js';
import { outcome, settle, verifiedStopped } from './finish.js';
import { open } from './gate.js';
import { cease, placeBackendHold, placeRecoveryHold, releaseHold } from './holds.js';
import { observe } from './observe.js';
import { requeue, restoreRequeue } from './requeue.js';
import type { Step } from './steps.js';
import { retire, stop, stopJob } from './stop.js';
import { authorize, canonical, start } from './submit.js';
import type { StepRule, Turn } from './turn.js';
import { wait } from './wake.js';

export type Next = (job: Job, discovery: Discovery, now: Instant) => readonly Step[];

/** In the order in which their steps are carried out. */
const STEP_RULES = {
  observe,
  authorize,
  start,
  canonical,
  open,
  retire,
  stop,
  stopJob,
  placeRecoveryHold,
  placeBackendHold,
  releaseHold,
  requeue,
  restoreRequeue,
  cease,
  verifiedStopped,
  outcome,
  escalate,
  settle,
  wait,
};

export type StepRules = Readonly<Record<keyof typeof STEP_RULES, StepRule>>;
export const stepRules: StepRules = STEP_RULES;

/** A `next` made of the standard rules, with any of them replaced. */
export function nextWith(replaced: Partial<StepRules>): Next {
  const rules = Object.values({ ...stepRules, ...replaced });
  return (job, { objects, findAt }, now) => {
    const turn: Turn = { job, objects, findAt, now, steps: [] };
    if (!job.settled) for (const rule of rules) rule(turn);
    return turn.steps;
  };
}

/** The steps to carry out, in order, ending with one wait. It reads only its arguments. */
export const next: Next = nextWith({});
