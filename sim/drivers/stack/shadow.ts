import { UnsupportedError } from '../../../src/core/errors.js';
import type { Operation } from '../../../src/core/operate/operation.js';
import type { CallOptions } from '../../../src/core/ports.js';
import type { Failure, PortRequest, Result } from '../../../src/core/requests.js';
import { HELD_BY_ANOTHER } from '../../../src/core/requests.js';
import type { Pass } from '../../../src/core/supervise/pass.js';
import type { Duration, Instant } from '../../../src/core/time.js';
import { MINUTE } from '../../../src/core/time.js';
import { REPLY_TIMEOUT } from '../../../src/runtime/timing.js';
import { objectsIn } from '../../judge/adapter/answers.js';
import { groundAfter } from '../../judge/submitting.js';
import type { Actor, Flight } from '../../world/actor.js';
import { EVERY_CHANGE } from '../../world/changes.js';
import { NEVER } from '../../world/clock.js';
import { NO_REPLY, send } from '../../world/network.js';
import { callBackend } from './backend-calls.js';
import { differenceFrom, untruthInKnown } from './contract.js';
import type { Parking } from './parking.js';
import { parkIfIdle, unpark } from './parking.js';
import type { PortCall } from './port-call.js';
import type { StackWorld } from './stack-world.js';
import { deliver } from './turns.js';

// The runtime runs the core's machines where nobody can see them. So the world runs the same machines beside it, on the
// same results, and the judge watches those. The runtime must make each call that its shadow asks for, at that moment.

/** How long a successor's submit waits to hear that an old process has ceased. */
const CESSATION_TIMEOUT: Duration = 10 * MINUTE;

/** Ties one of the world's actors to the real code that it stands for. */
export class Shadow {
  /** A call that the real code has made, and the world has yet to send. */
  queued: PortCall | undefined;
  /** The call that has been sent, until its caller has an answer or gives up. */
  current: PortCall | undefined;
  /** The backend's watch has sent something since the last sleep. */
  isRung = false;
  /** It sent something before the machine began, which a wait to identify the cluster may have used up. */
  private mayBeRung = false;
  /** It makes no further call but to give up its lease. */
  isLeaving = false;
  parking: Parking | undefined;
  /** Hears of each reply that the shadow has taken. */
  onReplied: (request: PortRequest, result: Result) => void = () => {};
  /** The runtime has reported this of the current call. */
  private reported: Failure | undefined;
  private timesOutAt: Instant = 0;

  constructor(
    readonly world: StackWorld,
    readonly actor: Actor,
  ) {}

  get isActive(): boolean {
    return this.actor.stage !== 'down' && this.actor.stage !== 'gone';
  }

  /** When the world takes its next event: at once for a call that waits at the tap, or when a request lands. */
  get nextAt(): Instant {
    const { actor } = this;
    return actor.flight?.landsAt ?? (this.queued && actor.stage !== 'waiting' ? this.world.now : NEVER);
  }

  /** When the real code must have moved on. */
  get overdueAt(): Instant {
    const { flight, nextAt = NEVER, pausedUntil, stage, due = NEVER } = this.actor;
    if (!this.isActive || this.parking || flight) return NEVER;
    // Unlike a machine, it can be paused before a request, while it identifies its cluster. If that times out, it waits a poll.
    const mayHaveTimedOut = stage === 'ready' && !this.queued && pausedUntil >= due + REPLY_TIMEOUT;
    return Math.max(nextAt, mayHaveTimedOut ? pausedUntil + this.world.settings.poll : pausedUntil);
  }

  failOverdue(): void {
    const { stage, machine } = this.actor;
    if (stage === 'waiting') this.fail(`still waits for a reply to its ${machine.request.kind}, past the time-out`);
    else
      this.fail(
        stage === 'sleeping' ? 'sleeps on, though it is time to wake' : `did not send its ${machine.request.kind}`,
      );
  }

  fail(problem: string): void {
    this.world.deployment.fail(this.world, 'runtime-faithful', `The runtime of ${this.actor.name} ${problem}.`);
  }

  queue(call: PortCall): void {
    if (this.queued) this.fail(`called ${call.method} and ${this.queued.method} at once`);
    this.queued = call;
  }

  noteReported(failure: Failure): void {
    if (this.current) this.reported = failure;
  }

  ring(): void {
    this.isRung = true;
    if (this.actor.stage === 'sleeping') this.actor.due = this.world.now;
  }

  /** Takes the event that `nextAt` is the time of. */
  move(): void {
    const { world, actor } = this;
    const { flight } = actor;
    if (flight) {
      actor.flight = undefined;
      world.landOnStore(flight);
    } else if (actor.stage === 'ready') {
      this.send(this.queued as PortCall);
    } else if (actor.stage !== 'sleeping') {
      this.fail(`called ${this.queued?.method} after its machine had ended`);
    } else {
      const isEarly = this.parking || world.now < (actor.due as Instant);
      if (isEarly && !this.isRung && !this.mayBeRung) this.fail('woke before its time');
      this.isRung = false;
      this.mayBeRung = false;
      unpark(this);
      world.wake(actor);
      world.endEvent();
    }
  }

  /** Call after each turn of its process, in which the runtime may have given up on a call. */
  noteTimeOut(): void {
    const { current, reported, world, actor } = this;
    if (!current || !reported) return;
    if (world.now < this.timesOutAt) this.fail(`gave up on its ${current.method} before the time-out`);
    const isExcused = current.isForStore || current.sentAt <= world.deployment.troubledUntil;
    if (!isExcused)
      world.deployment.fail(
        world,
        'adapter-true',
        `The ${current.method} of ${actor.name} timed out with nothing wrong.`,
      );
    if (actor.flight) world.strays = [...world.strays, actor.flight];
    actor.flight = undefined;
    this.takeReply(current, NO_REPLY);
  }

