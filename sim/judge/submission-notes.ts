import type { EndCause } from '../../src/core/objects.js';
import type { RecoveryHold } from '../../src/core/record/facts.js';
import type { Instant } from '../../src/core/time.js';

/** The end of a canonical execution, as the record first had it. */
export interface NotedEnd {
  readonly cause: EndCause;
  readonly exitCode: number | undefined;
  /** A rule's back-off counts from here. */
  readonly at: Instant;
  /** Nothing showed that its processes had died with it. */
  readonly isInDoubt: boolean;
}

/** What the ledger keeps of the latest submission. */
export class SubmissionNotes {
  /** Its attempts, and how many of them were answered busy or refused. */
  attempts = 0;
  busy = 0;
  refusals = 0;
  firstAttemptAt: Instant | undefined = undefined;
  /** When a start was answered busy, until the next attempt. */
  busyAt: Instant | undefined = undefined;
  /** The scheduler's latest words against a start. */
  refusal: { readonly words: string; readonly at: Instant } | undefined = undefined;
  /** The canonical object was seen queued or running, and has not been seen gated by an administrator since. */
  seenPastGate = false;
  /** Openings of it since then, counted up to `MOST_SILENT_OPENINGS`, and when the last of them was. */
  openings = 0;
  openedAt: Instant = 0;
  /** A person has asked for a requeue, and no call has been made for it. */
  wantsRequeue = false;
  end: NotedEnd | undefined = undefined;
  recoveryHolds = 0;
  /** The last recovery hold, which may have ended. */
  lastHold: RecoveryHold | undefined = undefined;
  /** A person ended that hold. */
  resubmitted = false;
  /** When `ceased` was last asked about its object, and the answer. */
  askedAt: Instant | undefined = undefined;
  ceased = false;

  /** A busy answer costs no attempt. */
  get attemptsSpent(): number {
    return this.attempts - this.busy;
  }

  copy(): SubmissionNotes {
    const copy = new SubmissionNotes();
    copy.attempts = this.attempts;
    copy.busy = this.busy;
    copy.refusals = this.refusals;
    copy.firstAttemptAt = this.firstAttemptAt;
    copy.busyAt = this.busyAt;
    copy.refusal = this.refusal;
    copy.seenPastGate = this.seenPastGate;
    copy.openings = this.openings;
    copy.openedAt = this.openedAt;
    copy.wantsRequeue = this.wantsRequeue;
    copy.end = this.end;
    copy.recoveryHolds = this.recoveryHolds;
    copy.lastHold = this.lastHold;
    copy.resubmitted = this.resubmitted;
    copy.askedAt = this.askedAt;
    copy.ceased = this.ceased;
    return copy;
  }
}
