import type { Cause, Ref } from '../../src/core/objects.js';
import type { OperationExit } from '../../src/core/operate/operation.js';
import type { BackendHold, Escalation } from '../../src/core/record/facts.js';
import type { TerminalState, UnresolvedAttempt } from '../../src/core/record/job.js';
import type { PortRequest, Result } from '../../src/core/requests.js';
import type { Instant } from '../../src/core/time.js';
import type { OpenCall, Witness } from '../world/actor.js';
import type { Scheduler } from '../world/scheduler.js';
import { LedgerIndex, MOST_UNINDEXED } from './ledger-index.js';
import { ObjectNotes } from './object-notes.js';
import { SubmissionNotes } from './submission-notes.js';
import type { WaitingStep } from './waiting-step.js';

const NONE: readonly never[] = [];
const NEVER_LEASED = { holder: undefined, epoch: 0 };
const NO_SUBMISSION = new SubmissionNotes();

/**
 * The invariants' own reading of the raw facts, which `note-fact.ts` writes. It shares no code with the fold, and so
 * none of its mistakes.
 */
export class Ledger {
  submission = 0;
  /** Copies of the ledger share it, so it is changed only through `editLatest`. */
  latest: Readonly<SubmissionNotes> = NO_SUBMISSION;
  canonical: Ref | undefined = undefined;
  abandoned = false;
  /** A submission is owed whatever the plan says: the first, or after a person's resubmit or abandon. */
  owed = true;
  triggerKey = '';
  firings: readonly number[] = NONE;
  /** Attempts, of any submission, with no definite reply and no object seen. */
  unresolved: readonly UnresolvedAttempt[] = NONE;
  personsHold: BackendHold | undefined = undefined;
  holdsPlaced = 0;
  /** How often a hold was placed on the job while none was in force. */
  timesHeld = 0;
  /** Those that nobody has been told of. */
  refusedHolds: readonly { readonly instance: number; readonly reason: string }[] = NONE;
  recoveryHold: 'for-a-person' | 'for-cessation' | undefined = undefined;
  outcome: 'succeeded' | 'failed' | undefined = undefined;
  /** That of the outcome, or else of the cancel. */
  cause: Cause | undefined = undefined;
  concludedBy: string | undefined = undefined;
  cancelled = false;
  /** When the job was cancelled or, with no cancel, had its outcome. */
  endedAt: Instant | undefined = undefined;
  /** An early sweep is one from before the last requeue call expired. */
  swept: 'never' | 'early' | 'for-good' = 'never';
  settled = false;
  calls: readonly OpenCall[] = NONE;
  /** When the last reply to any of them was taken. To a clock that is behind this, the call may seem to go on. */
  repliedAt: Instant = 0;
  /** When the last requeue call expires, replied to or not. */
  requeuesExpire: Instant = 0;
  /** Oldest first. */
  told: readonly Escalation[] = NONE;
  /** Newest first. */
  undelivered: readonly Escalation[] = NONE;
  /** Who was last given the lease, and in which epoch. The holder is undefined once it is released. */
  lease: { readonly holder: string | undefined; readonly epoch: number } = NEVER_LEASED;
  leaseUntil: Instant = 0;
  /** Forgotten whenever something other than a call could be what holds it up. */
  waitingStep: WaitingStep | undefined = undefined;
  /** A receipt has promised that no object up to this serial will be live again. */
  cleanedUpTo = 0;
  notes: ObjectNotes[] = [];
  private index: LedgerIndex | undefined = undefined;

  get terminal(): TerminalState | undefined {
    return this.outcome ?? (this.cancelled ? 'cancelled' : undefined);
  }

  /** The instance of a person's hold that is in force. */
  get hold(): number | undefined {
    return this.personsHold?.instance;
  }

  editLatest(): SubmissionNotes {
    const latest = this.latest.copy();
    this.latest = latest;
    return latest;
  }

  notesOn(ref: Ref): ObjectNotes {
    const { notes: all } = this;
    if (all.length > MOST_UNINDEXED) return this.indexedNotesOn(ref);
    for (let index = all.length - 1; index >= 0; index--) {
      const notes = all[index] as ObjectNotes;
      if (notes.ref === ref) return notes;
    }
    const notes = new ObjectNotes(ref);
    all.push(notes);
    return notes;
  }

