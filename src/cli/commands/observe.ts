import { SlurmBackend } from '../../backends/slurm/index.js';
import type { JobId } from '../../objects.js';
import type { State } from '../../record/job.js';
import { Observer } from '../../status/observer.js';
import type { Duration } from '../../time.js';
import { openStore } from '../open-store.js';
import { UsageError } from '../program.js';
import { type CommonFlags, eventText, listText, show, statusText } from '../render.js';
import { slurmOnDemand } from '../slurm-on-demand.js';

interface ViewFlags extends CommonFlags {
  readonly job: JobId;
  readonly objectOnly: boolean;
  readonly poll?: Duration;
}

export async function status(flags: ViewFlags): Promise<void> {
  show(flags, await (await observerFor(flags)).get(flags.job), statusText);
}

export async function watch(flags: ViewFlags): Promise<void> {
  if (flags.poll === 0) throw new UsageError('--poll must be above 0');
  for await (const event of (await observerFor(flags)).watch(flags.job)) show(flags, event, eventText);
}

export async function list(flags: CommonFlags & { settled: boolean; state?: readonly string[] }): Promise<void> {
  const store = await openStore(flags.store);
  // A list asks for a few large listings, one after another, so there is no flood to hold back.
  const backend = new SlurmBackend({ namespace: store.id, listingInterval: 0 });
  const filter = { settled: flags.settled, states: flags.state as readonly State[] | undefined };
  const statuses = await new Observer({ backend, store }).list(filter);
  const none = flags.settled ? 'No jobs to list.' : 'No unsettled jobs to list. --settled adds the others.';
  show(flags, statuses, statuses.length > 0 ? listText : () => none);
}

async function observerFor({ store: path, objectOnly, poll }: ViewFlags): Promise<Observer> {
  const store = objectOnly ? undefined : await openStore(path);
  return new Observer({ backend: slurmOnDemand(store?.id), store, poll });
}
