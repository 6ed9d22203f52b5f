import {
  BusyError,
  ConflictError,
  messageOf,
  NotFoundError,
  NotOwnerError,
  RefusedError,
  UnsupportedError,
} from '../../../src/core/errors.js';
import type { JobId, Ref, SchedulerObject, StopReport } from '../../../src/core/objects.js';
import type { DeadlineOptions, Known, Lease } from '../../../src/core/ports.js';
import { rowsOf } from '../../../src/core/record/collections.js';
import type { Rule } from '../../../src/core/record/header.js';
import type { Job } from '../../../src/core/record/job.js';
import { isTerminal } from '../../../src/core/record/job.js';
import type { PortRequest, Result } from '../../../src/core/requests.js';
import { DONE, deadlineOf, HELD_BY_ANOTHER } from '../../../src/core/requests.js';
import { brief, isSameData } from './data.js';
import type { Method, Outcome, PortCall } from './port-call.js';

// The ports' contract, read apart from the runtime's driver so that it shares none of that one's mistakes.

/** The call that a machine's request stands for: its method, its leading arguments and its deadline. */
function callFor(request: PortRequest, job: JobId): [Method, ...unknown[]] {
  switch (request.kind) {
    case 'create':
      return ['create', request.header];
    case 'read':
      return ['read', request.job];
    case 'commit':
      return ['commit', job, request.revision, request.fact, request.lease];
    case 'set-labels':
      return ['setLabels', job, request.labels];
    case 'acquire':
      return ['acquire', job, request.holder, request.duration];
    case 'release-lease':
      return ['releaseLease', job, request.lease];
    case 'start':
      return ['start', request.header, request.submission, request.attempt];
    case 'find':
      return ['find', job];
    case 'stop-job':
      return ['stopJob', job];
    case 'open':
    case 'stop':
      return [request.kind, job, request.ref];
    case 'hold':
    case 'release':
      return [request.kind, job, request.ref, request.instance];
    case 'requeue':
      return ['requeue', job, request.ref, request.part];
    case 'restore':
      return ['restoreRequeueBit', job, request.ref];
    case 'ceased':
      return ['ceased', request.job ?? job, request.ref];
    case 'notify':
      return ['notify', job, request.escalation];
  }
}

/** How the call differs from what the machine asks for, if it does. */
export function differenceFrom(request: PortRequest, job: JobId, call: PortCall): string | undefined {
  const [method, ...given] = callFor(request, job);
  if (method !== call.method) return `called ${call.method} where its machine asks for ${method}`;
  const deadline = deadlineOf(request);
  const index = given.findIndex((each, at) => !isSameData(each, call.given[at]));
  if (index >= 0)
    return `called ${method} with ${brief(call.given[index])} where its machine gives ${brief(given[index])}`;
  const actual = deadline === undefined ? undefined : (call.given[given.length] as DeadlineOptions).deadline;
  return actual === deadline ? undefined : `called ${method} with the deadline ${actual}, and not ${deadline}`;
}

/** What a Find is told of the record that its machine has read, if that is wrong. */
export function untruthInKnown(job: Job, known: Known | undefined): string | undefined {
  const { header, latest, firings, objects } = job;
  const isOver = isTerminal(job);
  const reruns = (rule: Rule, at: number) =>
    rule.do === 'resubmit' && rule.on.includes('lost') && rule.times > (firings[at] ?? 0);
  const truth: Known = {
    ...{ cluster: header.cluster, work: header.work, purpose: 'act', isTerminal: isOver },
    rerunsIfLost: !isOver && header.plan.rules.some(reruns),
    objects: rowsOf(objects).flatMap(({ key: ref, seen, foreign, lost, verifiedStopped }) => {
      const mayEndYet = seen?.state !== 'ended' && !verifiedStopped && (!lost || ref === latest?.canonical);
      return foreign ? [] : { ref, seen, awaitsEnd: mayEndYet };
    }),
  };
  const key = (Object.keys(truth) as (keyof Known)[]).find((each) => !isSameData(truth[each], known?.[each]));
  return key && `gave a Find ${brief(known?.[key])} as the record's ${key}, and that is ${brief(truth[key])}`;
}

const DEFINITE_FAILURES = [
  [RefusedError, 'refused'],
  [UnsupportedError, 'refused'],
  [BusyError, 'busy'],
  [ConflictError, 'conflict'],
  [NotOwnerError, 'not-owner'],
  [NotFoundError, 'not-found'],
] as const;

/** The harness's own reading of an outcome, by the ports' contract. The runtime's must lead to the same requests. */
export function resultOf(method: Method, outcome: Outcome): Result {
  if ('error' in outcome) {
    const { error } = outcome;
    return {
      kind: DEFINITE_FAILURES.find(([type]) => error instanceof type)?.[1] ?? 'unknown',
      reason: messageOf(error),
    };
  }
  const { value } = outcome;
  if (method === 'acquire') return value ? { kind: 'leased', lease: value as Lease } : HELD_BY_ANOTHER;
  if (method === 'start') return { kind: 'started', ref: value as Ref };
  if (method === 'find') return { kind: 'found', objects: value as SchedulerObject[] };
  if (method === 'stopJob') return { kind: 'swept', report: value as StopReport };
  return method === 'ceased' ? { kind: 'answered', ceased: value as boolean } : DONE;
}
