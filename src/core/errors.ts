import type { CancelReceipt } from './operate/receipt.js';

/** Every error that dispatch raises on purpose. Its message is fit to show to a person. */
export class DispatchError extends Error {
  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** The call or operation certainly had no effect. */
export class RefusedError extends DispatchError {}
/** A store, or one record in it, is not what was written. */
export class DamagedStoreError extends RefusedError {}
/** The job belongs to another cluster than the one that the backend reaches. */
export class WrongClusterError extends RefusedError {}
/** A `start` certainly had no effect, and is worth trying later. */
export class BusyError extends DispatchError {}
/** The record's revision has moved, or the record to be created exists. */
export class ConflictError extends DispatchError {}
export class NotOwnerError extends DispatchError {}
export class NotFoundError extends DispatchError {}
/** Another supervisor has taken the job over. */
export class DisplacedError extends DispatchError {}
export class UnsupportedError extends DispatchError {}
export class InvalidSpecError extends DispatchError {}
/** A port gave no definite answer, so the operation may or may not have taken effect. */
export class UnavailableError extends DispatchError {}

/** The cancel stands, but its stop failed. The supervisor's sweeps finish the clean-up. */
export class CancelStopError extends DispatchError {
  constructor(
    message: string,
    readonly receipt: CancelReceipt,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
