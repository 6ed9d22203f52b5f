import { STEP_KINDS, type StepKind, type StepOf } from '../../src/core/next/steps.js';
import type { OperationExit } from '../../src/core/operate/operation.js';
import { FACT_KINDS, type Fact, type FactKind, type FactOf } from '../../src/core/record/facts.js';
import type { Job } from '../../src/core/record/job.js';
import type { PortRequest, Result } from '../../src/core/requests.js';
import type { Pass } from '../../src/core/supervise/pass.js';
import type { Instant } from '../../src/core/time.js';
import type { Actor, Flight } from '../world/actor.js';
import { CALL_NAMES, type CallName } from '../world/event-names.js';
import type { NextCall } from '../world/trace.js';
import type { Ledger } from './ledger.js';
import type { Truth } from './truth.js';

export type FlightOf<Name extends CallName> = Flight & { readonly request: PortRequest & { readonly kind: Name } };

/** The part of a world that a job's record is enough to rebuild. */
export interface RecordView {
  readonly now: Instant;
  readonly ledger: Readonly<Ledger>;
  readonly store: { readonly job: Job };
}

/** What a record tells of the writer of a fact. */
export type Writer = Pick<Flight, 'skew' | 'findSentAt' | 'callsThen'>;

/** A supervisor's machine before and after it took the result of its request. */
export interface Resumption {
  readonly before: Pass;
  readonly result: Result;
  readonly after: Pass;
}

type CommitHooks<Seen, By, Finding> = {
  readonly [Kind in FactKind]?: (world: Seen, fact: FactOf<Kind>, by: By) => Finding;
} & { readonly any?: (world: Seen, fact: Fact, by: By) => Finding };

/** The moments at which an invariant or a probe looks at the world. `any` stands for every kind. */
export interface Hooks<Finding> {
  /** A fact has been written. The ledger is still as it was before. */
  readonly commit?: CommitHooks<Truth, Flight, Finding>;
  /** The same moment, for what the record alone shows. An audit runs these on real jobs too. */
  readonly record?: CommitHooks<RecordView, Writer, Finding>;
  /** A request is being sent. */
  readonly call?: { readonly [Name in CallName]?: (world: Truth, flight: FlightOf<Name>, sender: Actor) => Finding };
  /** A request is being sent, and a fault has taken it. */
  readonly faulted?: { readonly [Name in CallName]?: (world: Truth, flight: FlightOf<Name>) => Finding };
  /** A request has landed and had its effect. */
  readonly lands?: { readonly [Name in CallName]?: (world: Truth, flight: FlightOf<Name>, result: Result) => Finding };
  /** `next` has returned this step. */
  readonly step?: { readonly [Kind in StepKind]?: (world: Truth, step: StepOf<Kind>, call: NextCall) => Finding };
  readonly next?: (world: Truth, call: NextCall, supervisor: Actor) => Finding;
  /** A supervisor has taken a result, and chosen its next request. */
  readonly resumes?: (world: Truth, resumption: Resumption, supervisor: Actor) => Finding;
  /** The scheduler's truth has changed. */
  readonly cluster?: (world: Truth) => Finding;
  /** A person's operation has returned. */
  readonly returns?: (world: Truth, exit: OperationExit, person: Actor) => Finding;
  /** A supervisor has found nothing to do, or a disturbance has just happened. */
  readonly lull?: (world: Truth) => Finding;
  /** A supervisor at work made a pass in which nothing changed and no request failed. Its Find was sent `at`, by its clock. */
  readonly idle?: (world: Truth, at: Instant) => Finding;
  /** Nothing but idle polling remains. */
  readonly rest?: (world: Truth) => Finding;
  /** Any event has ended. An invariant is also asked at the last moment before the clock jumps. */
  readonly event?: (world: Truth) => Finding;
}

/** Returns a sentence that says what is wrong, if anything is. */
export type Invariant = Hooks<string | false | undefined>;
/** Returns true when its situation has been reached. */
export type Probe = Hooks<boolean | undefined>;

/** The moments that hold a function for each kind, and those that are one function. */
export const KINDS_AT = {
  record: FACT_KINDS,
  commit: FACT_KINDS,
  call: CALL_NAMES,
  faulted: CALL_NAMES,
  lands: CALL_NAMES,
  step: STEP_KINDS,
} as const;
export const PLAIN_MOMENTS = [
  'next',
  'resumes',
  'cluster',
  'returns',
  'lull',
  'idle',
  'rest',
  'event',
] as const satisfies PlainMoment[];

export type PlainMoment = Exclude<keyof Hooks<unknown>, keyof typeof KINDS_AT>;

export interface Violation {
  readonly invariant: string;
  /** One sentence, with the real objects and times. */
  readonly message: string;
  readonly at: Instant;
  /** The number of the event that broke it, from 0. */
  readonly event: number;
  /** No event broke it, but the time that passed after `event`, or that nothing more happened. */
  readonly afterEvent?: true;
  /** With `afterEvent`: who held the job's lease, which may have lapsed since that event. */
  readonly owner?: string | undefined;
}
