import type { JobId } from '../../../src/core/objects.js';
import { headerFor } from '../../../src/core/record/header.js';
import { beginPass, type PassSettings } from '../../../src/core/supervise/pass.js';
import type { Duration } from '../../../src/core/time.js';
import { Hasher } from '../../engine/hasher.js';
import { Ledger } from '../../judge/ledger.js';
import { Actor } from '../../world/actor.js';
import { Scheduler } from '../../world/scheduler.js';
import type { StackSettings } from '../../world/settings.js';
import { DEFAULT_RUNS, type JobSettings, WORLD_DEFAULTS, type WorldSettings } from '../../world/settings.js';
import { StateHasher } from '../../world/state-hasher.js';
import { SimulatedStore } from '../../world/store.js';
import type { Harness } from './harness.js';
import { MachineWorld } from './machine-world.js';

export interface Configuration {
  readonly job?: JobSettings;
  readonly world?: Partial<WorldSettings> & StackSettings;
}

export interface WorldOptions {
  /** Keep the events, for a report. */
  readonly trace?: boolean;
  /** The number of the first event to keep. */
  readonly traceFrom?: number;
  readonly digest?: boolean;
  readonly skipIdlePolls?: boolean;
  /** Makes one in place of the simulated scheduler. */
  readonly scheduler?: (settings: WorldSettings, runs: Duration) => Scheduler;
}

export const JOB_ID = 'job';
const NAMES = ['supervisor 1', 'supervisor 2', 'supervisor 3'];

/** A world at time zero, with the job submitted. Throws `InvalidSpecError` for a job that submit would refuse. */
export function createWorld(
  harness: Harness,
  { job = {}, world: given = {} }: Configuration,
  options: WorldOptions = {},
): MachineWorld {
  const settings = settingsOf(given);
  const { runs = DEFAULT_RUNS, nodes } = job;
  const header = headerFor({ id: JOB_ID, ...job }, settings, 0);
  const scheduler = options.scheduler?.(settings, runs) ?? new Scheduler(settings, runs, nodes);
  const world = new MachineWorld(
    harness,
    new Ledger(),
    settings,
    mostSkewOf(settings),
    scheduler,
    SimulatedStore.of(header),
  );
  world.store.hasRecord = settings.submitted;
  prepareWorld(world, options);
  world.actors = supervisorsOf(settings);
  for (const supervisor of world.actors) world.startSupervisor(supervisor);
  return world;
}

export function prepareWorld(world: MachineWorld, options: WorldOptions): void {
  const { mostSkew, settings } = world;
  if (options.trace) world.startTrace(options.traceFrom);
  if (options.digest ?? true) world.digest = new StateHasher(new Hasher());
  world.skipsIdlePolls = options.skipIdlePolls ?? true;
  if (mostSkew + settings.latency >= settings.callBound)
    world.brokenAssumption = 'clocks differ by more than callBound';
}

export function supervisorsOf(settings: WorldSettings, job?: JobId): Actor[] {
  return NAMES.slice(0, settings.supervisors).map(
    (name, index) => new Actor(name, settings.skew[index] ?? 0, beginPass(passSettings(settings, name, job)), false),
  );
}

export function mostSkewOf({ personSkew, skew }: WorldSettings): Duration {
  return Math.max(personSkew, ...skew);
}

/** Spelled out, so that every world's settings have one shape, whatever was given. */
export function settingsOf(given: Partial<WorldSettings>): WorldSettings {
  const usual = WORLD_DEFAULTS;
  return {
    submitted: given.submitted ?? usual.submitted,
    cluster: given.cluster,
    listings: given.listings ?? usual.listings,
    breaking: given.breaking,
    supervisors: given.supervisors ?? usual.supervisors,
    leases: given.leases ?? usual.leases,
    holder: given.holder ?? usual.holder,
    requeuer: given.requeuer ?? usual.requeuer,
    cessation: given.cessation ?? usual.cessation,
    notifier: given.notifier ?? usual.notifier,
    poll: given.poll ?? usual.poll,
    lease: given.lease ?? usual.lease,
    callBound: given.callBound ?? usual.callBound,
    queueWait: given.queueWait ?? usual.queueWait,
    purgeAfter: given.purgeAfter ?? usual.purgeAfter,
    killWait: given.killWait ?? usual.killWait,
    noticeAfter: given.noticeAfter ?? usual.noticeAfter,
    nodeTimeout: given.nodeTimeout ?? usual.nodeTimeout,
    reusesNodes: given.reusesNodes ?? usual.reusesNodes,
    newestFirst: given.newestFirst ?? usual.newestFirst,
    latency: given.latency ?? usual.latency,
    skew: given.skew ?? usual.skew,
    personSkew: given.personSkew ?? usual.personSkew,
  };
}

export function passSettings(
  { poll, lease, leases, holder, requeuer, cessation, notifier }: WorldSettings,
  name: string,
  job: JobId = JOB_ID,
): PassSettings {
  return { job, name, poll, lease, owner: leases, holder, requeuer, cessation, notifier };
}
