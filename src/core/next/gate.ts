import { isOursAndLive, type SchedulerObject } from '../objects.js';
import { type Job, requeuesHaveExpired } from '../record/job.js';
import { isHeldByHand } from '../status/reason.js';
import { ask, liveCanonical, type Turn } from './turn.js';

export function open(turn: Turn): void {
  const object = liveCanonical(turn);
  if (
    object?.state === 'gated' &&
    !object.adminHold &&
    !object.blocked &&
    !isHeldByHand(turn.job, object) &&
    (turn.job.latest?.openAgainAt ?? turn.now) <= turn.now &&
    mayLeaveGate(turn.job, object) &&
    isOnlyLiveObject(turn, object) &&
    // Until then, an earlier submission's ended object could still be revived.
    requeuesHaveExpired(turn.job, turn.findAt)
  ) {
    ask(turn, { kind: 'open', submission: object.submission, ref: object.ref });
  }
}

function mayLeaveGate({ backendHold }: Job, object: SchedulerObject): boolean {
  return !backendHold || backendHold.instance === object.holdInstance;
}

/** Every duplicate is gone, and every earlier canonical object has ended or been purged. */
function isOnlyLiveObject({ objects }: Turn, canonical: SchedulerObject): boolean {
  return !objects.some((object) => object !== canonical && isOursAndLive(object));
}
