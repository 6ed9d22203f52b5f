import type { Cause, EndCause } from '../../src/objects.js';
import type { RequeuePart } from '../../src/ports.js';
import type { EscalationKind, FactKind } from '../../src/record/facts.js';
import type { State } from '../../src/record/job.js';
import { DAY, type Duration } from '../../src/time.js';
import type { JobSettings, WorldSettings } from '../world/settings.js';

/** A story as the simulator takes it: what a scenario file says, with durations in milliseconds. */
export interface Scenario {
  readonly name?: string;
  readonly about?: string;
  readonly job?: JobSettings;
  readonly world?: Partial<WorldSettings>;
  readonly steps: readonly ScenarioStep[];
  /** Checked once nothing but idle polling remains. */
  readonly expect?: Expectation;
  /** The invariant that the story must break. */
  readonly violates?: string;
  readonly mutant?: string;
}

/** No story runs past this. */
export const LONGEST_STORY: Duration = 3650 * DAY;

export type ScenarioStep =
  | Disturbance
  | Readonly<
      | { kind: 'wait'; for: Duration }
      | { kind: 'until'; anchor: Anchor }
      | { kind: 'until'; expect: Expectation; anchor?: undefined }
      | { kind: 'expect'; expect: Expectation }
    >;

/** `commit` is the commit of any fact. */
export const CALL_NAMES = [
  'start',
  'find',
  'open',
  'stop',
  'stop-job',
  'hold',
  'release',
  'requeue',
  'restore',
  'ceased',
  'notify',
  'read',
  'commit',
  'acquire',
  'set-labels',
  'release-lease',
] as const;
export type CallName = (typeof CALL_NAMES)[number];

/** What happens without a request: in the cluster, and to a sleeping supervisor. */
export const HAPPENINGS = [
  'execution-begins',
  'execution-ends',
  'object-stops',
  'node-loss-noticed',
  'node-times-out',
  'object-purged',
  'supervisor-wakes',
] as const;
export type Happening = (typeof HAPPENINGS)[number];

/** The next such event, or the `nth` from now: a request sent, landed or answered, a fact written, or a happening. */
export type Anchor = Readonly<
  { nth?: number } & (
    | { on: 'call' | 'lands' | 'reply'; name: CallName; part?: RequeuePart }
    | { on: 'commit'; name: FactKind }
    | { on: 'event'; name: Happening }
  )
>;

/** `busy` is for `start` alone and `omits` for `find`. The two late ones need `by`. */
export const FAULT_KINDS = [
  'refused',
  'request-lost',
  'reply-lost',
  'request-late',
  'reply-late',
  'busy',
  'omits',
] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

/** Armed for the next `times` matching requests, whoever sends them. */
export type Fault = Readonly<
  { kind: 'fault'; is: FaultKind; by?: Duration; times?: number } & (
    | { call: CallName; part?: RequeuePart; commit?: undefined }
    | { commit: FactKind; call?: undefined; part?: undefined }
  )
>;

/** The job's own spec again, another under its id, or a new job that supersedes it. */
export const SUBMITTED_SPECS = ['same', 'changed', 'successor'] as const;
export type SubmittedSpec = (typeof SUBMITTED_SPECS)[number];

export type PersonsStep = Readonly<
  {
    /** The operation must be refused. */
    refused?: boolean;
    /** It must be refused, with a reason that contains this text. */
    because?: string;
    /** The story goes on without waiting for the operation, whatever comes of it. */
    background?: boolean;
  } & (
    | { kind: 'cancel' | 'release' | 'resubmit' | 'abandon' | 'emergency-stop' }
    | { kind: 'hold'; for?: Duration }
    | { kind: 'requeue'; force?: boolean }
    | { kind: 'submit'; spec?: SubmittedSpec }
  )
>;

export type ClusterStep = Readonly<
  | { kind: 'end'; cause: EndCause; exitCode?: number }
  | { kind: 'lose-node' | 'restore-node' | 'power-off-node' }
  | { kind: 'admin-hold' | 'admin-release' | 'set-requeue-bit' | 'foreign-object' | 'purge' }
  /** The scheduler restarts the running object by itself, whatever its requeue bit. */
  | { kind: 'scheduler-requeue' }
  /** The running or stopping object takes this much longer to stop. */
  | { kind: 'slow-stop'; for: Duration }
  | { kind: 'outage'; of: 'scheduler' | 'store'; for: Duration }
>;

/** `supervisor` counts from 1, and is 1 by default. A crash with `for` restarts by itself after that long. */
export type SupervisorStep = Readonly<
  { supervisor?: number } & ({ kind: 'crash'; for?: Duration } | { kind: 'restart' } | { kind: 'pause'; for: Duration })
>;

/** Each breaks an assumption of the protocol, as do a Find that omits, a call later than its bound and too much skew. */
export type BreakingStep = Readonly<
  /** An administrator's release opens the gate of the newest gated object. */
  | { kind: 'admin-open' }
  /** The controller forgets its newest object, and gives that ref to the next one. A running process lives on. */
  | { kind: 'forget-submit' }
  /** The store forgets the last `facts` facts that it acknowledged (1 by default). */
  | { kind: 'forget-commit'; facts?: number }
  /** The running process escapes the scheduler, and outlives its object on a healthy node. */
  | { kind: 'detach-process' }
>;

export type Disturbance = Fault | PersonsStep | ClusterStep | SupervisorStep | BreakingStep;
export type DisturbanceKind = Disturbance['kind'];

export interface Expectation {
  // From Status.
  readonly state?: State;
  readonly cause?: Cause | 'none';
  readonly cleanup?: 'pending' | 'clear';
  readonly unattended?: boolean;
  readonly hold?: 'none' | 'backend' | 'recovery';
  readonly overdue?: boolean;
  readonly submissions?: number;
  /** The state that each transition led to, in order. */
  readonly history?: readonly State[];
  // From the record.
  readonly settled?: boolean;
  readonly attempts?: number;
  /** The exact set of kinds. */
  readonly escalations?: readonly EscalationKind[];
  /** One for each delivered escalation, in order: text that its message contains. */
  readonly told?: readonly string[];
  /** How many facts of each kind named. */
  readonly facts?: { readonly [Kind in FactKind]?: number };
  // From the scheduler's own truth.
  readonly objects?: number;
  readonly executions?: number;
  readonly live?: number;
  readonly zombies?: number;
  /** Of the latest cancel or emergency stop to return. */
  readonly receipt?: ReceiptExpectation;
}

export interface ReceiptExpectation {
  readonly committed?: boolean;
  readonly already?: 'pending' | 'succeeded' | 'failed';
  readonly cleanupComplete?: boolean;
  /** Counts: objects still stopping; nodes (of a cancel) or objects not proven stopped; objects verified stopped. */
  readonly live?: number;
  readonly unproven?: number;
  readonly stopped?: number;
}
