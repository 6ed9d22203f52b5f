import type { Step } from '../../../src/core/next/steps.js';
import type { SchedulerObject } from '../../../src/core/objects.js';
import type { Job } from '../../../src/core/record/job.js';
import type { Instant } from '../../../src/core/time.js';
import { formatClock } from '../../world/clock.js';
import type { Invariant } from '../hooks.js';
import { MUCH_LATER, NO_WAKE } from '../rules.js';
import type { Truth } from '../truth.js';

export const wakeOnTime: Invariant = {
  next(world, { job, discovery: { objects }, now, steps }) {
    if (!oversleeps(world, job, objects, now, steps)) return undefined;
    // What fell due while the Find was under way is left to the poll, so judge a Find that took no time.
    return oversleeps(world, job, objects, now, world.askNext(job, { objects, findAt: now }, now));
  },
};

/** Whatever falls due stays due, so it is enough to ask `next` at the last moment before the wake. */
function oversleeps(
  world: Truth,
  job: Job,
  objects: readonly SchedulerObject[],
  now: Instant,
  steps: readonly Step[],
): string | undefined {
  const wait = steps[steps.length - 1];
  if (wait?.kind !== 'wait') return 'The steps do not end with a wait.';
  if (steps.some(({ kind }) => kind !== 'stop' && kind !== 'cease' && kind !== 'wait')) return undefined;
  const { wake } = wait;
  if (wake !== NO_WAKE && wake <= now)
    return `At ${formatClock(now)} the wake was ${formatClock(wake)}, which is not in the future.`;
  const last = wake === NO_WAKE ? now + MUCH_LATER : wake - 1;
  const later = world.askNext(job, { objects, findAt: last }, last);
  if (later.length === 1) return undefined;
  // The spec leaves these two to the poll.
  const waitsOnEarlierAttempt = job.unresolved.some(({ submission }) => submission !== job.latest?.number);
  const missed = later.find(
    (step) =>
      step.kind !== 'wait' &&
      step.kind !== 'cease' &&
      !(step.kind === 'settle' && waitsOnEarlierAttempt) &&
      !(step.kind === 'stop' && steps.some((known) => known.kind === 'stop' && known.ref === step.ref)),
  );
  if (!missed) return undefined;
  const sleep = wake === NO_WAKE ? 'said that nothing is due' : `asked to sleep until ${formatClock(wake)}`;
  return `At ${formatClock(now)} next ${sleep}, but its ${missed.kind} step falls due${wake === NO_WAKE ? '' : ' before then'}.`;
}