  /** The real supervisor has made its first call. */
  begin(onReplied: Shadow['onReplied']): void {
    this.isLeaving = false;
    this.mayBeRung = this.isRung;
    this.isRung = false;
    this.onReplied = onReplied;
    this.world.noteChange(EVERY_CHANGE);
    this.world.startSupervisor(this.actor);
  }

  /** Its process is told to stop. A call that has been made is seen through. */
  noteSignal(): void {
    this.isLeaving = true;
    if (this.actor.stage !== 'waiting' && !this.queued) this.leave();
  }

  /** Its process is dead. What it has sent still lands. */
  die(): void {
    const { world, actor } = this;
    unpark(this);
    if (actor.flight) world.strays = [...world.strays, actor.flight];
    Object.assign(actor, { flight: undefined, stage: 'down', due: undefined, pausedUntil: 0 });
    this.queued = undefined;
    this.current = undefined;
    this.reported = undefined;
    this.isLeaving = false;
  }

  /** Gives up the lease, if it has one, and ends. */
  private leave(): void {
    const { actor } = this;
    const pass = actor.machine as Pass;
    this.isLeaving = true;
    if (!this.isActive) return;
    unpark(this);
    if (pass.lease) actor.machine = { ...pass, request: { kind: 'release-lease', lease: pass.lease } };
    actor.stage = pass.lease ? 'ready' : 'down';
    actor.due = pass.lease ? this.world.now : undefined;
  }

  private send(call: PortCall): void {
    const { world, actor } = this;
    const request = actor.machine.request as PortRequest;
    const problem =
      differenceFrom(request, actor.isPerson ? (actor.machine as Operation).id : world.id, call) ??
      this.untruthTold(call);
    if (problem) {
      this.fail(problem);
      return;
    }
    const { strays } = world;
    this.queued = undefined;
    this.current = call;
    call.sentAt = world.now;
    const isForBackend = !call.isForStore && request.kind !== 'notify';
    // An adapter looks before it acts, and a story's `until: { call }` means that the act is on its way.
    const announce = world.withholding(isForBackend && request.kind !== 'find' && request.kind !== 'ceased', () =>
      send(world, actor),
    );
    const flight = world.lastFlight as Flight;
    call.flight = flight;
    call.announce = announce;
    call.onDelivered = (result) => this.current === call && this.takeReply(call, result);
    if (request.kind === 'ceased' && request.job !== undefined) actor.due = world.now + CESSATION_TIMEOUT;
    this.timesOutAt = actor.due as Instant;
    if (flight.fault) world.deployment.trouble(flight.fault.by ?? 0);
    if (isForBackend) {
      // It is the adapter's messages that cross the network, and not the call.
      actor.flight = undefined;
      world.strays = strays;
      if (request.kind !== 'ceased' || world.settings.cessation) callBackend(call);
      else deliver(call, { error: new UnsupportedError('the backend cannot tell') }, 0);
    } else {
      world.storeCalls.set(flight, [call, this]);
    }
    if (!announce) world.endEvent();
  }

  /** After trouble, a read that was given up on may have come back in between. */
  private untruthTold({ method, given }: PortCall): string | undefined {
    const { world, actor } = this;
    const { job } = actor.machine;
    if (method !== 'find' || !job || actor.isPerson || world.now <= world.deployment.troubledUntil) return undefined;
    return untruthInKnown(job, (given.at(-1) as CallOptions).known);
  }

  private takeReply(call: PortCall, result: Result): void {
    const { world, actor, reported } = this;
    const request = actor.machine.request as PortRequest;
    const isFailure = 'reason' in result && result !== HELD_BY_ANOTHER;
    // That error ends the machine, unless it is of a call that the pass can do without.
    const isOnWrongCluster = call.isWrongCluster && result !== NO_REPLY && request.kind === 'find';
    if (reported?.kind !== (isFailure && !isOnWrongCluster ? result.kind : undefined))
      this.fail(`reported its ${call.method} as ${reported?.kind ?? 'no failure'}, and it was ${result.kind}`);
    this.current = undefined;
    this.reported = undefined;
    call.announce = undefined;
    // The pass may have met trouble that was aimed at another job.
    if (isFailure && (result.kind === 'unknown' || call.sentAt <= world.deployment.troubledUntil))
      world.noteChange(EVERY_CHANGE);
    actor.result = result;
    // The judge holds the core to what the adapter showed it, and the adapter to the truth.
    if (result.kind === 'found') actor.shown = world.lastFound = result.objects;
    if (result.kind === 'swept' && actor.isPerson) actor.shown = objectsIn(result.report);
    if (request.kind === 'ceased' && actor.isPerson && result.kind !== 'unknown')
      actor.ground = groundAfter(world, actor, request, result);
    world.nextActor = actor;
    world.commandsToShow = call.commands;
    world.takeReply(actor);
    if (request.kind === 'release-lease' && this.isLeaving && !world.ledger.settled) actor.stage = 'down';
    if (!actor.isPerson && (this.isLeaving || isOnWrongCluster)) this.leave();
    if (actor.stage === 'sleeping' && this.isRung) actor.due = world.now;
    this.onReplied(request, result);
    world.endEvent();
    if (actor.stage === 'sleeping' && !this.queued) parkIfIdle(this, call.member.process.lastTimer);
  }
}
