import { ownerAt } from '../../src/core/lease.js';
import type { Ref, SchedulerObject } from '../../src/core/objects.js';
import type { Order } from '../../src/core/operate/operation.js';
import type { FactKind } from '../../src/core/record/facts.js';
import type { Job } from '../../src/core/record/job.js';
import type { PortRequest, Result } from '../../src/core/requests.js';
import type { Duration, Instant } from '../../src/core/time.js';
import type { Actor, Flight } from './actor.js';
import { EVERY_CHANGE, FROM_OUTSIDE, ORDINARY_CHANGE, PROGRESS } from './changes.js';
import { NEVER } from './clock.js';
import { happeningCode, resultCode } from './codes.js';
import type { Happening, Mark } from './event-names.js';
import { isIdle, onlyPollsForCessation, skipIdlePolls } from './idle.js';
import { type ArmedFault, land, send } from './network.js';
import type { Scheduler } from './scheduler.js';
import type { WorldSettings } from './settings.js';
import type { StackControls } from './stack-controls.js';
import type { StateHasher } from './state-hasher.js';
import type { SimulatedStore } from './store.js';
import type { Occurrence, TraceEvent } from './trace.js';
import { MOST_TRACED } from './trace.js';

const NONE: readonly never[] = [];

/**
 * One transition system: a clock, a network, a scheduler and a store. Left alone it takes the earliest event: at a tie
 * the cluster's, then strays', then actors'. A driver moves its actors, and a judge hears of its events.
 */
export abstract class World implements Mark {
  now: Instant = 0;
  /** People in mid-operation, then the supervisors. */
  actors: Actor[] = [];
  /** Requests that nobody waits for any more. */
  strays: readonly Flight[] = NONE;
  armed: readonly ArmedFault[] = NONE;
  schedulerOutageUntil: Instant = 0;
  storeOutageUntil: Instant = 0;
  /** What a cache in front of the scheduler, or of the store, would hold. */
  lastListing: readonly SchedulerObject[] | undefined = undefined;
  lastRecord: Job | undefined = undefined;

  events = 0;
  requests = 0;
  /** Nothing has happened since a supervisor was told that a process has not ceased. */
  asksInVain = false;
  editsSeen = 0;
  halted = false;
  brokenAssumption: string | undefined = undefined;

  // The last event.
  lastOn: Mark['lastOn'] = undefined;
  lastRequest: PortRequest | undefined = undefined;
  lastHappening: Happening | undefined = undefined;
  factWritten: FactKind | undefined = undefined;

  stack: StackControls | undefined = undefined;
  skipsIdlePolls = true;
  skipped = false;
  digest: StateHasher | undefined = undefined;
  trace: TraceEvent[] | undefined = undefined;
  /** The number of the trace's first event. */
  tracedFrom = 0;
  /** Whose event is next, after `select`: neither for the scheduler's. */
  nextActor: Actor | undefined = undefined;
  nextStray: Flight | undefined = undefined;

  constructor(
    readonly settings: WorldSettings,
    readonly mostSkew: Duration,
    readonly scheduler: Scheduler,
    readonly store: SimulatedStore,
  ) {}

  // What a driver does.
  abstract addPerson(order: Order): void;
  abstract startSupervisor(actor: Actor): void;
  abstract takeReply(actor: Actor): void;
  abstract wake(actor: Actor): void;
  /** Calls `takeEvent`, and deals with code that throws or never returns. */
  abstract takeEventSafely(): void;

  // What a judge is told.
  abstract onSending(actor: Actor, code: number): void;
  abstract onSent(flight: Flight, sender: Actor): void;
  /** `sender` is the actor that still waits for the request, if any does. There is no `result` in an outage. */
  abstract onLanded(flight: Flight, result: Result | undefined, sender: Actor | undefined): void;
  abstract onRequeueBitSetByAnother(ref: Ref): void;
  abstract onDisturbed(): void;
  /** Idle polls were skipped, the last of which began at the supervisor's `idleSince`. */
  abstract onPollsSkipped(supervisor: Actor): void;
  protected abstract onEventEnd(hasClusterChanged: boolean): void;
  /** The world will stay as it is up to and including `lastMoment`. */
  protected abstract onClockJump(lastMoment: Instant): void;

  /** The world of which a story speaks. It changes only where there are several jobs. */
  get inFocus(): World {
    return this;
  }

  /** The faults that still lie in wait, for any job. */
  get unfired(): readonly ArmedFault[] {
    return this.armed;
  }

  /** A story is about to wait for an event, which may be one of an idle poll and must not be skipped. */
  expectEvent(_isRoutine: boolean): void {
    this.noteChange(EVERY_CHANGE);
  }

  /** From here on, keeps the events that a story could wait for. */
  startTelling(): () => readonly TraceEvent[] {
    this.startTrace();
    return () => this.trace ?? [];
  }

  /** Tells each call of `takeEvent` in a run from the others. */
  position(): number {
    return this.events;
  }

  /** Counts from 1. */
  supervisor(number: number): Actor | undefined {
    const { supervisors } = this.settings;
    return number >= 1 && number <= supervisors
      ? this.actors[this.actors.length - supervisors + number - 1]
      : undefined;
  }

  /** The number of the supervisor of that name, or of the first if there is none. */
  numberOf(name: string | undefined): number {
    const { actors, settings } = this;
    return Math.max(1, actors.findIndex((actor) => actor.name === name) - (actors.length - settings.supervisors) + 1);
  }

