import { isLive, type SchedulerObject } from '../objects.js';
import { lookUp } from '../record/collections.js';
import { isTerminal, type Job } from '../record/job.js';

export const HELD_BY_HAND = 'it was put on hold in the scheduler after its gate was opened; release it there';

/** One line on why the job waits or why it failed, or ''. `object` is the latest sight of its canonical object. */
export function reasonFor(job: Job, object: SchedulerObject | undefined): string {
  const { latest, outcome } = job;
  if (outcome?.statedBy !== undefined) return `nobody saw it end, and ${outcome.statedBy} stated the outcome`;
  if (outcome?.cause === 'submit-refused') return latest?.refusal ?? '';
  if (isTerminal(job)) return outcome?.state === 'failed' ? (object?.reason ?? '') : '';
  if (job.recoveryHold) return [object?.reason, wayOutOfHold(job)].filter(Boolean).join('; ');
  if (latest?.canonical === undefined) return latest?.refusal ?? '';
  if (job.backendHold || !object || !isLive(object)) return '';
  if (isHeldByHand(job, object)) return HELD_BY_HAND;
  const isStuck = object.state === 'gated' && latest.openAgainAt !== undefined;
  return object.reason ?? (isStuck ? 'its gate does not open' : '');
}

/** The gate is a hold like any other, so a gate that has closed again is somebody's hold. */
export function isHeldByHand({ latest }: Job, object: SchedulerObject): boolean {
  if (object.state !== 'gated' || object.adminHold || object.blocked) return false;
  return latest?.canonical === object.ref && latest.leftGate;
}

/** How the recovery hold in force can end. */
export function wayOutOfHold({ recoveryHold, latest, objects }: Job): string {
  if (recoveryHold?.rule === undefined) return 'conclude the job if you know how it ended, or resubmit or cancel it';
  if (!recoveryHold.awaitsCessation) return 'resubmit or cancel the job';
  const ref = latest?.canonical ?? '';
  const nodes = lookUp(objects, ref)?.unprovenOn.filter((place) => place !== ref) ?? [];
  const where = nodes.length > 0 ? nodes.join(', ') : 'its node';
  return `it goes on by itself once nothing of it can run on ${where}; if you know that its process is dead, resubmit the job`;
}
