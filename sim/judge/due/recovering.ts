import type { EndCause } from '../../../src/core/objects.js';
import type { Header } from '../../../src/core/record/header.js';
import type { Instant } from '../../../src/core/time.js';
import type { Ledger } from '../ledger.js';
import { TIME_BETWEEN_TRIES } from '../rules.js';
import type { NotedEnd } from '../submission-notes.js';
import { isOursAndLive, listed, type Obstacle, requeuesHaveExpired, type Sight } from './sight.js';

// What the plan makes of an execution's end.

/** The end of the canonical execution, while nothing has been done about it. A missing object has ended too. */
export function unansweredEnd({ ledger, objects, findAt }: Sight): NotedEnd | undefined {
  const { canonical, latest } = ledger;
  if (canonical === undefined || ledger.terminal || ledger.recoveryHold || ledger.owed) return undefined;
  if (latest.end || listed(objects, canonical)) return latest.end;
  const { fencedAt } = ledger.notesOn(canonical);
  const cause = fencedAt === undefined ? 'lost' : 'node-loss';
  return { cause, exitCode: undefined, at: fencedAt ?? findAt, isInDoubt: true };
}

/** The first rule that covers this end of the canonical object and has budget left, or -1. */
export function ruleFor({ latest, firings }: Readonly<Ledger>, { plan }: Header, cause: EndCause): number {
  const exitCode = latest.end?.exitCode;
  return plan.rules.findIndex(
    (rule, index) =>
      rule.on.includes(cause) &&
      (rule.exitCodes?.some((code) => code === exitCode) ?? true) &&
      (firings[index] ?? 0) < rule.times,
  );
}

export type Answer = 'an outcome' | 'a hold for a person' | 'a hold until its process has ceased' | 'a resubmission';

export function answerTo({ ledger, header }: Sight, { cause, isInDoubt }: NotedEnd): Answer {
  const rule = header.plan.rules[ruleFor(ledger, header, cause)];
  if (!rule) return cause === 'lost' ? 'a hold for a person' : 'an outcome';
  if (rule.do === 'hold') return 'a hold for a person';
  const mayLiveOn =
    (isInDoubt && !ledger.latest.ceased) || ledger.notesOn(ledger.canonical as string).unprovenOn.length > 0;
  return header.checkpoint === 'shared' && mayLiveOn ? 'a hold until its process has ceased' : 'a resubmission';
}

/** With a shared checkpoint, an old object that lives again could leave a writer behind. */
export function obstacleToResubmission(sight: Sight): Obstacle {
  if (sight.header.checkpoint !== 'shared') return undefined;
  const object = listed(sight.objects, sight.ledger.canonical);
  if (object && isOursAndLive(object)) return 'the old object is live, and shares the checkpoint';
  return requeuesHaveExpired(sight) ? undefined : 'a requeue could revive the old object, which shares the checkpoint';
}

/** A job that is lost has been gone for who knows how long, so it does not back off. */
export function resubmitNotBefore({ ledger, header }: Sight, { cause, at }: NotedEnd): Instant {
  const after = header.plan.rules[ruleFor(ledger, header, cause)]?.after ?? 0;
  return cause === 'lost' || after === 0 ? 0 : at + after;
}

export function askNotBefore({ latest: { askedAt } }: Readonly<Ledger>): Instant {
  return askedAt === undefined ? 0 : askedAt + TIME_BETWEEN_TRIES;
}