  /** Finds the next event, and returns its time. */
  select(): Instant {
    let at = this.scheduler.due;
    this.nextActor = undefined;
    this.nextStray = undefined;
    for (const stray of this.strays) {
      if (stray.landsAt >= at) continue;
      at = stray.landsAt;
      this.nextStray = stray;
    }
    for (const actor of this.actors) {
      const { nextAt } = actor;
      if (nextAt === undefined || nextAt >= at) continue;
      at = nextAt;
      this.nextActor = actor;
      this.nextStray = undefined;
    }
    return at;
  }

  /**
   * Takes the next event. Returns false at rest, or, with the clock at `horizon`, if the event comes after that.
   * A caller that has just called `select` may pass on its result.
   */
  step(horizon: Instant = NEVER, selected: Instant = this.select()): boolean {
    if (!this.advanceClock(horizon, selected)) return false;
    this.takeEventSafely();
    return true;
  }

  /** The first half of `step`: it skips idle polls, selects the next event and sets the clock to its time. */
  advanceClock(horizon: Instant, selected: Instant): boolean {
    if (this.halted) return false;
    let at = selected;
    const sleeper = this.nextActor?.stage === 'sleeping' ? this.nextActor : undefined;
    if (sleeper && horizon === NEVER && onlyPollsForCessation(this)) return false;
    if (sleeper && at <= horizon && isIdle(sleeper)) {
      if (!skipIdlePolls(this, horizon)) return false;
      at = this.select();
    }
    if (at > horizon || at === NEVER) {
      if (horizon === NEVER) return false;
      if (horizon > this.now) this.onClockJump(unboxed(horizon));
      this.now = unboxed(horizon);
      return false;
    }
    if (at - 1 > this.now) this.onClockJump(unboxed(at - 1));
    if (this.halted) return false;
    this.now = unboxed(at);
    return true;
  }

  takeEvent(): void {
    const { nextActor: actor, nextStray: stray } = this;
    if (actor) {
      if (actor.flight) land(this, actor.flight, actor);
      else if (actor.stage === 'ready') send(this, actor);
      else if (actor.stage === 'waiting') this.takeReply(actor);
      else this.wake(actor);
    } else if (stray) {
      this.strays = this.strays.filter((flight) => flight !== stray);
      land(this, stray, undefined);
    } else {
      const [name, ref] = this.scheduler.advance(this.now);
      this.markHappening(name, happeningCode(name));
      this.noteChange(FROM_OUTSIDE);
      if (this.trace) this.record({ kind: 'event', name, actor: undefined, ref });
    }
    this.endEvent();
  }

  endEvent(): void {
    const { scheduler, digest } = this;
    const hasClusterChanged = scheduler.edits !== this.editsSeen;
    if (hasClusterChanged) {
      this.editsSeen = scheduler.edits;
      this.noteChange(ORDINARY_CHANGE);
      if (digest) for (const object of scheduler.listing) digest.object(object);
    }
    this.onEventEnd(hasClusterChanged);
    this.events++;
  }

  /** `kinds` are those of changes.ts. */
  noteChange(kinds: number): void {
    if (kinds & PROGRESS) this.asksInVain = false;
    for (const actor of this.actors) {
      actor.changesSincePassStart |= kinds;
      actor.changesSinceLastPassStart |= kinds;
    }
  }

  mark(on: 'call' | 'lands' | 'reply', request: PortRequest, code: number, result: Result | undefined): void {
    this.lastOn = on;
    this.lastRequest = request;
    this.factWritten = undefined;
    if (this.digest)
      this.hashEvent(code | (result ? (resultCode(result.kind) + 1) << 8 : 0) | (on === 'reply' ? 1 << 16 : 2 << 16));
  }

  markHappening(name: Happening, code: number): void {
    this.lastOn = 'event';
    this.lastHappening = name;
    this.factWritten = undefined;
    this.hashEvent(code | (3 << 16));
  }

  hashEvent(code: number): void {
    if (!this.digest) return;
    const { hasher } = this.digest;
    hasher.word(this.now);
    hasher.word(code | ((this.nextActor ? this.actors.indexOf(this.nextActor) + 1 : 0) << 20));
  }

  /** Keeps the events from this one on, up to `MOST_TRACED` of them. */
  startTrace(from: number = this.events): void {
    this.trace = [];
    this.tracedFrom = from;
  }

  record(occurrence: Occurrence): void {
    if (this.events < this.tracedFrom || this.events >= this.tracedFrom + MOST_TRACED) return;
    const { scheduler, store, now } = this;
    const { listing: objects, zombies, unreachable } = scheduler;
    const snapshot = { job: store.job, objects, zombies, unreachable, owner: ownerAt(store.ownership, now) };
    this.trace?.push(Object.assign(occurrence, { at: now, afterSkip: this.skipped, snapshot }));
    this.skipped = false;
  }

  /** Makes `copy` go on as this world would, with no digest and no trace. */
  protected copyInto(copy: World): void {
    copy.now = this.now;
    for (const actor of this.actors) copy.actors.push(actor.copy());
    copy.strays = this.strays;
    copy.armed = this.armed;
    copy.schedulerOutageUntil = this.schedulerOutageUntil;
    copy.storeOutageUntil = this.storeOutageUntil;
    copy.lastListing = this.lastListing;
    copy.lastRecord = this.lastRecord;
    copy.events = this.events;
    copy.requests = this.requests;
    copy.asksInVain = this.asksInVain;
    copy.editsSeen = this.editsSeen;
    copy.halted = this.halted;
    copy.brokenAssumption = this.brokenAssumption;
    copy.skipsIdlePolls = this.skipsIdlePolls;
  }
}

/** The same time as a small integer, where it fits. V8 slows down on every field that has once held a float. */
function unboxed(at: Instant): Instant {
  const small = at | 0;
  return small === at ? small : at;
}
