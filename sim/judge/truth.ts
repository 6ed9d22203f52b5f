import type { Step } from '../../src/core/next/steps.js';
import type { Discovery, Ref } from '../../src/core/objects.js';
import type { Job } from '../../src/core/record/job.js';
import type { Instant } from '../../src/core/time.js';
import type { Actor, Flight } from '../world/actor.js';
import type { Scheduler } from '../world/scheduler.js';
import type { WorldSettings } from '../world/settings.js';
import type { SimulatedStore } from '../world/store.js';
import type { TrueObject } from '../world/true-object.js';
import type { Ledger } from './ledger.js';

/** What invariants and probes see of a world. They can change none of it. */
export interface Truth {
  readonly now: Instant;
  readonly settings: WorldSettings;
  readonly scheduler: SchedulerTruth;
  readonly store: Readonly<
    Pick<SimulatedStore, 'job' | 'hasRecord' | 'successor' | 'facts' | 'log' | 'labels' | 'ownership'>
  >;
  readonly ledger: Readonly<Ledger>;
  readonly actors: readonly Readonly<Actor>[];
  readonly strays: readonly Flight[];
  /** The steps that the `next` under test would ask for. */
  askNext(job: Job, discovery: Discovery, now: Instant): readonly Step[];
}

export interface SchedulerTruth
  extends Readonly<Pick<Scheduler, 'listing' | 'zombies' | 'unreachable' | 'created' | 'executions'>> {
  readonly objects: readonly Readonly<TrueObject>[];
  find(ref: Ref | undefined): Readonly<TrueObject> | undefined;
}
