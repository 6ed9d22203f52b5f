import { DONE, type PortRequest, type Result } from '../../src/drive/requests.js';
import type { Operation } from '../../src/operate/operation.js';
import type { Fact } from '../../src/record/facts.js';
import type { Pass } from '../../src/supervise/pass.js';
import type { Duration, Instant } from '../../src/time.js';
import type { OpenCall } from '../invariants/ledger.js';
import type { Fault } from '../scenario/scenario.js';

const NO_CALLS: readonly OpenCall[] = [];

/** What the world saw of an actor's pass so far. Invariants judge its requests by this, not by what it claims. */
export interface Witness {
  /** The revision that it read before its Find, plus its own commits since. */
  readonly basis: number;
  /** By its own clock. */
  readonly findSentAt: Instant;
  /** How many objects had been created when its Find, or its stop by name, landed. */
  readonly objectsThen: number;
  /** The calls that had no reply when its Find was sent, and those that it has committed since. */
  readonly callsThen: readonly OpenCall[];
}

/** A request on its way. It outlives its sender's patience, and its sender. */
export interface Flight extends Witness {
  /** Counts requests in order of sending. */
  readonly id: number;
  readonly request: PortRequest;
  /** The index of the request's kind in CALL_NAMES. */
  readonly code: number;
  readonly sender: string;
  readonly skew: Duration;
  readonly byPerson: boolean;
  readonly fault: Fault | undefined;
  readonly landsAt: Instant;
}

export type Stage = 'ready' | 'waiting' | 'sleeping' | 'down' | 'gone';

/** A supervisor, or a person for the length of one operation. */
export class Actor implements Witness {
  stage: Stage = 'ready';
  /** When it sends, takes its reply or gives up, wakes or restarts. Undefined if it is down or gone for good. */
  due: Instant | undefined = 0;
  pausedUntil: Instant = 0;
  /** Its request, while that may still be answered in time. */
  flight: Flight | undefined = undefined;
  flightId = 0;
  flightCode = 0;
  result: Result = DONE;

  basis = 0;
  findSentAt: Instant = 0;
  objectsThen = 0;
  callsThen = NO_CALLS;
  revisionRead = 0;
  /** The last decision of this pass that the store wrote. */
  decision: Fact | undefined = undefined;
  /** How many facts of a person's operation the store wrote. */
  applied = 0;

  /** Passes begun since the world's count of stirs last moved. */
  passes = 0;
  stirsSeen = 0;

  // For telling an idle pass: when it began, the world's counts then, and how long it took.
  passStart: Instant = 0;
  changesAtStart = -1;
  newsAtStart = -1;
  passTook: Duration = 0;
  /** The world's count of changes when a pass last ended without one. */
  idleAt = -1;
  /** The world's count of news when a pass last ended with none, though it may have been told "not ceased". */
  askingAt = -1;
  /** When the last pass of either kind began. */
  idleSince: Instant = 0;
  /** With no Requeuer, `next` asks at every pass for a call that is never made, and counts its expiry in the wake. */
  wakeSlides = false;

  constructor(
    readonly name: string,
    readonly skew: Duration,
    public machine: Pass | Operation,
    readonly isPerson: boolean,
  ) {}

  /** When its next event is. A pause cannot come between a request's last check and its sending. */
  get nextAt(): Instant | undefined {
    if (this.flight) return this.flight.landsAt;
    return this.due !== undefined && this.stage !== 'ready' && this.due < this.pausedUntil
      ? this.pausedUntil
      : this.due;
  }

  copy(): Actor {
    const copy = new Actor(this.name, this.skew, this.machine, this.isPerson);
    copy.stage = this.stage;
    copy.due = this.due;
    copy.pausedUntil = this.pausedUntil;
    copy.flight = this.flight;
    copy.flightId = this.flightId;
    copy.flightCode = this.flightCode;
    copy.result = this.result;
    copy.basis = this.basis;
    copy.findSentAt = this.findSentAt;
    copy.objectsThen = this.objectsThen;
    copy.callsThen = this.callsThen;
    copy.revisionRead = this.revisionRead;
    copy.decision = this.decision;
    copy.applied = this.applied;
    copy.passes = this.passes;
    copy.stirsSeen = this.stirsSeen;
    copy.passStart = this.passStart;
    copy.changesAtStart = this.changesAtStart;
    copy.newsAtStart = this.newsAtStart;
    copy.passTook = this.passTook;
    copy.idleAt = this.idleAt;
    copy.askingAt = this.askingAt;
    copy.idleSince = this.idleSince;
    copy.wakeSlides = this.wakeSlides;
    return copy;
  }
}
