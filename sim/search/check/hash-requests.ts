import { isCurrent } from '../../../src/core/lease.js';
import type { Lease } from '../../../src/core/ports.js';
import { lookUp } from '../../../src/core/record/collections.js';
import type { Fact } from '../../../src/core/record/facts.js';
import type { Job } from '../../../src/core/record/job.js';
import type { PortRequest, Result } from '../../../src/core/requests.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import type { Actor, OpenCall } from '../../world/actor.js';
import { callCode, escalationCode, factCode, faultCode, resultCode } from '../../world/codes.js';
import type { Fault } from '../../world/disturbance-types.js';
import type { StateHasher } from '../../world/state-hasher.js';
import { hashJob } from './hash-job.js';

export function hashOpenCalls(calls: readonly OpenCall[], hash: StateHasher): void {
  for (const { number, kind, ref, instance, until } of calls) {
    if (until <= hash.floor) continue;
    hash.call(number);
    hash.hasher.word(callCode(kind) | (instance << 8));
    hash.text(ref);
    hash.time(until);
  }
  hash.hasher.word(-2);
}

export function hashRequest(world: MachineWorld, request: PortRequest, hash: StateHasher): void {
  const { hasher } = hash;
  hasher.word(callCode(request.kind));
  switch (request.kind) {
    case 'commit': {
      const { fact } = request;
      hasher.word(staleness(world, request.revision) | (leaseCode(world, request.lease) << 2));
      hashFact(fact, hash);
      if ('by' in fact)
        hasher.word(
          world.actors.findIndex(({ machine }) => 'author' in machine && machine.author.operation === fact.operation),
        );
      return;
    }
    case 'acquire':
      hasher.word(request.holder.charCodeAt(request.holder.length - 1));
      return;
    case 'release-lease':
      hasher.word(leaseCode(world, request.lease));
      return;
    case 'notify':
      hasher.word(escalationCode(request.escalation.kind));
      hasher.text(request.escalation.subject);
      return;
    case 'start':
      hasher.word(request.submission ^ (request.attempt << 16));
      hasher.word(request.deadline - world.now);
      return;
    case 'hold':
    case 'release':
    case 'requeue':
    case 'restore':
      hash.call(request.call);
      hash.text(request.ref);
      hasher.word(request.deadline - world.now);
      hasher.word(request.kind === 'requeue' ? request.part : request.kind === 'restore' ? 0 : request.instance);
      return;
    case 'open':
    case 'stop':
    case 'ceased':
      hash.text(request.ref);
      return;
    case 'set-labels':
      hash.text(request.labels.state);
      return;
    case 'read':
      if (request.job !== world.store.job.header.id) hasher.text(request.job);
      return;
    case 'create':
    case 'find':
    case 'stop-job':
      return;
    default:
      request satisfies never;
  }
}

export function hashResult(world: MachineWorld, { machine }: Actor, result: Result, hash: StateHasher): void {
  const { hasher } = hash;
  hasher.word(resultCode(result.kind));
  if (result.kind === 'leased') hasher.word(leaseCode(world, result.lease));
  if (result.kind === 'started') hash.text(result.ref);
  if (result.kind === 'answered') hasher.flag(result.ceased);
  if (result.kind === 'record') {
    hashRead(world, result.job, hash);
    hasher.flag('author' in machine && lookUp(result.job.operations, machine.author.operation) !== undefined);
  }
  const lists =
    result.kind === 'found' ? [result.objects] : result.kind === 'swept' ? Object.values(result.report) : [];
  for (const objects of lists) {
    hasher.word(objects.length);
    for (const object of objects) hash.object(object);
  }
}

export function hashRead(world: MachineWorld, job: Job, hash: StateHasher): void {
  const behind = staleness(world, job.revision);
  hash.hasher.word(behind);
  if (behind === 0) return;
  hash.call(job.callsMade);
  hashJob(job, hash);
}

export function hashFact(fact: Fact | undefined, hash: StateHasher): void {
  hash.hasher.word(fact ? fact.at - hash.origin : 0x7fffffff);
  if (fact) hash.fact(fact);
}

export function hashFault(fault: Fault | undefined, { hasher }: StateHasher): void {
  hasher.word(
    fault
      ? faultCode(fault.is) |
          ((callCode(fault.call) + 1) << 3) |
          ((factCode(fault.commit) + 1) << 8) |
          ((fault.part ?? 0) << 16)
      : -1,
  );
  if (fault) hasher.word(fault.by ?? 0);
}

/** One behind is apart from the rest: an actor's own commit may have landed with its reply still to come. */
export function staleness({ store }: MachineWorld, revision: number): number {
  return Math.min(store.job.revision - revision, 2) & 3;
}

export function leaseCode({ store }: MachineWorld, lease: Lease | undefined): number {
  return lease ? (isCurrent(store.ownership, lease) ? 1 : 2) : 0;
}
