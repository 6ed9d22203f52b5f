import { placesOf, type Ref, type StopReport, shown } from '../objects.js';
import type { Job } from '../record/job.js';
import type { RecordedObject } from '../record/recorded-object.js';
import { isLastSeenLive, notProvenDead, withoutPlacesOf, withPlacesOf } from '../record/unproven.js';
import type { Instant } from '../time.js';

export interface CancelReceipt {
  /** The record holds a cancel, which is final. */
  readonly committed: boolean;
  /** The state that an earlier outcome left, or `pending` if the job had none. */
  readonly already: 'pending' | 'succeeded' | 'failed';
  /** The stop left nothing alive, no process may live on, and no requeue can still revive anything. */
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
  const unproven = new Set([
    ...report.unproven.flatMap(placesOf),
    ...notProvenDead(job).flatMap((recorded) => stillUnproven(recorded, report)),
  ]);
  return {
    committed: job.cancelledAt !== undefined,
    already: job.outcome?.state ?? 'pending',
    cleanupComplete: report.alive.length === 0 && unproven.size === 0 && !requeueCouldLand,
    live: report.alive.map(({ ref }) => ref),
    cessationUnproven: [...unproven],
  };
}

/** The places that the record has in doubt, less those that the stop's report accounts for. */
function stillUnproven(recorded: RecordedObject, { stopped, alive, unproven }: StopReport): readonly string[] {
  const reported = shown([...stopped, ...alive, ...unproven], recorded.key);
  if (reported) return withoutPlacesOf(reported, recorded.unprovenOn);
  return isLastSeenLive(recorded) ? withPlacesOf(recorded.seen, recorded.unprovenOn) : recorded.unprovenOn;
}

export function receiptOfFailedStop(job: Job): CancelReceipt {
  const committed = job.cancelledAt !== undefined;
  return { committed, already: 'pending', cleanupComplete: false, live: [], cessationUnproven: [] };
}