  private indexedNotesOn(ref: Ref): ObjectNotes {
    if (!this.index) {
      this.index = new LedgerIndex(this.notes, this.told);
      this.told = this.index.told;
    }
    const known = this.index.notesOn(ref);
    if (known) return known;
    const notes = new ObjectNotes(ref);
    this.notes.push(notes);
    this.index.addNotes(notes);
    return notes;
  }

  /** Forgets the truth of the objects that are gone. What a record alone is judged by concerns no earlier object. */
  forgetEarlier(scheduler: Scheduler | undefined): void {
    if (!scheduler) {
      this.notes = [];
      this.index = undefined;
      return;
    }
    for (const notes of this.index?.touched ?? this.notes) {
      if (scheduler.find(notes.ref) || scheduler.zombies.some(({ ref }) => ref === notes.ref)) continue;
      notes.forgetTruth();
      this.index?.touched.delete(notes);
    }
  }

  noteTold(escalation: Escalation): void {
    if (this.index) this.index.addTold(escalation);
    else this.told = [...this.told, escalation];
  }

  /** The objects that could have run, and of which the record cannot say that nothing is left. */
  objectsInDoubt(): ObjectNotes[] {
    return this.notes.filter(
      ({ chosen, unprovenOn, isLastSeenLive }) => chosen && (unprovenOn.length > 0 || isLastSeenLive),
    );
  }

  hasTold(kind: Escalation['kind'], subject: string): boolean {
    if (this.index) return this.index.hasTold(kind, subject);
    return this.told.some((escalation) => escalation.kind === kind && escalation.subject === subject);
  }

  hasToldOfBlock(ref: Ref): boolean {
    return this.told.some(({ kind, subject }) => kind === 'blocked' && `${subject} `.includes(`object ${ref} `));
  }

  /** A person has taken the risk that this object restarts beside its old process. */
  excuseRestart(ref: Ref): void {
    const notes = this.notesOn(ref);
    if (notes.excused === 'not') notes.excused = 'restart';
  }

  landed(request: PortRequest, result: Result, now: Instant): void {
    if (result.kind === 'leased') {
      if (result.lease.holder !== this.lease.holder) this.lease = result.lease;
      if (request.kind === 'acquire') this.leaseUntil = now + request.duration;
    } else if (result.kind !== 'done') {
      return;
    } else if (request.kind === 'release-lease') {
      if (request.lease.epoch === this.lease.epoch) this.lease = { holder: undefined, epoch: this.lease.epoch };
    } else if (request.kind === 'hold') {
      const notes = this.notesOn(request.ref);
      notes.newestHold = Math.max(notes.newestHold, request.instance);
    }
  }

  returned(exit: OperationExit, { objectsThen }: Witness): void {
    if (exit.kind === 'cancelled' && exit.receipt.cleanupComplete)
      this.cleanedUpTo = Math.max(this.cleanedUpTo, objectsThen);
  }

  /** Remembers how executions ended, since the scheduler forgets. */
  look(scheduler: Scheduler): void {
    for (const { ref, endedBy } of scheduler.objects) if (endedBy !== 0) this.notesOn(ref).endedBy |= endedBy;
  }

  copy(): Ledger {
    const copy = new Ledger();
    copy.submission = this.submission;
    copy.latest = this.latest;
    copy.canonical = this.canonical;
    copy.abandoned = this.abandoned;
    copy.owed = this.owed;
    copy.triggerKey = this.triggerKey;
    copy.firings = this.firings;
    copy.unresolved = this.unresolved;
    copy.personsHold = this.personsHold;
    copy.holdsPlaced = this.holdsPlaced;
    copy.timesHeld = this.timesHeld;
    copy.refusedHolds = this.refusedHolds;
    copy.recoveryHold = this.recoveryHold;
    copy.outcome = this.outcome;
    copy.cause = this.cause;
    copy.concludedBy = this.concludedBy;
    copy.cancelled = this.cancelled;
    copy.endedAt = this.endedAt;
    copy.swept = this.swept;
    copy.settled = this.settled;
    copy.calls = this.calls;
    copy.repliedAt = this.repliedAt;
    copy.requeuesExpire = this.requeuesExpire;
    copy.told = this.index ? [...this.told] : this.told;
    copy.undelivered = this.undelivered;
    copy.lease = this.lease;
    copy.leaseUntil = this.leaseUntil;
    copy.waitingStep = this.waitingStep;
    copy.cleanedUpTo = this.cleanedUpTo;
    for (const notes of this.notes) copy.notes.push(notes.copy());
    return copy;
  }
}
