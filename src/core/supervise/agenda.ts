import { factFor, type Step } from '../next/steps.js';
import type { Labels } from '../ports.js';
import { type Chain, chainOf, itemsOf } from '../record/collections.js';
import type { Fact } from '../record/facts.js';
import type { Job, State } from '../record/job.js';
import type { CallRequest, Result } from '../requests.js';
import { CALL_DEADLINE, type Instant } from '../time.js';

/** Which of the optional ports the supervisor has. */
export interface Capabilities {
  readonly owner: boolean;
  readonly holder: boolean;
  readonly requeuer: boolean;
  readonly cessation: boolean;
  readonly notifier: boolean;
}

export type Task = CallRequest | Readonly<{ kind: 'write'; fact: Fact } | { kind: 'set-labels'; labels: Labels }>;
/** What is left of a pass: a flat queue of commits and calls. */
export type Agenda = Chain<Task>;

export const SETTLED_LABEL = 'settled';

export function labelTask(state: State): Task {
  return { kind: 'set-labels', labels: { [SETTLED_LABEL]: 'true', state } };
}

/** A step whose call is among those `leftOut` is dropped, with its fact. */
export function agendaFor(
  job: Job,
  steps: readonly Step[],
  has: Capabilities,
  findAt: Instant,
  now: Instant,
  leftOut: Chain<CallRequest>,
): Agenda {
  const tasks: Task[] = [];
  const undelivered = has.notifier ? itemsOf(job.undelivered).reverse() : [];
  let { state } = job;
  let settled: Fact | undefined;
  for (const step of steps) {
    const fact = factFor(step, findAt, now);
    const call = callFor(job, step, now);
    if (call && leftOut && itemsOf(leftOut).some((made) => isSameCall(made, call))) continue;
    if (call && !canSend(call, has)) {
      const evidence = evidenceOfNoPort(call, now);
      if (evidence) tasks.push({ kind: 'write', fact: evidence });
    } else if (step.kind === 'settle') {
      settled = fact;
    } else {
      // A sweep is recorded once it is done; every other call is recorded before it is sent.
      if (call?.kind === 'stop-job') tasks.push(call);
      if (fact) tasks.push({ kind: 'write', fact });
      if (call && call.kind !== 'stop-job') tasks.push(call);
    }
    if (step.kind === 'outcome') state = step.outcome;
    if (has.notifier && fact?.kind === 'escalate') undelivered.push(fact.escalation);
  }
  for (const escalation of undelivered) tasks.push({ kind: 'notify', escalation });
  if (settled) tasks.push({ kind: 'write', fact: settled }, labelTask(state));
  return chainOf(tasks);
}

function callFor({ header }: Job, step: Step, now: Instant): CallRequest | undefined {
  switch (step.kind) {
    case 'start':
      return {
        kind: 'start',
        header,
        submission: step.submission,
        attempt: step.attempt,
        deadline: now + CALL_DEADLINE,
      };
    case 'open':
    case 'stop':
      return { kind: step.kind, ref: step.ref };
    case 'cease':
      return { kind: 'ceased', ref: step.ref };
    case 'stop-job':
      return { kind: 'stop-job' };
    case 'place-hold':
    case 'release-hold':
      if (!('op' in step)) return undefined;
      return { kind: step.op, call: step.call, ref: step.ref, instance: step.instance, deadline: step.deadline };
    case 'requeue':
      return { kind: 'requeue', call: step.call, ref: step.ref, part: 1, deadline: step.deadline };
    case 'restore-requeue':
      return { kind: 'restore', call: step.call, ref: step.ref, deadline: step.deadline };
    default:
      return undefined;
  }
}

function isSameCall(one: CallRequest, other: CallRequest): boolean {
  return one.kind === other.kind && ('ref' in one && one.ref) === ('ref' in other && other.ref);
}

function canSend({ kind }: CallRequest, has: Capabilities): boolean {
  if (kind === 'hold' || kind === 'release') return has.holder;
  if (kind === 'requeue' || kind === 'restore') return has.requeuer;
  return kind !== 'ceased' || has.cessation;
}

function evidenceOfNoPort(call: CallRequest, at: Instant): Fact | undefined {
  if (call.kind === 'ceased') return { kind: 'cessation', at, ref: call.ref, ceased: false };
  if (call.kind !== 'hold') return undefined;
  return { kind: 'hold-refused', at, call: undefined, instance: call.instance, reason: 'the backend cannot hold' };
}

/** What a call's result adds to the record. An unknown result adds nothing: the call may still land. */
export function evidenceOf(call: CallRequest, result: Result, at: Instant): Fact | undefined {
  switch (call.kind) {
    case 'start': {
      const { submission, attempt } = call;
      if (result.kind === 'started') {
        return { kind: 'reply', at, to: 'start', submission, attempt, answer: { result: 'done', ref: result.ref } };
      }
      if (result.kind !== 'refused' && result.kind !== 'busy') return undefined;
      return {
        kind: 'reply',
        at,
        to: 'start',
        submission,
        attempt,
        answer: { result: result.kind, reason: result.reason },
      };
    }
    case 'hold':
    case 'release':
    case 'requeue':
    case 'restore':
      if (call.kind === 'hold' && result.kind === 'refused') {
        return { kind: 'hold-refused', at, call: call.call, instance: call.instance, reason: result.reason };
      }
      if (result.kind !== 'done' && result.kind !== 'refused') return undefined;
      return { kind: 'reply', at, to: 'call', call: call.call, result: result.kind };
    case 'ceased':
      return { kind: 'cessation', at, ref: call.ref, ceased: result.kind === 'answered' && result.ceased };
    case 'notify':
      return result.kind === 'done' ? { kind: 'delivered', at, escalation: call.escalation } : undefined;
    default:
      return undefined;
  }
}
