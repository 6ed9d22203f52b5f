import type { Ref, SchedulerObject } from '../../src/core/objects.js';
import type { Duration, Instant } from '../../src/core/time.js';
import type { NotedEnd } from './submission-notes.js';

const NO_NODES: readonly string[] = [];

/** Its nodes, or its ref if they are not known. */
export function placesOf(ref: Ref, nodes: readonly string[] = NO_NODES): readonly string[] {
  return nodes.length > 0 ? nodes : [ref];
}

/** What the ledger keeps of one object. */
export class ObjectNotes {
  /** The record names it, in a sighting or in the reply to a start. */
  recorded = false;
  /** The submission of which it was made canonical, or 0. */
  chosenFor = 0;
  /** It has these decisions. */
  opened = false;
  retired = false;
  verified = false;
  /** The causes that really ended its executions, as `causeBit`s. */
  endedBy = 0;
  /** The last sighting, until a decision rests on its absence. */
  seen: SchedulerObject | undefined = undefined;
  seenAt: Instant | undefined = undefined;
  seenEnded = false;
  seenLostSince: Instant | undefined = undefined;
  /** Which execution was seen on a lost node: the scheduler's own count of them, when that Find landed. */
  seenLostIn = 0;
  fencedAt: Instant | undefined = undefined;
  /** The nodes that the record showed as lost before any cancel, and has not shown as back since. */
  doubtedNodes: readonly string[] = NO_NODES;
  /** Every place where, for all that the record shows, a process of its may live on. */
  unprovenOn: readonly string[] = NO_NODES;
  /** A decision took it for lost. */
  givenUp = false;
  /** The highest restart count seen, and how much of it the job itself asked for. */
  restarts = 0;
  ownRestarts = 0;
  /** Requeue calls that have yet to explain a restart, and still may. */
  spareRequeues = 0;
  /** The latest restart count that nothing explains. */
  strangeRestart = 0;
  /** The newest hold instance that the record saw on it, and the newest that really was put on it. */
  holdSeen = 0;
  newestHold = 0;
  /** A person has allowed a restart of this object beside its old process, or any successor too. */
  excused: 'not' | 'restart' | 'successor' = 'not';

  constructor(readonly ref: Ref) {}

  get chosen(): boolean {
    return this.chosenFor > 0;
  }

  get fenced(): boolean {
    return this.fencedAt !== undefined;
  }

  get isLastSeenLive(): boolean {
    return this.seen !== undefined && this.seen.state !== 'ended';
  }

  /** The job was last seen with a request for a restart that had not come. */
  get isRequeuingItself(): boolean {
    return (this.seen?.restartsAsked ?? 0) > this.ownRestarts;
  }

  /** Returns false for a sighting that is older than the last. */
  sighted(object: SchedulerObject, findAt: Instant): boolean {
    if (this.seenAt !== undefined && findAt < this.seenAt) return false;
    this.recorded = true;
    this.seen = object;
    this.seenAt = findAt;
    if (object.foreign) return true;
    this.seenEnded ||= object.state === 'ended';
    this.holdSeen = Math.max(this.holdSeen, object.holdInstance ?? 0);
    return true;
  }

  /** Each execution has a window of its own. One that is first seen stopping on the same nodes cannot be told apart. */
  noteLoss(before: SchedulerObject | undefined, execution: number, window: Duration): void {
    const { seen, seenAt = 0 } = this;
    if (seen?.cause !== 'node-loss' || seen.state === 'ended') {
      this.seenLostSince = undefined;
      return;
    }
    const isSame = execution === this.seenLostIn || (seen.state === 'stopping' && seen.nodes[0] === before?.nodes[0]);
    if (this.seenLostSince === undefined || !isSame) this.seenLostSince = seenAt;
    this.seenLostIn = execution;
    if (seenAt - this.seenLostSince >= window) this.fencedAt ??= seenAt;
  }

