import { isLive } from '../core/objects.js';
import type { Known } from '../core/ports.js';
import { rowsOf } from '../core/record/collections.js';
import { isTerminal, type Job } from '../core/record/job.js';

/** What a record lets a backend know of its job. */
export function knownOf(job: Job, purpose: Known['purpose']): Known {
  const { header, latest } = job;
  const objects = rowsOf(job.objects)
    .filter(({ foreign }) => !foreign)
    .map(({ key: ref, seen, lost, verifiedStopped }) => {
      const isWrittenOff = verifiedStopped || (lost && ref !== latest?.canonical);
      return { ref, seen, awaitsEnd: !isWrittenOff && (seen === undefined || isLive(seen)) };
    });
  const rerunsIfLost =
    !isTerminal(job) &&
    header.plan.rules.some(
      (rule, index) => rule.do === 'resubmit' && rule.on.includes('lost') && (job.firings[index] ?? 0) < rule.times,
    );
  return { cluster: header.cluster, work: header.work, objects, rerunsIfLost, isTerminal: isTerminal(job), purpose };
}
