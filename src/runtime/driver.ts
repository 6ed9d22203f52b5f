import {
  BusyError,
  ConflictError,
  DamagedStoreError,
  messageOf,
  NotFoundError,
  NotOwnerError,
  RefusedError,
  UnsupportedError,
  WrongClusterError,
} from '../core/errors.js';
import type { JobId } from '../core/objects.js';
import type { Adapter, CallOptions, Known, Notifier, Store } from '../core/ports.js';
import type { Fact } from '../core/record/facts.js';
import { DONE, type Failure, HELD_BY_ANOTHER, type PortRequest, type Request, type Result } from '../core/requests.js';
import { type Duration, type Instant, MINUTE } from '../core/time.js';
import { type RuntimeEnvironment, type RuntimeOptions, runtimeOf, sleep } from './environment.js';
import { knownOf } from './known.js';
import { tell } from './listener.js';
import { type Progress, progressOf } from './progress.js';
import { RecordReader } from './reader.js';
import { awaitReply, type Patience } from './reply.js';
import { REPLY_TIMEOUT, timingOf } from './timing.js';

export interface DriverOptions extends RuntimeOptions {
  readonly backend: Adapter;
  readonly store?: Store;
  readonly notifier?: Notifier;
  readonly replyTimeout?: Duration;
  /** Hears of each request that failed or timed out. The machine deals with it; this is for logs. */
  readonly onFailure?: (job: JobId, request: PortRequest, failure: Failure) => void;
  /** Hears of each start, end, resubmission and outcome that a supervisor records. */
  readonly onProgress?: (job: JobId, progress: Progress) => void;
}

/** A successor's submit has no later pass in which to ask again, so it waits for a node's leftovers to be killed. */
const CESSATION_TIMEOUT: Duration = 10 * MINUTE;

const DEFINITE_FAILURES = [
  [RefusedError, 'refused'],
  [UnsupportedError, 'refused'],
  [BusyError, 'busy'],
  [ConflictError, 'conflict'],
  [NotOwnerError, 'not-owner'],
  [NotFoundError, 'not-found'],
] as const;

/** Runs one job's machine against the ports. This is all that production adds to the machines. */
export class Driver {
  readonly runtime: RuntimeEnvironment;
  private readonly patience: Patience;
  private readonly reader: RecordReader | undefined;

  constructor(
    private readonly job: JobId,
    private readonly options: DriverOptions,
    private readonly signal?: AbortSignal,
  ) {
    this.runtime = runtimeOf(options);
    this.patience = {
      runtime: this.runtime,
      replyTimeout: timingOf({ replyTimeout: options.replyTimeout }).replyTimeout,
    };
    this.reader = options.store && new RecordReader(options.store);
  }

  async run<Value, Machine extends { readonly request: Request<Value> }>(
    first: Machine & { readonly request: Request<Value> },
    resume: (machine: Machine, result: Result, now: Instant) => Machine,
    wait?: (duration: Duration) => Promise<void>,
  ): Promise<Value> {
    for (let machine: Machine = first; ; ) {
      const { request } = machine;
      if (request.kind === 'exit') return request.value;
      this.signal?.throwIfAborted();
      let result = DONE;
      if (request.kind === 'sleep') await wait?.(request.until - this.runtime.now());
      else result = await this.perform(request);
      machine = resume(machine, result, this.runtime.now());
    }
  }

  async perform(request: PortRequest): Promise<Result> {
    const call = (patience: Patience) =>
      awaitReply(request.kind, patience, (options) => this.call(request, this.withKnown(request, options)));
    try {
      const { signal } = this;
      const patience = isForSuccessor(request)
        ? { ...this.patience, replyTimeout: Math.max(this.patience.replyTimeout, CESSATION_TIMEOUT) }
        : this.patience;
      return await (signal && patience.replyTimeout > REPLY_TIMEOUT
        ? boundAfterAbort(signal, patience, call)
        : call(patience));
    } catch (error) {
      // A machine waits out any other failure, but damage does not pass.
      if (error instanceof DamagedStoreError) throw error;
      // Nor does this, and the lease must be left for a supervisor on the right cluster.
      if (error instanceof WrongClusterError && (request.kind === 'find' || isForSuccessor(request))) throw error;
      const kind = DEFINITE_FAILURES.find(([type]) => error instanceof type)?.[1] ?? 'unknown';
      const failure: Failure = { kind, reason: messageOf(error) };
      tell('onFailure', this.options.onFailure, this.job, request, failure);
      return failure;
    }
  }

