import type { Draft } from './collections.js';
import { draftLatest, draftObject, transition } from './draft.js';
import type { FactOf } from './facts.js';
import { foldCallReply } from './fold-calls.js';
import { leaveHeld, recordAbsence } from './fold-objects.js';
import { countFiring } from './fold-submissions.js';
import type { Job } from './job.js';

export function foldHoldPlaced(job: Draft<Job>, fact: FactOf<'hold-placed'>): void {
  if (!job.backendHold && !job.recoveryHold) {
    if (job.state === 'held') job.state = 'recovering';
    transition(job, 'held', fact.hold.kind === 'recovery' ? fact.hold.cause : undefined, fact.at);
  }
  if (fact.operation !== undefined) {
    job.backendHold = fact.hold;
    job.holdsPlaced = fact.hold.instance;
    return;
  }
  job.recoveryHold = fact.hold;
  draftLatest(job, job.latest).recoveryHolds++;
  recordAbsence(job, fact.hold.cause, fact.findAt);
  // A hold that stands in for a resubmit rule leaves the firing to the resubmission.
  if (!fact.hold.awaitsCessation) countFiring(job, fact.hold.rule);
}

export function endBackendHold(job: Draft<Job>): void {
  job.backendHold = undefined;
  leaveHeld(job);
}

export function foldHoldRefused(job: Draft<Job>, { call, instance, reason, at }: FactOf<'hold-refused'>): void {
  foldCallReply(job, call, at);
  if (job.backendHold?.instance !== instance) return;
  endBackendHold(job);
  job.refusedHolds = [...job.refusedHolds, { instance, reason }];
}

export function foldCessation(job: Draft<Job>, { ref, ceased, at }: FactOf<'cessation'>): void {
  if (job.latest?.canonical !== ref || !job.recoveryHold?.awaitsCessation) return;
  draftLatest(job, job.latest).cessation = { askedAt: at, ceased };
  if (!ceased) return;
  job.recoveryHold = undefined;
  draftObject(job, ref).unprovenOn = [];
}

export function foldResubmit(job: Draft<Job>): void {
  draftLatest(job, job.latest).resubmittedFrom = job.recoveryHold;
  job.recoveryHold = undefined;
}
