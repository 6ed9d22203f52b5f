import { END_CAUSES, type EndCause, type ObjectState, type Ref, type SchedulerObject } from '../../src/objects.js';
import type { Duration, Instant } from '../../src/time.js';

/** Later than anything that happens. */
export const NEVER: Instant = Number.POSITIVE_INFINITY;
const NO_NODES: readonly string[] = [];

export function causeBit(cause: EndCause): number {
  return 1 << END_CAUSES.indexOf(cause);
}

/** A scheduler object as it really is. A Find shows only its `view`. */
export class TrueObject {
  state: ObjectState = 'gated';
  gateOpen = false;
  holdInstance: number | undefined = undefined;
  adminHold = false;
  restarts = 0;
  requeueBit = false;
  /** Why it ended, or, while it is stopping, what it will come to. */
  fate: EndCause | 'requeue' | undefined = undefined;
  exitCode: number | undefined = undefined;
  unproven = false;
  /** The causes that have ended its executions, as `causeBit`s. */
  endedBy = 0;
  nodes = NO_NODES;
  /** When it begins, stops or is purged, according to its state. */
  changesAt: Instant | undefined = undefined;
  /** When its process will complete; undefined if it has none. */
  completesAt: Instant | undefined = undefined;
  nodeLostAt: Instant | undefined = undefined;
  lossNoticed = false;
  stopDelay: Duration = 0;
  detached = false;
  cachedView: SchedulerObject | undefined = undefined;

  constructor(
    /** Counts objects in order of creation, even when a ref is reused. */
    readonly serial: number,
    readonly ref: Ref,
    readonly submission: number,
    readonly attempt: number,
    readonly foreign: boolean,
  ) {}

  get isOursAndLive(): boolean {
    return !this.foreign && this.state !== 'ended';
  }

  /** The scheduler believes that it occupies a node. */
  get isExecuting(): boolean {
    return !this.foreign && (this.state === 'running' || this.state === 'stopping');
  }

  /** It has ended or is about to, so the scheduler takes no more changes to it. */
  get isEnding(): boolean {
    return this.fate !== undefined && this.fate !== 'requeue';
  }

  get view(): SchedulerObject {
    this.cachedView ??= {
      ref: this.ref,
      submission: this.submission,
      attempt: this.attempt,
      state: this.state,
      cause: this.state === 'ended' ? (this.fate as EndCause) : this.lossNoticed ? 'node-loss' : undefined,
      holdInstance: this.holdInstance,
      adminHold: this.adminHold,
      restarts: this.restarts,
      requeueBit: this.requeueBit,
      foreign: this.foreign,
      nodes: this.nodes,
      exitCode: this.state === 'ended' ? this.exitCode : undefined,
      unproven: this.unproven,
    };
    return this.cachedView;
  }

  copy(): TrueObject {
    const copy = new TrueObject(this.serial, this.ref, this.submission, this.attempt, this.foreign);
    copy.state = this.state;
    copy.gateOpen = this.gateOpen;
    copy.holdInstance = this.holdInstance;
    copy.adminHold = this.adminHold;
    copy.restarts = this.restarts;
    copy.requeueBit = this.requeueBit;
    copy.fate = this.fate;
    copy.exitCode = this.exitCode;
    copy.unproven = this.unproven;
    copy.endedBy = this.endedBy;
    copy.nodes = this.nodes;
    copy.changesAt = this.changesAt;
    copy.completesAt = this.completesAt;
    copy.nodeLostAt = this.nodeLostAt;
    copy.lossNoticed = this.lossNoticed;
    copy.stopDelay = this.stopDelay;
    copy.detached = this.detached;
    copy.cachedView = this.cachedView;
    return copy;
  }
}
