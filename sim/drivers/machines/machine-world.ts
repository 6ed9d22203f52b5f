import type { Step } from '../../../src/core/next/steps.js';
import type { Discovery, JobId } from '../../../src/core/objects.js';
import type { Operation, Order } from '../../../src/core/operate/operation.js';
import { beginOperation } from '../../../src/core/operate/operation.js';
import type { CancelReceipt, StopReceipt } from '../../../src/core/operate/receipt.js';
import type { Job } from '../../../src/core/record/job.js';
import type { PortRequest, Result } from '../../../src/core/requests.js';
import { DONE } from '../../../src/core/requests.js';
import type { Pass } from '../../../src/core/supervise/pass.js';
import { beginPass, isBeginning } from '../../../src/core/supervise/pass.js';
import type { Instant } from '../../../src/core/time.js';
import { JudgedWorld } from '../../judge/judged-world.js';
import { NO_WAKE } from '../../judge/rules.js';
import { Actor, type Flight } from '../../world/actor.js';
import { EVERY_CHANGE, FROM_OUTSIDE, ORDINARY_CHANGE } from '../../world/changes.js';
import { NEVER } from '../../world/clock.js';
import { happeningCode } from '../../world/codes.js';
import { isStandingBy, lastPassWasIdle, notePassEnd, notePassStart, wakeOf } from '../../world/idle.js';
import type { Harness } from './harness.js';

/** Passes in a row, with nothing from outside between them, after which a supervisor is taken to spin. */
const MOST_PASSES = 200;
const WAKES = happeningCode('supervisor-wakes');

/** The synchronous driver: it feeds the core's machines their results, as the async one does in production. */
export class MachineWorld extends JudgedWorld {
  declare readonly judge: Harness;
  operations = 0;
  /** Of the latest cancel or emergency stop to return. */
  receipt: CancelReceipt | StopReceipt | undefined = undefined;

  get harness(): Harness {
    return this.judge;
  }

  override get inFocus(): MachineWorld {
    return this;
  }

  /** The world of one of the run's jobs. */
  ofJob(_job: JobId): MachineWorld {
    return this;
  }

  askNext(job: Job, discovery: Discovery, now: Instant): readonly Step[] {
    return this.harness.core.next(job, discovery, now);
  }

  addPerson(order: Order): void {
    const author = { by: 'person', operation: String(++this.operations) };
    const { id } = (order.kind === 'submit' ? order : this.store.job).header;
    const person = new Actor('person', this.settings.personSkew, beginOperation(id, order, author), true);
    person.due = this.now;
    // People go before supervisors at a tie, and among themselves in order of arrival.
    this.actors.splice(this.actors.length - this.settings.supervisors, 0, person);
  }

  startSupervisor(actor: Actor): void {
    actor.changesSinceLastPassStart = EVERY_CHANGE;
    this.continuePass(actor, beginPass((actor.machine as Pass).settings));
  }

  /** A service takes a job up again once its record is there. */
  override onLanded(flight: Flight, result: Result | undefined, sender: Actor | undefined): void {
    super.onLanded(flight, result, sender);
    const { request } = flight;
    if (request.kind !== 'create' || result?.kind !== 'done' || request.header.supersedes !== '') return;
    this.noteChange(EVERY_CHANGE);
    for (const actor of this.actors) if (actor.stage === 'gone') this.startSupervisor(actor);
  }

  takeReply(actor: Actor): void {
    const { harness } = this;
    const { machine, result, flightId: id } = actor;
    const request = machine.request as PortRequest;
    const now = this.now + actor.skew;
    this.mark('reply', request, actor.flightCode, result);
    actor.result = DONE;
    if (result.kind === 'record') actor.revisionRead = result.job.revision;
    if (actor.isPerson) {
      actor.basis = actor.revisionRead;
      const returns = this.continueOperation(actor, harness.core.resumeOperation(machine as Operation, result, now));
      if (this.trace) this.record({ kind: 'reply', id, actor: actor.name, request, result, next: undefined, returns });
      return;
    }
    harness.forgetNext();
    const pass = harness.core.resumePass(machine as Pass, result, now, harness.watchedNext);
    const next = harness.lastNext;
    if (next) {
      actor.wakeSlides =
        !this.settings.requeuer && next.steps.some(({ kind }) => kind === 'requeue' || kind === 'restore-requeue');
      this.onNext(next, actor);
    }
    this.onResumed({ before: machine as Pass, result, after: pass }, actor);
    this.continuePass(actor, pass);
    if (this.trace) this.record({ kind: 'reply', id, actor: actor.name, request, result, next, returns: undefined });
  }

