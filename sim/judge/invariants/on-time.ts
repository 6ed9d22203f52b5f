import type { Instant } from '../../../src/core/time.js';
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
import { answerTo, askNotBefore, obstacleToResubmission, resubmitNotBefore, unansweredEnd } from '../due/recovering.js';
import { isOursAndLive, objectAtWork, type Sight, sightOfTruth } from '../due/sight.js';
import {
  firstCandidate,
  obstacleToOpen,
  obstacleToStart,
  openNotBefore,
  startNotBefore,
  wasEveryAttemptRefused,
} from '../due/submitting.js';
import type { Invariant } from '../hooks.js';
import { MUCH_LATER } from '../rules.js';
import type { Truth } from '../truth.js';

/** A supervisor that finds nothing to do was shown the truth and the whole record, so nothing may be due by those. */
export const stepsOnTime: Invariant = {
  idle(world, at) {
    const due = dueAt(world, at) ?? dueToAsk(world, at);
    return due && `At ${formatClock(at)} a supervisor found nothing to do, but ${due}.`;
  },
  rest(world) {
    const due = world.ledger.settled ? undefined : dueAt(world, world.now + MUCH_LATER);
    return due && `Nothing more will happen, but ${due}.`;
  },
};

function dueAt(world: Truth, at: Instant): string | undefined {
  const sight = sightOfTruth(world, at);
  return dueOfObjects(world, sight) ?? (world.ledger.terminal ? dueToSettle(sight) : dueToGoOn(world, sight));
}

/** This goes on at rest too, for as long as the answer is no. */
function dueToAsk({ ledger }: Truth, at: Instant): string | undefined {
  const isDue = ledger.recoveryHold === 'for-cessation' && askNotBefore(ledger) <= at;
  return isDue ? `it is time to ask whether object ${ledger.canonical} has ceased` : undefined;
}

function dueOfObjects({ ledger, scheduler, settings }: Truth, sight: Sight): string | undefined {
  for (const object of sight.objects) {
    const { ref } = object;
    const news = newsIn(sight, object);
    if (news) return `object ${ref} is to be observed: ${news}`;
    if (!isOursAndLive(object)) continue;
    if (!obstacleToRetiring(sight, object)) return `object ${ref} is to be retired`;
    const reason = reasonToStop(ledger, ref);
    if (reason && !scheduler.find(ref)?.isEnding) return `object ${ref} is to be stopped, as ${reason}`;
    if (settings.requeuer && !obstacleToRestore(sight, object) && ledger.repliedAt <= sight.findAt)
      return `the requeue bit of object ${ref} is to be cleared`;
  }
  const first = firstCandidate(sight);
  return first && `object ${first.ref} is to be made canonical`;
}

function dueToSettle(sight: Sight): string | undefined {
  if (!obstacleToSweep(sight)) return 'the cancelled job is to be swept';
  const gone = sight.ledger.notes.find((notes) => !obstacleToVerifying(sight, notes));
  if (gone) return `object ${gone.ref} is to be recorded as gone`;
  return obstacleToSettling(sight) ? undefined : 'the job is to settle';
}

function dueToGoOn({ ledger, settings }: Truth, sight: Sight): string | undefined {
  const { now } = sight;
  if (ledger.owed) return `submission ${ledger.submission + 1} is to be authorized`;
  if (!obstacleToStart(sight) && startNotBefore(ledger) <= now) return 'an attempt is to be made';
  if (wasEveryAttemptRefused(ledger)) return 'every attempt was refused, so the job is to fail';
  const object = objectAtWork(sight);
  if (!object) return dueAfterEnd(sight);
  const { ref } = object;
  if (!obstacleToOpen(sight, object) && openNotBefore(ledger) <= now) return `object ${ref} is to be opened`;
  if (now < ledger.repliedAt) return undefined;
  if (!obstacleToHold(sight, object)) return `hold ${ledger.hold} is to be put on object ${ref}`;
  if (settings.holder && !obstacleToRelease(sight, object)) return `the hold on object ${ref} is to be released`;
  return settings.requeuer && !obstacleToRequeue(sight, object) ? `object ${ref} is to be requeued` : undefined;
}

function dueAfterEnd(sight: Sight): string | undefined {
  const end = unansweredEnd(sight);
  if (!end) return undefined;
  const answer = answerTo(sight, end);
  if (answer === 'a resubmission' && (obstacleToResubmission(sight) || sight.now < resubmitNotBefore(sight, end)))
    return undefined;
  return `the end of object ${sight.ledger.canonical} by ${end.cause} calls for ${answer}`;
}
