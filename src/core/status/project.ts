import { isOursAndLive, type JobId, type Ref, type SchedulerObject, shown } from '../objects.js';
import { itemsOf, lookUp, rowsOf } from '../record/collections.js';
import { isTerminal, type Job, type Transition } from '../record/job.js';
import type { Instant } from '../time.js';
import { reasonFor } from './reason.js';
import type { HoldStatus, Status, StatusEvent } from './status.js';

export interface Circumstances {
  readonly now: Instant;
  /** Whether anyone holds the job's lease. Undefined where the store has no Owner. */
  readonly owned?: boolean;
}

/** The fields of a Status that take no longer to work out as the record grows. */
export type Summary = Pick<Status, 'state' | 'cause' | 'unattended' | 'cleanup' | 'hold'>;

/** The status of a job from its record and a fresh Find, or, given only its id, from the Find alone. */
export function project(job: Job | JobId, objects: readonly SchedulerObject[], circumstances: Circumstances): Status {
  if (typeof job === 'string') return projectObjects(job, objects);
  const { id, name, plan, supersedes, checkpoint, cluster = '' } = job.header;
  const submissions = job.latest ? [job.latest, ...itemsOf(job.earlier)].reverse() : [];
  const { state, cause, unattended, cleanup, hold } = summarize(job, objects, circumstances);
  return {
    job: id,
    name,
    level: 'job',
    state,
    cause,
    unattended,
    cleanup,
    hold,
    reason: reasonFor(job, lastSightOf(job, objects, job.latest?.canonical)),
    submissions: submissions.map(({ number, canonical, abandoned }) => {
      const object = shown(objects, canonical);
      return {
        n: number,
        canonical,
        executions: object ? [object] : [],
        last: lastSightOf(job, objects, canonical),
        abandoned,
      };
    }),
    history: itemsOf(job.history).reverse().map(eventOf),
    plan: {
      rules: plan.rules.map((rule, index) => Object.assign({ firings: job.firings[index] as number }, rule)),
      identityWeakened: plan.identityWeakened,
    },
    supersedes,
    checkpoint,
    cluster,
    escalations: rowsOf(job.escalations).map(({ escalation }) => escalation),
  };
}

export function summarize(job: Job, objects: readonly SchedulerObject[], { now, owned }: Circumstances): Summary {
  const cleanup = job.cancelledAt !== undefined && !job.settled ? 'pending' : 'clear';
  if (isTerminal(job)) {
    return { state: job.state, cause: job.outcome?.cause ?? 'cancelled', unattended: false, cleanup, hold: undefined };
  }
  const hold = holdOf(job, now);
  const end = job.latest?.end;
  const object = shown(objects, job.latest?.canonical);
  const running = !end && (object?.state === 'running' || object?.state === 'stopping');
  // The record stays held from the end of a recovery hold until the submission that follows it.
  const waiting = job.state === 'held' ? 'recovering' : job.state;
  return {
    state: hold ? 'held' : running ? 'running' : waiting,
    cause: job.recoveryHold?.cause ?? end?.cause ?? object?.cause,
    unattended: owned === false && job.header.plan.rules.length > 0,
    cleanup,
    hold,
  };
}

/** The object as this Find shows it, or else as the record last saw it. */
export function lastSightOf(
  job: Job,
  objects: readonly SchedulerObject[],
  ref: Ref | undefined,
): SchedulerObject | undefined {
  return ref === undefined ? undefined : (shown(objects, ref) ?? lookUp(job.objects, ref)?.seen);
}

export function eventOf({ from, to, cause, submission, at }: Transition): StatusEvent {
  return { from, to, cause, submission, at, level: 'job' };
}

function holdOf(job: Job, now: Instant): HoldStatus | undefined {
  const hold = job.recoveryHold ?? job.backendHold;
  if (!hold) return undefined;
  const { kind, by, since, until, reason } = hold;
  return { kind, by, since, until, reason, overdue: until <= now };
}

/** An object ending is not the job ending, so this is never terminal. */
function projectObjects(job: JobId, objects: readonly SchedulerObject[]): Status {
  return {
    job,
    name: '',
    level: 'object-only',
    state: objects.some(isOursAndLive) ? 'running' : 'pending',
    cause: undefined,
    reason: '',
    unattended: false,
    cleanup: 'clear',
    hold: undefined,
    submissions: [],
    history: [],
    plan: undefined,
    supersedes: '',
    checkpoint: undefined,
    cluster: '',
    escalations: [],
  };
}
