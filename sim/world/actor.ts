import type { Ref, SchedulerObject } from '../../src/core/objects.js';
import type { Operation } from '../../src/core/operate/operation.js';
import type { Fact } from '../../src/core/record/facts.js';
import type { CallKind } from '../../src/core/record/job.js';
import { DONE, type PortRequest, type Result } from '../../src/core/requests.js';
import type { Pass } from '../../src/core/supervise/pass.js';
import type { Duration, Instant } from '../../src/core/time.js';
import { EVERY_CHANGE } from './changes.js';

import type { Fault } from './disturbance-types.js';

/** A committed call that has no reply in the record. */
export interface OpenCall {
  readonly number: number;
  readonly kind: CallKind;
  readonly ref: Ref;
  readonly instance: number;
  /** Worked out from its deadline: the fact's own `expires` is not taken on trust. */
  readonly until: Instant;
}

const NONE: readonly never[] = [];

/** What the judge has noted of an actor's pass so far. It judges requests by this, not by what the actor claims. */
export interface Witness {
  /** The revision that it read before its Find, plus its own commits since. */
  readonly basis: number;
  /** By its own clock. */
  readonly findSentAt: Instant;
  /** How many objects had been created when its Find, or its stop by name, landed. */
  readonly objectsThen: number;
  /** How many executions had begun by then, and what it was shown. */
  readonly executionsThen: number;
  readonly shown: readonly SchedulerObject[];
  /** The calls that had no reply when its Find was sent, and those that it has committed since. */
  readonly callsThen: readonly OpenCall[];
}

/** A request on its way. It can land after its sender has given up, or has crashed. */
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
  executionsThen = 0;
  shown: readonly SchedulerObject[] = NONE;
  callsThen: readonly OpenCall[] = NONE;
  revisionRead = 0;
  /** The last decision of this pass that the store wrote. */
  decision: Fact | undefined = undefined;
  /** How many facts of a person's operation the store wrote. */
  applied = 0;
  /** What the person has been told that stands against their order, in words that a refusal must have. */
  ground: string | undefined = undefined;
  /** Of this pass: the wake that `next` asked for, and whether a call has failed or may have been left out. */
  wake: Instant = 0;
  hasCallFailed = false;

  /** Passes begun since something last came from outside. */
  passes = 0;

  // For skipping idle polls: see idle.ts.
  passStart: Instant = 0;
  changesSincePassStart = EVERY_CHANGE;
  /** Of the last pass that ended in a sleep. */
  changesSinceLastPassStart = EVERY_CHANGE;
  /** When the last pass that did nothing, or only asked about cessation, began. */
  idleSince: Instant = 0;
  idlePassTakes: Duration = 0;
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
    copy.executionsThen = this.executionsThen;
    copy.shown = this.shown;
    copy.callsThen = this.callsThen;
    copy.revisionRead = this.revisionRead;
    copy.decision = this.decision;
    copy.applied = this.applied;
    copy.ground = this.ground;
    copy.wake = this.wake;
    copy.hasCallFailed = this.hasCallFailed;
    copy.passes = this.passes;
    copy.passStart = this.passStart;
    copy.changesSincePassStart = this.changesSincePassStart;
    copy.changesSinceLastPassStart = this.changesSinceLastPassStart;
    copy.idlePassTakes = this.idlePassTakes;
    copy.idleSince = this.idleSince;
    copy.wakeSlides = this.wakeSlides;
    return copy;
  }
}
