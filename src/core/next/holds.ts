import type { Ref } from '../objects.js';
import { shown } from '../objects.js';
import type { RecoveryHold } from '../record/facts.js';
import type { Call, Job } from '../record/job.js';
import { CESSATION_INTERVAL } from '../time.js';
import { type Verdict, verdictOf } from './plan.js';
import { ask, liveCanonical, newCall, type Turn } from './turn.js';

export function placeRecoveryHold(turn: Turn): void {
  const verdict = verdictOf(turn);
  if (verdict?.do !== 'hold' || !turn.job.latest) return;
  const { cause, rule, awaitsCessation } = verdict;
  const hold: RecoveryHold = {
    kind: 'recovery',
    by: 'supervisor',
    since: turn.now,
    until: turn.now + verdict.duration,
    reason: reasonFor(verdict, shown(turn.objects, turn.job.latest.canonical)?.reason),
    cause,
    rule,
    awaitsCessation,
  };
  ask(turn, { kind: 'place-hold', submission: turn.job.latest.number, hold, cause });
}

function reasonFor({ cause, rule, awaitsCessation }: Verdict & { do: 'hold' }, words: string | undefined): string {
  if (rule === undefined) return words ?? 'the object is gone and its end was never seen';
  if (awaitsCessation) return `the execution ended by ${cause}, and its process may still write the shared checkpoint`;
  return `the execution ended by ${cause}, and rule ${rule + 1} says to hold`;
}

/** An older instance must be off the object, with no call of it in flight: a late release lifts whichever hold is there. */
export function placeBackendHold(turn: Turn): void {
  const object = liveCanonical(turn);
  const instance = turn.job.backendHold?.instance;
  if (!object || instance === undefined || object.holdInstance !== undefined) return;
  if (callsInFlight(turn, object.ref).some((call) => call.instance !== undefined && call.instance < instance)) return;
  const { call, ref, deadline, expires } = newCall(turn, object.ref);
  ask(turn, { kind: 'place-hold', instance, op: 'hold', call, ref, deadline, expires });
}

export function releaseHold(turn: Turn): void {
  const object = liveCanonical(turn);
  const instance = object?.holdInstance;
  if (!object || instance === undefined || instance === turn.job.backendHold?.instance) return;
  if (callsInFlight(turn, object.ref).some((call) => call.kind === 'release' && call.instance === instance)) return;
  const { call, ref, deadline, expires } = newCall(turn, object.ref);
  ask(turn, { kind: 'release-hold', instance, op: 'release', call, ref, deadline, expires });
}

function callsInFlight({ job, findAt }: Turn, ref: Ref): Call[] {
  return job.calls.filter((call) => call.ref === ref && findAt < call.couldLandUntil);
}

export function cease(turn: Turn): void {
  const ref = awaitedCessation(turn.job);
  if (ref === undefined) return;
  const askedAt = turn.job.latest?.cessation?.askedAt;
  if (askedAt === undefined || askedAt + CESSATION_INTERVAL <= turn.now) ask(turn, { kind: 'cease', ref });
}

function awaitedCessation(job: Job): Ref | undefined {
  return job.recoveryHold?.awaitsCessation ? job.latest?.canonical : undefined;
}
