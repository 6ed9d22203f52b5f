import type { EndCause, SchedulerObject } from '../../src/core/objects.js';
import type { Fact, FactOf } from '../../src/core/record/facts.js';
import type { Header } from '../../src/core/record/header.js';
import type { Instant } from '../../src/core/time.js';
import type { OpenCall } from '../world/actor.js';
import type { Scheduler } from '../world/scheduler.js';
import type { Ledger } from './ledger.js';
import { MOST_SILENT_OPENINGS } from './rules.js';
import { SubmissionNotes } from './submission-notes.js';
import { isStepForward } from './waiting-step.js';

/** What the ledger needs of its surroundings. A record alone has no scheduler to show. */
export interface Surroundings {
  readonly now: Instant;
  readonly store: { readonly job: { readonly header: Header } };
  readonly scheduler?: Scheduler;
}

/** `execution` tells apart the executions that its writer's Find could have shown. */
export function noteFact(ledger: Ledger, fact: Fact, around: Surroundings, execution: number): void {
  if (ledger.waitingStep && isStepForward(ledger.waitingStep, fact.kind)) ledger.waitingStep = undefined;
  switch (fact.kind) {
    case 'observe':
      observed(ledger, fact, execution, around.store.job.header);
      break;
    case 'authorize':
      authorized(ledger, fact, around.scheduler);
      break;
    case 'attempt': {
      const latest = ledger.editLatest();
      latest.attempts++;
      latest.firstAttemptAt ??= fact.at;
      latest.busyAt = undefined;
      ledger.unresolved = [...ledger.unresolved, fact];
      break;
    }
    case 'reply':
      if (fact.to === 'call') close(ledger, fact.call, fact.at);
      else startAnswered(ledger, fact);
      break;
    case 'canonical': {
      const notes = ledger.notesOn(fact.ref);
      ledger.canonical = fact.ref;
      notes.chosenFor = fact.submission;
      if (notes.seenEnded) ledger.editLatest().end = notes.endSeen;
      break;
    }
    case 'opening': {
      const latest = ledger.editLatest();
      latest.openings = Math.min(latest.openings + 1, MOST_SILENT_OPENINGS);
      latest.openedAt = fact.at;
      ledger.notesOn(fact.ref).opened = true;
      break;
    }
    case 'hold-placed':
      held(ledger, fact);
      break;
    case 'hold-call':
    case 'requeue-call':
    case 'restore-call':
      called(ledger, fact, around);
      break;
    case 'hold-refused':
      close(ledger, fact.call, fact.at);
      if (ledger.hold !== fact.instance) break;
      ledger.personsHold = undefined;
      ledger.refusedHolds = [...ledger.refusedHolds, fact];
      break;
    case 'hold-released':
      ledger.personsHold = undefined;
      break;
    case 'requeue-intent':
      ledger.editLatest().wantsRequeue = true;
      if (fact.force) ledger.excuseRestart(fact.ref);
      break;
    case 'cessation':
      if (fact.ref === ledger.canonical && ledger.recoveryHold === 'for-cessation') askedAbout(ledger, fact);
      break;
    case 'resubmit':
      ledger.recoveryHold = undefined;
      ledger.owed = true;
      ledger.editLatest().resubmitted = true;
      if (ledger.canonical !== undefined) ledger.notesOn(ledger.canonical).excused = 'successor';
      break;
    case 'abandon':
      ledger.abandoned = true;
      ledger.owed = true;
      break;
    case 'cancel':
    case 'conclude':
    case 'outcome':
      ended(ledger, fact);
      break;
    case 'escalate': {
      const { kind, subject } = fact.escalation;
      ledger.noteTold(fact.escalation);
      ledger.undelivered = [fact.escalation, ...ledger.undelivered];
      if (kind === 'hold-refused')
        ledger.refusedHolds = ledger.refusedHolds.filter(({ instance }) => subject !== `hold ${instance}`);
      break;
    }
    case 'delivered': {
      const { kind, subject } = fact.escalation;
      ledger.undelivered = ledger.undelivered.filter((other) => other.kind !== kind || other.subject !== subject);
      break;
    }
    case 'retire':
      ledger.notesOn(fact.ref).retired = true;
      break;
    case 'verified-stopped':
      ledger.notesOn(fact.ref).verified = true;
      break;
    case 'stop-job':
      ledger.swept = fact.at < ledger.requeuesExpire ? 'early' : 'for-good';
      break;
    case 'settled':
      ledger.settled = true;
      break;
    default:
      fact satisfies never;
  }
}

function observed(ledger: Ledger, { object, findAt }: FactOf<'observe'>, execution: number, header: Header): void {
  const notes = ledger.notesOn(object.ref);
  const before = notes.seen;
  if (ledger.settled && before?.state === 'ended' && object.state !== 'ended') return;
  if (!notes.sighted(object, findAt) || object.foreign) return;
  resolve(ledger, object);
  notes.noteLoss(before, execution, header.nodeLossWindow);
  notes.noteNodes(object, !ledger.cancelled);
  notes.noteRestarts(object, ledger.requeuesExpire <= findAt);
  if (object.ref !== ledger.canonical) return;
  if (notes.givenUp) {
    notes.givenUp = false;
    ledger.recoveryHold = undefined;
    ledger.owed = false;
    Object.assign(ledger.editLatest(), { end: undefined, resubmitted: false, askedAt: undefined, ceased: false });
  }
  noteGate(ledger, object);
  if (object.state === 'ended' && !ledger.latest.end) ledger.editLatest().end = notes.endSeen;
}

