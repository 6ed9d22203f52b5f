import type { Cause, JobId, Ref, SchedulerObject } from '../objects.js';
import type { Escalation } from '../record/facts.js';
import type { Header, Rule } from '../record/header.js';
import type { State, Transition } from '../record/job.js';
import type { Instant } from '../time.js';

export type Level = 'job' | 'object-only';
/** The core never sets `blocked`. */
export type CleanupState = 'clear' | 'pending' | 'blocked';

export interface HoldStatus {
  readonly kind: 'backend' | 'recovery';
  readonly by: string;
  readonly since: Instant;
  readonly until: Instant;
  readonly reason: string;
  /** The deadline has passed. The hold stays, and escalates. */
  readonly overdue: boolean;
}

export interface SubmissionStatus {
  readonly n: number;
  readonly canonical: Ref | undefined;
  /** The canonical object's current execution, if this Find shows it. */
  readonly executions: readonly SchedulerObject[];
  /** That execution, or else the record's last sight of it, which outlasts the purge. */
  readonly last: SchedulerObject | undefined;
  readonly abandoned: boolean;
}

export interface StatusEvent extends Transition {
  readonly level: Level;
}

export interface PlanStatus {
  readonly rules: readonly (Rule & { readonly firings: number })[];
  readonly identityWeakened: string;
}

export interface Status {
  readonly job: JobId;
  readonly name: string;
  readonly level: Level;
  readonly state: State;
  readonly cause: Cause | undefined;
  /** One line on why the job waits or why it failed, in the scheduler's words where it has any, or ''. */
  readonly reason: string;
  /** The job has rules and goes on, and no supervisor holds its lease. */
  readonly unattended: boolean;
  readonly cleanup: CleanupState;
  readonly hold: HoldStatus | undefined;
  readonly submissions: readonly SubmissionStatus[];
  readonly history: readonly StatusEvent[];
  readonly plan: PlanStatus | undefined;
  /** '' for an original job. */
  readonly supersedes: JobId;
  readonly checkpoint: Header['checkpoint'] | undefined;
  /** '' if the backend named none. */
  readonly cluster: string;
  /** All that were ever raised. */
  readonly escalations: readonly Escalation[];
}

export function identityWeakened(status: Status): string {
  return status.plan?.identityWeakened ?? '';
}
