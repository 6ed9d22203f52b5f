import type { Step, StepKind } from '../../src/core/next/steps.js';
import type { FactKind } from '../../src/core/record/facts.js';
import type { Ledger } from './ledger.js';
import { MOST_SILENT_OPENINGS } from './rules.js';

/** A decision that stands behind calls in its pass, and has been asked for in so many passes that got nowhere. */
export interface WaitingStep {
  readonly kind: StepKind;
  readonly passes: number;
  readonly callsAhead: number;
}

/** A sweep and the settling are not owed, since they are written only if the calls before them succeed. */
const STEPS: Readonly<Record<StepKind, { readonly calls?: true; readonly isOwed?: true }>> = {
  observe: {},
  authorize: { isOwed: true },
  start: { calls: true, isOwed: true },
  canonical: { isOwed: true },
  open: { calls: true, isOwed: true },
  retire: { isOwed: true },
  stop: { calls: true },
  'stop-job': { calls: true },
  'place-hold': { calls: true, isOwed: true },
  'release-hold': { calls: true, isOwed: true },
  requeue: { calls: true, isOwed: true },
  'restore-requeue': { calls: true, isOwed: true },
  cease: { calls: true, isOwed: true },
  'verified-stopped': { isOwed: true },
  outcome: { isOwed: true },
  escalate: { isOwed: true },
  settle: {},
  wait: {},
};

/** Only the last such step of a pass is followed, since the others get their turns before it. */
export function waitingStepOf(
  steps: readonly Step[],
  hasRequeuer: boolean,
  before: WaitingStep | undefined,
): WaitingStep | undefined {
  if (steps.length <= 2) return undefined;
  let waiting: WaitingStep | undefined;
  let callsAhead = 0;
  for (const { kind } of steps) {
    if (!hasRequeuer && (kind === 'requeue' || kind === 'restore-requeue')) continue;
    const { calls, isOwed } = STEPS[kind];
    if (callsAhead > 0 && isOwed) waiting = { kind, callsAhead, passes: before?.kind === kind ? before.passes + 1 : 1 };
    if (calls) callsAhead++;
  }
  return waiting;
}

/** Only these two facts are written again for as long as their calls fail. Any other is a step forward. */
export function isStepForward({ kind }: WaitingStep, written: FactKind): boolean {
  if (written === 'opening') return kind === 'open';
  return written !== 'hold-call' || kind === 'place-hold' || kind === 'release-hold';
}

/** Supervisors with no lease may then conflict at each try, but the tries soon run out. */
export function isGateBeingTried({ terminal, latest: { end, openings } }: Readonly<Ledger>): boolean {
  return !terminal && !end && openings > 0 && openings < MOST_SILENT_OPENINGS;
}

/** The step whose call each of these facts precedes. */
const STEPS_OF_INTENT: { readonly [Kind in FactKind]?: readonly StepKind[] } = {
  attempt: ['start'],
  opening: ['open'],
  'hold-call': ['place-hold', 'release-hold'],
  'requeue-call': ['requeue'],
  'restore-call': ['restore-requeue'],
};

/** Whether the step may wait because such a commit went unanswered. It needs no other call's intent, but all else before it. */
export function excusesWaiting({ kind }: WaitingStep, unanswered: FactKind): boolean {
  return STEPS_OF_INTENT[unanswered]?.includes(kind) ?? true;
}
