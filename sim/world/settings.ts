import type { Policy } from '../../src/core/record/header.js';
import { type Duration, MINUTE, SECOND } from '../../src/core/time.js';
import { SUPERVISOR_DEFAULTS } from '../../src/runtime/timing.js';

export interface JobSettings extends Policy {
  /** How long an execution takes to complete. */
  readonly runs?: Duration;
  /** How many nodes each execution has. The first runs the script, and the others its tasks. */
  readonly nodes?: number;
}

export const DEFAULT_RUNS: Duration = 10 * MINUTE;
export const MOST_NODES = 8;
export const MOST_SUPERVISORS = 3;

/** How an installation of a stack's scheduler is set up, in that stack's own words. */
export type Site = Readonly<Record<string, string | boolean>>;

/** The shipped Slurm adapter on a simulated Slurm, or the stack that a setup exports. */
export const STACK_NAMES = ['slurm', 'setup'] as const;
export type StackName = (typeof STACK_NAMES)[number];

/** With a `stack`, the shipped async code plays in the place of the machines. */
export interface StackSettings {
  readonly stack?: StackName;
  readonly site?: Site;
  /** More jobs, by id, which are submitted at time zero too. */
  readonly others?: Readonly<Record<string, JobSettings>>;
}

export const MOST_JOBS = 200;

/** `wordy` gives reasons. `terse` shows an ended object with no nodes, and with no cause if it failed. */
export const LISTING_STYLES = ['plain', 'wordy', 'terse'] as const;
export type ListingStyle = (typeof LISTING_STYLES)[number];

/** Ways in which the fuzzer can break an assumption of the protocol. */
export const BREACHES = [
  'stale-reads',
  'stale-listings',
  'empty-listings',
  'late-calls',
  'escaped-processes',
  'opened-gates',
] as const;
export type Breach = (typeof BREACHES)[number];

export interface WorldSettings {
  /** The job's record is there at time zero. */
  readonly submitted: boolean;
  readonly cluster: string | undefined;
  readonly listings: ListingStyle;
  /** The invariants that rest on that assumption are not judged. */
  readonly breaking: Breach | undefined;
  readonly supervisors: number;
  /** Whether the store, the adapter and the supervisor have these ports. */
  readonly leases: boolean;
  readonly holder: boolean;
  readonly requeuer: boolean;
  readonly cessation: boolean;
  readonly notifier: boolean;
  readonly poll: Duration;
  readonly lease: Duration;
  readonly callBound: Duration;
  /** From eligible to running, afresh each time the object becomes eligible. */
  readonly queueWait: Duration;
  /** How long an ended object stays in Find. */
  readonly purgeAfter: Duration;
  /** From the first stop to the end, on a healthy node. */
  readonly killWait: Duration;
  /** From the loss of a node until Find shows it. */
  readonly noticeAfter: Duration;
  /** From the loss of a node until the scheduler itself ends the object on it. */
  readonly nodeTimeout: Duration;
  /** An execution gets the nodes of the one before it, if they are free. */
  readonly reusesNodes: boolean;
  /** The order of a Find's objects. */
  readonly newestFirst: boolean;
  /** What a healthy request takes to land, and its reply to come back. At most 1 s. */
  readonly latency: Duration;
  /** How far ahead each supervisor's clock is, in order. */
  readonly skew: readonly Duration[];
  readonly personSkew: Duration;
}

export const WORLD_DEFAULTS: WorldSettings = {
  submitted: true,
  cluster: undefined,
  listings: 'plain',
  breaking: undefined,
  supervisors: 1,
  leases: true,
  holder: true,
  requeuer: true,
  cessation: true,
  notifier: true,
  poll: SUPERVISOR_DEFAULTS.poll,
  lease: SUPERVISOR_DEFAULTS.lease,
  callBound: MINUTE,
  queueWait: MINUTE,
  purgeAfter: 5 * MINUTE,
  killWait: 5 * SECOND,
  noticeAfter: 30 * SECOND,
  nodeTimeout: 10 * MINUTE,
  reusesNodes: false,
  newestFirst: false,
  latency: 10,
  skew: [],
  personSkew: 0,
};

/** Only the machines' world can vary these. Elsewhere an adapter and a store decide them. */
export const OF_THE_MACHINES = ['submitted', 'cluster', 'listings', 'breaking'] as const;
export type OfTheMachines = (typeof OF_THE_MACHINES)[number];

export function ofTheMachinesIn(world: Partial<WorldSettings> = {}): OfTheMachines[] {
  return OF_THE_MACHINES.filter((name) => (world[name] ?? WORLD_DEFAULTS[name]) !== WORLD_DEFAULTS[name]);
}
