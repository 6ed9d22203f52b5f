import { DispatchError } from '../../src/errors.js';
import { END_CAUSES } from '../../src/objects.js';
import { MINUTE, SECOND } from '../../src/time.js';
import { CALL_NAMES, FAULT_KINDS, type Scenario } from '../scenario/scenario.js';
import type { Configuration } from '../world/create.js';
import { DISTURBANCE_KINDS } from '../world/disturbances.js';

/** What a search covers. It is plain data, so that it can be sent to workers. */
export interface Scope {
  /** The most disturbances in one run. */
  readonly disturbances: number;
  readonly supervisors?: number | undefined;
  /** Steps, kinds of fault, `fault:<call>`, `pause:<call>` and families. By default, all that keep the protocol's assumptions. */
  readonly only?: readonly string[] | undefined;
  /** Reductions to switch off. */
  readonly without?: readonly string[] | undefined;
  /** Names among CONFIGURATIONS. By default, all. */
  readonly configurations?: readonly string[] | undefined;
  /** In place of the configurations: every continuation of this story. */
  readonly from?: Scenario | undefined;
  readonly mutant?: string | undefined;
  /** The URL of a module whose default export is a Setup. */
  readonly setupModule?: string | undefined;
  /** Count probes, at some cost in speed. */
  readonly probes?: boolean | undefined;
}

export const DEFAULT_SUPERVISORS = 2;

export const REDUCTIONS = {
  independence: 'a disturbance is tried only before a request that it could affect, or when the clock moves',
  merging:
    'states merge when they differ only in absolute time, revisions, epochs, history or late requests that can do nothing',
  repeats: 'nothing is tried again during polls that get nowhere: on standby, in an outage, or told again "not ceased"',
  strides: 'after the last disturbance, a state is stored only when a pass begins',
} as const;
export type Reduction = keyof typeof REDUCTIONS;

export const FAMILIES: Readonly<Record<string, readonly string[]>> = {
  'requeue-family': [
    'requeue',
    'set-requeue-bit',
    'end',
    'cancel',
    'fault:requeue',
    'fault:restore',
    'pause:find',
    'pause:requeue',
    'pause:restore',
  ],
  'hold-family': [
    'hold',
    'release',
    'fault:hold',
    'fault:release',
    'fault:open',
    'pause:find',
    'pause:hold',
    'pause:release',
  ],
};

const MISHAPS = END_CAUSES.filter((cause) => cause !== 'completed');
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

export function configurationsOf({
  from,
  configurations = Object.keys(CONFIGURATIONS),
  supervisors,
}: Scope): Configuration[] {
  if (from) return [{ job: from.job, world: { ...from.world, supervisors: supervisors ?? from.world?.supervisors } }];
  const count = supervisors ?? DEFAULT_SUPERVISORS;
  return configurations.map((name) => {
    const { job, world } = CONFIGURATIONS[name] as Configuration;
    return { job, world: { ...world, supervisors: count, skew: count > 1 ? world?.skew : undefined } };
  });
}

/** The words of `only`, with families spelled out. */
export function wordsOf({ only }: Scope): readonly string[] | undefined {
  return only && [...new Set(only.flatMap((word) => FAMILIES[word] ?? [word]))];
}

/** The words that each list of a scope may hold. A crash comes with its restart, and only stories submit. */
export const SCOPE_WORDS = {
  only: [
    ...DISTURBANCE_KINDS.filter((kind) => kind !== 'submit'),
    ...FAULT_KINDS,
    ...CALL_NAMES.flatMap((call) => [`fault:${call}`, `pause:${call}`]),
    ...Object.keys(FAMILIES),
  ],
  without: Object.keys(REDUCTIONS),
  configurations: Object.keys(CONFIGURATIONS),
} as const;

export class ScopeError extends DispatchError {}
