import { isOursAndLive, type SchedulerObject } from '../objects.js';
import { lookUp } from '../record/collections.js';
import { callCouldLand, type Job } from '../record/job.js';
import { ownRequeueExpires } from '../record/recorded-object.js';
import type { Instant } from '../time.js';
import { ask, liveCanonical, newCall, type Turn } from './turn.js';

/** A restore that landed between a requeue's first two parts would clear the bit that the requeue had set. */
export function requeue(turn: Turn): void {
  const object = liveCanonical(turn);
  if (object?.state !== 'running' || turn.job.requeueIntent !== object.ref) return;
  if (callCouldLand(turn.job, 'restore', object.ref, turn.findAt)) return;
  const { call, ref, deadline, expires } = newCall(turn, object.ref);
  ask(turn, { kind: 'requeue', call, ref, deadline, expires });
}

export function restoreRequeue(turn: Turn): void {
  for (const object of turn.objects) {
    if (!needsRestore(turn, object)) continue;
    const { call, ref, deadline, expires } = newCall(turn, object.ref);
    ask(turn, { kind: 'restore-requeue', call, ref, deadline, expires });
  }
}

/** A bit seen while a requeue is in flight may be that requeue's own first part. This turn's requeue counts too. */
function needsRestore({ job, findAt }: Turn, object: SchedulerObject): boolean {
  return (
    object.requeueBit &&
    job.outcome === undefined &&
    isOursAndLive(object) &&
    !callCouldLand(job, 'requeue', object.ref, findAt) &&
    !callCouldLand(job, 'restore', object.ref, findAt) &&
    !isRequeuingItself(job, object, findAt)
  );
}

function isRequeuingItself(job: Job, { ref }: SchedulerObject, findAt: Instant): boolean {
  const recorded = lookUp(job.objects, ref);
  return recorded !== undefined && findAt < (ownRequeueExpires(recorded) ?? findAt);
}
