import type { Instant } from '../time.js';
import type { Draft } from './collections.js';
import { draftObject } from './draft.js';
import type { FactOf } from './facts.js';
import type { Call, Job } from './job.js';

export function foldCall(job: Draft<Job>, fact: FactOf<'hold-call' | 'requeue-call' | 'restore-call'>): void {
  const call: Call = {
    number: fact.call,
    kind: fact.kind === 'hold-call' ? fact.op : fact.kind === 'requeue-call' ? 'requeue' : 'restore',
    ref: fact.ref,
    instance: fact.kind === 'hold-call' ? fact.instance : undefined,
    couldLandUntil: fact.expires,
  };
  // Whoever reads this fact finds later than its writer did, so calls that its Find outlasted are over for all.
  job.calls = [...job.calls.filter(({ couldLandUntil }) => fact.findAt < couldLandUntil), call];
  job.callsMade = fact.call;
  if (fact.kind !== 'requeue-call') return;
  job.requeueIntent = undefined;
  job.requeuesExpire = Math.max(fact.expires, job.requeuesExpire ?? fact.expires);
  draftObject(job, fact.ref).restartsExpected++;
}

export function foldCallReply(job: Draft<Job>, number: number | undefined, at: Instant): void {
  job.calls = job.calls.map((call) =>
    call.number === number
      ? {
          number,
          kind: call.kind,
          ref: call.ref,
          instance: call.instance,
          couldLandUntil: Math.min(at, call.couldLandUntil),
        }
      : call,
  );
}
