import type { Cause } from '../objects.js';
import type { Instant } from '../time.js';
import { chainOf, type Draft, itemsOf, withRow } from './collections.js';
import { draftLatest, draftObject, transition } from './draft.js';
import { type Escalation, escalationKey, type Fact } from './facts.js';
import { foldCall, foldCallReply } from './fold-calls.js';
import { endBackendHold, foldCessation, foldHoldPlaced, foldHoldRefused, foldResubmit } from './fold-holds.js';
import { foldCanonical, foldObserve } from './fold-objects.js';
import { foldAttempt, foldAuthorize, foldOpening, foldStartReply } from './fold-submissions.js';
import type { Header } from './header.js';
import { draftJob, isTerminal, type Job, newJob, type TerminalState } from './job.js';

/** The job after one more fact. The old job stays as it was. */
export function fold(before: Job, fact: Fact): Job {
  const job = draftJob(before);
  job.revision++;
  apply(job, fact);
  return job;
}

export function foldRecord(header: Header, facts: readonly Fact[]): Job {
  return facts.reduce(fold, newJob(header));
}

function apply(job: Draft<Job>, fact: Fact): void {
  switch (fact.kind) {
    case 'observe':
      foldObserve(job, fact);
      break;
    case 'authorize':
      foldAuthorize(job, fact);
      break;
    case 'attempt':
      foldAttempt(job, fact);
      break;
    case 'reply':
      if (fact.to === 'start') foldStartReply(job, fact);
      else foldCallReply(job, fact.call, fact.at);
      break;
    case 'canonical':
      foldCanonical(job, fact);
      break;
    case 'opening':
      foldOpening(job, fact);
      break;
    case 'retire':
      draftObject(job, fact.ref).retired = true;
      break;
    case 'stop-job':
      job.sweptAt = fact.at;
      break;
    case 'hold-placed':
      foldHoldPlaced(job, fact);
      if (fact.operation !== undefined) noteOperation(job, fact.operation);
      break;
    case 'hold-call':
    case 'requeue-call':
    case 'restore-call':
      foldCall(job, fact);
      break;
    case 'hold-refused':
      foldHoldRefused(job, fact);
      break;
    case 'cessation':
      foldCessation(job, fact);
      break;
    case 'verified-stopped':
      draftObject(job, fact.ref).verifiedStopped = true;
      break;
    case 'outcome':
      finish(job, fact.outcome, fact.cause, fact.at);
      job.outcome = { state: fact.outcome, cause: fact.cause, at: fact.at };
      break;
    case 'escalate':
      foldEscalate(job, fact.escalation);
      break;
    case 'delivered':
      foldDelivered(job, fact.escalation);
      break;
    case 'settled':
      job.settled = true;
      break;
    case 'hold-released':
      endBackendHold(job);
      noteOperation(job, fact.operation);
      break;
    case 'requeue-intent':
      job.requeueIntent = fact.ref;
      noteOperation(job, fact.operation);
      break;
    case 'resubmit':
      foldResubmit(job);
      noteOperation(job, fact.operation);
      break;
    case 'conclude':
      finish(job, fact.outcome, 'lost', fact.at);
      job.outcome = { state: fact.outcome, cause: 'lost', at: fact.at, statedBy: fact.by };
      noteOperation(job, fact.operation);
      break;
    case 'abandon':
      draftLatest(job, job.latest).abandoned = true;
      noteOperation(job, fact.operation);
      break;
    case 'cancel':
      finish(job, 'cancelled', 'cancelled', fact.at);
      job.cancelledAt = fact.at;
      break;
    default:
      throw new TypeError(`unknown fact: ${JSON.stringify(fact satisfies never)}`);
  }
}

/** The first terminal state stands. */
function finish(job: Draft<Job>, state: TerminalState, cause: Cause, at: Instant): void {
  if (isTerminal(job)) return;
  transition(job, state, cause, at);
  job.backendHold = undefined;
  job.recoveryHold = undefined;
  job.requeueIntent = undefined;
}

function noteOperation(job: Draft<Job>, key: string): void {
  job.operations = withRow(job.operations, { key });
}

function foldEscalate(job: Draft<Job>, escalation: Escalation): void {
  job.escalations = withRow(job.escalations, { key: escalationKey(escalation), escalation });
  job.undelivered = { first: escalation, rest: job.undelivered };
  // Refusals are escalated oldest first.
  if (escalation.kind === 'hold-refused') job.refusedHolds = job.refusedHolds.slice(1);
}

function foldDelivered(job: Draft<Job>, { kind, subject }: Escalation): void {
  job.undelivered = chainOf(itemsOf(job.undelivered).filter((each) => each.kind !== kind || each.subject !== subject));
}
