import type { PortRequest, Result } from '../../src/drive/requests.js';
import { messageOf } from '../../src/errors.js';
import type { CancelReceipt, StopReceipt } from '../../src/operate/receipt.js';
import type { FactKind } from '../../src/record/facts.js';
import { ownerAt } from '../../src/stores/lease.js';
import type { Duration, Instant } from '../../src/time.js';
import type { Ledger } from '../invariants/ledger.js';
import type { Anchor, Happening } from '../scenario/scenario.js';
import type { Actor, Flight } from './actor.js';
import { takeReply, wake } from './actors.js';
import { happeningCode, resultCode } from './codes.js';
import type { Harness } from './harness.js';
import type { Watcher } from './hooks.js';
import { isIdle, onlyAsksInVain, skipIdlePolls } from './idle.js';
import type { Imprint } from './imprint.js';
import { type ArmedFault, land, send } from './network.js';
import type { Scheduler } from './scheduler.js';
import type { WorldSettings } from './settings.js';
import type { SimulatedStore } from './store.js';
import type { Occurrence, TraceEvent, Violation } from './trace.js';
import { NEVER } from './true-object.js';

const NONE: readonly never[] = [];

/** One transition system. Left alone it takes the earliest event: at a tie the cluster's, then strays', then actors'. */
export class World {
  now: Instant = 0;
  /** People in mid-operation, then the supervisors. */
  actors: Actor[] = [];
  /** Requests that nobody waits for any more. */
  strays: readonly Flight[] = NONE;
  armed: readonly ArmedFault[] = NONE;
  schedulerOutageUntil: Instant = 0;
  storeOutageUntil: Instant = 0;

  events = 0;
  requests = 0;
  operations = 0;
  /** Counts whatever could make a pass go differently. */
  changes = 0;
  /** Counts down whatever could make a standby's poll go differently, so that it is never mistaken for `changes`. */
  leaseChanges = -2;
  /** As `changes`, but for one more "not ceased", which was last written when this stood at `futileAt`. */
  news = 0;
  futileAt = -1;
  /** Counts what came from outside: disturbances, faults and the cluster's own events. */
  stirs = 0;
  editsSeen = 0;

  /** The first violation of each invariant, in order. */
  violations: readonly Violation[] = NONE;
  halted = false;
  brokenAssumption: string | undefined = undefined;
  receipt: CancelReceipt | StopReceipt | undefined = undefined;

  // The last event, as an anchor names it.
  lastOn: Anchor['on'] | undefined = undefined;
  lastRequest: PortRequest | undefined = undefined;
  lastHappening: Happening | undefined = undefined;
  factWritten: FactKind | undefined = undefined;

  skipsIdlePolls = true;
  skipped = false;
  digest: Imprint | undefined = undefined;
  trace: TraceEvent[] | undefined = undefined;
  /** Whose event is next, after `select`: neither for the scheduler's. */
  nextActor: Actor | undefined = undefined;
  nextStray: Flight | undefined = undefined;

  constructor(
    readonly harness: Harness,
    readonly settings: WorldSettings,
    readonly mostSkew: Duration,
    readonly scheduler: Scheduler,
    readonly store: SimulatedStore,
    readonly ledger: Ledger,
  ) {}

  /** Counts from 1. */
  supervisor(number: number): Actor | undefined {
    const { supervisors } = this.settings;
    return number >= 1 && number <= supervisors
      ? this.actors[this.actors.length - supervisors + number - 1]
      : undefined;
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
    if (this.halted) return false;
    let at = selected;
    const sleeper = this.nextActor?.stage === 'sleeping' ? this.nextActor : undefined;
    if (sleeper && horizon === NEVER && onlyAsksInVain(this)) return false;
    if (sleeper && at <= horizon && isIdle(this, sleeper)) {
      if (!skipIdlePolls(this, horizon)) return false;
      at = this.select();
    }
    if (at > horizon || at === NEVER) {
      if (horizon !== NEVER) this.now = unboxed(horizon);
      return false;
    }
    this.now = unboxed(at);
    try {
      if (this.harness.guard) this.harness.guard(this);
      else this.takeEvent();
    } catch (error) {
      this.crash(error);
      this.events++;
    }
    return true;
  }

