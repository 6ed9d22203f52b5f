import type { SchedulerObject } from '../../../src/core/objects.js';
import type { Instant } from '../../../src/core/time.js';
import type { Ledger } from '../ledger.js';
import { backOffAfterBusy, MOST_ATTEMPTS, MOST_SILENT_OPENINGS, TIME_BETWEEN_TRIES } from '../rules.js';
import { HAS_ENDED, isOursAndLive, type Obstacle, requeuesHaveExpired, type Sight } from './sight.js';

// From a submission's first attempt to its open gate.

export function awaitsObject({ submission, canonical, abandoned }: Readonly<Ledger>): boolean {
  return submission > 0 && canonical === undefined && !abandoned;
}

/** The object to be made canonical. */
export function firstCandidate({ ledger, objects }: Sight): SchedulerObject | undefined {
  if (!awaitsObject(ledger)) return undefined;
  let first: SchedulerObject | undefined;
  for (const object of objects) {
    if (object.foreign || object.submission !== ledger.submission || ledger.notesOn(object.ref).retired) continue;
    if (!first || object.attempt < first.attempt) first = object;
  }
  return first;
}

export function obstacleToStart(sight: Sight): Obstacle {
  const { ledger } = sight;
  if (!awaitsObject(ledger)) return 'no submission waits for an object';
  if (ledger.terminal) return HAS_ENDED;
  if (firstCandidate(sight)) return 'the Find showed an object to choose';
  const { attemptsSpent } = ledger.latest;
  if (attemptsSpent === 0) return undefined;
  if (attemptsSpent >= MOST_ATTEMPTS) return 'its attempts are used up';
  const isInDoubt = ledger.unresolved.some(({ submission }) => submission === ledger.submission);
  return isInDoubt ? undefined : 'each earlier attempt has had its answer';
}

export function startNotBefore({ latest: { busyAt, busy } }: Readonly<Ledger>): Instant {
  return busyAt === undefined ? 0 : busyAt + backOffAfterBusy(busy);
}

export function wasEveryAttemptRefused(ledger: Readonly<Ledger>): boolean {
  const { refusals, attemptsSpent } = ledger.latest;
  return awaitsObject(ledger) && refusals > 0 && refusals === attemptsSpent;
}

/** `object` is the one at work. */
export function obstacleToOpen(sight: Sight, object: SchedulerObject): Obstacle {
  const { ledger } = sight;
  if (object.state !== 'gated') return 'it is not at its gate';
  if (object.adminHold) return 'an administrator holds it';
  if (object.blocked) return 'the scheduler will never start it';
  if (ledger.latest.seenPastGate) return 'it has been seen past its gate';
  if (ledger.hold !== undefined && object.holdInstance !== ledger.hold) return "the job's hold is not on it";
  if (sight.objects.some((other) => other !== object && isOursAndLive(other))) return 'another object of ours is live';
  return requeuesHaveExpired(sight) ? undefined : 'a requeue call has not expired';
}

export function isGateStuck({ latest }: Readonly<Ledger>): boolean {
  return latest.openings >= MOST_SILENT_OPENINGS;
}

export function openNotBefore(ledger: Readonly<Ledger>): Instant {
  return isGateStuck(ledger) ? ledger.latest.openedAt + TIME_BETWEEN_TRIES : 0;
}

/** A gate that has closed again is its owner's hold, unless something else explains it. */
export function isHeldByHand({ latest }: Readonly<Ledger>, { state, adminHold, blocked }: SchedulerObject): boolean {
  return latest.seenPastGate && state === 'gated' && !adminHold && !blocked;
}
