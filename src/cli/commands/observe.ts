import { SlurmBackend } from '../../adapters/slurm/index.js';
import { jobsInQueue } from '../../adapters/slurm/preflight.js';
import { NotFoundError } from '../../core/errors.js';
import type { JobId } from '../../core/objects.js';
import type { State } from '../../core/record/job.js';
import type { Duration } from '../../core/time.js';
import { Observer } from '../../runtime/observer.js';
import { printable } from '../../text/printable.js';
import { exitWhenStdoutCloses } from '../../text/program.js';
import { jobNamed, jobNamedInQueue } from '../job-names.js';
import { openStore } from '../open-store.js';
import { type CommonFlags, eventText, listText, show, statusText } from '../render.js';
import { slurmOnDemand } from '../slurm-on-demand.js';
import { withUnanswered } from '../unanswered.js';

interface ViewFlags extends CommonFlags {
  readonly job: JobId;
  readonly objectOnly: boolean;
  readonly poll?: Duration;
}

export async function status(flags: ViewFlags): Promise<void> {
  const { observer, job, isKnown, store } = await viewFor(flags);
  if (!isKnown)
    throw new NotFoundError(`Slurm lists no object of job ${job}; without --object-only, its record is read`);
  const found = await observer.get(job);
  show(flags, store ? await withUnanswered(store, found) : found, statusText);
}

export async function watch(flags: ViewFlags): Promise<void> {
  const { observer, job, isKnown } = await viewFor(flags);
  if (!isKnown) console.error(printable(`Slurm lists no object of job ${job} yet.`));
  exitWhenStdoutCloses();
  for await (const event of observer.watch(job)) show(flags, event, eventText);
}

export async function list(flags: CommonFlags & { settled: boolean; state?: readonly string[] }): Promise<void> {
  const store = await openStore(flags.store);
  // A list asks for a few large listings, one after another, so there is no flood to hold back.
  const backend = new SlurmBackend({ namespace: store.id, listingInterval: 0 });
  const filter = { settled: flags.settled, states: flags.state as readonly State[] | undefined };
  const statuses = await Promise.all(
    (await new Observer({ backend, store }).list(filter)).map((each) => withUnanswered(store, each)),
  );
  const none = flags.settled ? 'No jobs to list.' : 'No unsettled jobs to list. --settled adds the others.';
  show(flags, statuses, statuses.length > 0 ? listText : () => none);
}

/** With a store, a job that is not known is the Observer's to refuse. */
async function viewFor({ store: path, job: word, objectOnly, poll }: ViewFlags) {
  if (objectOnly) {
    const backend = new SlurmBackend({ namespace: undefined });
    const queue = await jobsInQueue(backend.client);
    const job = jobNamedInQueue(queue, word);
    return { observer: new Observer({ backend, poll }), job, isKnown: [...queue.values()].includes(job) };
  }
  const store = await openStore(path);
  const observer = new Observer({ backend: slurmOnDemand(store.id), store, poll });
  return { observer, job: await jobNamed(store, word), isKnown: true, store };
}
