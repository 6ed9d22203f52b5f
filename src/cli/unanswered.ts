import type { JobId } from '../core/objects.js';
import type { Records } from '../core/ports.js';
import type { Failure, PortRequest } from '../core/requests.js';
import type { Status } from '../core/status/status.js';

// A start whose result is unknown adds no fact to the record, so sbatch's words are kept in a label.

const LABEL = 'unanswered';

export async function noteUnanswered(store: Records, job: JobId, request: PortRequest, failure: Failure) {
  if (request.kind !== 'start' || failure.kind !== 'unknown') return;
  // The log has the words too, and the supervisor reports a store that fails.
  await store.setLabels(job, { [LABEL]: `${request.submission} ${failure.reason}` }).catch(() => {});
}

/** Adds the words to the reason of a job whose submission still has no object. */
export async function withUnanswered(store: Records, status: Status): Promise<Status> {
  const latest = status.submissions.at(-1);
  if (!latest || latest.canonical !== undefined) return status;
  const [, submission, words] = /^(\d+) (.*)$/s.exec((await store.read(status.job)).labels[LABEL] ?? '') ?? [];
  if (Number(submission) !== latest.n) return status;
  return { ...status, reason: [status.reason, `a submit had no clear answer: ${words}`].filter(Boolean).join('; ') };
}
