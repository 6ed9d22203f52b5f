import type { Cause, EndCause, Ref, SchedulerObject } from '../objects.js';
import type { Instant } from '../time.js';

// Facts are stored as JSON, so their names and fields are a format that later releases must read.

export const ESCALATION_KINDS = [
  'unresolved-submission',
  'hold-refused',
  'hold-overdue',
  'admin-hold',
  'foreign-object',
  'lost',
  'recovery-hold',
  'unexpected-restart',
  'cleanup-overdue',
  'blocked',
] as const;
export type EscalationKind = (typeof ESCALATION_KINDS)[number];

export interface Escalation {
  readonly kind: EscalationKind;
  /** Each kind is raised once for its subject. */
  readonly subject: string;
  readonly detail: string;
}

interface HoldTerms {
  readonly by: string;
  readonly since: Instant;
  readonly until: Instant;
  readonly reason: string;
}

export interface BackendHold extends HoldTerms {
  readonly kind: 'backend';
  readonly instance: number;
}

export interface RecoveryHold extends HoldTerms {
  readonly kind: 'recovery';
  readonly cause: EndCause;
  /** The hold rule that placed it, or the resubmit rule that it stands in for. */
  readonly rule: number | undefined;
  /** A shared checkpoint put it in place of that resubmit rule. */
  readonly awaitsCessation: boolean;
}

export type Hold = BackendHold | RecoveryHold;

/** A call with a deadline, committed before it is sent. Calls are numbered from 1. */
export interface CallTerms {
  readonly call: number;
  readonly ref: Ref;
  readonly findAt: Instant;
  readonly deadline: Instant;
  readonly expires: Instant;
}

export type StartAnswer =
  { readonly result: 'done'; readonly ref: Ref } | { readonly result: 'refused' | 'busy'; readonly reason: string };

type Decision =
  | {
      kind: 'authorize';
      submission: number;
      triggerKey: string;
      rule: number | undefined;
      /** What ended the previous submission's execution. */
      cause: EndCause | undefined;
      findAt: Instant;
    }
  | { kind: 'attempt'; submission: number; attempt: number }
  | { kind: 'canonical'; submission: number; attempt: number; ref: Ref }
  | { kind: 'opening'; submission: number; ref: Ref }
  | { kind: 'retire'; ref: Ref }
  | { kind: 'stop-job' }
  | { kind: 'hold-placed'; hold: RecoveryHold; submission: number; findAt: Instant; operation?: undefined }
  | ({ kind: 'hold-call'; op: 'hold' | 'release'; instance: number } & CallTerms)
  | ({ kind: 'requeue-call' } & CallTerms)
  | ({ kind: 'restore-call' } & CallTerms)
  | { kind: 'verified-stopped'; ref: Ref; findAt: Instant }
  | { kind: 'outcome'; outcome: 'succeeded' | 'failed'; cause: Cause }
  | { kind: 'escalate'; escalation: Escalation }
  | { kind: 'settled' };

type Evidence =
  | { kind: 'observe'; object: SchedulerObject; findAt: Instant }
  | { kind: 'reply'; to: 'start'; submission: number; attempt: number; answer: StartAnswer }
  | { kind: 'reply'; to: 'call'; call: number; result: 'done' | 'refused' }
  | { kind: 'hold-refused'; call: number | undefined; instance: number; reason: string }
  | { kind: 'cessation'; ref: Ref; ceased: boolean }
  | { kind: 'delivered'; escalation: Escalation };

/** `operation` is an id that lets a retry see that it has been applied. */
type PersonsDecision = { operation: string; by: string } & (
  | { kind: 'hold-placed'; hold: BackendHold }
  | { kind: 'hold-released'; instance: number }
  | { kind: 'requeue-intent'; ref: Ref; force: boolean }
  | { kind: 'resubmit'; submission: number }
  | { kind: 'abandon'; submission: number }
  | { kind: 'conclude'; outcome: 'succeeded' | 'failed' }
  | { kind: 'cancel' }
);

/** `at` is the writer's clock when it made the fact. */
export type Fact = Readonly<(Decision | Evidence | PersonsDecision) & { at: Instant }>;
export type FactKind = Fact['kind'];
export type FactOf<Kind extends FactKind> = Extract<Fact, { kind: Kind }>;

/** Evidence holds at any revision. A decision holds only at the one that it was made on. */
const IS_EVIDENCE: Readonly<Record<FactKind, boolean>> = {
  observe: true,
  authorize: false,
  attempt: false,
  reply: true,
  canonical: false,
  opening: false,
  retire: false,
  'stop-job': false,
  'hold-placed': false,
  'hold-call': false,
  'hold-refused': true,
  'hold-released': false,
  'requeue-intent': false,
  'requeue-call': false,
  'restore-call': false,
  cessation: true,
  resubmit: false,
  abandon: false,
  conclude: false,
  cancel: false,
  'verified-stopped': false,
  outcome: false,
  escalate: false,
  delivered: true,
  settled: false,
};

export const FACT_KINDS = Object.keys(IS_EVIDENCE) as readonly FactKind[];
const EVIDENCE = new Set(FACT_KINDS.filter((kind) => IS_EVIDENCE[kind]));

export function isEvidence(fact: Fact): boolean {
  return EVIDENCE.has(fact.kind);
}

export function escalationKey({ kind, subject }: Pick<Escalation, 'kind' | 'subject'>): string {
  return `${kind} ${subject}`;
}
