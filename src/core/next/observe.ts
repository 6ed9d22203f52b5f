import { isOursAndLive, type SchedulerObject } from '../objects.js';
import { lookUp } from '../record/collections.js';
import { isOlderThanRecord } from '../record/fold-objects.js';
import { fenceDue, hasCome, requeuesHaveExpired } from '../record/job.js';
import { ask, type Turn } from './turn.js';

export function observe(turn: Turn): void {
  for (const object of turn.objects) {
    if (isNews(turn, object)) ask(turn, { kind: 'observe', obs: object });
  }
}

function isNews({ job, findAt }: Turn, object: SchedulerObject): boolean {
  const recorded = lookUp(job.objects, object.ref);
  // The fold would ignore it, and a supervisor whose clock lags would ask again at once, without end.
  if (isOlderThanRecord(recorded, findAt)) return false;
  return (
    !recorded?.seen ||
    hasChanged(recorded.seen, object) ||
    // The fence falls on a sighting: by the clock alone it would kill a job whose node came back.
    hasCome(fenceDue(job, recorded), findAt) ||
    // A requeue that came to nothing must not explain a later restart.
    (recorded.restartsExpected > 0 && isOursAndLive(object) && requeuesHaveExpired(job, findAt))
  );
}

function hasChanged(before: SchedulerObject, after: SchedulerObject): boolean {
  return (
    before.state !== after.state ||
    before.cause !== after.cause ||
    before.holdInstance !== after.holdInstance ||
    before.restarts !== after.restarts ||
    before.restartsAsked !== after.restartsAsked ||
    before.adminHold !== after.adminHold ||
    before.requeueBit !== after.requeueBit ||
    before.foreign !== after.foreign
  );
}
