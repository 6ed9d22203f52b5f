import type { Instant } from '../../src/core/time.js';
import type { Placement, Scheduler } from './scheduler.js';
import type { TrueObject } from './true-object.js';

export function loseNode(scheduler: Scheduler, object: TrueObject, index: number, dies: boolean, now: Instant): void {
  if (dies) object.completesAt = undefined;
  object.nodeLostAt = now;
  object.lostIndex = index;
  scheduler.unreachable = [...scheduler.unreachable, { ref: object.ref, node: object.nodes[index] as string }];
  scheduler.touch(object);
}

/**
 * A node that comes back kills what the scheduler has given up on, and takes up any stop that waited for it.
 * A zombie that `lingers` ignores the first signal, and so has all of `killWait`.
 */
export function restoreNode(scheduler: Scheduler, placement: Placement, lingers: boolean, now: Instant): void {
  const { zombies, settings } = scheduler;
  const object = accountFor(scheduler, placement);
  if (lingers) {
    scheduler.zombies = zombies.map((zombie) =>
      zombie.node === placement.node
        ? {
            ref: zombie.ref,
            node: zombie.node,
            completesAt: Math.min(zombie.completesAt, now + settings.killWait),
            isDying: true,
          }
        : zombie,
    );
  }
  // The node had died, and the scheduler now learns that the process went with it.
  if (object?.state === 'running' && object.completesAt === undefined) scheduler.conclude(object, 'node-loss', now);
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
  if (!object?.isExecuting || !object.nodes.includes(node)) return undefined;
  object.forgetLoss();
  return object;
}
