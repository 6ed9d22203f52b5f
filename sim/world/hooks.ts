import type { PortRequest, Result } from '../../src/drive/requests.js';
import { STEP_KINDS, type Step, type StepKind, type StepOf } from '../../src/next/steps.js';
import type { Discovery } from '../../src/objects.js';
import type { OperationExit } from '../../src/operate/operation.js';
import { FACT_KINDS, type Fact, type FactKind, type FactOf } from '../../src/record/facts.js';
import type { Job } from '../../src/record/job.js';
import type { Instant } from '../../src/time.js';
import type { Ledger } from '../invariants/ledger.js';
import { CALL_NAMES, type CallName } from '../scenario/scenario.js';
import type { Actor, Flight } from './actor.js';
import type { World } from './world.js';

/** One call of `next`. */
export interface NextCall {
  readonly job: Job;
  readonly discovery: Discovery;
  readonly now: Instant;
  readonly steps: readonly Step[];
}

export type FlightOf<Name extends CallName> = Flight & { readonly request: PortRequest & { readonly kind: Name } };

/** The part of a world that a job's record is enough to rebuild. */
export interface RecordView {
  readonly now: Instant;
  readonly ledger: Ledger;
  readonly store: { readonly job: Job };
}

/** What a record tells of the writer of a fact. */
export type Writer = Pick<Flight, 'skew' | 'findSentAt' | 'callsThen'>;

type CommitHooks<Seen, By, Finding> = {
  readonly [Kind in FactKind]?: (world: Seen, fact: FactOf<Kind>, by: By) => Finding;
} & { readonly any?: (world: Seen, fact: Fact, by: By) => Finding };

/** The moments at which an invariant or a probe looks at the world. `any` stands for every kind. */
export interface Hooks<Finding> {
  /** A fact has been written. The ledger is still as it was before. */
  readonly commit?: CommitHooks<World, Flight, Finding>;
  /** The same moment, for what the record alone shows. An audit runs these on real jobs too. */
  readonly record?: CommitHooks<RecordView, Writer, Finding>;
  /** A request is being sent. */
  readonly call?: { readonly [Name in CallName]?: (world: World, flight: FlightOf<Name>, sender: Actor) => Finding };
  /** A request is being sent, and a fault has taken it. */
  readonly faulted?: { readonly [Name in CallName]?: (world: World, flight: FlightOf<Name>) => Finding };
  /** A request has landed and had its effect. */
  readonly lands?: { readonly [Name in CallName]?: (world: World, flight: FlightOf<Name>, result: Result) => Finding };
  /** `next` has returned this step. */
  readonly step?: { readonly [Kind in StepKind]?: (world: World, step: StepOf<Kind>, call: NextCall) => Finding };
  readonly next?: (world: World, call: NextCall, supervisor: Actor) => Finding;
  /** The scheduler's truth has changed. */
  readonly cluster?: (world: World) => Finding;
  /** A person's operation has returned. */
  readonly returns?: (world: World, exit: OperationExit, person: Actor) => Finding;
  /** A supervisor has found nothing to do, or a disturbance has just happened. */
  readonly lull?: (world: World) => Finding;
  /** Nothing but idle polling remains. */
  readonly rest?: (world: World) => Finding;
  readonly event?: (world: World) => Finding;
}

/** Returns a sentence that says what is wrong, if anything is. */
export type Invariant = Hooks<string | false | undefined>;
/** Returns true when its situation has been reached. */
export type Probe = Hooks<boolean | undefined>;

export interface Watcher {
  readonly name: string;
  /** Its place among the probes, or -1 for an invariant. */
  readonly probe: number;
  readonly look: (world: World, first?: unknown, second?: unknown) => string | boolean | undefined;
}

/** The moments that hold a function for each kind, and those that are one function. */
export const KINDS_AT = {
  record: FACT_KINDS,
  commit: FACT_KINDS,
  call: CALL_NAMES,
  faulted: CALL_NAMES,
  lands: CALL_NAMES,
  step: STEP_KINDS,
} as const;
export const PLAIN_MOMENTS = ['next', 'cluster', 'returns', 'lull', 'rest', 'event'] as const satisfies Plain[];

type Keyed = Exclude<keyof typeof KINDS_AT, 'record'>;
type Plain = Exclude<keyof Hooks<unknown>, keyof typeof KINDS_AT>;

/** Every hook, sorted by its moment, so that an event costs only the hooks that concern it. */
export type Watchers = Readonly<Record<Keyed, readonly Watcher[][]> & Record<Plain, Watcher[]>>;

export function sortHooks(
  invariants: Readonly<Record<string, Invariant>>,
  probes: Readonly<Record<string, Probe>>,
): Watchers {
  const all: (Omit<Watcher, 'look'> & { hooks: Hooks<unknown> })[] = [
    ...Object.entries(invariants).map(([name, hooks]) => ({ name, probe: -1, hooks })),
    ...Object.entries(probes).map(([name, hooks], probe) => ({ name, probe, hooks })),
  ];
  const gather = (pick: (hooks: Hooks<unknown>) => unknown[]): Watcher[] =>
    all.flatMap(({ name, probe, hooks }) =>
      pick(hooks).flatMap((look) => (look ? [{ name, probe, look: look as Watcher['look'] }] : [])),
    );
  const plain = (moment: Plain) => gather((hooks) => [hooks[moment]]);
  const keyed = (moment: Keyed) =>
    KINDS_AT[moment].map((kind) =>
      gather((hooks) => {
        const tables = moment === 'commit' ? [hooks.record, hooks.commit] : [hooks[moment]];
        return tables.flatMap((byKind: Readonly<Record<string, unknown>> = {}) => [byKind[kind], byKind.any]);
      }),
    );
  return {
    commit: keyed('commit'),
    call: keyed('call'),
    faulted: keyed('faulted'),
    lands: keyed('lands'),
    step: keyed('step'),
    next: plain('next'),
    cluster: plain('cluster'),
    returns: plain('returns'),
    lull: plain('lull'),
    rest: plain('rest'),
    event: plain('event'),
  };
}
