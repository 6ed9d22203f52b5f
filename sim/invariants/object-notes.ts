import type { Ref, SchedulerObject } from '../../src/objects.js';
import type { Duration, Instant } from '../../src/time.js';

/** What the ledger keeps of one object. */
export class ObjectNotes {
  /** It has a canonical decision, and an opening one. */
  chosen = false;
  opened = false;
  /** The causes that really ended its executions, as `causeBit`s. */
  endedBy = 0;
  /** The exit code of the first end that the record saw. */
  exitCode: number | undefined = undefined;
  seenEnded = false;
  seenAt: Instant | undefined = undefined;
  seenLostSince: Instant | undefined = undefined;
  fenced = false;
  /** A recovery hold took it for lost. */
  givenUp = false;
  /** The newest hold instance that the record saw on it, and the newest that really was put on it. */
  holdSeen = 0;
  newestHold = 0;
  excused = false;

  constructor(readonly ref: Ref) {}

  /** Returns false for a sighting that is older than the last. */
  sighted(object: SchedulerObject, findAt: Instant, nodeLossWindow: Duration): boolean {
    if (this.seenAt !== undefined && findAt < this.seenAt) return false;
    const ended = object.state === 'ended';
    this.seenAt = findAt;
    this.holdSeen = Math.max(this.holdSeen, object.holdInstance ?? 0);
    this.seenLostSince = !ended && object.cause === 'node-loss' ? (this.seenLostSince ?? findAt) : undefined;
    this.fenced ||= this.seenLostSince !== undefined && findAt - this.seenLostSince >= nodeLossWindow;
    if (ended && !this.seenEnded) this.exitCode = object.exitCode;
    this.seenEnded ||= ended;
    return true;
  }

  giveUp(findAt: Instant): void {
    this.givenUp = true;
    this.seenAt = findAt;
  }

  copy(): ObjectNotes {
    const copy = new ObjectNotes(this.ref);
    copy.chosen = this.chosen;
    copy.opened = this.opened;
    copy.endedBy = this.endedBy;
    copy.exitCode = this.exitCode;
    copy.seenEnded = this.seenEnded;
    copy.seenAt = this.seenAt;
    copy.seenLostSince = this.seenLostSince;
    copy.fenced = this.fenced;
    copy.givenUp = this.givenUp;
    copy.holdSeen = this.holdSeen;
    copy.newestHold = this.newestHold;
    copy.excused = this.excused;
    return copy;
  }
}
