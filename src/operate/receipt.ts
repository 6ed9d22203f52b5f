import type { Ref, StopReport } from '../objects.js';
import type { Job } from '../record/job.js';
import type { Instant } from '../time.js';

export interface CancelReceipt {
  /** The record holds a cancel, which is final. */
  readonly committed: boolean;
  /** The state that an earlier outcome left, or `pending` if the job had none. */
  readonly already: 'pending' | 'succeeded' | 'failed';
  /** The stop left nothing alive, and no requeue can still revive anything. */
  readonly cleanupComplete: boolean;
  /** The objects still stopping. */
  readonly live: readonly Ref[];
  /** The nodes on which processes may still run, or the object's ref where its nodes aren't known. */
  readonly cessationUnproven: readonly string[];
}

export interface StopReceipt {
  readonly report: StopReport;
}

/** A requeue that expires while the stop's reply is on its way may have landed after the stop, so `sentAt` counts. */
export function cancelReceipt(job: Job, report: StopReport, sentAt: Instant): CancelReceipt {
  const requeueCouldLand = job.calls.some((call) => call.kind === 'requeue' && sentAt < call.couldLandUntil);
  return {
    committed: job.cancelledAt !== undefined,
    already: job.outcome?.state ?? 'pending',
    cleanupComplete: report.alive.length === 0 && report.unproven.length === 0 && !requeueCouldLand,
    live: report.alive.map(({ ref }) => ref),
    cessationUnproven: [...new Set(report.unproven.flatMap(({ nodes, ref }) => (nodes.length > 0 ? nodes : [ref])))],
  };
}

export function receiptOfFailedStop(job: Job): CancelReceipt {
  const committed = job.cancelledAt !== undefined;
  return { committed, already: 'pending', cleanupComplete: false, live: [], cessationUnproven: [] };
}
