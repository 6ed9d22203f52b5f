import type { JobId, Ref, SchedulerObject } from '../../../src/core/objects.js';
import type { Order } from '../../../src/core/operate/operation.js';
import type { Header } from '../../../src/core/record/header.js';
import type { Result } from '../../../src/core/requests.js';
import type { Instant } from '../../../src/core/time.js';
import { Ledger } from '../../judge/ledger.js';
import type { Actor, Flight } from '../../world/actor.js';
import { EVERY_CHANGE } from '../../world/changes.js';
import { NEVER } from '../../world/clock.js';
import { isIdle, onlyPollsForCessation } from '../../world/idle.js';
import type { ArmedFault } from '../../world/network.js';
import { noteLanding } from '../../world/network.js';
import type { JobSettings } from '../../world/settings.js';
import { SimulatedStore } from '../../world/store.js';
import type { CommandNote, Occurrence, TraceEvent } from '../../world/trace.js';
import { mostSkewOf, supervisorsOf } from '../machines/create.js';
import { MachineWorld } from '../machines/machine-world.js';
import type { Deployment } from './deployment.js';
import { advance, takeNext } from './event-loop.js';
import { sleepsForGood, unpark } from './parking.js';
import { operate } from './people.js';
import type { PortCall } from './port-call.js';
import { Shadow } from './shadow.js';
import { SharingScheduler } from './shared-nodes.js';
import { landOnStore } from './store-calls.js';

/** One job's world among real processes. Its actors are shadows, and stepping it moves the whole deployment. */
export class StackWorld extends MachineWorld {
  declare readonly scheduler: SharingScheduler;
  readonly id: JobId;
  /** In the order of the actors. */
  shadows: Shadow[] = [];
  /** Calls to the backend that have not returned, which note each change to the scheduler. */
  readonly openCalls = new Set<PortCall>();
  readonly storeCalls = new WeakMap<Flight, readonly [PortCall, Shadow]>();
  readonly lastViews = new Map<Ref, SchedulerObject>();
  lastFlight: Flight | undefined;
  commandsToShow: CommandNote[] = [];
  /** What the latest Find of a supervisor gave. */
  lastFound: readonly SchedulerObject[] | undefined;
  private nextShadow: Shadow | undefined;
  private withheld: Occurrence[] | undefined;
  private horizon: Instant = NEVER;
  private hasMoved = false;

  constructor(
    readonly deployment: Deployment,
    readonly job: JobSettings,
    header: Header,
  ) {
    const { harness, settings } = deployment;
    const scheduler = new SharingScheduler(deployment, job);
    super(harness, new Ledger(), settings, mostSkewOf(settings), scheduler, SimulatedStore.of(header));
    this.id = header.id;
    this.now = deployment.now;
    this.stack = deployment.steps;
    for (const actor of supervisorsOf(settings, header.id)) {
      actor.stage = 'down';
      actor.due = undefined;
      this.actors.push(actor);
      this.shadows.push(new Shadow(this, actor));
    }
  }

  override get inFocus(): StackWorld {
    return this.deployment.focus;
  }

  override ofJob(job: JobId): StackWorld {
    return this.deployment.worldOf(job);
  }

  override get unfired(): readonly ArmedFault[] {
    return [...this.deployment.worlds.values()].flatMap(({ armed }) => armed);
  }

  /** Counts from 1. */
  shadowOf(supervisor: number): Shadow {
    return this.shadows[this.shadows.length - this.settings.supervisors + supervisor - 1] as Shadow;
  }

  override addPerson(order: Order): void {
    const index = this.actors.length - this.settings.supervisors;
    super.addPerson(order);
    const shadow = new Shadow(this, this.actors[index] as Actor);
    this.shadows.splice(index, 0, shadow);
    operate(shadow, order);
  }

  /** The next event of its own. Timers, and the adapter's messages, are on the deployment's timetable. */
  override select(): Instant {
    let at = this.scheduler.due;
    this.nextShadow = undefined;
    this.nextStray = undefined;
    for (const stray of this.strays) {
      if (stray.landsAt >= at || !this.storeCalls.has(stray)) continue;
      at = stray.landsAt;
      this.nextStray = stray;
    }
    for (const shadow of this.shadows) {
      const { nextAt } = shadow;
      if (nextAt >= at) continue;
      at = nextAt;
      this.nextShadow = shadow;
      this.nextStray = undefined;
    }
    this.nextActor = this.nextShadow?.actor;
    return at;
  }

  /** Takes the event that `select` found. */
  takeSelected(): void {
    const { nextShadow, nextStray } = this;
    if (nextShadow) nextShadow.move();
    else if (!nextStray) super.takeEvent();
    else {
      this.strays = this.strays.filter((flight) => flight !== nextStray);
      this.landOnStore(nextStray);
    }
  }

  landOnStore(flight: Flight): void {
    const [call, shadow] = this.storeCalls.get(flight) as [PortCall, Shadow];
    landOnStore(this, call, (result) => {
      this.nextActor = undefined;
      noteLanding(this, flight, result, shadow.current === call ? shadow.actor : undefined);
      this.endEvent();
    });
  }

