import { lookUp } from '../../../src/core/record/collections.js';
import type { Job } from '../../../src/core/record/job.js';
import { askNotBefore } from '../../judge/due/recovering.js';
import { openNotBefore, startNotBefore } from '../../judge/due/submitting.js';
import type { Ledger } from '../../judge/ledger.js';
import type { ObjectNotes } from '../../judge/object-notes.js';
import { TIME_TO_SEND } from '../../judge/rules.js';
import type { SubmissionNotes } from '../../judge/submission-notes.js';
import { causeCode, escalationCode, stateCode, stepCode } from '../../world/codes.js';
import type { StateHasher } from '../../world/state-hasher.js';
import { plus } from './hash-job.js';
import type { HashPlan } from './hash-plan.js';
import { DERIVED, HASHED, leftOut, ONLY_SHOWN } from './hash-plan.js';
import { hashOpenCalls } from './hash-requests.js';

// A field is hashed only while it can still matter, and a time only by what falls due from it, as with the fold.
// Where the ledger holds the very object that the fold does, a flag says so, since the fold's is hashed already.

export const LEDGER_PLAN: HashPlan<Ledger> = {
  submission: HASHED,
  latest: HASHED,
  canonical: HASHED,
  abandoned: HASHED,
  owed: HASHED,
  triggerKey: HASHED,
  firings: HASHED,
  unresolved: HASHED,
  personsHold: HASHED,
  holdsPlaced: HASHED,
  refusedHolds: HASHED,
  recoveryHold: HASHED,
  outcome: HASHED,
  cause: HASHED,
  cancelled: HASHED,
  endedAt: HASHED,
  swept: HASHED,
  settled: HASHED,
  calls: HASHED,
  repliedAt: HASHED,
  requeuesExpire: HASHED,
  told: HASHED,
  undelivered: HASHED,
  waitingStep: HASHED,
  cleanedUpTo: HASHED,
  notes: HASHED,
  lease: leftOut("it is the store's, unless an invariant has broken"),
  leaseUntil: leftOut("it is the store's, unless an invariant has broken"),
  timesHeld: leftOut("it is the history's own count, unless an invariant has broken"),
  concludedBy: ONLY_SHOWN,
  terminal: DERIVED,
  hold: DERIVED,
};

export const LATEST_PLAN: HashPlan<SubmissionNotes> = {
  attempts: HASHED,
  busy: HASHED,
  refusals: HASHED,
  firstAttemptAt: HASHED,
  busyAt: HASHED,
  seenPastGate: HASHED,
  openings: HASHED,
  openedAt: HASHED,
  wantsRequeue: HASHED,
  end: HASHED,
  recoveryHolds: HASHED,
  lastHold: HASHED,
  resubmitted: HASHED,
  askedAt: HASHED,
  ceased: HASHED,
  refusal: ONLY_SHOWN,
  attemptsSpent: DERIVED,
};

export const NOTES_PLAN: HashPlan<ObjectNotes> = {
  ref: HASHED,
  recorded: HASHED,
  chosenFor: HASHED,
  opened: HASHED,
  retired: HASHED,
  verified: HASHED,
  endedBy: HASHED,
  seen: HASHED,
  seenAt: HASHED,
  seenEnded: HASHED,
  seenLostSince: HASHED,
  seenLostIn: HASHED,
  fencedAt: HASHED,
  doubtedNodes: HASHED,
  unprovenOn: HASHED,
  givenUp: HASHED,
  restarts: HASHED,
  ownRestarts: HASHED,
  spareRequeues: HASHED,
  strangeRestart: HASHED,
  holdSeen: HASHED,
  newestHold: HASHED,
  excused: HASHED,
  chosen: DERIVED,
  fenced: DERIVED,
  isLastSeenLive: DERIVED,
  isRequeuingItself: DERIVED,
  endSeen: DERIVED,
};

const SWEPT = { never: 0, early: 8, 'for-good': 16 };

/** `executions` is how many have begun. */
export function hashLedger(ledger: Ledger, job: Job, executions: number, hash: StateHasher): void {
  const { hasher } = hash;
  const { waitingStep, terminal } = ledger;
  hasher.word(
    (ledger.abandoned ? 1 : 0) |
      (ledger.owed ? 2 : 0) |
      (ledger.cancelled ? 4 : 0) |
      SWEPT[ledger.swept] |
      (ledger.settled ? 32 : 0) |
      (ledger.recoveryHold ? (ledger.recoveryHold === 'for-a-person' ? 64 : 128) : 0) |
      (ledger.personsHold === job.backendHold ? 256 : 0) |
      (terminal ? ((stateCode(ledger.outcome) + 1) << 9) | (causeCode(ledger.cause) << 12) : 0) |
      (ledger.cleanedUpTo << 17),
  );
  hasher.word(
    ledger.submission ^ (ledger.holdsPlaced << 8) ^ (ledger.undelivered.length << 16) ^ (ledger.told.length << 24),
  );
  hash.text(ledger.canonical);
  if (ledger.personsHold !== job.backendHold) hash.hold(ledger.personsHold);
  for (const firings of ledger.firings) hasher.word(firings);
  hashOpenCalls(ledger.calls, hash);
  if (waitingStep) hasher.word(stepCode(waitingStep.kind) | (waitingStep.passes << 8));
  for (const { kind, subject } of ledger.told) {
    hasher.word(escalationCode(kind));
    hasher.text(subject);
  }
  if (!terminal) hash.text(ledger.triggerKey);
  if (!ledger.settled) hashUnsettled(ledger, job, hash);
  const { notes } = ledger;
  const isSorted = notes.every((each, index) => index === 0 || (notes[index - 1] as ObjectNotes).ref < each.ref);
  for (const each of isSorted ? notes : notes.toSorted((one, other) => (one.ref < other.ref ? -1 : 1)))
    hashNotes(each, ledger, job, executions, hash);
  hasher.word(-2);
}

