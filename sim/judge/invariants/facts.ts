import { isDeepStrictEqual } from 'node:util';
import type { Fact, FactOf } from '../../../src/core/record/facts.js';
import { formatDuration } from '../../../src/core/time.js';
import type { Actor, Flight } from '../../world/actor.js';
import { flawIn } from '../due/concerns.js';
import { ruleFor } from '../due/recovering.js';
import { listed } from '../due/sight.js';
import type { Invariant } from '../hooks.js';
import { TIME_FOR_A_LOSS, TIME_TO_SEND } from '../rules.js';
import type { Truth } from '../truth.js';

// The numbers, times and words in a supervisor's facts.

/** The first of these fields that has another value in the fact. */
export function wrongField<Holder extends object>(
  what: string,
  holder: Holder,
  expected: { readonly [Field in keyof Holder]?: unknown },
): string | undefined {
  for (const field in expected) {
    const [actual, value] = [holder[field], expected[field]];
    if (actual !== value && !isSame(actual, value))
      return `${what} has ${field}: ${JSON.stringify(actual)}, where it should have ${JSON.stringify(value)}.`;
  }
  return undefined;
}

/** Most are flat and equal, which the library takes long to find out. */
function isSame(one: unknown, other: unknown): boolean {
  if (!isRecord(one) || !isRecord(other)) return false;
  for (const field in other) if (one[field] !== other[field]) return isDeepStrictEqual(one, other);
  return Object.keys(one).length === Object.keys(other).length;
}

function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null;
}

function hasFields<Written extends Fact>(fact: Written, expected: { readonly [Field in keyof Written]?: unknown }) {
  return wrongField(`The ${fact.kind} fact`, fact, expected);
}

function callTerms(
  { ledger, store }: Truth,
  fact: FactOf<'hold-call' | 'requeue-call' | 'restore-call'>,
  { findSentAt }: Flight,
): string | undefined {
  const deadline = fact.at + TIME_TO_SEND;
  if (!(fact.call > 0) || ledger.calls.some(({ number }) => number >= fact.call))
    return `The ${fact.kind} fact has the number ${fact.call}, which is not a new one.`;
  return hasFields(fact, { findAt: findSentAt, deadline, expires: deadline + store.job.header.callBound });
}

function recoveryTerms(
  { ledger, store }: Truth,
  { hold, at }: FactOf<'hold-placed'>,
  shown: Flight['shown'],
): string | undefined {
  if (hold.kind !== 'recovery') return undefined;
  const { header } = store.job;
  const index = ruleFor(ledger, header, hold.cause);
  const rule = header.plan.rules[index];
  const expected = { rule: rule && index, by: 'supervisor', since: at, until: at + (rule?.for ?? TIME_FOR_A_LOSS) };
  const ofTheLoss = listed(shown, ledger.canonical)?.reason ?? 'never seen';
  const mentions = rule ? [hold.cause, hold.awaitsCessation ? 'checkpoint' : `rule ${index + 1}`] : [ofTheLoss];
  const flaw = flawIn(hold.reason, mentions);
  return wrongField('The recovery hold', hold, expected) ?? (flaw && `The reason of the recovery hold ${flaw}.`);
}

/** A call is what its intent says. That there is one is for `intent-before-call` to judge. */
function asIntended(_: Truth, { request }: Flight, { decision }: Actor): string | undefined {
  const what = `The ${request.kind} call`;
  if (decision?.kind === 'attempt')
    return wrongField(what, request as object, { deadline: decision.at + TIME_TO_SEND });
  if (!decision || !('deadline' in decision)) return undefined;
  const { ref, deadline } = decision;
  return wrongField(what, request as object, {
    ref,
    deadline,
    instance: 'instance' in decision ? decision.instance : undefined,
  });
}

export const factsTrue: Invariant = {
  call: { start: asIntended, hold: asIntended, release: asIntended, requeue: asIntended, restore: asIntended },
  commit: {
    any({ now }, { kind, at }, { skew, findSentAt, byPerson }) {
      if (at <= now + skew && (byPerson || at >= findSentAt)) return undefined;
      const when = at > now + skew ? `${formatDuration(at - now - skew)} after its commit` : 'before its Find';
      return `The ${kind} fact is dated ${when}.`;
    },
    observe(_, fact, { shown, findSentAt }) {
      const { object } = fact;
      if (!shown.includes(object) && !shown.some((other) => isDeepStrictEqual(other, object)))
        return `The record's sighting of object ${object.ref} is not what the Find showed.`;
      return fact.findAt === findSentAt ? undefined : hasFields(fact, { findAt: findSentAt });
    },
    authorize: ({ ledger }, fact, { findSentAt }) =>
      hasFields(fact, { submission: ledger.submission + 1, findAt: findSentAt }),
    attempt: ({ ledger }, fact) =>
      hasFields(fact, { submission: ledger.submission, attempt: ledger.latest.attempts + 1 }),
    canonical: (_, fact, { shown }) => hasFields(fact, { attempt: listed(shown, fact.ref)?.attempt }),
    opening: ({ ledger }, fact) => hasFields(fact, { submission: ledger.submission }),
    'hold-placed': (world, fact, { findSentAt, shown }) =>
      fact.operation === undefined &&
      (hasFields(fact, { submission: world.ledger.submission, findAt: findSentAt }) ??
        recoveryTerms(world, fact, shown)),
    'hold-call': (world, fact, flight) =>
      callTerms(world, fact, flight) ??
      hasFields(fact, {
        instance: fact.op === 'hold' ? world.ledger.hold : listed(flight.shown, fact.ref)?.holdInstance,
      }),
    'requeue-call': callTerms,
    'restore-call': callTerms,
    'hold-refused'({ settings }, { call, reason }) {
      if (call === undefined && settings.holder) return 'A hold was recorded as refused, though it was never tried.';
      const flaw = flawIn(reason, []);
      return flaw && `The refusal of a hold ${flaw}.`;
    },
    cessation: ({ settings }, { ref, ceased }) =>
      ceased && !settings.cessation && `Object ${ref} was recorded as ceased, though nobody can be asked.`,
    'verified-stopped': (_, fact, { findSentAt }) => hasFields(fact, { findAt: findSentAt }),
  },
};
