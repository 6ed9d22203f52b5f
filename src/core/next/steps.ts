import type { Cause, EndCause, Ref, SchedulerObject } from '../objects.js';
import type { Escalation, Fact, RecoveryHold } from '../record/facts.js';
import type { Instant } from '../time.js';

/** What a call with a deadline commits before it is sent. */
export interface Deadlined {
  readonly call: number;
  readonly ref: Ref;
  readonly deadline: Instant;
  readonly expires: Instant;
}

export type Step = Readonly<
  | { kind: 'observe'; obs: SchedulerObject }
  | { kind: 'authorize'; submission: number; triggerKey: string; rule: number | undefined; cause: EndCause | undefined }
  | { kind: 'start'; submission: number; attempt: number }
  | { kind: 'canonical'; submission: number; attempt: number; ref: Ref }
  | { kind: 'open'; submission: number; ref: Ref }
  | { kind: 'retire'; ref: Ref }
  | { kind: 'stop'; ref: Ref; detail: 'retired' | 'terminal' | 'fenced' }
  | { kind: 'stop-job' }
  | { kind: 'place-hold'; submission: number; hold: RecoveryHold; cause: EndCause }
  | ({ kind: 'place-hold'; hold?: undefined; instance: number; op: 'hold' } & Deadlined)
  | ({ kind: 'release-hold'; instance: number; op: 'release' } & Deadlined)
  | ({ kind: 'requeue' } & Deadlined)
  | ({ kind: 'restore-requeue' } & Deadlined)
  | { kind: 'cease'; ref: Ref }
  | { kind: 'verified-stopped'; ref: Ref; findAt: Instant }
  | { kind: 'outcome'; outcome: 'succeeded' | 'failed'; cause: Cause }
  | { kind: 'escalate'; escalation: Escalation['kind']; subject: string; detail: string }
  | { kind: 'settle' }
  | { kind: 'wait'; wake: Instant }
>;
export type StepKind = Step['kind'];
export type StepOf<Kind extends StepKind> = Extract<Step, { kind: Kind }>;

/** The wake of a wait step when nothing is due. */
export const NOTHING_DUE: Instant = 0;

// The spec leaves `start` out of its list of decisions, although its attempt is committed like one.
const IS_DECISION: Readonly<Record<StepKind, boolean>> = {
  observe: false,
  authorize: true,
  start: false,
  canonical: true,
  open: true,
  retire: true,
  stop: false,
  'stop-job': true,
  'place-hold': true,
  'release-hold': true,
  requeue: true,
  'restore-requeue': true,
  cease: false,
  'verified-stopped': true,
  outcome: true,
  escalate: true,
  settle: true,
  wait: false,
};

export const STEP_KINDS = Object.keys(IS_DECISION) as readonly StepKind[];

export function isDecision(step: Pick<Step, 'kind'>): boolean {
  return IS_DECISION[step.kind];
}

/** The fact that a step asks for. What a call answers is committed besides. */
export function factFor(step: Step, findAt: Instant, at: Instant): Fact | undefined {
  switch (step.kind) {
    case 'wait':
    case 'stop':
    case 'cease':
      return undefined;
    case 'observe':
      return { kind: 'observe', at, object: step.obs, findAt };
    case 'authorize': {
      const { submission, triggerKey, rule, cause } = step;
      return { kind: 'authorize', at, submission, triggerKey, rule, cause, findAt };
    }
    case 'start':
      return { kind: 'attempt', at, submission: step.submission, attempt: step.attempt };
    case 'canonical':
      return { kind: 'canonical', at, submission: step.submission, attempt: step.attempt, ref: step.ref };
    case 'open':
      return { kind: 'opening', at, submission: step.submission, ref: step.ref };
    case 'retire':
      return { kind: 'retire', at, ref: step.ref };
    case 'stop-job':
      return { kind: 'stop-job', at };
    case 'place-hold':
      if (step.hold) return { kind: 'hold-placed', at, hold: step.hold, submission: step.submission, findAt };
      return holdCall(step, findAt, at);
    case 'release-hold':
      return holdCall(step, findAt, at);
    case 'requeue':
    case 'restore-requeue': {
      const { call, ref, deadline, expires } = step;
      return {
        kind: step.kind === 'requeue' ? 'requeue-call' : 'restore-call',
        at,
        call,
        ref,
        findAt,
        deadline,
        expires,
      };
    }
    case 'verified-stopped':
      return { kind: 'verified-stopped', at, ref: step.ref, findAt: step.findAt };
    case 'outcome':
      return { kind: 'outcome', at, outcome: step.outcome, cause: step.cause };
    case 'escalate':
      return {
        kind: 'escalate',
        at,
        escalation: { kind: step.escalation, subject: step.subject, detail: step.detail },
      };
    case 'settle':
      return { kind: 'settled', at };
  }
}

function holdCall(step: Deadlined & { op: 'hold' | 'release'; instance: number }, findAt: Instant, at: Instant): Fact {
  const { op, instance, call, ref, deadline, expires } = step;
  return { kind: 'hold-call', at, op, instance, call, ref, findAt, deadline, expires };
}
