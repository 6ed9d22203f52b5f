import type { EndCause, Ref, SchedulerObject } from '../../src/core/objects.js';
import type { CallRequest, Result } from '../../src/core/requests.js';
import type { Duration, Instant } from '../../src/core/time.js';
import { ENDINGS } from './causes.js';
import { NEVER } from './clock.js';
import type { Happening } from './event-names.js';
import { landCall } from './scheduler-calls.js';
import type { WorldSettings } from './settings.js';
import { causeBit, TrueObject } from './true-object.js';

export interface Placement {
  readonly ref: Ref;
  readonly node: string;
}

/** A process whose object the scheduler has ended or moved. */
export interface Zombie extends Placement {
  readonly completesAt: Instant;
  /** Its node is back, and has told it to stop. */
  readonly isDying?: boolean;
}

const NONE: readonly never[] = [];

/** The scheduler's truth, and what becomes of an object as time passes. */
export class Scheduler {
  /** Purged objects are gone from here. */
  objects: TrueObject[] = [];
  zombies: readonly Zombie[] = NONE;
  unreachable: readonly Placement[] = NONE;
  /** All objects ever created, those of them that are ours, and the executions ever begun. */
  serial = 0;
  created = 0;
  executions = 0;
  nodesUsed = 0;
  /** A forgotten object's ref, which the next object gets. */
  reusedRef: Ref | undefined = undefined;
  /** Counts changes, so that others can tell when there has been one. */
  edits = 0;
  private dueAt: Instant | undefined = undefined;
  private cachedListing: readonly SchedulerObject[] | undefined = NONE;

  constructor(
    readonly settings: WorldSettings,
    readonly runs: Duration,
    readonly nodesEach = 1,
  ) {}

  get due(): Instant {
    return this.dueAt ?? NEVER;
  }

  get listing(): readonly SchedulerObject[] {
    if (this.cachedListing) return this.cachedListing;
    const listing = this.objects.map((object) => object.view);
    this.cachedListing = this.settings.newestFirst ? listing.reverse() : listing;
    return listing;
  }

  /** The nodes of the last execution to begin answer, and nothing runs on them. */
  get areLastNodesFree(): boolean {
    const taken = [
      ...[...this.unreachable, ...this.zombies].map(({ node }) => node),
      ...this.objects.flatMap(({ isExecuting, nodes }) => (isExecuting ? nodes : NONE)),
    ];
    return this.nodesUsed > 0 && !this.lastNodes().some((node) => taken.includes(node));
  }

  find(ref: Ref | undefined): TrueObject | undefined {
    for (const object of this.objects) if (object.ref === ref) return object;
    return undefined;
  }

  land(call: CallRequest, now: Instant): Result {
    return landCall(this, call, now);
  }

  /** Call after changing an object, or the set of them. */
  touch(object?: TrueObject): void {
    if (object) object.cachedView = undefined;
    this.cachedListing = undefined;
    this.edits++;
    let due = NEVER;
    for (const each of this.objects) due = Math.min(due, this.dueOf(each));
    for (const zombie of this.zombies) due = Math.min(due, zombie.completesAt);
    // Storing an infinity would make the engine box every time that is worked out from this one.
    this.dueAt = due === NEVER ? undefined : due;
  }

  create(submission: number, attempt: number, foreign: boolean): TrueObject {
    this.serial++;
    if (!foreign) this.created++;
    const object = new TrueObject(
      this.serial,
      this.reusedRef ?? String(this.serial),
      submission,
      attempt,
      foreign,
      this.settings.listings,
    );
    this.reusedRef = undefined;
    this.objects.push(object);
    this.touch();
    return object;
  }

  remove(isGone: (object: TrueObject) => boolean): void {
    this.objects = this.objects.filter((object) => !isGone(object));
    this.touch();
  }

  /** The gate and its owner's hold are one thing to the scheduler. */
  openGate(object: TrueObject, now: Instant): void {
    object.gateOpen = true;
    object.userHold = false;
    this.reconsider(object, now);
  }

  /** Call after changing the gate or a hold: the wait in the queue starts afresh when the object becomes eligible. */
  reconsider(object: TrueObject, now: Instant): void {
    if (object.state === 'gated' && object.gateOpen) object.state = 'queued';
    if (object.state === 'queued') {
      const eligible = object.holdInstance === undefined && !object.adminHold && !object.blocked;
      object.changesAt = eligible ? (object.changesAt ?? now + this.settings.queueWait) : undefined;
    }
    this.touch(object);
  }

  /** An object on a lost node stays stopping until the node is back or has timed out. */
  beginStopping(object: TrueObject, fate: EndCause | 'requeue', now: Instant): void {
    if (object.state === 'running') object.changesAt = now + this.settings.killWait + object.stopDelay;
    object.state = 'stopping';
    object.fate = fate;
    this.touch(object);
  }

