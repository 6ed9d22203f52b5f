import type { Cause, Ref, SchedulerObject } from '../../../src/core/objects.js';
import type { Fact, FactOf } from '../../../src/core/record/facts.js';
import type { Instant } from '../../../src/core/time.js';
import type { Flight } from '../../world/actor.js';
import { formatClock } from '../../world/clock.js';
import { obstacleToHold, obstacleToRelease, obstacleToRequeue, obstacleToRestore } from '../due/calls.js';
import {
  obstacleToRetiring,
  obstacleToSettling,
  obstacleToSweep,
  obstacleToVerifying,
  reasonToStop,
} from '../due/cleaning.js';
import { newsIn } from '../due/observing.js';
import {
  type Answer,
  answerTo,
  askNotBefore,
  obstacleToResubmission,
  resubmitNotBefore,
  unansweredEnd,
} from '../due/recovering.js';
import { isOursAndLive, listed, type Obstacle, objectAtWork, type Sight, sightOfWriter } from '../due/sight.js';
import {
  firstCandidate,
  obstacleToOpen,
  obstacleToStart,
  openNotBefore,
  startNotBefore,
  wasEveryAttemptRefused,
} from '../due/submitting.js';
import type { Invariant } from '../hooks.js';
import type { Truth } from '../truth.js';
import { flawInStepList } from './step-list.js';

// A decision lands on the revision that it was made on, so the ledger then is what its writer knew.

const NOT_SHOWN = 'the Find did not show it';

function unless<Written extends Fact>(obstacleTo: (sight: Sight, fact: Written) => Obstacle) {
  return (world: Truth, fact: Written, flight: Flight) => {
    const obstacle = flight.byPerson ? undefined : obstacleTo(sightOfWriter(world, fact, flight), fact);
    const about = obstacle && 'ref' in fact ? ` on object ${fact.ref}` : '';
    return obstacle && `The ${fact.kind} decision${about} was made although ${obstacle}.`;
  };
}

type OnObject = (sight: Sight, object: SchedulerObject) => Obstacle;

function ofShown(sight: Sight, ref: Ref, obstacleTo: OnObject): Obstacle {
  const object = listed(sight.objects, ref);
  return object ? obstacleTo(sight, object) : NOT_SHOWN;
}

function atWork(sight: Sight, ref: Ref, obstacleTo: OnObject): Obstacle {
  const object = objectAtWork(sight);
  return object?.ref === ref ? obstacleTo(sight, object) : 'it is not the live canonical object of a job that goes on';
}

function asAnswer(sight: Sight, given: Answer, cause: Cause | undefined): Obstacle {
  const end = unansweredEnd(sight);
  if (!end) return 'no execution has ended, or its end has been answered';
  if (cause !== end.cause) return `the execution ended by ${end.cause}, not by ${cause}`;
  const answer = answerTo(sight, end);
  return answer === given ? undefined : `an end by ${cause} calls for ${answer}`;
}

function obstacleToAuthorizing(sight: Sight, { rule, cause }: FactOf<'authorize'>): Obstacle {
  const { owed, latest } = sight.ledger;
  if (!owed) return asAnswer(sight, 'a resubmission', cause) ?? obstacleToResubmission(sight);
  const hold = latest.resubmitted ? latest.lastHold : undefined;
  if (cause !== hold?.cause) return `its cause is ${hold?.cause ?? 'none'}, not ${cause ?? 'none'}`;
  // A hold that stands in for a rule leaves the firing to the submission that ends it.
  const firing = hold?.awaitsCessation ? hold.rule : undefined;
  return rule === firing ? undefined : `it is ${firing === undefined ? 'no' : 'a'} firing of a rule`;
}

