import { headerFor } from '../../src/record/header.js';
import { beginPass, type PassSettings } from '../../src/supervise/pass.js';
import { Hasher } from '../check/hasher.js';
import { Ledger } from '../invariants/ledger.js';
import { Actor } from './actor.js';
import { startSupervisor } from './actors.js';
import type { Harness } from './harness.js';
import { Imprint } from './imprint.js';
import { Scheduler } from './scheduler.js';
import { DEFAULT_RUNS, type JobSettings, WORLD_DEFAULTS, type WorldSettings } from './settings.js';
import { SimulatedStore } from './store.js';
import { World } from './world.js';

export interface Configuration {
  readonly job?: JobSettings;
  readonly world?: Partial<WorldSettings>;
}

export interface WorldOptions {
  /** Keep every event, for a report. */
  readonly trace?: boolean;
  readonly digest?: boolean;
  readonly skipIdlePolls?: boolean;
}

export const JOB_ID = 'job';
const NAMES = ['supervisor 1', 'supervisor 2', 'supervisor 3'];

/** A world at time zero, with the job submitted. Throws `InvalidSpecError` for a job that submit would refuse. */
export function createWorld(
  harness: Harness,
  { job = {}, world: given = {} }: Configuration,
  options: WorldOptions = {},
): World {
  const settings = settingsOf(given);
  const { rules, checkpoint, nodeLossWindow, unresolvedAge, cleanupDeadline } = job;
  const header = headerFor(
    { id: JOB_ID, rules, checkpoint, nodeLossWindow, unresolvedAge, cleanupDeadline },
    settings,
    0,
  );
  const scheduler = new Scheduler(settings, job.runs ?? DEFAULT_RUNS);
  const mostSkew = Math.max(settings.personSkew, ...settings.skew);
  const world = new World(harness, settings, mostSkew, scheduler, SimulatedStore.of(header), new Ledger());
  if (options.trace) world.trace = [];
  if (options.digest ?? true) world.digest = new Imprint(new Hasher());
  world.skipsIdlePolls = options.skipIdlePolls ?? true;
  if (mostSkew + settings.latency >= settings.callBound)
    world.brokenAssumption = 'clocks differ by more than callBound';
  for (const [index, name] of NAMES.slice(0, settings.supervisors).entries()) {
    const supervisor = new Actor(name, settings.skew[index] ?? 0, beginPass(passSettings(settings, name)), false);
    world.actors.push(supervisor);
    startSupervisor(world, supervisor);
  }
  return world;
}

/** Spelled out, so that every world's settings have one shape, whatever was given. */
function settingsOf(given: Partial<WorldSettings>): WorldSettings {
  const usual = WORLD_DEFAULTS;
  return {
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
    latency: given.latency ?? usual.latency,
    skew: given.skew ?? usual.skew,
    personSkew: given.personSkew ?? usual.personSkew,
  };
}

export function passSettings(
  { poll, lease, leases, holder, requeuer, cessation, notifier }: WorldSettings,
  name: string,
): PassSettings {
  return { job: JOB_ID, name, poll, lease, owner: leases, holder, requeuer, cessation, notifier };
}