function hashUnsettled(ledger: Ledger, job: Job, hash: StateHasher): void {
  const { hasher } = hash;
  const { latest, canonical, terminal } = ledger;
  const { header } = job;
  if (ledger.repliedAt > hash.floor) hash.time(ledger.repliedAt);
  if (ledger.requeuesExpire > hash.floor) hasher.word(~(ledger.requeuesExpire - hash.origin));
  for (const { submission, attempt, at } of ledger.unresolved) {
    hasher.word(submission ^ (attempt << 16));
    hash.due(at + header.unresolvedAge);
  }
  for (const { instance } of ledger.refusedHolds) hasher.word(instance);
  if (terminal) hash.due(plus(ledger.endedAt, header.cleanupDeadline));
  if (canonical === undefined) {
    hasher.word(latest.attempts ^ (latest.busy << 10) ^ (latest.refusals << 20));
    hash.due(plus(latest.firstAttemptAt, header.unresolvedAge));
    if (latest.busyAt !== undefined) hash.due(startNotBefore(ledger));
    return;
  }
  const { end, lastHold } = latest;
  if (terminal) {
    hasher.flag(end !== undefined);
    return;
  }
  // An end is final, unless it is a loss that is taken back.
  const gate = end && end.cause !== 'lost' ? 0 : latest.seenPastGate ? 15 : latest.openings;
  hasher.word(
    (latest.wantsRequeue ? 1 : 0) |
      (latest.resubmitted ? 2 : 0) |
      (latest.ceased ? 4 : 0) |
      (gate << 3) |
      (latest.recoveryHolds << 7),
  );
  if (gate > 0 && openNotBefore(ledger) > 0) hash.due(openNotBefore(ledger));
  const backOffFrom = end?.at ?? ledger.notesOn(canonical).fencedAt;
  if (backOffFrom === undefined) return;
  hasher.word(end ? causeCode(end.cause) | (end.isInDoubt ? 16 : 0) | ((end.exitCode ?? -1) << 5) : -1);
  for (const { after } of header.plan.rules) if (after > 0) hash.due(backOffFrom + after);
  if (latest.askedAt !== undefined) hash.due(askNotBefore(ledger));
  if (ledger.recoveryHold ? lastHold !== job.recoveryHold : latest.resubmitted) hash.hold(lastHold);
}

function hashNotes(notes: ObjectNotes, ledger: Ledger, job: Job, executions: number, hash: StateHasher): void {
  const { hasher } = hash;
  const { seen, seenAt, seenLostSince } = notes;
  const flags =
    (notes.chosenFor << 27) |
    (notes.opened ? 2 : 0) |
    (notes.seenEnded ? 4 : 0) |
    (notes.fenced ? 8 : 0) |
    (notes.givenUp ? 16 : 0) |
    (notes.excused === 'restart' ? 32 : notes.excused === 'successor' ? 64 : 0) |
    ((notes.holdSeen << 7) ^ (notes.newestHold << 13) ^ (notes.endedBy << 19));
  // Merely looking up an object's notes makes blank ones, and a settled job's matter only to a receipt or a successor.
  if (flags === 0 && (!notes.recorded || ledger.settled)) return;
  hash.text(notes.ref);
  hasher.word(flags);
  if (notes.doubtedNodes.length + notes.unprovenOn.length > 0) {
    hash.places(notes.doubtedNodes);
    hash.places(notes.unprovenOn);
  }
  if (ledger.settled) {
    if (notes.chosen && seen && notes.isLastSeenLive) hash.places(seen.nodes);
    // A late sighting can still be recorded.
    hash.due(seenAt);
    return;
  }
  const isTheFolds = seen === lookUp(job.objects, notes.ref)?.seen;
  hasher.word(
    (notes.recorded ? 1 : 0) |
      (notes.retired ? 2 : 0) |
      (notes.verified ? 4 : 0) |
      (isTheFolds ? 8 : 0) |
      ((notes.restarts << 4) ^ (notes.ownRestarts << 11) ^ (notes.spareRequeues << 18) ^ (notes.strangeRestart << 25)),
  );
  if (seen && !isTheFolds) hash.object(seen);
  hash.due(seenAt);
  if (notes.isRequeuingItself) hash.due(plus(seenAt, TIME_TO_SEND));
  if (seenLostSince === undefined) return;
  hash.due(seenLostSince + job.header.nodeLossWindow);
  hasher.word(executions - notes.seenLostIn);
}
