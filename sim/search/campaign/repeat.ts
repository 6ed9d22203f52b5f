import { isDeepStrictEqual } from 'node:util';
import type { Run } from '../../story/simulate.js';
import { formatClock } from '../../world/clock.js';
import type { TraceEvent } from '../../world/trace.js';

export const DETERMINISTIC = 'deterministic';

/** Compares two traced runs of one seed, and names the first event that differs. */
export function differenceBetween(first: Run, second: Run): string | undefined {
  if (first.digest === second.digest) return undefined;
  const differing = first.trace.findIndex((event, index) => !isDeepStrictEqual(event, second.trace[index]));
  const index = differing < 0 ? first.trace.length : differing;
  const [once, again] = [first, second].map(({ trace }) => describe(trace[index]));
  const how = once === again ? `${once}, with other contents the second time` : `first ${once}, then ${again}`;
  return `The same seed gave two different runs, which part at event #${index}: ${how}.`;
}

/** A branch has no trace, so it is compared with playings from time zero. */
export function differenceOfBranch(branch: Run, playWhole: () => Run): string | undefined {
  const whole = playWhole();
  if (whole.digest === branch.digest) return undefined;
  return (
    differenceBetween(whole, playWhole()) ??
    'The same seed gave one run from a copy of the world, and another from time zero.'
  );
}

function describe(event: TraceEvent | undefined): string {
  return event ? `"${formatClock(event.at)} ${whatHappened(event)}"` : 'the end of the run';
}

function whatHappened(event: TraceEvent): string {
  switch (event.kind) {
    case 'call':
      return `${event.actor} sends ${event.request.kind}`;
    case 'lands':
      return `${event.request.kind} of ${event.actor} lands`;
    case 'reply': {
      const steps = event.next && `, and next gives [${event.next.steps.map(({ kind }) => kind).join(', ')}]`;
      return `${event.actor} has its reply to ${event.request.kind}${steps ?? ''}`;
    }
    case 'event':
      return event.name;
    case 'disturbance':
      return event.disturbance.kind;
  }
}
