import type { JobId, Ref } from '../objects.js';
import { lookUp } from '../record/collections.js';
import { fold } from '../record/fold.js';
import type { Header } from '../record/header.js';
import type { Job } from '../record/job.js';
import { isSameSpec } from '../record/same-spec.js';
import { notProvenDead } from '../record/unproven.js';
import { type Request, type Result, reasonOf } from '../requests.js';
import type { Instant } from '../time.js';
import { type Author, type Change, decide } from './decide.js';
import { type CancelReceipt, cancelReceipt, receiptOfFailedStop, type StopReceipt } from './receipt.js';

export type Order =
  | Change
  | Readonly<
      { kind: 'submit'; header: Header; namesCheckpoint?: boolean } | { kind: 'cancel' } | { kind: 'emergency-stop' }
    >;

export type OperationExit = Readonly<
  | { kind: 'done' }
  | { kind: 'cancelled'; receipt: CancelReceipt }
  | { kind: 'stop-failed'; receipt: CancelReceipt; reason: string }
  | { kind: 'stopped'; receipt: StopReceipt }
  | { kind: 'refused' | 'not-found' | 'unavailable'; reason: string }
>;

/** A person's operation between two requests. */
export interface Operation {
  readonly id: JobId;
  readonly order: Order;
  readonly author: Author;
  readonly request: Request<OperationExit>;
  /** The record as the operation leaves it. */
  readonly job: Job | undefined;
  readonly sentAt: Instant;
  /** Why a successor will be refused, unless its record turns out to exist already. */
  readonly refusal: string | undefined;
  /** Store requests that had no definite answer. */
  readonly failures: number;
}

const MOST_FAILURES = 3;
const STOP_JOB = { kind: 'stop-job' } as const;

export function beginOperation(id: JobId, order: Order, author: Author, failures = 0): Operation {
  return {
    id,
    order,
    author,
    request: firstRequest(id, order),
    job: undefined,
    sentAt: 0,
    refusal: undefined,
    failures,
  };
}

function firstRequest(id: JobId, order: Order): Operation['request'] {
  if (order.kind === 'emergency-stop') return STOP_JOB;
  if (order.kind !== 'submit') return { kind: 'read', job: id };
  const { header } = order;
  return header.supersedes === '' ? { kind: 'create', header } : { kind: 'read', job: header.supersedes };
}

/** The operation once its request has had this result. The next request is to be sent at `now`. */
export function resumeOperation(operation: Operation, result: Result, now: Instant): Operation {
  const { request, order, job, id } = operation;
  if (request.kind === 'stop-job') return exit(operation, afterStop(operation, result));
  if (request.kind === 'ceased' && order.kind === 'submit' && job && result.kind !== 'unknown') {
    const hasCeased = result.kind === 'answered' && result.ceased;
    return hasCeased
      ? supersede(operation, order.header, job, request.ref)
      : refuseSuccessor(operation, job, request.ref);
  }
  switch (result.kind) {
    case 'record':
      return order.kind === 'submit' ? submitOn(operation, order, result.job) : actOn(operation, result.job, now);
    case 'done':
      return order.kind === 'cancel' ? send(operation, STOP_JOB, job, now) : exit(operation, { kind: 'done' });
    case 'conflict':
      return send(operation, { kind: 'read', job: id }, undefined, now);
    case 'not-found':
      return exit(operation, {
        kind: order.kind === 'submit' ? 'refused' : 'not-found',
        reason: operation.refusal ?? result.reason,
      });
    default: {
      // The commit may have been written. Beginning again finds out, from the operation's id in the record.
      const failures = operation.failures + 1;
      if (failures < MOST_FAILURES) return beginOperation(id, order, operation.author, failures);
      return exit(operation, { kind: 'unavailable', reason: reasonOf(result) });
    }
  }
}

function actOn(operation: Operation, job: Job, now: Instant): Operation {
  const { order, author } = operation;
  if (order.kind === 'cancel') {
    if (job.settled || job.cancelledAt !== undefined) return send(operation, STOP_JOB, job, now);
    const fact = { kind: 'cancel', at: now, operation: author.operation, by: author.by } as const;
    return send(operation, { kind: 'commit', revision: job.revision, fact, lease: undefined }, fold(job, fact), now);
  }
  if (lookUp(job.operations, author.operation)) return exit(operation, { kind: 'done' });
  const fact = decide(job, order as Change, author, now);
  if (typeof fact === 'string') return exit(operation, { kind: 'refused', reason: fact });
  return send(operation, { kind: 'commit', revision: job.revision, fact, lease: undefined }, undefined, now);
}

/** `job` is the record that already has the id, or else the one to be superseded. */
function submitOn(operation: Operation, { header, namesCheckpoint }: Order & { kind: 'submit' }, job: Job): Operation {
  const { id, cluster } = job.header;
  if (id !== header.supersedes) {
    if (isSameSpec(job.header, header, namesCheckpoint)) return exit(operation, { kind: 'done' });
    const how = cluster === undefined || cluster === header.cluster ? 'with another spec' : `on cluster ${cluster}`;
    return exit(operation, { kind: 'refused', reason: `job ${id} exists ${how}` });
  }
  if (job.settled) return supersede(operation, header, job, undefined);
  return exit(operation, { kind: 'refused', reason: `job ${id} has not settled, so it cannot be superseded` });
}

/** With a shared checkpoint, each object that is not proven dead must have ceased. They are asked about in turn, after `cleared`. */
function supersede(operation: Operation, header: Header, old: Job, cleared: Ref | undefined): Operation {
  const refs = old.header.checkpoint === 'shared' ? notProvenDead(old).map(({ key }) => key) : [];
  const ref = refs[cleared === undefined ? 0 : refs.indexOf(cleared) + 1];
  if (ref === undefined) return send(operation, { kind: 'create', header }, undefined, 0);
  return send(operation, { kind: 'ceased', ref, job: old.header.id }, old, 0);
}

/** Submitting a recorded spec again is no error, so the successor's own id is looked up first. */
function refuseSuccessor(operation: Operation, old: Job, ref: Ref): Operation {
  const places = lookUp(old.objects, ref)?.unprovenOn.filter((place) => place !== ref) ?? [];
  const refusal =
    `object ${ref} of job ${old.header.id} may still write the shared checkpoint${places.length > 0 ? ` from ${places.join(', ')}` : ''}: ` +
    'the backend does not confirm that it is dead. Try again once its node is back, or, if you know that the process is dead, leave out supersedes';
  return send(operation, { kind: 'read', job: operation.id }, undefined, 0, refusal);
}

function afterStop({ job, sentAt }: Operation, result: Result): OperationExit {
  if (result.kind === 'swept') {
    const { report } = result;
    return job
      ? { kind: 'cancelled', receipt: cancelReceipt(job, report, sentAt) }
      : { kind: 'stopped', receipt: { report } };
  }
  const reason = reasonOf(result);
  return job ? { kind: 'stop-failed', receipt: receiptOfFailedStop(job), reason } : { kind: 'unavailable', reason };
}

function exit(operation: Operation, value: OperationExit): Operation {
  return send(operation, { kind: 'exit', value }, undefined, 0);
}

function send(
  { id, order, author, failures }: Operation,
  request: Operation['request'],
  job: Job | undefined,
  sentAt: Instant,
  refusal?: string,
): Operation {
  return { id, order, author, request, job, sentAt, refusal, failures };
}
