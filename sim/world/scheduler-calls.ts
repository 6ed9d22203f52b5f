import { type Ref, stopReportOf } from '../../src/core/objects.js';
import { type CallRequest, DONE, type Result } from '../../src/core/requests.js';
import type { Instant } from '../../src/core/time.js';
import type { Scheduler } from './scheduler.js';
import type { TrueObject } from './true-object.js';

const refusal = (reason: string): Result => ({ kind: 'refused', reason });
const UNKNOWN_OBJECT = refusal('the scheduler knows no such object');
const ENDED = refusal('the object has ended');
const RUNNING = refusal('the object is running');
const ADMIN_HELD = refusal('an administrator holds the object');
const NO_SIGNAL = refusal('the adapter cannot tell whether a process has ceased');
const BIT_CLEAR = refusal('the requeue bit is clear');

/** What a call does when it lands, and what the scheduler answers. */
export function landCall(scheduler: Scheduler, call: CallRequest, now: Instant): Result {
  switch (call.kind) {
    case 'find':
      return { kind: 'found', objects: scheduler.listing };
    case 'start':
      return { kind: 'started', ref: scheduler.create(call.submission, call.attempt, false).ref };
    case 'stop-job':
      for (const object of scheduler.objects) if (!object.foreign) stop(scheduler, object, now);
      return { kind: 'swept', report: stopReportOf(scheduler.listing) };
    case 'ceased':
      return scheduler.settings.cessation ? { kind: 'answered', ceased: hasCeased(scheduler, call.ref) } : NO_SIGNAL;
    case 'notify':
      return DONE;
    default: {
      const object = scheduler.find(call.ref);
      if (call.kind === 'stop') return object ? stop(scheduler, object, now) : DONE;
      if (!object) return UNKNOWN_OBJECT;
      if (call.kind === 'requeue' && call.part === 2) return requeue(scheduler, object, now);
      if (object.isEnding) return ENDED;
      if (call.kind === 'open') return open(scheduler, object, now);
      if (call.kind === 'hold') return setHold(scheduler, object, call.instance, now);
      // A release lifts whichever instance is there.
      if (call.kind === 'release') return setHold(scheduler, object, undefined, now);
      return setRequeueBit(scheduler, object, call.kind === 'requeue' && call.part === 1);
    }
  }
}

/** A process on an unreachable node may have finished, but nobody can know. */
function hasCeased(scheduler: Scheduler, ref: Ref): boolean {
  return (
    !scheduler.find(ref)?.isOursAndLive &&
    !scheduler.unreachable.some((placement) => placement.ref === ref) &&
    !scheduler.zombies.some((zombie) => zombie.ref === ref && zombie.isDying)
  );
}

export function setRequeueBit(scheduler: Scheduler, object: TrueObject, bit: boolean): Result {
  if (object.requeueBit === bit) return DONE;
  object.requeueBit = bit;
  scheduler.touch(object);
  return DONE;
}

function open(scheduler: Scheduler, object: TrueObject, now: Instant): Result {
  if (object.adminHold) return ADMIN_HELD;
  if (object.gateOpen) return DONE;
  scheduler.openGate(object, now);
  return DONE;
}

function setHold(scheduler: Scheduler, object: TrueObject, instance: number | undefined, now: Instant): Result {
  if (object.state === 'running') return RUNNING;
  if (object.holdInstance === instance) return DONE;
  object.holdInstance = instance;
  scheduler.reconsider(object, now);
  return DONE;
}

function stop(scheduler: Scheduler, object: TrueObject, now: Instant): Result {
  if (object.isEnding) return DONE;
  if (object.state === 'gated' || object.state === 'queued') scheduler.conclude(object, 'killed', now);
  else scheduler.beginStopping(object, 'killed', now);
  return DONE;
}

/** As a plain `scontrol requeue`: with the bit set, it revives an object that has ended. */
function requeue(scheduler: Scheduler, object: TrueObject, now: Instant): Result {
  if (!object.requeueBit) return BIT_CLEAR;
  if (object.state !== 'running' && !object.isEnding) return DONE;
  object.restarts++;
  if (object.state === 'ended') scheduler.enqueue(object, now);
  else scheduler.beginStopping(object, 'requeue', now);
  return DONE;
}
