import {
  BusyError,
  ConflictError,
  DamagedStoreError,
  messageOf,
  NotFoundError,
  NotOwnerError,
  RefusedError,
  UnsupportedError,
} from '../errors.js';
import type { JobId } from '../objects.js';
import type { Adapter, CallOptions, Notifier, Store } from '../ports.js';
import { type Duration, formatDuration, type Instant, SECOND } from '../time.js';
import { RecordReader } from './reader.js';
import { DONE, type Failure, HELD_BY_ANOTHER, type PortRequest, type Request, type Result } from './requests.js';

/** How long a caller waits for a reply before it takes the result as unknown. */
export const REPLY_TIMEOUT: Duration = 10 * SECOND;

export interface DriverOptions {
  readonly backend: Adapter;
  readonly store?: Store;
  readonly notifier?: Notifier;
  readonly now?: () => Instant;
  readonly replyTimeout?: Duration;
  /** Hears of each request that failed or timed out. The machine deals with it; this is for logs. */
  readonly onFailure?: (job: JobId, request: PortRequest, failure: Failure) => void;
}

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
  readonly now: () => Instant;
  private readonly reader: RecordReader | undefined;

  constructor(
    private readonly job: JobId,
    private readonly options: DriverOptions,
    private readonly signal?: AbortSignal,
  ) {
    this.now = options.now ?? Date.now;
    this.reader = options.store && new RecordReader(options.store);
  }

  async run<Value, Machine extends { readonly request: Request<Value> }>(
    first: Machine & { readonly request: Request<Value> },
    resume: (machine: Machine, result: Result, now: Instant) => Machine,
    sleep?: (duration: Duration) => Promise<void>,
  ): Promise<Value> {
    for (let machine: Machine = first; ; ) {
      const { request } = machine;
      if (request.kind === 'exit') return request.value;
      this.signal?.throwIfAborted();
      let result = DONE;
      if (request.kind === 'sleep') await sleep?.(request.until - this.now());
      else result = await this.perform(request);
      machine = resume(machine, result, this.now());
    }
  }

  async perform(request: PortRequest): Promise<Result> {
    const { replyTimeout = REPLY_TIMEOUT, onFailure } = this.options;
    let controller: AbortController | undefined;
    let timer: NodeJS.Timeout | undefined;
    const options: CallOptions = {
      // Made on demand: a signal costs more than a whole call to an embedded store.
      get signal() {
        controller ??= new AbortController();
        return controller.signal;
      },
    };
    try {
      return await new Promise<Result>((resolve, reject) => {
        timer = setTimeout(() => {
          const error = new Error(`no reply to ${request.kind} within ${formatDuration(replyTimeout)}`);
          reject(error);
          controller ??= new AbortController();
          controller.abort(error);
        }, replyTimeout);
        this.call(request, options).then(resolve, reject);
      });
    } catch (error) {
      // A machine waits out any other failure, but damage does not pass.
      if (error instanceof DamagedStoreError) throw error;
      const kind = DEFINITE_FAILURES.find(([type]) => error instanceof type)?.[1] ?? 'unknown';
      const failure: Failure = { kind, reason: messageOf(error) };
      onFailure?.(this.job, request, failure);
      return failure;
    } finally {
      clearTimeout(timer);
    }
  }

  private async call(request: PortRequest, options: CallOptions): Promise<Result> {
    const { job } = this;
    const { backend, store, notifier } = this.options;
    const by = (deadline: Instant) => Object.assign(options, { deadline });
    switch (request.kind) {
      case 'create':
        return done(store?.create(request.header));
      case 'read':
        return { kind: 'record', job: await supported(this.reader?.read(request.job)) };
      case 'commit':
        return done(store?.commit(job, request.revision, request.fact, request.lease));
      case 'set-labels':
        return done(store?.setLabels(job, request.labels));
      case 'acquire': {
        const lease = await supported(store?.acquire?.(job, request.holder, request.duration));
        return lease ? { kind: 'leased', lease } : HELD_BY_ANOTHER;
      }
      case 'release-lease':
        return done(store?.release?.(job, request.lease));
      case 'start': {
        const { header, submission, attempt, deadline } = request;
        return { kind: 'started', ref: await backend.start(header, submission, attempt, by(deadline)) };
      }
      case 'find':
        return { kind: 'found', objects: await backend.find(job, options) };
      case 'open':
      case 'stop':
        return done(backend[request.kind](job, request.ref, options));
      case 'stop-job':
        return { kind: 'swept', report: await backend.stopJob(job, options) };
      case 'hold':
      case 'release':
        return done(backend[request.kind]?.(job, request.ref, request.instance, by(request.deadline)));
      case 'requeue':
        return done(backend.requeue?.(job, request.ref, request.part, by(request.deadline)));
      case 'restore':
        return done(backend.restoreRequeueBit?.(job, request.ref, by(request.deadline)));
      case 'ceased':
        return { kind: 'answered', ceased: await supported(backend.ceased?.(job, request.ref, options)) };
      case 'notify':
        return done(notifier?.notify(job, request.escalation, options));
    }
  }
}

function supported<Value>(call: Promise<Value> | undefined): Promise<Value> {
  return call ?? Promise.reject(new UnsupportedError('no port takes this call'));
}

function done(call: Promise<void> | undefined): Promise<Result> {
  return supported(call).then(() => DONE);
}
