import type { Escalation } from '../../../src/core/record/facts.js';
import { formatClock } from '../../world/clock.js';
import { type Concern, concernsOfRecovery, flawIn, lateCleanup, stuckGate, untoldConcerns } from '../due/concerns.js';
import { objectAtWork, type Sight, sightOfTruth, sightOfWriter } from '../due/sight.js';
import { obstacleToOpen } from '../due/submitting.js';
import type { Invariant } from '../hooks.js';
import { MOST_SILENT_OPENINGS, MUCH_LATER } from '../rules.js';

function isAbout({ kind, subject }: Pick<Concern, 'kind' | 'subject'>) {
  return (other: Pick<Concern, 'kind' | 'subject'>) => other.kind === kind && other.subject === subject;
}

/** A pass words its escalations before it makes its calls. Their answers may end a concern, and a call may be left out. */
function concernsBeforeTheCalls(sight: Sight): Concern[] {
  const { ledger, header, findAt, now } = sight;
  const { lastHold, ceased, askedAt = 0, openings } = ledger.latest;
  const concerns = lastHold && ceased && askedAt >= findAt ? concernsOfRecovery(sight, lastHold) : [];
  for (const { instance } of ledger.refusedHolds)
    concerns.push({ kind: 'hold-overdue', subject: `hold ${instance}`, mentions: [] });
  if (ledger.cancelled && (ledger.endedAt as number) + header.cleanupDeadline <= now) concerns.push(lateCleanup(sight));
  const object = objectAtWork(sight);
  if (object && openings === MOST_SILENT_OPENINGS - 1 && !obstacleToOpen(sight, object))
    concerns.push(stuckGate(object));
  return concerns;
}

export const escalationsTrue: Invariant = {
  record: {
    escalate: ({ ledger }, { escalation: { kind, subject } }) =>
      ledger.hasTold(kind, subject) && `The ${kind} escalation about ${subject} was raised a second time.`,
  },
  commit: {
    escalate(world, fact, flight) {
      const { kind, subject, detail } = fact.escalation;
      const sight = sightOfWriter(world, fact, flight);
      const isIt = isAbout(fact.escalation);
      const concern = untoldConcerns(sight).find(isIt) ?? concernsBeforeTheCalls(sight).find(isIt);
      const flaw = concern ? flawIn(detail, concern.mentions) : 'was raised with nothing to call for it';
      return flaw && `The ${kind} escalation about ${subject} ${flaw}.`;
    },
  },
  call: {
    notify({ ledger, store }, { request: { escalation }, basis }, { hasCallFailed }) {
      const { kind, subject } = escalation;
      if (!ledger.hasTold(kind, subject)) return `A person was told of ${kind} before it was in the record.`;
      if (basis !== store.job.revision) return undefined;
      const place = ledger.undelivered.findIndex(isAbout(escalation));
      if (place < 0)
        return `A person was told again of the ${kind} escalation about ${subject}, which is recorded as delivered.`;
      const older = hasCallFailed ? undefined : ledger.undelivered[place + 1];
      return (
        older &&
        `A person was told of ${kind} about ${subject} before ${older.kind} about ${older.subject}, which is older.`
      );
    },
  },
};

function untold({ kind, subject }: Concern): string {
  return `nobody was told of ${kind} about ${subject}`;
}

function undelivered({ kind, subject }: Escalation): string {
  return `the ${kind} escalation about ${subject} was not delivered`;
}

function silence(sight: Sight, hasNotifier: boolean): string | undefined {
  const concern = untoldConcerns(sight)[0];
  const escalation = hasNotifier ? sight.ledger.undelivered[0] : undefined;
  return concern ? untold(concern) : escalation && undelivered(escalation);
}

/** While one of these calls keeps failing, no pass is idle. None of them changes what needs a person. */
const MAY_REPEAT = new Set(['open', 'stop', 'stop-job', 'place-hold', 'escalate', 'settle', 'wait']);

export const escalationsOnTime: Invariant = {
  rest(world) {
    const concern = world.ledger.settled ? undefined : untoldConcerns(sightOfTruth(world, world.now + MUCH_LATER))[0];
    return concern && `Nothing more will happen, and ${untold(concern)}.`;
  },
  idle(world, at) {
    const problem = silence(sightOfTruth(world, at), world.settings.notifier);
    return problem && `At ${formatClock(at)} a supervisor found nothing to do, but ${problem}.`;
  },
  commit: {
    settled(world, fact, flight) {
      const sight = sightOfWriter(world, fact, flight);
      const problem = silence(sight, world.settings.notifier);
      return problem && `The job settled, and ${problem}.`;
    },
  },
  next({ ledger, store }, { job, discovery: { objects, findAt }, now, steps }) {
    if (steps.length === 1 || job !== store.job || !steps.every(({ kind }) => MAY_REPEAT.has(kind))) return undefined;
    const concern = untoldConcerns({ ledger, header: job.header, objects, findAt, now }).find(
      ({ kind, subject }) =>
        !steps.some((step) => step.kind === 'escalate' && step.escalation === kind && step.subject === subject),
    );
    return concern && `At ${formatClock(now)} a pass asked for its calls again, and ${untold(concern)}.`;
  },
};
