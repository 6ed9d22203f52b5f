import { type Summary, summarize } from '../../src/status/project.js';
import { ownerAt } from '../../src/stores/lease.js';
import type { World } from './world.js';

/** The Status that a fault-free look would give now. It disturbs nothing. */
export function summaryOf({ store, scheduler, settings, now }: World): Summary {
  const owned = settings.leases ? ownerAt(store.ownership, now) !== undefined : undefined;
  return summarize(store.job, scheduler.listing, { now: now + settings.personSkew, owned });
}
