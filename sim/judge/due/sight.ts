import type { Ref, SchedulerObject } from '../../../src/core/objects.js';
import type { Fact } from '../../../src/core/record/facts.js';
import type { Header } from '../../../src/core/record/header.js';
import type { Instant } from '../../../src/core/time.js';
import type { Flight, OpenCall } from '../../world/actor.js';
import type { Ledger } from '../ledger.js';
import type { Truth } from '../truth.js';

// This folder says when each step and each escalation is due, in terms of the ledger and of what the scheduler showed.
// One condition serves both directions: what is done must be due, and what is due must be done.

/** What there is to go by. Both times are on the clock of whoever decides. */
export interface Sight {
  readonly ledger: Readonly<Ledger>;
  readonly header: Header;
  readonly objects: readonly SchedulerObject[];
  readonly findAt: Instant;
  readonly now: Instant;
}

/** What stands in the way of a step, as a clause, or undefined if nothing does. */
export type Obstacle = string | undefined;

export const HAS_ENDED = 'the job has ended';

/** What the writer of a fact was really shown, and when it really asked. */
export function sightOfWriter({ ledger, store }: Truth, { at }: Pick<Fact, 'at'>, flight: Flight): Sight {
  return { ledger, header: store.job.header, objects: flight.shown, findAt: flight.findSentAt, now: at };
}

/** The scheduler's truth, as a Find that takes no time would show it. */
export function sightOfTruth({ ledger, store, scheduler }: Truth, at: Instant): Sight {
  return { ledger, header: store.job.header, objects: scheduler.listing, findAt: at, now: at };
}

/** Our object of that ref. */
export function listed(objects: readonly SchedulerObject[], ref: Ref | undefined): SchedulerObject | undefined {
  for (const object of objects) if (object.ref === ref && !object.foreign) return object;
  return undefined;
}

export function isOursAndLive({ foreign, state }: SchedulerObject): boolean {
  return !foreign && state !== 'ended';
}

/** The canonical object, while it is live, has never been seen to end, and the job goes on. */
export function objectAtWork({ ledger, objects }: Sight): SchedulerObject | undefined {
  if (ledger.terminal || ledger.latest.end) return undefined;
  const object = listed(objects, ledger.canonical);
  return object?.state === 'ended' ? undefined : object;
}

export function couldLand({ ledger, findAt }: Sight, ref: Ref, fits: (call: OpenCall) => boolean): boolean {
  for (const call of ledger.calls) if (call.ref === ref && findAt < call.until && fits(call)) return true;
  return false;
}

export function requeuesHaveExpired({ ledger, findAt }: Sight): boolean {
  return ledger.requeuesExpire <= findAt;
}
