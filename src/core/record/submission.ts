import type { EndCause, Ref } from '../objects.js';
import type { Instant } from '../time.js';
import type { Draft } from './collections.js';
import type { RecoveryHold } from './facts.js';

export const OPENINGS_BEFORE_ALARM = 10;

/** The end of a submission's canonical execution. */
export interface End {
  readonly cause: EndCause;
  readonly exitCode: number | undefined;
  readonly at: Instant;
  readonly provenDead: boolean;
}

export interface Submission {
  readonly number: number;
  /** Attempts made, and how many of them were answered busy or refused. */
  readonly attempts: number;
  readonly busy: number;
  readonly refused: number;
  readonly firstAttemptAt: Instant | undefined;
  /** The end of the back-off, while the latest answer is busy. */
  readonly retryAt: Instant | undefined;
  /** The scheduler's words in its latest busy or refused answer. */
  readonly refusal: string | undefined;
  readonly canonical: Ref | undefined;
  /** The canonical object has been seen past its gate, and under no administrator's hold since. */
  readonly leftGate: boolean;
  /** Tries at opening the gate since it was last seen open, up to `OPENINGS_BEFORE_ALARM`. */
  readonly openings: number;
  /** When the next try is due, once there have been that many. */
  readonly openAgainAt: Instant | undefined;
  readonly abandoned: boolean;
  readonly end: End | undefined;
  readonly cessation: { readonly askedAt: Instant; readonly ceased: boolean } | undefined;
  /** More than one only if its object was taken for lost, and then seen again. */
  readonly recoveryHolds: number;
  /** The recovery hold that a person resubmitted out of. */
  readonly resubmittedFrom: RecoveryHold | undefined;
}

/** A copy of `old` to write to, or a new submission. */
export function draftSubmission(old: Submission | undefined): Draft<Submission> {
  return {
    number: old?.number ?? 0,
    attempts: old?.attempts ?? 0,
    busy: old?.busy ?? 0,
    refused: old?.refused ?? 0,
    firstAttemptAt: old?.firstAttemptAt,
    retryAt: old?.retryAt,
    refusal: old?.refusal,
    canonical: old?.canonical,
    leftGate: old?.leftGate ?? false,
    openings: old?.openings ?? 0,
    openAgainAt: old?.openAgainAt,
    abandoned: old?.abandoned ?? false,
    end: old?.end,
    cessation: old?.cessation,
    recoveryHolds: old?.recoveryHolds ?? 0,
    resubmittedFrom: old?.resubmittedFrom,
  };
}