  takeEvent(): void {
    const { nextActor: actor, nextStray: stray } = this;
    if (actor) {
      if (actor.flight) land(this, actor.flight, actor);
      else if (actor.stage === 'ready') send(this, actor);
      else if (actor.stage === 'waiting') takeReply(this, actor);
      else wake(this, actor);
    } else if (stray) {
      this.strays = this.strays.filter((flight) => flight !== stray);
      land(this, stray, undefined);
    } else {
      const [name, ref] = this.scheduler.advance(this.now);
      this.markHappening(name, happeningCode(name));
      this.stirs++;
      if (this.trace) this.record({ kind: 'event', name, actor: undefined, ref });
    }
    this.endEvent();
  }

  endEvent(): void {
    const { scheduler, digest } = this;
    const { cluster, event } = this.harness.watchers;
    if (scheduler.edits !== this.editsSeen) {
      this.editsSeen = scheduler.edits;
      this.noteChange();
      this.ledger.look(scheduler);
      if (digest) for (const object of scheduler.listing) digest.object(object);
      this.watch(cluster);
    }
    if (event.length > 0) this.watch(event);
    this.events++;
  }

  /** Judges what must hold once nothing but idle polling remains. */
  judgeRest(): void {
    if (this.halted) return;
    // What is wrong at rest is put down to the last event.
    this.events--;
    try {
      this.watch(this.harness.watchers.rest);
    } catch (error) {
      this.crash(error);
    }
    this.events++;
  }

  noteChange(): void {
    this.changes++;
    this.news++;
  }

  /** To be told "not ceased" is no news. If the answer is `current`, asking again is futile until there is some. */
  noteNotCeased(current: boolean): void {
    this.changes++;
    if (current) this.futileAt = this.news;
  }

  /** Something came from outside, so each supervisor's next pass is a real one. */
  stir(): void {
    this.noteChange();
    this.leaseChanges--;
    this.stirs++;
  }

  watch(watchers: readonly Watcher[] | undefined, first?: unknown, second?: unknown): void {
    if (!watchers) return;
    for (let index = 0; index < watchers.length; index++) {
      const watcher = watchers[index] as Watcher;
      const finding = watcher.look(this, first, second);
      if (!finding) continue;
      const { probe, name } = watcher;
      if (probe < 0) this.violate(name, String(finding));
      else (this.harness.probeCounts[probe] as number)++;
    }
  }

  violate(invariant: string, message: string): void {
    if (this.violations.some((violation) => violation.invariant === invariant)) return;
    this.violations = [...this.violations, { invariant, message, at: this.now, event: this.events }];
  }

  private crash(error: unknown): void {
    this.halt('no-crash', `The code under test threw: ${messageOf(error)}${thrownAt(error)}`);
  }

  /** A violation after which the run cannot go on. */
  halt(invariant: string, message: string): void {
    this.violate(invariant, message);
    this.halted = true;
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

  record(occurrence: Occurrence): void {
    const { scheduler, store, now } = this;
    const { listing: objects, zombies, unreachable } = scheduler;
    const snapshot = { job: store.job, objects, zombies, unreachable, owner: ownerAt(store.ownership, now) };
    this.trace?.push(Object.assign(occurrence, { at: now, afterSkip: this.skipped, snapshot }));
    this.skipped = false;
  }

  /** A world that goes its own way from here, with no digest and no trace. */
  copy(): World {
    const { harness, settings, mostSkew } = this;
    const copy = new World(harness, settings, mostSkew, this.scheduler.copy(), this.store.copy(), this.ledger.copy());
    copy.now = this.now;
    for (const actor of this.actors) copy.actors.push(actor.copy());
    copy.strays = this.strays;
    copy.armed = this.armed;
    copy.schedulerOutageUntil = this.schedulerOutageUntil;
    copy.storeOutageUntil = this.storeOutageUntil;
    copy.events = this.events;
    copy.requests = this.requests;
    copy.operations = this.operations;
    copy.changes = this.changes;
    copy.leaseChanges = this.leaseChanges;
    copy.news = this.news;
    copy.futileAt = this.futileAt;
    copy.stirs = this.stirs;
    copy.editsSeen = this.editsSeen;
    copy.violations = this.violations;
    copy.halted = this.halted;
    copy.brokenAssumption = this.brokenAssumption;
    copy.receipt = this.receipt;
    copy.skipsIdlePolls = this.skipsIdlePolls;
    return copy;
  }
}

/** The same time as a small integer, where it fits. One boxed time would spread to every object that holds a time. */
function unboxed(at: Instant): Instant {
  const small = at | 0;
  return small === at ? small : at;
}

function thrownAt(error: unknown): string {
  const frame = error instanceof Error ? /^\s+(at .*)$/m.exec(error.stack ?? '') : null;
  return frame ? ` (${frame[1]})` : '';
}
