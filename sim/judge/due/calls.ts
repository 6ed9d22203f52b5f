import type { SchedulerObject } from '../../../src/core/objects.js';
import { TIME_TO_SEND } from '../rules.js';
import { couldLand, isOursAndLive, type Obstacle, type Sight } from './sight.js';

// The calls that carry a deadline. But for a restore, `object` is the one at work.

export function obstacleToHold(sight: Sight, { ref, holdInstance }: SchedulerObject): Obstacle {
  const { hold } = sight.ledger;
  if (hold === undefined) return 'no person holds the job';
  if (holdInstance !== undefined) return 'it carries a hold already';
  const mustWait = couldLand(sight, ref, ({ instance }) => instance > 0 && instance < hold);
  return mustWait ? 'a call of an older hold could land' : undefined;
}

export function obstacleToRelease(sight: Sight, { ref, holdInstance }: SchedulerObject): Obstacle {
  if (holdInstance === undefined) return 'it carries no hold';
  if (holdInstance === sight.ledger.hold) return 'its hold is in force';
  const mustWait = couldLand(sight, ref, ({ kind, instance }) => kind === 'release' && instance === holdInstance);
  return mustWait ? 'a release of that hold could land' : undefined;
}

export function obstacleToRequeue(sight: Sight, { ref, state }: SchedulerObject): Obstacle {
  if (!sight.ledger.latest.wantsRequeue) return "no person's request for one is left";
  if (state !== 'running') return 'it is not running';
  return couldLand(sight, ref, ({ kind }) => kind === 'restore') ? 'a restore could land' : undefined;
}

export function obstacleToRestore(sight: Sight, object: SchedulerObject): Obstacle {
  const { ledger, findAt } = sight;
  if (!object.requeueBit) return 'its requeue bit is clear';
  if (!isOursAndLive(object)) return 'it is no live object of ours';
  if (ledger.outcome) return 'the job has its outcome';
  if (couldLand(sight, object.ref, ({ instance }) => instance === 0)) return 'a requeue or a restore could land';
  const { isRequeuingItself, seenAt = 0 } = ledger.notesOn(object.ref);
  return isRequeuingItself && findAt < seenAt + TIME_TO_SEND
    ? 'the job has just been seen requeuing itself'
    : undefined;
}
