import { factFor } from '../../../src/core/next/steps.js';
import { decide } from '../../../src/core/operate/decide.js';
import { fold, foldRecord } from '../../../src/core/record/fold.js';
import { project } from '../../../src/core/status/project.js';
import { headerFor, next } from '../../../src/index.js';

// Builders for the tests of `next`, the fold and `project`. Every clock starts at 0.

export const CALL_BOUND = 60_000;
/** When a call decided at 0 expires: the 30 s deadline plus the call bound. */
export const EXPIRY = 90_000;

/** Object `o1` of submission 1, attempt 1, running, unless `fields` says otherwise. */
export function object(fields = {}) {
  return {
    ref: 'o1',
    submission: 1,
    attempt: 1,
    state: 'running',
    cause: undefined,
    holdInstance: undefined,
    adminHold: false,
    restarts: 0,
    requeueBit: false,
    foreign: false,
    nodes: [],
    exitCode: undefined,
    unproven: false,
    ...fields,
  };
}
export const gated = (fields = {}) => object({ state: 'gated', ...fields });
export const queued = (fields = {}) => object({ state: 'queued', ...fields });
export const ended = (cause, fields = {}) => object({ state: 'ended', cause, ...fields });
export const onLostNode = (fields = {}) => object({ cause: 'node-loss', ...fields });
export const stranger = (fields = {}) => object({ ref: 'x', submission: 0, attempt: 0, foreign: true, ...fields });
/** The fields of submission 2's object, and of a second object of submission 1. */
export const SUCCESSOR = { ref: 'o2', submission: 2 };
export const DUPLICATE = { ref: 'twin', attempt: 2 };

export const resubmitOn = (on, terms = {}) => ({ rules: [{ on, do: 'resubmit', ...terms }] });
export const holdOn = (on, terms = {}) => ({ rules: [{ on, do: 'hold', ...terms }] });
export const SHARED = { checkpoint: 'shared', ...resubmitOn(['node-loss', 'lost', 'killed']) };

/** A record that a test writes by hand, with no supervisor and no backend. */
export class Story {
  now = 0;
  facts = [];

  constructor(spec = {}, backend = {}) {
    this.job = foldRecord(headerFor({ id: 'job', ...spec }, { callBound: CALL_BOUND, ...backend }, 0), []);
  }

  at(now) {
    this.now = now;
    return this;
  }

  commit(fields) {
    const fact = { at: this.now, ...fields };
    this.facts.push(fact);
    this.job = fold(this.job, fact);
    return this;
  }

  /** What `next` asks for on this Find. Nothing is committed. */
  steps(objects = [], findAt = this.now) {
    return next(this.job, { objects, findAt }, this.now);
  }

  asks(kind, objects = [], findAt = this.now) {
    return this.steps(objects, findAt).filter((step) => step.kind === kind);
  }

  kinds(objects = []) {
    return this.steps(objects).map((step) => step.kind);
  }

  escalations(objects = []) {
    return this.asks('escalate', objects).map((step) => step.escalation);
  }

  wake(objects = []) {
    return this.steps(objects).at(-1).wake;
  }

  status(objects = [], owned = undefined) {
    return project(this.job, objects, { now: this.now, owned });
  }

  /** Commits what `next` asks for on this Find. Its calls get no reply. */
  pass(...objects) {
    for (const step of this.steps(objects)) {
      const fact = factFor(step, this.now, this.now);
      if (fact) this.commit(fact);
    }
    return this;
  }

  startReply(attempt, result, submission = this.job.latest.number) {
    const answer = result === 'done' ? { result, ref: 'o1' } : { result, reason: 'no' };
    return this.commit({ kind: 'reply', to: 'start', submission, attempt, answer });
  }

  callReply(call = this.job.callsMade) {
    return this.commit({ kind: 'reply', to: 'call', call, result: 'done' });
  }

  cessation(ceased, ref = 'o1') {
    return this.commit({ kind: 'cessation', ref, ceased });
  }

  person(kind, terms = {}) {
    const change = { kind, duration: 3_600_000, reason: 'maintenance', force: false, ...terms };
    const fact = decide(this.job, change, { by: 'operator', operation: `${this.job.revision}` }, this.now);
    if (typeof fact === 'string') throw new Error(fact);
    return this.commit(fact);
  }

  cancel() {
    return this.commit({ kind: 'cancel', by: 'operator', operation: 'cancel' });
  }
}

export const submitted = (spec = {}) => new Story(spec);
/** Submission 1 has made one attempt, which has had no reply. */
export const attempted = (spec = {}) => submitted(spec).pass();
/** `o1` is canonical, and its opening is committed. */
export const opened = (spec = {}) => attempted(spec).pass(gated());
export const running = (spec = {}) => opened(spec).pass(object());
/** A requeue call on `o1` was committed at 0, and has had no reply. */
export const requeued = (spec = {}) => running(spec).person('requeue').pass(object());
/** A person's hold, instance 1, is on `o1` and its call has landed. */
export const held = (spec = {}) =>
  opened(spec)
    .person('hold')
    .pass(queued())
    .callReply()
    .pass(queued({ holdInstance: 1 }));
