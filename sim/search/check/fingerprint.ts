import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import type { Hasher } from '../../engine/hasher.js';
import { StateHasher } from '../../world/state-hasher.js';
import type { SimulatedStore } from '../../world/store.js';
import { floorOf, hashActor, hashStray } from './hash-actors.js';
import { hashJob } from './hash-job.js';
import { hashLedger } from './hash-ledger.js';
import type { HashPlan } from './hash-plan.js';
import { CONSTANT, DERIVED, HASHED, leftOut, ONLY_SHOWN } from './hash-plan.js';
import { hashFault, hashRead } from './hash-requests.js';
import { hashScheduler } from './hash-scheduler.js';

export const WORLD_PLAN: HashPlan<MachineWorld> = {
  now: HASHED,
  actors: HASHED,
  strays: HASHED,
  armed: HASHED,
  schedulerOutageUntil: HASHED,
  storeOutageUntil: HASHED,
  lastListing: HASHED,
  lastRecord: HASHED,
  asksInVain: HASHED,
  violations: HASHED,
  scheduler: HASHED,
  store: HASHED,
  ledger: HASHED,
  claims: leftOut('they hash themselves, in a search that has any'),
  settings: CONSTANT,
  mostSkew: CONSTANT,
  judge: CONSTANT,
  harness: CONSTANT,
  skipsIdlePolls: CONSTANT,
  stack: CONSTANT,
  inFocus: DERIVED,
  unfired: DERIVED,
  events: leftOut('it only numbers things'),
  requests: leftOut('it only numbers things'),
  operations: leftOut('it only numbers things'),
  editsSeen: DERIVED,
  halted: DERIVED,
  nextActor: DERIVED,
  nextStray: DERIVED,
  brokenAssumption: leftOut('it only keeps late requests from being forgotten, and those are hashed'),
  receipt: leftOut('only a story reads it'),
  lastOn: leftOut('only a story reads it'),
  lastRequest: leftOut('only a story reads it'),
  lastHappening: leftOut('only a story reads it'),
  factWritten: leftOut('only a story reads it'),
  skipped: ONLY_SHOWN,
  digest: ONLY_SHOWN,
  trace: ONLY_SHOWN,
  tracedFrom: ONLY_SHOWN,
};

export const STORE_PLAN: HashPlan<SimulatedStore> = {
  job: HASHED,
  ownership: HASHED,
  labels: HASHED,
  hasRecord: HASHED,
  log: leftOut('the core reads only its fold, and the judge has its ledger'),
  facts: leftOut('the core reads only its fold, and the judge has its ledger'),
  successor: HASHED,
};

let hash: StateHasher | undefined;

/**
 * Two worlds with one fingerprint behave alike from here on. Times count from now, so that more of them merge.
 * `mayBeStale` says that a disturbance to come could read the caches.
 */
export function fingerprint(world: MachineWorld, hasher: Hasher, mayBeStale = false): void {
  hash ??= new StateHasher(hasher);
  hash.hasher = hasher;
  hash.origin = world.now;
  hash.floor = floorOf(world);
  hash.callsMade = world.store.job.callsMade;
  hash.nodesUsed = world.scheduler.nodesUsed;
  const { job, ownership, labels } = world.store;
  hasher.word(
    (world.violations.length > 0 ? 1 : 0) |
      (world.asksInVain ? 2 : 0) |
      (labels.settled ? 4 : 0) |
      (world.actors.length << 3),
  );
  if (!world.settings.submitted) hasher.text(world.store.hasRecord ? `${job.header.name} ${job.header.cluster}` : '');
  hashJob(job, hash);
  hasher.word(ownership.holder?.charCodeAt(ownership.holder.length - 1) ?? 0);
  if (ownership.holder !== undefined) hash.due(ownership.expires);
  hashScheduler(world.scheduler, hash);
  hashLedger(world.ledger, job, world.scheduler.executions, hash);
  for (const actor of world.actors) hashActor(world, actor, hash);
  hasher.word(world.strays.length ^ (world.armed.length << 16));
  for (const stray of world.strays) hashStray(world, stray, hash);
  for (const { fault, left, until } of world.armed) {
    hashFault(fault, hash);
    hasher.word(left);
    hash.due(until);
  }
  if (world.store.successor) hasher.text(world.store.successor.header.name);
  if (mayBeStale || mayAnswerFromCache(world)) hashCaches(world, hash);
  hash.time(Math.max(world.now, world.schedulerOutageUntil));
  hash.time(Math.max(world.now, world.storeOutageUntil));
}

/** Once the last such fault has landed, the caches are not read again. */
function mayAnswerFromCache({ brokenAssumption, armed, strays, actors }: MachineWorld): boolean {
  if (armed.some(({ fault }) => fault.is === 'stale')) return true;
  if (brokenAssumption === undefined) return false;
  return [...strays, ...actors.map(({ flight }) => flight)].some((flight) => flight?.fault?.is === 'stale');
}

function hashCaches(world: MachineWorld, hash: StateHasher): void {
  const { lastListing, lastRecord } = world;
  hash.count(lastListing?.length);
  for (const object of lastListing ?? []) hash.object(object);
  if (lastRecord) hashRead(world, lastRecord, hash);
}