  /** A sighting vouches only for the nodes that it names. A cancel knows only of the sightings before it. */
  noteNodes({ nodes, unproven, cause }: SchedulerObject, isBeforeCancel: boolean): void {
    const isOnLostNode = unproven || cause === 'node-loss';
    if (isOnLostNode || cause === 'lost') this.doubt(nodes);
    else if (this.unprovenOn.length > 0)
      this.unprovenOn = this.unprovenOn.filter((place) => place !== this.ref && !nodes.includes(place));
    if (isOnLostNode ? !isBeforeCancel : this.doubtedNodes.length === 0) return;
    this.doubtedNodes = [...this.doubtedNodes.filter((node) => !nodes.includes(node)), ...(isOnLostNode ? nodes : [])];
  }

  /** The job's own requests explain restarts first, and then our calls, up to the first sighting after they expire. */
  noteRestarts({ restarts, restartsAsked = 0 }: SchedulerObject, haveRequeuesExpired: boolean): void {
    for (; this.restarts < restarts; this.restarts++) {
      if (this.ownRestarts < restartsAsked) this.ownRestarts++;
      else if (this.spareRequeues > 0) this.spareRequeues--;
      else this.strangeRestart = restarts;
    }
    if (haveRequeuesExpired) this.spareRequeues = 0;
  }

  /** The end that its last sighting shows, if it shows one. */
  get endSeen(): NotedEnd | undefined {
    const { seen, seenAt = 0 } = this;
    if (seen?.state !== 'ended') return undefined;
    const isTheFences = this.fenced && (seen.cause === 'killed' || seen.cause === 'lost');
    const cause = isTheFences ? 'node-loss' : (seen.cause ?? 'failed');
    return {
      cause,
      exitCode: seen.exitCode,
      at: seenAt,
      isInDoubt: cause === 'node-loss' || this.unprovenOn.length > 0,
    };
  }

  /** A decision rests on a Find that no longer showed it. */
  missed(findAt: Instant, isTakenForLost: boolean): void {
    this.doubt(this.seen?.nodes);
    this.givenUp = isTakenForLost;
    this.seen = undefined;
    this.seenAt = findAt;
  }

  /** Allowing a restart excuses a successor only where the record never learnt of the process. */
  excuses(node: string | undefined, writer: Ref | undefined): boolean {
    if (this.excused !== 'restart') return this.excused === 'successor';
    return writer === this.ref || !this.doubtedNodes.some((doubted) => doubted === node);
  }

  /** Once the scheduler has nothing left of an earlier submission's object, only what the record says of it matters. */
  forgetTruth(): void {
    this.endedBy = 0;
    this.doubtedNodes = NO_NODES;
    this.holdSeen = 0;
    this.newestHold = 0;
    this.opened = false;
    this.excused = 'not';
  }

  private doubt(nodes: readonly string[] | undefined): void {
    const more = placesOf(this.ref, nodes).filter((place) => !this.unprovenOn.includes(place));
    if (more.length > 0) this.unprovenOn = [...this.unprovenOn, ...more];
  }

  copy(): ObjectNotes {
    const copy = new ObjectNotes(this.ref);
    copy.recorded = this.recorded;
    copy.chosenFor = this.chosenFor;
    copy.opened = this.opened;
    copy.retired = this.retired;
    copy.verified = this.verified;
    copy.endedBy = this.endedBy;
    copy.seen = this.seen;
    copy.seenAt = this.seenAt;
    copy.seenEnded = this.seenEnded;
    copy.seenLostSince = this.seenLostSince;
    copy.seenLostIn = this.seenLostIn;
    copy.fencedAt = this.fencedAt;
    copy.doubtedNodes = this.doubtedNodes;
    copy.unprovenOn = this.unprovenOn;
    copy.givenUp = this.givenUp;
    copy.restarts = this.restarts;
    copy.ownRestarts = this.ownRestarts;
    copy.spareRequeues = this.spareRequeues;
    copy.strangeRestart = this.strangeRestart;
    copy.holdSeen = this.holdSeen;
    copy.newestHold = this.newestHold;
    copy.excused = this.excused;
    return copy;
  }
}
