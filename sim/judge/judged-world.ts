import { messageOf } from '../../src/core/errors.js';
import type { Step } from '../../src/core/next/steps.js';
import type { Discovery, Ref } from '../../src/core/objects.js';
import type { OperationExit } from '../../src/core/operate/operation.js';
import type { Job } from '../../src/core/record/job.js';
import type { PortRequest, Result } from '../../src/core/requests.js';
import type { Duration, Instant } from '../../src/core/time.js';
import type { Actor, Flight } from '../world/actor.js';
import { callCode, factCode, stepCode } from '../world/codes.js';
import { isStandingBy } from '../world/idle.js';
import { isAnsweredInTime, isForStore } from '../world/network.js';
import type { Scheduler } from '../world/scheduler.js';
import type { WorldSettings } from '../world/settings.js';
import type { SimulatedStore } from '../world/store.js';
import type { NextCall } from '../world/trace.js';
import { World } from '../world/world.js';
import { isForfeit } from './forfeits.js';
import type { FlightOf, Resumption, Violation } from './hooks.js';
import type { Judge } from './judge.js';
import type { Ledger } from './ledger.js';
import { noteFact } from './note-fact.js';
import { SetupError } from './own-hooks.js';
import { holdsAtAnyRevision, NO_WAKE } from './rules.js';
import { groundAfter } from './submitting.js';
import { excusesWaiting, isGateBeingTried, waitingStepOf } from './waiting-step.js';
import type { Watch, Watched } from './watch.js';

const NONE: readonly never[] = [];
const COMMIT = callCode('commit');
const READ = callCode('read');
const FIND = callCode('find');
const STOP_JOB = callCode('stop-job');

/** Judges the claims of one story. Unlike an invariant it belongs to one world, and so can keep clocks. */
export interface ClaimJudge {
  afterEvent(world: JudgedWorld): void;
  /** The clock has gone from that time to the world's, with no event. */
  afterJump(world: JudgedWorld, from: Instant): void;
  atRest(world: JudgedWorld): void;
  copy(): ClaimJudge;
}

const CLAIMS_AFTER_JUMP: Watch = (world, from) =>
  (world as JudgedWorld).claims?.afterJump(world as JudgedWorld, from as Instant);
const CLAIMS_AT_REST: Watch = (world) => (world as JudgedWorld).claims?.atRest(world as JudgedWorld);

/** A world whose events are written into the ledger, and shown to invariants and probes. */
export abstract class JudgedWorld extends World implements Watched {
  /** The first violation of each invariant, in order. */
  violations: readonly Violation[] = NONE;
  claims: ClaimJudge | undefined = undefined;

  constructor(
    readonly judge: Judge,
    readonly ledger: Ledger,
    settings: WorldSettings,
    mostSkew: Duration,
    scheduler: Scheduler,
    store: SimulatedStore,
  ) {
    super(settings, mostSkew, scheduler, store);
  }

  abstract askNext(job: Job, discovery: Discovery, now: Instant): readonly Step[];

  onSending(actor: Actor, code: number): void {
    if (code === FIND) actor.basis = actor.revisionRead;
    if (!isLook(code, actor)) return;
    actor.findSentAt = this.now + actor.skew;
    actor.callsThen = this.ledger.calls;
    actor.objectsThen = 0;
    actor.shown = NONE;
  }

  onSent(flight: Flight, sender: Actor): void {
    const { call, faulted } = this.judge.watches;
    call[flight.code]?.(this, flight, sender);
    if (!flight.fault) return;
    faulted[flight.code]?.(this, flight);
    const { waitingStep } = this.ledger;
    if (!waitingStep || flight.request.kind !== 'commit' || isAnsweredInTime(flight.fault, this.settings)) return;
    if (excusesWaiting(waitingStep, flight.request.fact.kind)) this.ledger.waitingStep = undefined;
  }

  onLanded(flight: Flight, result: Result | undefined, sender: Actor | undefined): void {
    const { request, code } = flight;
    if (sender && isLook(code, sender)) {
      sender.objectsThen = this.scheduler.serial;
      sender.executionsThen = this.scheduler.executions;
      sender.shown = result?.kind === 'found' ? result.objects : this.scheduler.listing;
    }
    if (!result) return;
    if (sender?.isPerson) sender.ground = groundAfter(this, sender, request, result);
    if (code === COMMIT && result.kind === 'done') this.onWritten(flight as FlightOf<'commit'>, sender);
    if (code === COMMIT && result.kind === 'conflict' && isGateBeingTried(this.ledger))
      this.ledger.waitingStep = undefined;
    this.judge.watches.lands[code]?.(this, flight, result);
    if (code !== COMMIT && code !== READ && code !== FIND) this.ledger.landed(request, result, this.now);
  }

  onRequeueBitSetByAnother(ref: Ref): void {
    this.ledger.excuseRestart(ref);
  }

  onDisturbed(): void {
    this.ledger.waitingStep = undefined;
    this.onLull();
  }

  onLull(): void {
    this.judge.watches.lull?.(this);
  }

  /** A supervisor at work has ended a pass in which nothing changed and no request failed. */
  onIdle(supervisor: Actor): void {
    this.judge.watches.idle?.(this, supervisor.findSentAt);
  }