function noteGate(ledger: Ledger, { state, adminHold }: SchedulerObject): void {
  const isPast = state === 'queued' || state === 'running';
  if (ledger.latest.seenPastGate ? state !== 'gated' || !adminHold : !isPast) return;
  const latest = ledger.editLatest();
  latest.seenPastGate = isPast;
  latest.openings = 0;
}

function resolve(ledger: Ledger, { submission, attempt }: { submission: number; attempt: number }): void {
  if (ledger.unresolved.length === 0) return;
  ledger.unresolved = ledger.unresolved.filter((other) => other.submission !== submission || other.attempt !== attempt);
}

function startAnswered(ledger: Ledger, fact: FactOf<'reply'> & { to: 'start' }): void {
  const { answer, at } = fact;
  resolve(ledger, fact);
  if (answer.result === 'done') {
    ledger.notesOn(answer.ref).recorded = true;
  } else if (fact.submission === ledger.submission) {
    const latest = ledger.editLatest();
    latest.refusal = { words: answer.reason, at };
    if (answer.result === 'busy') latest.busyAt = at;
    latest[answer.result === 'busy' ? 'busy' : 'refusals']++;
  }
}

function authorized(ledger: Ledger, fact: FactOf<'authorize'>, scheduler: Scheduler | undefined): void {
  if (fact.cause) missed(ledger, fact.cause, fact.findAt);
  ledger.submission = fact.submission;
  ledger.triggerKey = fact.triggerKey;
  ledger.latest = new SubmissionNotes();
  ledger.canonical = undefined;
  ledger.abandoned = false;
  ledger.owed = false;
  fire(ledger, fact.rule);
  ledger.forgetEarlier(scheduler);
}

/** For a decision on an end that no sighting showed. */
function missed(ledger: Ledger, cause: EndCause, findAt: Instant): void {
  if (ledger.canonical === undefined || ledger.latest.end) return;
  ledger.editLatest().end = { cause, exitCode: undefined, at: findAt, isInDoubt: true };
  ledger.notesOn(ledger.canonical).missed(findAt, cause === 'lost');
}

function held(ledger: Ledger, fact: FactOf<'hold-placed'>): void {
  if (!ledger.personsHold && !ledger.recoveryHold) ledger.timesHeld++;
  if (fact.operation !== undefined) {
    ledger.personsHold = fact.hold;
    ledger.holdsPlaced++;
    return;
  }
  const { awaitsCessation, rule, cause } = fact.hold;
  const latest = ledger.editLatest();
  latest.lastHold = fact.hold;
  latest.recoveryHolds++;
  ledger.recoveryHold = awaitsCessation ? 'for-cessation' : 'for-a-person';
  if (!awaitsCessation) fire(ledger, rule);
  missed(ledger, cause, fact.findAt);
}

function askedAbout(ledger: Ledger, { ref, ceased, at }: FactOf<'cessation'>): void {
  const latest = ledger.editLatest();
  latest.askedAt = at;
  latest.ceased = ceased;
  if (!ceased) return;
  ledger.recoveryHold = undefined;
  ledger.notesOn(ref).unprovenOn = [];
}

function ended(ledger: Ledger, fact: FactOf<'cancel' | 'conclude' | 'outcome'>): void {
  if (fact.kind === 'cancel') {
    ledger.cause ??= 'cancelled';
    ledger.cancelled = true;
    ledger.endedAt = fact.at;
  } else if (!ledger.terminal) {
    ledger.outcome = fact.outcome;
    if (fact.kind === 'conclude') ledger.concludedBy = fact.by;
    ledger.cause = fact.kind === 'outcome' ? fact.cause : 'lost';
    ledger.endedAt = fact.at;
  }
  ledger.personsHold = undefined;
  ledger.recoveryHold = undefined;
}

function called(
  ledger: Ledger,
  fact: FactOf<'hold-call' | 'requeue-call' | 'restore-call'>,
  { now, store }: Surroundings,
): void {
  const call: OpenCall = {
    number: fact.call,
    kind: fact.kind === 'hold-call' ? fact.op : fact.kind === 'requeue-call' ? 'requeue' : 'restore',
    ref: fact.ref,
    instance: fact.kind === 'hold-call' ? fact.instance : 0,
    until: fact.deadline + store.job.header.callBound,
  };
  // Skew is part of the bound, so a call is over for everyone once any actor's clock has passed its expiry.
  const outlasted = Math.max(now, fact.findAt);
  ledger.calls = [...ledger.calls.filter(({ until }) => outlasted < until), call];
  if (call.kind !== 'requeue') return;
  ledger.requeuesExpire = Math.max(ledger.requeuesExpire, call.until);
  ledger.editLatest().wantsRequeue = false;
  ledger.notesOn(fact.ref).spareRequeues++;
}

function close(ledger: Ledger, number: number | undefined, at: Instant): void {
  if (number === undefined) return;
  ledger.calls = ledger.calls.filter((call) => call.number !== number);
  ledger.repliedAt = Math.max(ledger.repliedAt, at);
}

function fire(ledger: Ledger, rule: number | undefined): void {
  if (rule === undefined) return;
  const firings = [...ledger.firings];
  while (firings.length <= rule) firings.push(0);
  ledger.firings = firings.with(rule, (firings[rule] as number) + 1);
}