  /** The adapter's message for that call has landed. */
  noteCallLanded(call: PortCall, result: Result): void {
    this.nextActor = undefined;
    this.commandsToShow = call.commands;
    const sender = this.shadows.find(({ current }) => current === call)?.actor;
    noteLanding(this, { ...(call.flight as Flight), landsAt: this.now }, result, sender);
    this.endEvent();
  }

  override step(horizon: Instant = NEVER): boolean {
    if (this.halted) return false;
    this.horizon = horizon;
    this.hasMoved = true;
    this.unparkChanged();
    return advance(this, () => {
      this.takeEventSafely();
      return this.hasMoved;
    });
  }

  override position(): number {
    return this.deployment.turns;
  }

  /** The next thing that happens in any process or world, so that a time limit covers one turn. */
  override takeEvent(): void {
    this.hasMoved = takeNext(this.deployment, this.horizon);
    this.deployment.turns++;
    if (!this.hasMoved || this.deployment.hasFailed) this.deployment.refuseRealIo();
  }

  moveClock(to: Instant, isEvent: boolean): void {
    const lastQuiet = isEvent ? to - 1 : to;
    if (lastQuiet > this.now) this.onClockJump(lastQuiet);
    this.now = to;
  }

  /** Nothing is to come but idle polls, or asking in vain whether a process has ceased. */
  get isAtRest(): boolean {
    if (this.scheduler.due !== NEVER || this.strays.length > 0) return false;
    const isQuiet = (shadow: Shadow) => !shadow.isActive || sleepsForGood(shadow);
    return this.shadows.every(isQuiet) || onlyPollsForCessation(this);
  }

  override onSent(flight: Flight, sender: Actor): void {
    this.lastFlight = flight;
    super.onSent(flight, sender);
  }

  override endEvent(): void {
    const { scheduler, deployment } = this;
    const hasChanged = scheduler.edits !== this.editsSeen;
    super.endEvent();
    if (this.shadows.length > this.actors.length)
      this.shadows = this.shadows.filter(({ actor }) => this.actors.includes(actor));
    if (hasChanged) {
      for (const view of scheduler.listing) this.lastViews.set(view.ref, view);
      for (const call of this.openCalls) call.listings.push(scheduler.listing);
    }
    this.unparkChanged();
    deployment.afterEvent(this, hasChanged);
  }

  /** Sends a request. If it `isWithheld`, that is no event until the returned function is called. */
  withholding(isWithheld: boolean, send: () => void): (() => void) | undefined {
    const held: Occurrence[] = [];
    this.withheld = isWithheld ? held : undefined;
    send();
    this.withheld = undefined;
    const { request, code } = this.lastFlight as Flight;
    const announce = () => {
      this.nextActor = undefined;
      this.mark('call', request, code, undefined);
      for (const occurrence of held) this.record(occurrence);
      this.endEvent();
    };
    if (!isWithheld) return undefined;
    this.lastOn = undefined;
    if (this.violations.length > 0) announce();
    return announce;
  }

  override record(occurrence: Occurrence): void {
    if (this.withheld) return void this.withheld.push(occurrence);
    const commands = this.commandsToShow.splice(0);
    const length = this.trace?.length;
    super.record(commands.length > 0 ? Object.assign(occurrence, { commands }) : occurrence);
    if (this.trace?.length !== length) this.deployment.tell(this, occurrence as TraceEvent);
  }

  override startTelling(): () => readonly TraceEvent[] {
    return this.deployment.startTelling();
  }

  /** An `until` that waits for a part of an idle poll needs the polls to be made. */
  override expectEvent(isRoutine: boolean): void {
    if (isRoutine) super.expectEvent(isRoutine);
  }

  /** What is due is judged by what the adapter showed, which has been held to the truth apart. */
  override onIdle(supervisor: Actor): void {
    this.scheduler.asShown(supervisor.shown, () => super.onIdle(supervisor));
  }

  override judgeRest(): void {
    this.deployment.judgeRest();
  }

  judgeOwnRest(): void {
    const { scheduler, ledger, deployment } = this;
    const { unreachable } = scheduler;
    // A scheduler that forgets where an object ran cannot vouch for it while any node is lost.
    const [lost] = deployment.lostNodes;
    if (lost && ledger.canonical !== undefined)
      scheduler.unreachable = [...unreachable, { ref: ledger.canonical, node: lost }];
    scheduler.asShown(this.ledger.settled ? undefined : this.lastFound, () => this.judgeInvariantsAtRest());
    scheduler.unreachable = unreachable;
    this.judgeClaimsAtRest();
  }

  /** Has each supervisor look again. */
  stir(): void {
    this.noteChange(EVERY_CHANGE);
    this.unparkChanged();
  }

  private unparkChanged(): void {
    for (const shadow of this.shadows) if (shadow.parking && !isIdle(shadow.actor)) unpark(shadow);
  }
}
