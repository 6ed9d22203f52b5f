import { ownerAt } from '../../src/core/lease.js';
import { type Circumstances, lastSightOf, project, type Summary, summarize } from '../../src/core/status/project.js';
import { reasonFor } from '../../src/core/status/reason.js';
import type { Status } from '../../src/core/status/status.js';
import type { World } from './world.js';

interface Looked extends Pick<World, 'settings' | 'now'> {
  readonly store: Pick<World['store'], 'job' | 'ownership'>;
  readonly scheduler: Pick<World['scheduler'], 'listing'>;
}

function circumstancesOf({ store, settings, now }: Looked): Circumstances {
  const owned = settings.leases ? ownerAt(store.ownership, now) !== undefined : undefined;
  return { now: now + settings.personSkew, owned };
}

/** The Status that a fault-free look would give now. It disturbs nothing. */
export function statusOf(world: Looked): Status {
  return project(world.store.job, world.scheduler.listing, circumstancesOf(world));
}

/** The part of it that costs no more as the record grows. */
export function summaryOf(world: Looked): Summary {
  return summarize(world.store.job, world.scheduler.listing, circumstancesOf(world));
}

export function reasonOf({ store, scheduler }: Looked): string {
  return reasonFor(store.job, lastSightOf(store.job, scheduler.listing, store.job.latest?.canonical));
}

export function statusWithoutStore(world: Looked): Status {
  return project(world.store.job.header.id, world.scheduler.listing, circumstancesOf(world));
}
