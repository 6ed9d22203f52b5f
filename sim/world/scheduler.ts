import type { EndCause, Ref, SchedulerObject } from '../../src/objects.js';
import type { Duration, Instant } from '../../src/time.js';
import type { Happening } from '../scenario/scenario.js';
import type { WorldSettings } from './settings.js';
import { causeBit, NEVER, TrueObject } from './true-object.js';

export interface Placement {
  readonly ref: Ref;
  readonly node: string;
}

/** A process whose object the scheduler has ended or moved. */
export interface Zombie extends Placement {
  readonly completesAt: Instant;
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
  /** A forgotten object's ref, which the next object gets. */
  reusedRef: Ref | undefined = undefined;
  /** Counts changes, so that others can tell when there has been one. */
  edits = 0;
  private dueAt: Instant | undefined = undefined;
  private cachedListing: readonly SchedulerObject[] | undefined = NONE;

  constructor(
    readonly settings: WorldSettings,
    readonly runs: Duration,
  ) {}

  get due(): Instant {
    return this.dueAt ?? NEVER;
  }

  get listing(): readonly SchedulerObject[] {
    this.cachedListing ??= this.objects.map((object) => object.view);
    return this.cachedListing;
  }

  find(ref: Ref | undefined): TrueObject | undefined {
    for (const object of this.objects) if (object.ref === ref) return object;
    return undefined;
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
    const object = new TrueObject(this.serial, this.reusedRef ?? String(this.serial), submission, attempt, foreign);
    this.reusedRef = undefined;
    this.objects.push(object);
    this.touch();
    return object;
  }

  remove(isGone: (object: TrueObject) => boolean): void {
    this.objects = this.objects.filter((object) => !isGone(object));
    this.touch();
  }

  /** Call after changing the gate or a hold: the wait in the queue starts afresh when the object becomes eligible. */
  reconsider(object: TrueObject, now: Instant): void {
    if (object.state === 'gated' && object.gateOpen) object.state = 'queued';
    if (object.state === 'queued') {
      const eligible = object.holdInstance === undefined && !object.adminHold;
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
    if (!object.detached || cause === 'completed') object.completesAt = undefined;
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
    object.nodeLostAt = undefined;
    object.lossNoticed = false;
    object.stopDelay = 0;
    object.detached = false;
    const requeuesItself = object.requeueBit && (fate === 'preempted' || fate === 'node-loss');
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
    object.changesAt = undefined;
    this.reconsider(object, now);
  }

  orphanProcess({ ref, nodes, completesAt }: TrueObject): void {
    if (completesAt !== undefined) this.zombies = [...this.zombies, { ref, node: nodes[0] as string, completesAt }];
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
    object.state = 'running';
    object.nodes = [`n${++this.executions}`];
    object.changesAt = undefined;
    object.completesAt = now + this.runs;
    this.touch(object);
    return 'execution-begins';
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
    const copy = new Scheduler(this.settings, this.runs);
    for (const object of this.objects) copy.objects.push(object.copy());
    copy.zombies = this.zombies;
    copy.unreachable = this.unreachable;
    copy.serial = this.serial;
    copy.created = this.created;
    copy.executions = this.executions;
    copy.reusedRef = this.reusedRef;
    copy.edits = this.edits;
    copy.dueAt = this.dueAt;
    copy.cachedListing = this.cachedListing;
    return copy;
  }
}