export const stepsJustified: Invariant = {
  next: flawInStepList,
  rest: (world) =>
    world.ledger.settled &&
    world.askNext(world.store.job, { objects: world.scheduler.listing, findAt: world.now }, world.now).length > 0 &&
    'A settled job is given steps.',
  commit: {
    // Evidence that met a conflict rests on a record that has moved since.
    observe: (world, fact, flight) =>
      flight.basis === world.store.job.revision - 1 &&
      !newsIn(sightOfWriter(world, fact, flight), fact.object) &&
      `Object ${fact.object.ref} was observed, though the sighting adds nothing to the record.`,
    authorize: unless(obstacleToAuthorizing),
    attempt: unless(obstacleToStart),
    canonical: unless((sight, { ref }) =>
      firstCandidate(sight)?.ref === ref ? undefined : 'it is not the first object of a submission that waits for one',
    ),
    opening: unless((sight, { ref }) => atWork(sight, ref, obstacleToOpen)),
    retire: unless((sight, { ref }) => ofShown(sight, ref, obstacleToRetiring)),
    'stop-job': unless(obstacleToSweep),
    'hold-placed': unless((sight, { hold }) =>
      hold.kind === 'recovery'
        ? asAnswer(
            sight,
            hold.awaitsCessation ? 'a hold until its process has ceased' : 'a hold for a person',
            hold.cause,
          )
        : 'only a person places such a hold',
    ),
    'hold-call': unless((sight, { ref, op }) => atWork(sight, ref, op === 'hold' ? obstacleToHold : obstacleToRelease)),
    'requeue-call': unless((sight, { ref }) => atWork(sight, ref, obstacleToRequeue)),
    'restore-call': unless((sight, { ref }) => ofShown(sight, ref, obstacleToRestore)),
    'verified-stopped': unless((sight, { ref }) => obstacleToVerifying(sight, sight.ledger.notesOn(ref))),
    outcome: unless((sight, { cause }) => {
      if (cause !== 'submit-refused') return asAnswer(sight, 'an outcome', cause);
      return wasEveryAttemptRefused(sight.ledger) ? undefined : 'an attempt may yet bring an object';
    }),
    settled: unless(obstacleToSettling),
  },
  call: {
    stop({ ledger }, { request: { ref }, shown }) {
      const object = listed(shown, ref);
      if (!object || !isOursAndLive(object))
        return `A stop was sent to object ${ref}, which the Find did not show live.`;
      return !reasonToStop(ledger, ref) && `A stop was sent to object ${ref}, which is neither retired nor fenced.`;
    },
    'stop-job': ({ ledger }, { byPerson }) =>
      !byPerson && !ledger.cancelled && 'A supervisor swept a job that is not cancelled.',
    ceased: (world, flight) =>
      isUpToDate(world, flight) &&
      (world.ledger.recoveryHold !== 'for-cessation' || flight.request.ref !== world.ledger.canonical) &&
      `The scheduler was asked whether object ${flight.request.ref} has ceased, though no hold waits for that.`,
  },
};

/** A supervisor's request, sent while the record is as its sender knows it. */
function isUpToDate({ store }: Truth, { basis, byPerson }: Flight): boolean {
  return !byPerson && basis === store.job.revision;
}

function tooSoon(what: string, at: Instant, notBefore: Instant): string | false {
  return at < notBefore && `${what} at ${formatClock(at)}, but was to wait until ${formatClock(notBefore)}.`;
}

export const backOffRespected: Invariant = {
  commit: {
    attempt: ({ ledger }, { at }) => tooSoon('A busy scheduler was asked again', at, startNotBefore(ledger)),
    opening: ({ ledger }, { at }) => tooSoon('A gate that stays shut was tried again', at, openNotBefore(ledger)),
    authorize(world, fact, flight) {
      const sight = sightOfWriter(world, fact, flight);
      const end = unansweredEnd(sight);
      return end && tooSoon('A rule resubmitted the job', fact.at, resubmitNotBefore(sight, end));
    },
  },
  call: {
    ceased: (world, flight) =>
      isUpToDate(world, flight) &&
      tooSoon('The scheduler was asked about cessation again', world.now + flight.skew, askNotBefore(world.ledger)),
  },
};
