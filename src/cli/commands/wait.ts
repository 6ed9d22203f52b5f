import { DispatchError } from '../../core/errors.js';
import type { JobId } from '../../core/objects.js';
import { DAY, type Duration, SECOND } from '../../core/time.js';
import { SYSTEM_RUNTIME } from '../../runtime/environment.js';
import { printable } from '../../text/printable.js';
import { follow } from '../follow.js';
import { jobsNamed } from '../job-names.js';
import { openStore } from '../open-store.js';
import { type CommonFlags, show, withCause } from '../render.js';

export async function wait(flags: CommonFlags & { readonly jobs: readonly string[]; readonly poll?: Duration }) {
  // A locked store must not look like a failed job.
  const store = await openStore(flags.store, { busyTimeout: DAY });
  const jobs = await jobsNamed(store, flags.jobs);
  // A wrong name is told at once, before any waiting.
  await Promise.all(jobs.map((job) => store.read(job)));
  const hasSucceeded = async (job: JobId) => {
    let end = { job, state: '', cause: '' };
    for await (const { state, outcome } of follow(store, job, flags.poll ?? SECOND, SYSTEM_RUNTIME)) {
      end = { job, state, cause: outcome?.cause ?? 'cancelled' };
    }
    show(flags, end, ({ state, cause }) => printable(`${job}  ${withCause(state, cause)}`));
    return end.state === 'succeeded';
  };
  const results = await Promise.all(jobs.map(hasSucceeded));
  const others = jobs.filter((_, index) => !results[index]);
  if (others.length > 0) throw new DispatchError(`these jobs did not succeed: ${others.join(', ')}`);
}
