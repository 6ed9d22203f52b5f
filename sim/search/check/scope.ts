import { MINUTE, SECOND } from '../../../src/core/time.js';
import type { Configuration } from '../../drivers/machines/create.js';
import type { Setup } from '../../drivers/setup/setup.js';
import { type Claim, claimsOf, expectationsOf, readsAny } from '../../story/claims.js';
import type { Expectation, Scenario } from '../../story/scenario.js';
import { MISHAPS } from '../../world/causes.js';
import type { Bounds } from '../bounds.js';
import type { Shard } from '../campaign/seeds.js';
import { DELAYS, type Delays } from './delays.js';

/** What a search covers. It is plain data, so that it can be sent to workers. */
export interface Scope extends Bounds {
  /** The most disturbances in one run. */
  readonly disturbances: number;
  readonly supervisors?: number | undefined;

  /** The lengths of delays: a `sample` of them by default, their `multiples` of 5 s, or `all`. */
  readonly delays?: Delays | undefined;
  /** Reductions to switch off. */
  readonly without?: readonly string[] | undefined;
  /** Reductions to keep on, although claims, or a setup's `next` or invariants, would switch them off. */
  readonly with?: readonly string[] | undefined;
  /** Names among EVERY_CONFIGURATION. By default, those of CONFIGURATIONS. */
  readonly configurations?: readonly string[] | undefined;
  /** In place of the configurations: every continuation of this story. */
  readonly from?: Scenario | undefined;
  /** The search ends at the first run in which this is so. */
  readonly reach?: Expectation | undefined;
  /** Only this part of the search. */
  readonly shard?: Shard | undefined;
  readonly mutant?: string | undefined;
  /** The URL of a module whose default export is a Setup. */
  readonly setupModule?: string | undefined;
  /** Count probes, at some cost in speed. */
  readonly probes?: boolean | undefined;
}

export const DEFAULT_SUPERVISORS = 2;
export const DEFAULT_DELAYS: Delays = 'sample';

export const REDUCTIONS = {
  independence: 'a disturbance is tried only before a request that it could affect, or when the clock moves',
  merging:
    'states merge when they differ only in absolute time, revisions, epochs, history or late requests that can do nothing',
  repeats: 'nothing is tried again during polls that get nowhere: on standby, in an outage, or told again "not ceased"',
  standbys: 'after the last disturbance, once a supervisor is sure to keep the lease, the others are left out',
  strides: 'after the last disturbance, a state is stored only when a pass begins',
} as const;
export type Reduction = keyof typeof REDUCTIONS;

/** These pass over what the standard `next` and invariants cannot tell apart. A user's own may well tell. */
const KNOW_THE_CORE: readonly Reduction[] = ['independence', 'merging', 'repeats', 'standbys'];

/** The name under which `reach` is judged, as a claim that it is never so. */
export const REACH = 'reach';

export function claimsOfScope({ from, reach }: Scope): Claim[] {
  return [...claimsOf(from), ...(reach ? [{ name: REACH, kind: 'never', expect: reach } as const] : [])];
}

/** The reductions that pass over something which these claims could tell. */
function unsoundFor(claims: readonly Claim[]): Reduction[] {
  if (claims.length === 0) return [];
  // A claim sees the record and the scheduler at once, between any two events, and a disturbance that comes later ends later.
  const unsound: Reduction[] = ['independence', 'repeats'];
  // Messages name times and nodes, and a receipt reads the objects of a settled record.
  if (readsAny(claims, 'told', 'receipt')) unsound.push('merging');
  // While a standby is down the run is not at rest, so the asking goes on.
  if (expectationsOf(claims).some(({ facts }) => facts?.cessation !== undefined)) unsound.push('standbys');
  return unsound;
}

export function reductionsOf(scope: Scope, setup: Setup | undefined): Readonly<Record<Reduction, boolean>> {
  const hasOwnCode = setup?.next !== undefined || Object.keys({ ...setup?.invariants, ...setup?.replaces }).length > 0;
  const unsound = [...(hasOwnCode ? KNOW_THE_CORE : []), ...unsoundFor(claimsOfScope(scope))];
  const isOn = (name: Reduction) =>
    !scope.without?.includes(name) && (!unsound.includes(name) || scope.with?.includes(name) === true);
  return {
    independence: isOn('independence'),
    merging: isOn('merging'),
    repeats: isOn('repeats'),
    standbys: isOn('standbys'),
    strides: isOn('strides'),
  };
}

const WORLD = { latency: 0, poll: 5 * SECOND, queueWait: 30 * SECOND };
const resubmit = { on: MISHAPS, do: 'resubmit' } as const;

export const CONFIGURATIONS: Readonly<Record<string, Configuration & { readonly about: string }>> = {
  resubmit: { about: 'one resubmission on any mishap; leases', job: { rules: [resubmit] }, world: WORLD },
  'no-leases': {
    about: 'one resubmission on any mishap, after 30s; no leases; the second clock 5s ahead',
    job: { rules: [{ ...resubmit, after: 30 * SECOND }] },
    world: { ...WORLD, leases: false, skew: [0, 5 * SECOND] },
  },
  'hold-rule': {
    about: 'a hold on failure or preemption, else no rule; leases',
    job: { rules: [{ on: ['failed', 'timeout', 'out-of-memory', 'preempted'], do: 'hold', for: 10 * MINUTE }] },
    world: WORLD,
  },
  'shared-checkpoint': {
    about: 'a shared checkpoint, and one resubmission on any mishap; leases',
    job: { runs: 20 * MINUTE, checkpoint: 'shared', rules: [resubmit] },
    world: WORLD,
  },
  bare: {
    about: 'no rules, no leases, and none of the optional ports',
    world: { ...WORLD, leases: false, holder: false, requeuer: false, cessation: false, notifier: false },
  },
};

/** These are searched only when they are named. */
export const MORE_CONFIGURATIONS: typeof CONFIGURATIONS = {
  'several-nodes': {
    about: 'as shared-checkpoint, on two nodes that are used again; the newest object is listed first',
    job: { runs: 20 * MINUTE, nodes: 2, checkpoint: 'shared', rules: [resubmit] },
    world: { ...WORLD, reusesNodes: true, newestFirst: true },
  },
};
export const EVERY_CONFIGURATION = { ...CONFIGURATIONS, ...MORE_CONFIGURATIONS };

export function configurationsOf({
  from,
  configurations = Object.keys(CONFIGURATIONS),
  supervisors,
}: Scope): Configuration[] {
  if (from) return [{ job: from.job, world: { ...from.world, supervisors: supervisors ?? from.world?.supervisors } }];
  const count = supervisors ?? DEFAULT_SUPERVISORS;
  return configurations.map((name) => {
    const { job, world } = EVERY_CONFIGURATION[name] as Configuration;
    return { job, world: { ...world, supervisors: count, skew: count > 1 ? world?.skew : undefined } };
  });
}

/** The words that each list of a scope may hold. */
export const SCOPE_WORDS = {
  delays: Object.keys(DELAYS),
  without: Object.keys(REDUCTIONS),
  configurations: Object.keys(EVERY_CONFIGURATION),
} as const;
