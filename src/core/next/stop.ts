import { isOursAndLive, type SchedulerObject, shown } from '../objects.js';
import { lookUp } from '../record/collections.js';
import { isTerminal, type Job, requeuesHaveExpired } from '../record/job.js';
import type { StepOf } from './steps.js';
import { openSubmission } from './submit.js';
import { ask, isRetired, type Turn } from './turn.js';

export function retire(turn: Turn): void {
  for (const object of turn.objects) {
    if (isOursAndLive(object) && isSurplus(turn, object) && !isRetired(turn.job, object.ref)) {
      ask(turn, { kind: 'retire', ref: object.ref });
    }
  }
}

function isSurplus({ job, objects }: Turn, object: SchedulerObject): boolean {
  const { latest } = job;
  // One that was only taken for lost is healthy. It runs on, unless a successor has left its gate meanwhile.
  if (lookUp(job.objects, object.ref)?.lost) {
    return object.ref !== latest?.canonical && (shown(objects, latest?.canonical)?.state ?? 'gated') !== 'gated';
  }
  // Live again after its recorded end: a late requeue revived it.
  if (object.ref === latest?.canonical) return latest.end !== undefined;
  return object.submission !== openSubmission(job)?.number;
}

export function stop(turn: Turn): void {
  for (const object of turn.objects) {
    const detail = isOursAndLive(object) && reasonToStop(turn.job, object);
    if (detail) ask(turn, { kind: 'stop', ref: object.ref, detail });
  }
}

function reasonToStop(job: Job, { ref }: SchedulerObject): StepOf<'stop'>['detail'] | undefined {
  const recorded = lookUp(job.objects, ref);
  if (recorded?.retired) return 'retired';
  if (isTerminal(job)) return 'terminal';
  return recorded?.fencedAt === undefined ? undefined : 'fenced';
}

export function stopJob(turn: Turn): void {
  const { job } = turn;
  if (job.cancelledAt === undefined || isSwept(job)) return;
  if (job.sweptAt === undefined || requeuesHaveExpired(job, turn.findAt)) ask(turn, { kind: 'stop-job' });
}

/** Swept since its last requeue call expired. */
export function isSwept(job: Job): boolean {
  return job.sweptAt !== undefined && requeuesHaveExpired(job, job.sweptAt);
}
