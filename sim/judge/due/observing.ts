import type { SchedulerObject } from '../../../src/core/objects.js';
import { isOursAndLive, requeuesHaveExpired, type Sight } from './sight.js';

/** Why the record should have this sighting, if it should. */
export function newsIn(sight: Sight, object: SchedulerObject): string | undefined {
  const { seen, seenAt = 0, seenLostSince, fenced, spareRequeues } = sight.ledger.notesOn(object.ref);
  // A clock that is behind the last sighting has to catch up first.
  if (sight.findAt < seenAt) return undefined;
  if (!seen) return 'the record has no sighting of it';
  const change = seen === object ? undefined : changeFrom(seen, object);
  if (change) return change;
  if (seenLostSince !== undefined && !fenced && seenLostSince + sight.header.nodeLossWindow <= sight.findAt)
    return 'its node is still lost after the node-loss window';
  const cameToNothing = spareRequeues > 0 && isOursAndLive(object) && requeuesHaveExpired(sight);
  return cameToNothing ? 'a requeue of it has come to nothing' : undefined;
}

function changeFrom(seen: SchedulerObject, object: SchedulerObject): string | undefined {
  if (seen.state !== object.state) return 'its state has changed';
  if (seen.cause !== object.cause) return 'its cause has changed';
  if (seen.holdInstance !== object.holdInstance) return 'its hold has changed';
  if (seen.restarts !== object.restarts) return 'it has restarted';
  if (seen.restartsAsked !== object.restartsAsked) return 'it has asked for a restart';
  if (seen.adminHold !== object.adminHold) return 'its admin hold has changed';
  if (seen.requeueBit !== object.requeueBit) return 'its requeue bit has changed';
  return seen.foreign === object.foreign ? undefined : 'its owner has changed';
}
