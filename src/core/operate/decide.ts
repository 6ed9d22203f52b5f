import type { BackendHold, Fact } from '../record/facts.js';
import { isTerminal, type Job } from '../record/job.js';
import type { Duration, Instant } from '../time.js';

/** An operation that commits one fact. */
export type Change = Readonly<
  | { kind: 'hold'; duration: Duration; reason: string }
  | { kind: 'release' }
  | { kind: 'requeue'; force: boolean }
  | { kind: 'resubmit' }
  | { kind: 'abandon' }
  | { kind: 'conclude'; outcome: 'succeeded' | 'failed' }
>;

/** Who does an operation, and the id by which a retry of it is known. */
export interface Author {
  readonly by: string;
  readonly operation: string;
}

/** The fact that a person's operation commits, or the reason why it is refused. */
export function decide(job: Job, change: Change, { by, operation }: Author, at: Instant): Fact | string {
  const { latest, backendHold } = job;
  if (isTerminal(job)) return `the job's state is ${job.state}, which is final`;
  switch (change.kind) {
    case 'hold': {
      if (backendHold) return `the job is already held, by ${backendHold.by}`;
      const { duration, reason } = change;
      const hold: BackendHold = {
        kind: 'backend',
        by,
        since: at,
        until: at + duration,
        reason,
        instance: job.holdsPlaced + 1,
      };
      return { kind: 'hold-placed', at, operation, by, hold };
    }
    case 'release':
      if (backendHold) return { kind: 'hold-released', at, operation, by, instance: backendHold.instance };
      return job.recoveryHold ? 'the hold in force is a recovery hold: resubmit ends it' : 'no hold is in force';
    case 'requeue':
      if (latest?.canonical === undefined) return 'the job has no canonical object yet';
      if (job.header.checkpoint === 'shared' && !change.force) {
        return 'on a node lost but not yet noticed, a requeue would make a second writer of the shared checkpoint; force overrides this';
      }
      return { kind: 'requeue-intent', at, operation, by, ref: latest.canonical, force: change.force };
    case 'resubmit':
      if (!job.recoveryHold || !latest) return 'no recovery hold is in force';
      return { kind: 'resubmit', at, operation, by, submission: latest.number };
    case 'conclude':
      if (job.recoveryHold?.cause !== 'lost') return 'only a job that is held as lost can be given its outcome';
      return { kind: 'conclude', at, operation, by, outcome: change.outcome };
    case 'abandon':
      if (!latest || latest.abandoned) return 'no submission is open';
      if (latest.canonical !== undefined) return `submission ${latest.number} has a canonical object`;
      return { kind: 'abandon', at, operation, by, submission: latest.number };
  }
}
