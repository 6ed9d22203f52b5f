import type { Instant } from '../../src/time.js';
import type { Placement, Scheduler } from './scheduler.js';
import type { TrueObject } from './true-object.js';

// Each execution gets a node of its own.

export function loseNode(scheduler: Scheduler, object: TrueObject, now: Instant): void {
  object.nodeLostAt = now;
  scheduler.unreachable = [...scheduler.unreachable, { ref: object.ref, node: object.nodes[0] as string }];
  scheduler.touch(object);
}

/** A node that comes back kills what the scheduler has given up on, and takes up any stop that waited for it. */
export function restoreNode(scheduler: Scheduler, placement: Placement, now: Instant): void {
  const object = accountFor(scheduler, placement);
  if (object?.state === 'stopping') {
    object.changesAt = object.completesAt === undefined ? now : now + scheduler.settings.killWait + object.stopDelay;
  }
  scheduler.touch(object);
}

export function powerOffNode(scheduler: Scheduler, placement: Placement, now: Instant): void {
  const object = accountFor(scheduler, placement);
  if (object) {
    object.completesAt = undefined;
    scheduler.conclude(object, object.fate ?? 'node-loss', now);
  }
  scheduler.touch();
}

/** Ends the doubt about a node, and returns the object that is still on it, if any. */
function accountFor(scheduler: Scheduler, { ref, node }: Placement): TrueObject | undefined {
  scheduler.unreachable = scheduler.unreachable.filter((placement) => placement.node !== node);
  scheduler.zombies = scheduler.zombies.filter((zombie) => zombie.node !== node);
  const object = scheduler.find(ref);
  if (!object?.isExecuting || object.nodes[0] !== node) return undefined;
  object.nodeLostAt = undefined;
  object.lossNoticed = false;
  return object;
}
