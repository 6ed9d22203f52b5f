import type { PortRequest, Result } from '../../src/drive/requests.js';
import type { Ref, SchedulerObject } from '../../src/objects.js';
import type { OperationExit } from '../../src/operate/operation.js';
import type { Fact, FactOf } from '../../src/record/facts.js';
import type { Header } from '../../src/record/header.js';
import type { CallKind, TerminalState } from '../../src/record/job.js';
import type { Instant } from '../../src/time.js';
import type { Witness } from '../world/actor.js';
import type { Scheduler } from '../world/scheduler.js';
import { ObjectNotes } from './object-notes.js';

/** A committed call that has no reply in the record. */
export interface OpenCall {
  readonly number: number;
  readonly kind: CallKind;
  readonly ref: Ref;
  readonly instance: number;
  /** Worked out from its deadline: the fact's own `expires` is not taken on trust. */
  readonly until: Instant;
}

/** What the ledger needs of its surroundings. A record alone has no scheduler to show. */
export interface Surroundings {
  readonly now: Instant;
  readonly store: { readonly job: { readonly header: Header } };
  readonly scheduler?: Scheduler;
}

const NONE: readonly never[] = [];

/** The invariants' own reading of the raw facts. It shares no code with the fold, and so none of its mistakes. */
export class Ledger {
  submission = 0;
  /** Of the latest submission: its attempts that were not answered busy, and those refused. */
  attempts = 0;
  refusals = 0;
  canonical: Ref | undefined = undefined;
  abandoned = false;
  /** A submission is owed whatever the plan says: the first, or after a person's resubmit or abandon. */
  owed = true;
  triggerKey = '';
  firings: readonly number[] = NONE;
  hold: number | undefined = undefined;
  recoveryHold: 'for-a-person' | 'for-cessation' | undefined = undefined;
  outcome: 'succeeded' | 'failed' | undefined = undefined;
  cancelled = false;
  /** A sweep was recorded after every requeue call had expired. */
  swept = false;
  settled = false;
  calls: readonly OpenCall[] = NONE;
  /** Whether a person was told of these, for the latest submission. */
  toldOfUnresolved = false;
  toldOfRecoveryHold = false;
  toldOfAdminHold = false;
  /** A receipt has promised that no object up to this serial will be live again. */
  cleanedUpTo = 0;
  notes: ObjectNotes[] = [];

  get terminal(): TerminalState | undefined {
    return this.outcome ?? (this.cancelled ? 'cancelled' : undefined);
  }

  notesOn(ref: Ref): ObjectNotes {
    for (const notes of this.notes) if (notes.ref === ref) return notes;
    const notes = new ObjectNotes(ref);
    this.notes.push(notes);
    return notes;
  }

  /** A person has taken the risk of a second writer beside this object's process. */
  excuse(ref: Ref): void {
    this.notesOn(ref).excused = true;
  }

  written(fact: Fact, around: Surroundings): void {
    switch (fact.kind) {
      case 'observe':
        this.observed(fact.object, fact.findAt, around.store.job.header);
        break;
      case 'authorize':
        this.authorized(fact, around.scheduler);
        break;
      case 'attempt':
        this.attempts++;
        break;
      case 'reply':
        if (fact.to === 'call') this.close(fact.call);
        else if (fact.submission === this.submission && fact.answer.result === 'busy') this.attempts--;
        else if (fact.submission === this.submission && fact.answer.result === 'refused') this.refusals++;
        break;
      case 'canonical':
        this.canonical = fact.ref;
        this.notesOn(fact.ref).chosen = true;
        break;
      case 'opening':
        this.notesOn(fact.ref).opened = true;
        break;
      case 'hold-placed':
        this.held(fact);
        break;
      case 'hold-call':
      case 'requeue-call':
      case 'restore-call':
        this.called(fact, around);
        break;
      case 'hold-refused':
        this.close(fact.call);
        if (this.hold === fact.instance) this.hold = undefined;
        break;
      case 'hold-released':
        this.hold = undefined;
        break;
      case 'requeue-intent':
        if (fact.force) this.excuse(fact.ref);
        break;
      case 'cessation':
        if (fact.ceased && fact.ref === this.canonical && this.recoveryHold === 'for-cessation')
          this.recoveryHold = undefined;
        break;
      case 'resubmit':
        this.recoveryHold = undefined;
        this.owed = true;
        if (this.canonical !== undefined) this.excuse(this.canonical);
        break;
      case 'abandon':
        this.abandoned = true;
        this.owed = true;
        break;
      case 'cancel':
      case 'outcome':
        if (fact.kind === 'cancel') this.cancelled = true;
        else if (!this.terminal) this.outcome = fact.outcome;
        this.hold = undefined;
        this.recoveryHold = undefined;
        break;
      case 'escalate':
        this.toldOfUnresolved ||= fact.escalation.kind === 'unresolved-submission';
        this.toldOfRecoveryHold ||= fact.escalation.kind === 'recovery-hold' || fact.escalation.kind === 'lost';
        this.toldOfAdminHold ||= fact.escalation.kind === 'admin-hold';
        break;
      case 'stop-job':
        this.swept = !this.calls.some(({ kind, until }) => kind === 'requeue' && fact.at < until);
        break;
      case 'settled':
        this.settled = true;
        break;
      default:
    }
  }

