import { isOursAndLive, shown } from '../objects.js';
import { rowsOf } from '../record/collections.js';
import { isTerminal, requeuesHaveExpired } from '../record/job.js';
import type { RecordedObject } from '../record/recorded-object.js';
import { isLastSeenLive } from '../record/unproven.js';
import { verdictOf } from './plan.js';
import { isSwept } from './stop.js';
import { everyAttemptWasRefused, openSubmission } from './submit.js';
import { ask, type Turn } from './turn.js';

export function verifiedStopped(turn: Turn): void {
  if (!isTerminal(turn.job)) return;
  for (const recorded of rowsOf(turn.job.objects)) {
    if (isUnaccountedFor(turn, recorded))
      ask(turn, { kind: 'verified-stopped', ref: recorded.key, findAt: turn.findAt });
  }
}

function isUnaccountedFor({ objects }: Turn, recorded: RecordedObject): boolean {
  return !recorded.foreign && !recorded.verifiedStopped && !shown(objects, recorded.key);
}

export function outcome(turn: Turn): void {
  const verdict = verdictOf(turn);
  const waiting = openSubmission(turn.job);
  if (verdict?.do === 'finish') {
    ask(turn, {
      kind: 'outcome',
      outcome: verdict.cause === 'completed' ? 'succeeded' : 'failed',
      cause: verdict.cause,
    });
  } else if (waiting && everyAttemptWasRefused(waiting) && !isTerminal(turn.job)) {
    ask(turn, { kind: 'outcome', outcome: 'failed', cause: 'submit-refused' });
  }
}

export function settle(turn: Turn): void {
  if (isQuiet(turn)) ask(turn, { kind: 'settle' });
}

/** The settled predicate: nothing of ours is alive, and nothing can come to life. */
export function isQuiet(turn: Turn): boolean {
  const { job, objects, findAt } = turn;
  return (
    isTerminal(job) &&
    requeuesHaveExpired(job, findAt) &&
    !objects.some(isOursAndLive) &&
    job.unresolved.every(({ at }) => at + job.header.unresolvedAge <= findAt) &&
    (job.cancelledAt === undefined || isSwept(job)) &&
    !rowsOf(job.objects).some((recorded) => isUnaccountedFor(turn, recorded) || isEndUnrecorded(turn, recorded))
  );
}

/** A clock that lags the last sighting has yet to record the end, and no Find comes after the job has settled. */
function isEndUnrecorded({ objects }: Turn, recorded: RecordedObject): boolean {
  return isLastSeenLive(recorded) && shown(objects, recorded.key) !== undefined;
}