  onPollsSkipped(supervisor: Actor): void {
    if (isStandingBy(supervisor)) return;
    if (this.ledger.lease.holder === supervisor.name) this.ledger.leaseUntil = this.store.ownership.expires;
    this.watchBetweenEvents(this.judge.watches.idle, supervisor.idleSince + supervisor.skew);
  }

  onResumed(resumption: Resumption, supervisor: Actor): void {
    if (isFailedCall(resumption)) supervisor.hasCallFailed = true;
    this.judge.watches.resumes?.(this, resumption, supervisor);
  }

  onNext(call: NextCall, supervisor: Actor): void {
    const { watches, watchesSteps } = this.judge;
    this.ledger.waitingStep = waitingStepOf(call.steps, this.settings.requeuer, this.ledger.waitingStep);
    const last = call.steps[call.steps.length - 1];
    supervisor.wake = last?.kind === 'wait' ? last.wake : NO_WAKE;
    watches.next?.(this, call, supervisor);
    if (watchesSteps) for (const step of call.steps) watches.step[stepCode(step.kind)]?.(this, step, call);
  }

  onReturned(exit: OperationExit, person: Actor): void {
    this.judge.watches.returns?.(this, exit, person);
    this.ledger.returned(exit, person);
  }

  protected onEventEnd(hasClusterChanged: boolean): void {
    const { cluster, event } = this.judge.watches;
    if (hasClusterChanged) {
      this.ledger.look(this.scheduler);
      cluster?.(this);
    }
    event?.(this);
    this.claims?.afterEvent(this);
  }

  protected onClockJump(lastMoment: Instant): void {
    const { clockJump } = this.judge.watches;
    if (!clockJump && !this.claims) return;
    const from = this.now;
    this.now = lastMoment;
    this.watchBetweenEvents(CLAIMS_AFTER_JUMP, from);
    this.watchBetweenEvents(clockJump);
  }

  /** Judges what must hold once nothing but idle polling remains. */
  judgeRest(): void {
    this.judgeInvariantsAtRest();
    this.judgeClaimsAtRest();
  }

  protected judgeInvariantsAtRest(): void {
    if (!this.halted && this.store.hasRecord) this.watchBetweenEvents(this.judge.watches.rest);
  }

  protected judgeClaimsAtRest(): void {
    if (!this.halted && this.claims) this.watchBetweenEvents(CLAIMS_AT_REST);
  }

  /** A violation after which the run cannot go on. */
  halt(invariant: string, message: string): void {
    this.halted = true;
    this.violate(invariant, message);
  }

  protected crash(error: unknown): void {
    if (error instanceof SetupError) throw error;
    this.halt('no-crash', `The code under test threw: ${messageOf(error)}${thrownAt(error)}`);
  }

  private onWritten(flight: FlightOf<'commit'>, sender: Actor | undefined): void {
    const { fact } = flight.request;
    const { ledger } = this;
    const callsBefore = ledger.calls;
    if (flight.byPerson && 'operation' in fact) {
      for (const actor of this.actors) {
        if ('author' in actor.machine && actor.machine.author.operation === fact.operation) actor.applied++;
      }
    }
    this.judge.watches.commit[factCode(fact.kind)]?.(this, fact, flight);
    noteFact(ledger, fact, this, flight.executionsThen);
    if (!sender) return;
    sender.basis++;
    if (holdsAtAnyRevision(fact)) return;
    sender.decision = fact;
    if (ledger.calls !== callsBefore) sender.callsThen = [...sender.callsThen, ...ledger.calls.slice(-1)];
  }

  /** What is wrong between two events is put down to the earlier one. */
  private watchBetweenEvents(watch: Watch | undefined, first?: unknown): void {
    const { length } = this.violations;
    this.events--;
    try {
      watch?.(this, first);
    } catch (error) {
      this.crash(error);
    }
    this.events++;
    if (this.violations.length === length) return;
    const { holder, expires } = this.store.ownership;
    this.violations = this.violations.map((each, index) =>
      index < length ? each : { ...each, afterEvent: true, owner: each.at < expires ? holder : undefined },
    );
  }

  violate(invariant: string, message: string, at: Instant = this.now): void {
    if (!this.halted && isForfeit(invariant, this.settings.breaking)) return;
    if (this.violations.some((violation) => violation.invariant === invariant)) return;
    this.violations = [...this.violations, { invariant, message, at, event: this.events }];
  }
}

/** A supervisor decides on its Find, and a person's receipt rests on the stop by name. */
function isLook(code: number, { isPerson }: Actor): boolean {
  return code === (isPerson ? STOP_JOB : FIND);
}

/** The refusal of a start or of a hold is an answer, and no failure. */
function isFailedCall({ before: { request }, result }: Resumption): boolean {
  const { kind } = result;
  if (kind !== 'unknown' && kind !== 'refused') return false;
  return (
    !isForStore(request as PortRequest) && (kind === 'unknown' || (request.kind !== 'start' && request.kind !== 'hold'))
  );
}

function thrownAt(error: unknown): string {
  const frame = error instanceof Error ? /^\s+(at .*)$/m.exec(error.stack ?? '') : null;
  return frame ? ` (${frame[1]})` : '';
}
