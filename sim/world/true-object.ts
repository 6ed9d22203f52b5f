import { END_CAUSES, type EndCause, type ObjectState, type Ref, type SchedulerObject } from '../../src/core/objects.js';
import type { Duration, Instant } from '../../src/core/time.js';
import type { ListingStyle } from './settings.js';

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
  /** Its owner has closed its gate again. */
  userHold = false;
  blocked = false;
  restarts = 0;
  /** How many restarts the job itself has asked for, and the number of the last of them. */
  restartsAsked = 0;
  asksForRestart = 0;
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
  /** Which of its nodes that is. It loses one at a time. */
  lostIndex = 0;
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
    readonly style: ListingStyle = 'plain',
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

  forgetLoss(): void {
    this.nodeLostAt = undefined;
    this.lostIndex = 0;
    this.lossNoticed = false;
  }

  get view(): SchedulerObject {
    if (this.cachedView) return this.cachedView;
    const isTerse = this.style === 'terse' && this.state === 'ended';
    const cause = this.state === 'ended' ? (this.fate as EndCause) : this.lossNoticed ? 'node-loss' : undefined;
    this.cachedView = {
      ref: this.ref,
      submission: this.submission,
      attempt: this.attempt,
      state: this.state,
      cause: isTerse && cause === 'failed' ? undefined : cause,
      holdInstance: this.holdInstance,
      adminHold: this.adminHold,
      restarts: this.restarts,
      requeueBit: this.requeueBit,
      foreign: this.foreign,
      nodes: isTerse ? NO_NODES : this.nodes,
      exitCode: this.state === 'ended' ? this.exitCode : undefined,
      unproven: this.unproven,
      blocked: (this.blocked && this.state !== 'ended') || undefined,
      restartsAsked: this.restartsAsked || undefined,
      reason: this.style === 'wordy' ? this.reason : undefined,
    };
    return this.cachedView;
  }

  private get reason(): string | undefined {
    if (this.state === 'ended') return `its script was ${this.fate}`;
    if (this.blocked) return 'no node is large enough';
    return this.isExecuting ? undefined : `it is ${this.state} behind others`;
  }

  copy(): TrueObject {
    const copy = new TrueObject(this.serial, this.ref, this.submission, this.attempt, this.foreign, this.style);
    copy.state = this.state;
    copy.gateOpen = this.gateOpen;
    copy.holdInstance = this.holdInstance;
    copy.adminHold = this.adminHold;
    copy.userHold = this.userHold;
    copy.blocked = this.blocked;
    copy.restarts = this.restarts;
    copy.restartsAsked = this.restartsAsked;
    copy.asksForRestart = this.asksForRestart;
    copy.requeueBit = this.requeueBit;
    copy.fate = this.fate;
    copy.exitCode = this.exitCode;
    copy.unproven = this.unproven;
    copy.endedBy = this.endedBy;
    copy.nodes = this.nodes;
    copy.changesAt = this.changesAt;
    copy.completesAt = this.completesAt;
    copy.nodeLostAt = this.nodeLostAt;
    copy.lostIndex = this.lostIndex;
    copy.lossNoticed = this.lossNoticed;
    copy.stopDelay = this.stopDelay;
    copy.detached = this.detached;
    copy.cachedView = this.cachedView;
    return copy;
  }
}
