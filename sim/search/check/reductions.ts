import { isCurrent, ownerAt } from '../../../src/core/lease.js';
import type { Pass } from '../../../src/core/supervise/pass.js';
import { isBeginning } from '../../../src/core/supervise/pass.js';
import type { Instant } from '../../../src/core/time.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import type { Actor, Flight } from '../../world/actor.js';
import { isIdle, isStandingBy } from '../../world/idle.js';

// What the search may pass over. None of this is proven sound, so tests hold it against the unreduced search.

/** The clock must move on to the selected event by more than a message takes, or may, if that is an idle poll. */
export function isWait(world: MachineWorld, at: Instant): boolean {
  const { now, settings, nextActor } = world;
  return at - now > settings.latency || (nextActor?.stage === 'sleeping' && isIdle(nextActor));
}

/** An actor about to read the record holds nothing of earlier passes, so this is where runs most often meet. */
export function isAboutToRead({ nextActor }: MachineWorld): boolean {
  return nextActor?.stage === 'ready' && nextActor.machine.request.kind === 'read';
}

/** Disturbing a pass's first renewal has the effect of disturbing the read after it, and a standby's refused acquire has none. */
export function leavesLeaseAsItIs({ store, now }: MachineWorld, { machine }: Actor): boolean {
  return (
    machine.request.kind === 'acquire' && isBeginning(machine as Pass) && ownerAt(store.ownership, now) !== undefined
  );
}

/** The selected event is part of a poll that gets nowhere: a standby's, or one in an outage. */
export function isFruitless(world: MachineWorld): boolean {
  const { nextActor: actor, now } = world;
  if (!actor || actor.isPerson || actor.stage === 'down') return false;
  if (isStandingBy(actor) && ownerAt(world.store.ownership, now) !== undefined) return true;
  const isPolling = ['sleep', 'acquire', 'read', 'find'].includes(actor.machine.request.kind);
  return isPolling && now < Math.max(world.storeOutageUntil, world.schedulerOutageUntil);
}

/** Forgets the late requests that can no longer do anything, so that their worlds merge with those that lost them. */
export function dropSpentStrays(world: MachineWorld): void {
  for (const stray of world.strays) {
    if (isSpent(world, stray)) world.strays = world.strays.filter((other) => other !== stray);
  }
}

function isSpent({ store, scheduler, brokenAssumption }: MachineWorld, { request }: Flight): boolean {
  // A store or a scheduler that forgets can bring a revision or a ref back.
  if (brokenAssumption !== undefined) return false;
  switch (request.kind) {
    case 'commit':
      return (
        request.revision < store.job.revision ||
        (request.lease !== undefined && !isCurrent(store.ownership, request.lease))
      );
    case 'release-lease':
      return !isCurrent(store.ownership, request.lease);
    case 'set-labels':
      return store.labels.settled !== undefined;
    case 'open':
      return scheduler.find(request.ref)?.gateOpen ?? true;
    default:
      return request.kind === 'notify';
  }
}
