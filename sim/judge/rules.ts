import type { Fact, FactKind } from '../../src/core/record/facts.js';
import type { Duration, Instant } from '../../src/core/time.js';

// The judge's own copy of the protocol's constants and classes. One borrowed from the core would share its mistakes.

export const TIME_TO_SEND: Duration = 30_000;
export const NO_WAKE: Instant = 0;
/** Attempts of one submission that are not answered busy. */
export const MOST_ATTEMPTS = 3;
/** Between two questions about cessation, and between two tries at a gate that stays shut. */
export const TIME_BETWEEN_TRIES: Duration = 60_000;
/** The deadline of the hold on a job that is lost. */
export const TIME_FOR_A_LOSS: Duration = 3_600_000;
/** A pass is slow from this long after its Find was sent. */
export const TIME_FOR_A_PASS: Duration = 5_000;

/** Stands for any time at all, when nothing is said to be due. */
export const MUCH_LATER: Duration = 864_000_000;

/** The wait after a submission's first, second, ... busy answer. */
export function backOffAfterBusy(answers: number): Duration {
  return Math.min(5_000 * 2 ** answers, 300_000);
}

const IS_EVIDENCE: Readonly<Record<FactKind, boolean>> = {
  ...{ observe: true, reply: true, 'hold-refused': true, cessation: true, delivered: true },
  ...{ authorize: false, attempt: false, canonical: false, opening: false, retire: false, 'stop-job': false },
  ...{ 'hold-placed': false, 'hold-call': false, 'requeue-call': false, 'restore-call': false },
  ...{ 'verified-stopped': false, outcome: false, escalate: false, settled: false },
  conclude: false,
  ...{ 'hold-released': false, 'requeue-intent': false, resubmit: false, abandon: false, cancel: false },
};

/** True of evidence, and false of a decision. */
export function holdsAtAnyRevision({ kind }: Fact): boolean {
  return IS_EVIDENCE[kind];
}

/** How often a gate may be tried in vain before a person is told. */
export const MOST_SILENT_OPENINGS = 10;
