import type { Row } from './rows.js';

/** Slurm itself has set these aside for a person to look at. */
export const SET_ASIDE = ['REQUEUE_HOLD', 'SPECIAL_EXIT', 'RESV_DEL_HOLD'];
/** Slurm would hold these again after each open, or holds them for a failure that somebody should see. */
const HELD_BY_SLURM = /^(JobHoldMaxRequeue|BadConstraints|ReservationDeleted)$|requeued.*held/i;
/** The job asks for more than it may ever have, or waits for what can no longer happen. */
const NEVER_PASSES = new RegExp(
  `^(${[
    'Partition(TimeLimit|NodeLimit|Config)',
    'BadConstraints|DependencyNeverSatisfied|MaxMemPerLimit',
    'Invalid(Account|QOS)|(Account|QOS)NotAllowed',
    '(QOS|Assoc)Max\\w+Per(Job|Node)(Limit)?|QOSMin\\w+',
  ].join('|')})$`,
);

export function isHeld(row: Row): boolean {
  return row.PriorityLong === '0';
}

/** Of a job that waits. One that may run in several partitions shows the reason of any one of them. */
export function isBlocked(row: Row): boolean {
  if (isHeld(row))
    return row.Reason !== 'JobHeldAdmin' && (SET_ASIDE.includes(row.State) || HELD_BY_SLURM.test(row.Reason));
  return NEVER_PASSES.test(row.Reason) && (!row.Partition.includes(',') || row.Reason === 'DependencyNeverSatisfied');
}

/** Of a job that waits. A user's hold is, as far as Slurm can say, the gate. */
export function waitReasonOf(row: Row): string | undefined {
  if (!['', 'None', 'JobHeldUser'].includes(row.Reason)) return row.Reason;
  return SET_ASIDE.includes(row.State) ? row.State : undefined;
}
