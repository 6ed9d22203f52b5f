import { lookUp } from '../../src/core/record/collections.js';
import { CALL_DEADLINE, type Instant } from '../../src/core/time.js';
import { after, NEVER } from './clock.js';
import { JOB_SETTING_TREATMENTS } from './job-settings.js';
import type { World } from './world.js';

const SETTINGS_DUE = Object.values(JOB_SETTING_TREATMENTS).flatMap(({ nextDue }) =>
  nextDue === 'sets no time' ? [] : [nextDue],
);

/**
 * The first time after `since` at which anything in the record could fall due.
 * It does not use the core's wake, so a core that oversleeps is still polled when it should be.
 */
export function nextDeadline(world: World, since: Instant): Instant {
  const { job } = world.store;
  const { header, latest } = job;
  let at = after(since, job.backendHold?.until, NEVER);
  at = after(since, job.recoveryHold?.until, at);
  at = after(since, job.requeuesExpire, at);
  for (const nextDue of SETTINGS_DUE) at = Math.min(at, nextDue(world, since));
  for (const call of job.calls) at = after(since, call.couldLandUntil, at);
  for (const { ref } of world.scheduler.listing) {
    const { seenAt, seen, ownRestarts = 0 } = lookUp(job.objects, ref) ?? {};
    at = after(since, seenAt, at);
    if (seenAt !== undefined && (seen?.restartsAsked ?? 0) > ownRestarts) at = after(since, seenAt + CALL_DEADLINE, at);
  }
  at = after(since, latest?.openAgainAt, at);
  if (latest?.canonical === undefined) return after(since, latest?.retryAt, at);
  const backOffFrom = latest.end?.at ?? lookUp(job.objects, latest.canonical)?.fencedAt;
  if (backOffFrom !== undefined) for (const rule of header.plan.rules) at = after(since, backOffFrom + rule.after, at);
  return at;
}
