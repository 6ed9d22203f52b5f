import type { SchedulerObject } from '../../../src/core/objects.js';
import type { Ledger } from '../ledger.js';
import type { ObjectNotes } from '../object-notes.js';
import { isOursAndLive, listed, type Obstacle, requeuesHaveExpired, type Sight } from './sight.js';
import { awaitsObject } from './submitting.js';

// Retiring, stopping, sweeping and settling.

const GOES_ON = 'the job goes on';

export function obstacleToRetiring({ ledger, objects }: Sight, object: SchedulerObject): Obstacle {
  if (!isOursAndLive(object)) return 'it is no live object of ours';
  const { retired, givenUp } = ledger.notesOn(object.ref);
  if (retired) return 'it is retired already';
  if (object.ref === ledger.canonical)
    return ledger.latest.end && !givenUp ? undefined : 'it is canonical, and was never seen to end';
  if (givenUp) {
    const successor = listed(objects, ledger.canonical);
    return successor && successor.state !== 'gated'
      ? undefined
      : 'it was only taken for lost, and no successor has begun';
  }
  return awaitsObject(ledger) && object.submission === ledger.submission ? 'it may yet become canonical' : undefined;
}

/** For a live object of ours. */
export function reasonToStop(ledger: Readonly<Ledger>, ref: string): 'retired' | 'terminal' | 'fenced' | undefined {
  const { retired, fenced } = ledger.notesOn(ref);
  return retired ? 'retired' : ledger.terminal ? 'terminal' : fenced ? 'fenced' : undefined;
}

export function obstacleToSweep(sight: Sight): Obstacle {
  const { cancelled, swept } = sight.ledger;
  if (!cancelled) return 'it is not cancelled';
  if (swept === 'for-good') return 'it has been swept since its requeue calls expired';
  return swept === 'never' || requeuesHaveExpired(sight)
    ? undefined
    : 'it has been swept, and a requeue has yet to expire';
}

export function obstacleToVerifying({ ledger, objects }: Sight, notes: ObjectNotes): Obstacle {
  if (!ledger.terminal) return GOES_ON;
  if (!notes.recorded || notes.seen?.foreign) return 'the record has no such object of ours';
  if (notes.verified) return 'it is known to be gone already';
  return listed(objects, notes.ref) ? 'the Find showed it' : undefined;
}

export function obstacleToSettling(sight: Sight): Obstacle {
  const { ledger, header, objects, findAt } = sight;
  if (!ledger.terminal) return GOES_ON;
  if (!requeuesHaveExpired(sight)) return 'a requeue call had not expired when the Find was sent';
  if (objects.some(isOursAndLive)) return 'the Find showed a live object';
  if (ledger.unresolved.some(({ at }) => findAt < at + header.unresolvedAge))
    return 'an attempt is unresolved, and younger than the unresolved age';
  if (ledger.cancelled && ledger.swept !== 'for-good') return 'a sweep is still to come';
  if (ledger.notes.some(({ ref, isLastSeenLive }) => isLastSeenLive && listed(objects, ref)))
    return 'the end that the Find showed has not been recorded';
  const isUnaccountedFor = (notes: ObjectNotes) => !obstacleToVerifying(sight, notes);
  return ledger.notes.some(isUnaccountedFor) ? 'a missing object has not been recorded as gone' : undefined;
}
