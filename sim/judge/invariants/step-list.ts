import type { Step, StepKind } from '../../../src/core/next/steps.js';
import type { Instant } from '../../../src/core/time.js';
import { formatClock } from '../../world/clock.js';
import type { NextCall } from '../../world/trace.js';
import { reasonToStop } from '../due/cleaning.js';
import { resubmitNotBefore, unansweredEnd } from '../due/recovering.js';
import type { Sight } from '../due/sight.js';
import { awaitsObject, openNotBefore, startNotBefore } from '../due/submitting.js';
import { NO_WAKE, TIME_TO_SEND } from '../rules.js';
import type { Truth } from '../truth.js';

// What only the list that `next` returns can show: its order, why a stop is asked for, and why it wakes.

const PLACES: Readonly<Record<StepKind, number>> = {
  ...{ observe: 0, authorize: 1, start: 2, canonical: 3, open: 4, retire: 5, stop: 6, 'stop-job': 7, 'place-hold': 8 },
  ...{ 'release-hold': 9, requeue: 10, 'restore-requeue': 11, cease: 12, 'verified-stopped': 13, outcome: 14 },
  ...{ escalate: 15, settle: 16, wait: 17 },
};

export function flawInStepList({ ledger, store }: Truth, { job, discovery, now, steps }: NextCall): string | undefined {
  for (let index = 1; index < steps.length - 1; index++) {
    const [earlier, later] = [(steps[index - 1] as Step).kind, (steps[index] as Step).kind];
    if (PLACES[earlier] > PLACES[later]) return `The ${earlier} step was asked for before the ${later} step.`;
  }
  // The ledger has none of this turn's facts, and may have others since the record was read.
  if (job !== store.job) return undefined;
  const first = steps[0];
  if (first?.kind === 'stop' && first.detail !== reasonToStop(ledger, first.ref))
    return `Object ${first.ref} is to be stopped as ${first.detail}, which it is not.`;
  if (first?.kind !== 'wait' || first.wake === NO_WAKE) return undefined;
  if (fallsDueAt({ ledger, header: job.header, objects: discovery.objects, findAt: discovery.findAt, now }, first.wake))
    return undefined;
  return `At ${formatClock(now)} next asked to wake at ${formatClock(first.wake)}, when nothing falls due.`;
}

function fallsDueAt(sight: Sight, at: Instant): boolean {
  const { ledger, header } = sight;
  const { latest, personsHold, endedAt, submission } = ledger;
  if (at === personsHold?.until || (ledger.recoveryHold && at === latest.lastHold?.until)) return true;
  if (at === ledger.requeuesExpire || at <= ledger.repliedAt || ledger.calls.some(({ until }) => at === until))
    return true;
  if (at - header.cleanupDeadline === endedAt) return true;
  if (ledger.unresolved.some((each) => each.submission === submission && at - header.unresolvedAge === each.at))
    return true;
  if (!ledger.terminal) {
    if (awaitsObject(ledger) && (at === startNotBefore(ledger) || at - header.unresolvedAge === latest.firstAttemptAt))
      return true;
    const end = unansweredEnd(sight);
    if (at === openNotBefore(ledger) || (end && at === resubmitNotBefore(sight, end))) return true;
  }
  return sight.objects.some(({ ref }) => {
    const { seenAt, seenLostSince, fenced, isRequeuingItself } = ledger.notesOn(ref);
    return (
      at === seenAt ||
      (!fenced && at - header.nodeLossWindow === seenLostSince) ||
      (isRequeuingItself && at - TIME_TO_SEND === seenAt)
    );
  });
}
