import { CancelStopError, InvalidSpecError, NotFoundError, RefusedError, UnavailableError } from '../core/errors.js';
import type { JobId } from '../core/objects.js';
import {
  beginOperation,
  type Operation,
  type OperationExit,
  type Order,
  resumeOperation,
} from '../core/operate/operation.js';
import type { CancelReceipt, StopReceipt } from '../core/operate/receipt.js';
import type { Store } from '../core/ports.js';
import { headerFor, type JobSpec } from '../core/record/header.js';
import { refuseUnknownKeys } from '../core/record/spec-keys.js';
import { DEFAULT_HOLD, type Duration } from '../core/time.js';
import { Driver, type DriverOptions } from './driver.js';
import { runtimeOf } from './environment.js';
import { timingOf } from './timing.js';

export interface OperationOptions {
  /** Who does it, for the record. */
  readonly by?: string;
  /** Give the same id to a retry after `UnavailableError`, and the operation is applied at most once. */
  readonly operationId?: string;
  readonly signal?: AbortSignal;
}

/** What people do to a job. A refused operation throws `RefusedError` with the reason. */
export class Operator {
  constructor(private readonly options: DriverOptions & { readonly store: Store }) {
    timingOf(options);
  }

  /** The same spec again changes nothing. */
  async submit(spec: JobSpec, options: OperationOptions = {}): Promise<void> {
    refuseUnknownKeys(spec);
    const header = headerFor(spec, this.options.backend, runtimeOf(this.options).now());
    await operate(
      this.options,
      spec.id,
      { kind: 'submit', header, namesCheckpoint: spec.checkpoint !== undefined },
      options,
    );
  }

  async hold(
    job: JobId,
    options: OperationOptions & { readonly for?: Duration; readonly reason?: string } = {},
  ): Promise<void> {
    const { for: duration = DEFAULT_HOLD, reason = '' } = options;
    if (!(Number.isFinite(duration) && duration >= 0)) throw new InvalidSpecError(`a hold cannot last ${duration} ms`);
    await operate(this.options, job, { kind: 'hold', duration, reason }, options);
  }

  async release(job: JobId, options: OperationOptions = {}): Promise<void> {
    await operate(this.options, job, { kind: 'release' }, options);
  }

  async requeue(job: JobId, options: OperationOptions & { readonly force?: boolean } = {}): Promise<void> {
    await operate(this.options, job, { kind: 'requeue', force: options.force ?? false }, options);
  }

  async resubmit(job: JobId, options: OperationOptions = {}): Promise<void> {
    await operate(this.options, job, { kind: 'resubmit' }, options);
  }

  async abandon(job: JobId, options: OperationOptions = {}): Promise<void> {
    await operate(this.options, job, { kind: 'abandon' }, options);
  }

  /** States the outcome of a job that is held because nobody saw it end. */
  async conclude(job: JobId, options: OperationOptions & { readonly outcome: 'succeeded' | 'failed' }): Promise<void> {
    const outcome = options?.outcome;
    if (outcome !== 'succeeded' && outcome !== 'failed') {
      throw new InvalidSpecError(`an outcome is succeeded or failed, not ${JSON.stringify(outcome)}`);
    }
    await operate(this.options, job, { kind: 'conclude', outcome }, options);
  }

  /** Commits the cancel, then stops every object of the job. Throws `CancelStopError` if only the stop failed. */
  async cancel(job: JobId, options: OperationOptions = {}): Promise<CancelReceipt> {
    const exit = await operate(this.options, job, { kind: 'cancel' }, options);
    return (exit as OperationExit & { kind: 'cancelled' }).receipt;
  }
}

/** Stops jobs without their record, for when the store is out of reach. */
export class Stopper {
  constructor(private readonly options: DriverOptions) {
    timingOf(options);
  }

  /** Nothing is recorded, so the job's plan may still recover it. */
  async emergencyStop(job: JobId, options: Pick<OperationOptions, 'signal'> = {}): Promise<StopReceipt> {
    const exit = await operate(this.options, job, { kind: 'emergency-stop' }, options);
    return (exit as OperationExit & { kind: 'stopped' }).receipt;
  }
}

async function operate(
  ports: DriverOptions,
  job: JobId,
  order: Order,
  options: OperationOptions,
): Promise<OperationExit> {
  const author = { by: options.by ?? 'operator', operation: options.operationId ?? runtimeOf(ports).uniqueId() };
  let inDoubt = false;
  const onFailure: DriverOptions['onFailure'] = (id, request, failure) => {
    inDoubt ||= failure.kind === 'unknown' && request.kind !== 'read' && request.kind !== 'ceased';
    return ports.onFailure?.(id, request, failure);
  };
  const driver = new Driver(job, { ...ports, onFailure }, options.signal);
  const exit = await driver.run<OperationExit, Operation>(beginOperation(job, order, author), resumeOperation);
  switch (exit.kind) {
    case 'refused':
      throw new RefusedError(`cannot ${order.kind} job ${job}: ${exit.reason}`);
    case 'not-found':
      throw new NotFoundError(exit.reason);
    case 'unavailable':
      throw new UnavailableError(
        `the ${order.kind} of job ${job} ${inDoubt ? 'may or may not have taken' : 'did not take'} effect: ${exit.reason}`,
      );
    case 'stop-failed':
      throw new CancelStopError(`could not stop the objects of job ${job}: ${exit.reason}`, exit.receipt);
    default:
      return exit;
  }
}
