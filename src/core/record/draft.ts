import type { Cause, Ref } from '../objects.js';
import type { Instant } from '../time.js';
import type { Draft } from './collections.js';
import { lookUp, withRow } from './collections.js';
import type { Job, State } from './job.js';
import type { RecordedObject } from './recorded-object.js';
import { draftRecordedObject } from './recorded-object.js';
import type { Submission } from './submission.js';
import { draftSubmission } from './submission.js';

/** Puts a copy of `old`, or a new submission, in the job as its latest, and returns it for writing. */
export function draftLatest(job: Draft<Job>, old: Submission | undefined): Draft<Submission> {
  const submission = draftSubmission(old);
  job.latest = submission;
  return submission;
}

/** Puts a copy of the recorded object, or a new one, in the job, and returns it for writing. */
export function draftObject(job: Draft<Job>, ref: Ref): Draft<RecordedObject> {
  const object = draftRecordedObject(ref, lookUp(job.objects, ref));
  job.objects = withRow(job.objects, object);
  return object;
}

export function transition(job: Draft<Job>, to: State, cause: Cause | undefined, at: Instant): void {
  job.history = { first: { from: job.state, to, cause, submission: job.latest?.number ?? 0, at }, rest: job.history };
  job.state = to;
}