  /** Whether the backend now knows its cluster. A failure is told as that of a Find, which would meet the same. */
  async identify(): Promise<boolean> {
    const { backend, onFailure } = this.options;
    try {
      await awaitReply('find', { ...this.patience, signal: this.signal }, async (options) =>
        backend.identify?.(options),
      );
      return true;
    } catch (error) {
      this.signal?.throwIfAborted();
      tell('onFailure', onFailure, this.job, { kind: 'find' }, { kind: 'unknown', reason: messageOf(error) });
      return false;
    }
  }

  /** Worked out on demand, as most adapters and all stores have no use for it. */
  private withKnown(request: PortRequest, options: CallOptions): CallOptions {
    const record = this.reader?.last;
    if (!record) return options;
    let known: Known | undefined;
    const get = () => (known ??= knownOf(record, isForSuccessor(request) ? 'supersede' : 'act'));
    return Object.defineProperty(options, 'known', { get, enumerable: true });
  }

  private tellProgress(fact: Fact): void {
    const { onProgress } = this.options;
    const progress = onProgress && this.reader?.last && progressOf(fact, this.reader.last);
    if (progress) tell('onProgress', onProgress, this.job, progress);
  }

  private async call(request: PortRequest, options: CallOptions): Promise<Result> {
    const { job } = this;
    const { backend, store, notifier } = this.options;
    const by = (deadline: Instant) => Object.assign(options, { deadline });
    switch (request.kind) {
      case 'create':
        return done(having(store, 'create').create(request.header));
      case 'read':
        return { kind: 'record', job: await having(this.reader, 'read').read(request.job) };
      case 'commit':
        await having(store, 'commit').commit(job, request.revision, request.fact, request.lease);
        this.tellProgress(request.fact);
        return DONE;
      case 'set-labels':
        return done(having(store, 'setLabels').setLabels(job, request.labels));
      case 'acquire': {
        const lease = await having(store, 'acquire').acquire(job, request.holder, request.duration);
        return lease ? { kind: 'leased', lease } : HELD_BY_ANOTHER;
      }
      case 'release-lease':
        return done(having(store, 'release').release(job, request.lease));
      case 'start': {
        const { header, submission, attempt, deadline } = request;
        const startOptions = Object.assign(by(deadline), { secret: async () => store?.secretOf?.(job) });
        return { kind: 'started', ref: await backend.start(header, submission, attempt, startOptions) };
      }
      case 'find':
        return { kind: 'found', objects: await backend.find(job, options) };
      case 'open':
      case 'stop':
        return done(backend[request.kind](job, request.ref, options));
      case 'stop-job':
        return { kind: 'swept', report: await backend.stopJob(job, options) };
      case 'hold':
      case 'release': {
        const { kind, ref, instance, deadline } = request;
        return done(having(backend, kind)[kind](job, ref, instance, by(deadline)));
      }
      case 'requeue':
        return done(having(backend, 'requeue').requeue(job, request.ref, request.part, by(request.deadline)));
      case 'restore':
        return done(having(backend, 'restoreRequeueBit').restoreRequeueBit(job, request.ref, by(request.deadline)));
      case 'ceased': {
        const ceased = await having(backend, 'ceased').ceased(request.job ?? job, request.ref, options);
        return { kind: 'answered', ceased };
      }
      case 'notify':
        return done(having(notifier, 'notify').notify(job, request.escalation, options));
    }
  }
}

function isForSuccessor(request: PortRequest): boolean {
  return request.kind === 'ceased' && request.job !== undefined;
}

/** A call in flight outlives an abort, so that its reply is not lost, but by no more than the default timeout. */
async function boundAfterAbort(
  aborted: AbortSignal,
  patience: Patience,
  call: (patience: Patience) => Promise<Result>,
): Promise<Result> {
  const over = new AbortController();
  const giveUp = () => sleep(patience.runtime, REPLY_TIMEOUT, over.signal).then(() => over.abort(aborted.reason));
  if (aborted.aborted) void giveUp();
  else aborted.addEventListener('abort', giveUp, { signal: over.signal });
  try {
    return await call({ ...patience, signal: over.signal });
  } finally {
    over.abort();
  }
}

/** Asks whether the method is there, since what it returns says nothing: it need not be async. */
function having<Port, Method extends keyof Port>(port: Port | undefined, method: Method) {
  if (!port?.[method]) throw new UnsupportedError('no port takes this call');
  return port as Port & Required<Pick<Port, Method>>;
}

async function done(call: Promise<void>): Promise<Result> {
  await call;
  return DONE;
}
