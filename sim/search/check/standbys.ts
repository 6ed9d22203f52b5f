import type { Pass } from '../../../src/core/supervise/pass.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import type { Actor } from '../../world/actor.js';
import { EVERY_CHANGE } from '../../world/changes.js';
import { isStandingBy } from '../../world/idle.js';

// With no disturbance left, a supervisor that renews its lease in time keeps it until the job settles. The others are
// refused at every poll until then, and afterwards only read a settled record, as they do in the runs with fewer disturbances.

/** Ends the supervisors that can no longer get the lease before the job settles. Says whether there were any. */
export function dismissStandbys(world: MachineWorld): boolean {
  let dismissed = false;
  let isKept: boolean | undefined;
  for (const actor of world.actors) {
    if (!holdsNothing(actor) || actor.name === world.store.ownership.holder) continue;
    isKept ??= isLeaseKept(world);
    if (!isKept) return false;
    actor.stage = 'gone';
    actor.due = undefined;
    actor.pausedUntil = 0;
    actor.changesSinceLastPassStart = EVERY_CHANGE;
    dismissed = true;
  }
  return dismissed;
}

function holdsNothing(actor: Actor): boolean {
  const { stage, flight, result } = actor;
  return stage === 'down' || (stage !== 'gone' && isStandingBy(actor) && !flight && result.kind !== 'leased');
}

/** Once its present wait is over, the holder ends its pass in no time, and renews after one poll at the most. */
function isLeaseKept({ store, actors, settings, armed, now, storeOutageUntil, schedulerOutageUntil }: MachineWorld) {
  if (store.job.settled || settings.latency > 0 || armed.length > 0) return false;
  if (now < storeOutageUntil || now < schedulerOutageUntil) return false;
  const { holder, expires } = store.ownership;
  for (const { name, due, pausedUntil, machine } of actors) {
    if (name === holder)
      return due !== undefined && Math.max(due, pausedUntil) + (machine as Pass).settings.poll < expires;
  }
  return false;
}
