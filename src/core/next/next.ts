import { InvalidSpecError } from '../errors.js';
import { isPlainFunction, isPlainObject } from '../mapping.js';
import type { Discovery } from '../objects.js';
import type { Job } from '../record/job.js';
import type { Instant } from '../time.js';
import { unknownWord } from '../words.js';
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

/** A `next` made of the standard rules, with any of them replaced. Throws `InvalidSpecError` for any other name. */
export function nextWith(replaced: Partial<StepRules>): Next {
  checkRules(replaced);
  const own = Object.entries(replaced).map(([name, rule]) => [name, refusingPromises(name, rule)]);
  return own.length === 0 ? next : nextOf({ ...stepRules, ...Object.fromEntries(own) });
}

/** A rule that was given to `nextWith` broke its contract as it ran. */
export class RuleError extends InvalidSpecError {}

/** Steps that a rule asked for after its turn would be lost. */
function refusingPromises(name: string, rule: StepRule): StepRule {
  return (turn) => {
    const answer: unknown = rule(turn);
    if (!(answer instanceof Promise)) return;
    // Its rejection would otherwise end the process before this error is told.
    answer.catch(() => {});
    throw new RuleError(`nextWith: the rule ${name} returned a promise; it must ask for its steps before it returns`);
  };
}

function nextOf(named: StepRules): Next {
  const rules = Object.values(named);
  return (job, { objects, findAt }, now) => {
    const turn: Turn = { job, objects, findAt, now, steps: [] };
    if (!job.settled) for (const rule of rules) rule(turn);
    return turn.steps;
  };
}

/** A rule under a wrong name would leave the standard one at work. */
function checkRules(rules: unknown): void {
  if (!isPlainObject(rules)) throw new InvalidSpecError('nextWith takes an object of named rules');
  for (const [name, rule] of Object.entries(rules)) {
    if (!Object.hasOwn(stepRules, name))
      throw new InvalidSpecError(`nextWith: ${unknownWord('rule', name, Object.keys(stepRules))}`);
    if (!isPlainFunction(rule))
      throw new InvalidSpecError(`nextWith: the rule ${name} must be a function, and not an async one`);
  }
}

/** The steps to carry out, in order, ending with one wait. It reads only its arguments. */
export const next: Next = nextOf(stepRules);