  wake(actor: Actor): void {
    this.markHappening('supervisor-wakes', WAKES);
    if (actor.isPerson) {
      actor.stage = 'ready';
    } else if (actor.stage === 'down') {
      this.noteChange(EVERY_CHANGE);
      this.startSupervisor(actor);
    } else {
      const { core, watchedNext } = this.harness;
      // Passes are not counted as spinning while the cluster has more to come, while it only asks whether a process has ceased, or
      // while it finds nothing to do.
      if (this.scheduler.due !== NEVER || this.asksInVain) actor.passes = 0;
      else if (lastPassWasIdle(actor) && this.now < wakeOf(actor)) actor.passes--;
      this.continuePass(actor, core.resumePass(actor.machine as Pass, DONE, this.now + actor.skew, watchedNext));
    }
    if (this.trace) this.record({ kind: 'event', name: 'supervisor-wakes', actor: actor.name, ref: undefined });
  }

  /** A world that goes its own way from here, with no digest and no trace. */
  copy(): MachineWorld {
    const { harness, settings, mostSkew, ledger, scheduler, store } = this;
    const copy = new MachineWorld(harness, ledger.copy(), settings, mostSkew, scheduler.copy(), store.copy());
    this.copyInto(copy);
    copy.violations = this.violations;
    copy.claims = this.claims?.copy();
    copy.operations = this.operations;
    copy.receipt = this.receipt;
    return copy;
  }

  takeEventSafely(): void {
    try {
      if (this.harness.guard) this.harness.guard(this);
      else this.takeEvent();
    } catch (error) {
      this.crash(error);
      this.events++;
    }
  }

  private continuePass(actor: Actor, pass: Pass): void {
    const { request } = pass;
    actor.machine = pass;
    if (request.kind === 'sleep') {
      actor.stage = 'sleeping';
      actor.due = Math.max(this.now, request.until - actor.skew);
      actor.decision = undefined;
      if (notePassEnd(actor, this.now)) this.onLull();
      if (lastPassWasIdle(actor) && !isStandingBy(actor)) this.onIdle(actor);
    } else if (request.kind !== 'exit') {
      actor.stage = 'ready';
      actor.due = this.now;
      if (isBeginning(pass)) this.notePassBegun(actor);
    } else if (request.value === 'displaced') {
      // The service round a displaced supervisor stands by for the lease.
      this.noteChange(ORDINARY_CHANGE);
      this.startSupervisor(actor);
    } else if (request.value === 'not-found' && this.store.hasRecord) {
      // The record was created while the reply was on its way.
      this.noteChange(ORDINARY_CHANGE);
      this.startSupervisor(actor);
    } else {
      actor.stage = 'gone';
      actor.due = undefined;
      this.noteChange(ORDINARY_CHANGE);
    }
  }

  private notePassBegun(actor: Actor): void {
    if (actor.changesSincePassStart & FROM_OUTSIDE) actor.passes = 0;
    notePassStart(actor, this.now);
    actor.wake = NO_WAKE;
    actor.hasCallFailed = (actor.machine as Pass).slowCalls !== undefined;
    actor.decision = undefined;
    if (++actor.passes <= MOST_PASSES) return;
    this.halt(
      'progress',
      `With nothing happening in between, ${actor.name} made ${MOST_PASSES} passes and did not come to rest.`,
    );
  }

  private continueOperation(person: Actor, operation: Operation) {
    const { request, order } = operation;
    person.machine = operation;
    person.stage = 'ready';
    person.due = this.now;
    if (request.kind !== 'exit') return undefined;
    const exit = request.value;
    if (exit.kind === 'unavailable' && order.kind !== 'emergency-stop') {
      // A person who gets no answer from the store tries again, under the same id.
      person.machine = beginOperation(operation.id, order, operation.author);
      person.stage = 'sleeping';
      person.due = this.now + this.settings.poll;
      return undefined;
    }
    person.stage = 'gone';
    this.actors.splice(this.actors.indexOf(person), 1);
    if ('receipt' in exit) this.receipt = exit.receipt;
    this.onReturned(exit, person);
    return { order, exit };
  }
}
