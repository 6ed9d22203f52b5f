import type { Instant } from '../../../src/core/time.js';
import { NEVER } from '../../world/clock.js';
import type { Deployment } from './deployment.js';
import type { Shadow } from './shadow.js';
import type { StackWorld } from './stack-world.js';

/** One job's story does not wait for more than this of the others. */
const MOST_SILENT_STEPS = 2_000_000;

/** Goes on until that world has had an event, or `takeTurn` says that there is nothing more to take. */
export function advance(world: StackWorld, takeTurn: () => boolean): boolean {
  const { deployment, events, violations } = world;
  let goesOn = true;
  for (let steps = 0; goesOn && world.events === events && world.violations === violations && !world.halted; steps++) {
    if (steps > MOST_SILENT_STEPS)
      deployment.fail(world, 'progress', 'The processes go on and on, and come to no rest.');
    else goesOn = takeTurn();
  }
  return goesOn;
}

/**
 * At a tie the worlds go first, then the timetable. What is then still to be done is overdue. Returns false at rest, or
 * with the clock at `horizon`.
 */
export function takeNext(deployment: Deployment, horizon: Instant): boolean {
  const { worlds, timetable, now } = deployment;
  let eventAt = NEVER;
  let overdueAt = NEVER;
  let next: StackWorld | undefined;
  let overdue: Shadow | undefined;
  for (const world of worlds.values()) {
    const at = world.select();
    if (at < eventAt) next = world;
    eventAt = Math.min(eventAt, at);
    for (const shadow of world.shadows) {
      if (shadow.overdueAt >= overdueAt) continue;
      overdue = shadow;
      overdueAt = shadow.overdueAt;
    }
  }
  const entryAt = timetable.first?.at ?? NEVER;
  const at = Math.max(now, Math.min(eventAt, entryAt, overdueAt));
  if (at > now && horizon === NEVER && (at === NEVER || isAtRest(deployment))) return false;
  if (Math.min(at, horizon) > now) moveClock(deployment, Math.min(at, horizon), at <= horizon);
  if (at > horizon) return false;
  if (eventAt <= at) next?.takeSelected();
  else if (entryAt <= at) timetable.runFirst();
  else overdue?.failOverdue();
  return true;
}

function isAtRest({ timetable, worlds, services }: Deployment): boolean {
  if (timetable.awaited > 0) return false;
  for (const world of worlds.values()) if (!world.isAtRest) return false;
  return services.every(({ service }) => service?.isAtRest ?? true);
}

function moveClock(deployment: Deployment, to: Instant, isEvent: boolean): void {
  for (const world of deployment.worlds.values()) {
    world.moveClock(to, isEvent);
    if (world.violations.length > 0) deployment.noteFailure(world);
  }
  deployment.now = to;
}