  endProcess(object: TrueObject, cause: EndCause, exitCode: number | undefined, now: Instant): void {
    // The script's end does not reach a task on a lost node.
    if (object.lostIndex === 0 && (!object.detached || cause === 'completed')) object.completesAt = undefined;
    if (object.state === 'stopping') {
      this.touch(object);
      return;
    }
    object.exitCode = exitCode;
    if (object.nodeLostAt === undefined) this.conclude(object, cause, now);
    else this.beginStopping(object, cause, now);
  }

  /** The scheduler is done with the object's execution, or with an object that has none. */
  conclude(object: TrueObject, fate: EndCause | 'requeue', now: Instant): void {
    const cutOff = object.nodeLostAt !== undefined;
    if (cutOff || object.detached) this.orphanProcess(object);
    object.completesAt = undefined;
    object.forgetLoss();
    object.stopDelay = 0;
    object.detached = false;
    const requeuesItself = object.requeueBit && fate !== 'requeue' && ENDINGS[fate].requeuesItself;
    if (requeuesItself) object.restarts++;
    if (fate === 'requeue' || requeuesItself) {
      this.enqueue(object, now);
      return;
    }
    object.state = 'ended';
    object.fate = fate;
    object.endedBy |= causeBit(fate);
    object.unproven = cutOff;
    object.changesAt = now + this.settings.purgeAfter;
    this.touch(object);
  }

  enqueue(object: TrueObject, now: Instant): void {
    object.state = 'gated';
    object.fate = undefined;
    object.exitCode = undefined;
    object.unproven = false;
    object.nodes = NONE;
    object.changesAt = undefined;
    this.reconsider(object, now);
  }

  orphanProcess({ ref, nodes, lostIndex, completesAt }: TrueObject): void {
    if (completesAt === undefined) return;
    this.zombies = [...this.zombies, { ref, node: nodes[lostIndex] as string, completesAt }];
  }

  /** Carries out the one thing that is due first, and says what it was and to which object. */
  advance(now: Instant): [Happening, Ref] {
    for (const object of this.objects) {
      if (this.dueOf(object) <= now) return [this.advanceObject(object, now), object.ref];
    }
    const finished = this.zombies.find(({ completesAt }) => completesAt <= now) as Zombie;
    this.zombies = this.zombies.filter((zombie) => zombie !== finished);
    this.touch();
    return ['execution-ends', finished.ref];
  }

  private advanceObject(object: TrueObject, now: Instant): Happening {
    if (this.completionOf(object) <= now) {
      object.completesAt = undefined;
      this.endProcess(object, 'completed', 0, now);
      return 'execution-ends';
    }
    if (object.nodeLostAt !== undefined) {
      if (now >= object.nodeLostAt + this.settings.nodeTimeout) {
        this.conclude(object, object.fate ?? 'node-loss', now);
        return 'node-times-out';
      }
      object.lossNoticed = true;
      this.touch(object);
      return 'node-loss-noticed';
    }
    if (object.state === 'stopping') {
      this.conclude(object, object.fate ?? 'killed', now);
      return 'object-stops';
    }
    if (object.state === 'ended') {
      this.remove((each) => each === object);
      return 'object-purged';
    }
    object.nodes = this.takeNodes();
    object.state = 'running';
    this.executions++;
    object.changesAt = undefined;
    object.completesAt = now + this.runs;
    this.touch(object);
    return 'execution-begins';
  }

  protected takeNodes(): readonly string[] {
    if (!this.settings.reusesNodes || !this.areLastNodesFree) this.nodesUsed += this.nodesEach;
    return this.lastNodes();
  }

  protected lastNodes(): string[] {
    const nodes: string[] = [];
    for (let node = this.nodesUsed - this.nodesEach + 1; node <= this.nodesUsed; node++) nodes.push(`n${node}`);
    return nodes;
  }

  private dueOf(object: TrueObject): Instant {
    const completion = this.completionOf(object);
    if (object.nodeLostAt === undefined) return Math.min(completion, object.changesAt ?? NEVER);
    const { noticeAfter, nodeTimeout } = this.settings;
    return Math.min(
      completion,
      object.nodeLostAt + (object.lossNoticed ? nodeTimeout : Math.min(noticeAfter, nodeTimeout)),
    );
  }

  /** A process that a stop has reached does not complete. */
  private completionOf(object: TrueObject): Instant {
    return object.state === 'running' || object.nodeLostAt !== undefined ? (object.completesAt ?? NEVER) : NEVER;
  }

  copy(): Scheduler {
    const copy = new Scheduler(this.settings, this.runs, this.nodesEach);
    for (const object of this.objects) copy.objects.push(object.copy());
    copy.zombies = this.zombies;
    copy.unreachable = this.unreachable;
    copy.serial = this.serial;
    copy.created = this.created;
    copy.executions = this.executions;
    copy.nodesUsed = this.nodesUsed;
    copy.reusedRef = this.reusedRef;
    copy.edits = this.edits;
    copy.dueAt = this.dueAt;
    copy.cachedListing = this.cachedListing;
    return copy;
  }
}