  landed(request: PortRequest, result: Result): void {
    if (request.kind !== 'hold' || result.kind !== 'done') return;
    const notes = this.notesOn(request.ref);
    notes.newestHold = Math.max(notes.newestHold, request.instance);
  }

  returned(exit: OperationExit, { objectsThen }: Witness): void {
    if (exit.kind === 'cancelled' && exit.receipt.cleanupComplete)
      this.cleanedUpTo = Math.max(this.cleanedUpTo, objectsThen);
  }

  /** Remembers how executions ended, since the scheduler forgets. */
  look(scheduler: Scheduler): void {
    for (const { ref, endedBy } of scheduler.objects) if (endedBy !== 0) this.notesOn(ref).endedBy |= endedBy;
  }

  private observed(object: SchedulerObject, findAt: Instant, { nodeLossWindow }: Header): void {
    if (object.foreign) return;
    const notes = this.notesOn(object.ref);
    if (!notes.sighted(object, findAt, nodeLossWindow) || !notes.givenUp) return;
    notes.givenUp = false;
    if (object.ref !== this.canonical) return;
    this.recoveryHold = undefined;
    this.toldOfRecoveryHold = false;
    this.owed = false;
  }

  private authorized({ submission, triggerKey, rule }: FactOf<'authorize'>, scheduler: Scheduler | undefined): void {
    this.submission = submission;
    this.triggerKey = triggerKey;
    this.attempts = 0;
    this.refusals = 0;
    this.canonical = undefined;
    this.abandoned = false;
    this.owed = false;
    this.toldOfUnresolved = false;
    this.toldOfRecoveryHold = false;
    this.toldOfAdminHold = false;
    this.fire(rule);
    this.notes = this.notes.filter(
      ({ ref }) => scheduler?.find(ref) || scheduler?.zombies.some((zombie) => zombie.ref === ref),
    );
  }

  private held(fact: FactOf<'hold-placed'>): void {
    if (fact.operation !== undefined) {
      this.hold = fact.hold.instance;
      return;
    }
    const { awaitsCessation, rule, cause } = fact.hold;
    this.recoveryHold = awaitsCessation ? 'for-cessation' : 'for-a-person';
    if (!awaitsCessation) this.fire(rule);
    if (cause === 'lost' && this.canonical !== undefined) this.notesOn(this.canonical).giveUp(fact.findAt);
  }

  private called(fact: FactOf<'hold-call' | 'requeue-call' | 'restore-call'>, { now, store }: Surroundings): void {
    const call: OpenCall = {
      number: fact.call,
      kind: fact.kind === 'hold-call' ? fact.op : fact.kind === 'requeue-call' ? 'requeue' : 'restore',
      ref: fact.ref,
      instance: fact.kind === 'hold-call' ? fact.instance : 0,
      until: fact.deadline + store.job.header.callBound,
    };
    // Skew is part of the bound, so a call is over for everyone once any actor's clock has passed its expiry.
    const outlasted = Math.max(now, fact.findAt);
    this.calls = [...this.calls.filter(({ until }) => outlasted < until), call];
  }

  private close(number: number | undefined): void {
    this.calls = this.calls.filter((call) => call.number !== number);
  }

  private fire(rule: number | undefined): void {
    if (rule === undefined) return;
    const firings = [...this.firings];
    while (firings.length <= rule) firings.push(0);
    this.firings = firings.with(rule, (firings[rule] as number) + 1);
  }

  copy(): Ledger {
    const copy = new Ledger();
    copy.submission = this.submission;
    copy.attempts = this.attempts;
    copy.refusals = this.refusals;
    copy.canonical = this.canonical;
    copy.abandoned = this.abandoned;
    copy.owed = this.owed;
    copy.triggerKey = this.triggerKey;
    copy.firings = this.firings;
    copy.hold = this.hold;
    copy.recoveryHold = this.recoveryHold;
    copy.outcome = this.outcome;
    copy.cancelled = this.cancelled;
    copy.swept = this.swept;
    copy.settled = this.settled;
    copy.calls = this.calls;
    copy.toldOfUnresolved = this.toldOfUnresolved;
    copy.toldOfRecoveryHold = this.toldOfRecoveryHold;
    copy.toldOfAdminHold = this.toldOfAdminHold;
    copy.cleanedUpTo = this.cleanedUpTo;
    for (const notes of this.notes) copy.notes.push(notes.copy());
    return copy;
  }
}
