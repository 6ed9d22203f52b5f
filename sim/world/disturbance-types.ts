import type { EndCause } from '../../src/core/objects.js';
import type { RequeuePart } from '../../src/core/ports.js';
import type { FactKind } from '../../src/core/record/facts.js';
import type { State } from '../../src/core/record/job.js';
import type { Duration } from '../../src/core/time.js';
import { MINUTE } from '../../src/core/time.js';
import type { CallName } from './event-names.js';

/** The two late ones need `by`. */
export const FAULT_KINDS = [
  'refused',
  'request-lost',
  'reply-lost',
  'request-late',
  'reply-late',
  'busy',
  'omits',
  'stale',
  'kills',
] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

/** The kinds that fit only some calls. */
export const ONLY_FOR: { readonly [Kind in FaultKind]?: readonly CallName[] } = {
  busy: ['start'],
  omits: ['find'],
  stale: ['find', 'read'],
};

/**
 * Armed for the next `times` matching requests, or for all of them `for` a while, whoever sends them.
 * A story fails if it takes none, unless it is `optional`.
 */
export type Fault = Readonly<
  { kind: 'fault'; is: FaultKind; by?: Duration; times?: number; for?: Duration; optional?: boolean } & (
    | { call: CallName; part?: RequeuePart; commit?: undefined; command?: undefined; statement?: undefined }
    | { commit: FactKind; call?: undefined; part?: undefined; command?: undefined; statement?: undefined }
    /** On a stack: a message that begins with this word. `statement` counts those of a transaction of `sqlite`. */
    | { command: string; statement?: number; call?: undefined; part?: undefined; commit?: undefined }
  )
>;

/** The job's own spec again, another under its id, its own for another cluster, a new job that supersedes it, or another under that one's id. */
export const SUBMITTED_SPECS = ['same', 'changed', 'elsewhere', 'successor', 'changed-successor'] as const;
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
    | { kind: 'conclude'; outcome: 'succeeded' | 'failed' }
    | { kind: 'submit'; spec?: SubmittedSpec }
  )
>;

export const FOREIGN_STATES = ['gated', 'running', 'ended'] as const;

export type ClusterStep = Readonly<
  /** An object that is `lost` vanishes, unless it stays `listed` with that cause. */
  | { kind: 'end'; cause: EndCause; exitCode?: number; listed?: boolean }
  /** `node` counts from 1, which is the script's and the default. One that is `dead` takes the process with it. */
  | { kind: 'lose-node'; node?: number; dead?: boolean }
  /** A zombie that `lingers` takes all of `killWait` to die. */
  | { kind: 'restore-node'; lingers?: boolean }
  | { kind: 'power-off-node' }
  | { kind: 'admin-hold' | 'admin-release' | 'set-requeue-bit' | 'purge' }
  /** It is running by default. One that is `meddled` with has an admin hold, a set requeue bit and a restart. */
  | { kind: 'foreign-object'; state?: (typeof FOREIGN_STATES)[number]; meddled?: boolean }
  /** The scheduler restarts the running object by itself, whatever its requeue bit. */
  | { kind: 'scheduler-requeue' }
  /** The running job requeues itself, and leaves its requeue bit set. One that `stalls` has only set the bit so far. */
  | { kind: 'self-requeue'; stalls?: boolean }
  /** The owner holds the queued object in the scheduler, which closes its gate, or lets it go again. */
  | { kind: 'user-hold' | 'user-release' }
  /** The scheduler finds that it can never start the waiting object, or a person mends that. */
  | { kind: 'block' | 'unblock' }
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

export const LOOKS = ['status', 'list', 'watch'] as const;
export const LOOKS_FOR: Duration = 2 * MINUTE;

/** These need real processes, and so a stack. */
export type StackStep = Readonly<
  /** The steps that follow speak of this job. */
  | { kind: 'turn-to'; job: string }
  /** `state` and `settled` filter a list. A watch is ended after `for`. */
  | { kind: 'look'; with: (typeof LOOKS)[number]; state?: State; settled?: boolean; store?: boolean; for?: Duration }
  | { kind: 'shut-down'; supervisor?: number; for?: Duration }
  /** The supervisor restarts, and it and every process that starts within `for` reach another cluster. */
  | { kind: 'wrong-cluster'; supervisor?: number; for: Duration }
  /** The backend's watch sends something, though nothing has changed. */
  | { kind: 'signal' }
  | { kind: 'mishap'; name: string }
>;

export type Disturbance = StackStep | Fault | PersonsStep | ClusterStep | SupervisorStep | BreakingStep;
export type DisturbanceKind = Disturbance['kind'];

/** It makes the scheduler show what only the machines' world can. */
export function isOfTheMachines(step: Disturbance): boolean {
  if (step.kind === 'foreign-object') return step.state !== undefined || step.meddled === true;
  if (step.kind === 'lose-node') return step.dead === true;
  return step.kind === 'end' ? step.listed === true : step.kind === 'submit' && step.spec === 'elsewhere';
}
