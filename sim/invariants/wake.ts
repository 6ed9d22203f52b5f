import { NOTHING_DUE, type Step } from '../../src/next/steps.js';
import type { SchedulerObject } from '../../src/objects.js';
import type { Job } from '../../src/record/job.js';
import { DAY, type Instant } from '../../src/time.js';
import type { Invariant } from '../world/hooks.js';
import { formatClock } from '../world/trace.js';
import type { World } from '../world/world.js';

/** Stands for any time at all, when nothing is said to be due. */
const MUCH_LATER = 10 * DAY;

export const wakeOnTime: Invariant = {
  next(world, { job, discovery: { objects }, now, steps }) {
    if (!oversleeps(world, job, objects, now, steps)) return undefined;
    // What fell due while the Find was under way is left to the poll, so judge a Find that took no time.
    return oversleeps(world, job, objects, now, world.harness.core.next(job, { objects, findAt: now }, now));
  },
};

/** Whatever falls due stays due, so the last moment before the wake speaks for all the others. */
function oversleeps(
  world: World,
  job: Job,
  objects: readonly SchedulerObject[],
  now: Instant,
  steps: readonly Step[],
): string | undefined {
  const wait = steps[steps.length - 1];
  if (wait?.kind !== 'wait') return 'The steps do not end with a wait.';
  if (steps.some(({ kind }) => kind !== 'stop' && kind !== 'cease' && kind !== 'wait')) return undefined;
  const { wake } = wait;
  if (wake !== NOTHING_DUE && wake <= now)
    return `At ${formatClock(now)} the wake was ${formatClock(wake)}, which is not in the future.`;
  const last = wake === NOTHING_DUE ? now + MUCH_LATER : wake - 1;
  const later = world.harness.core.next(job, { objects, findAt: last }, last);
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
  const sleep = wake === NOTHING_DUE ? 'said that nothing is due' : `asked to sleep until ${formatClock(wake)}`;
  return `At ${formatClock(now)} next ${sleep}, but its ${missed.kind} step falls due${wake === NOTHING_DUE ? '' : ' before then'}.`;
}
