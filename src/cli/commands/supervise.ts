import { hostname } from 'node:os';
import { SlurmBackend } from '../../backends/slurm/index.js';
import { DispatchError } from '../../errors.js';
import type { JobId } from '../../objects.js';
import { Service } from '../../supervise/service.js';
import { type Duration, SECOND } from '../../time.js';
import { Log } from '../log.js';
import { notifierFor } from '../notifier.js';
import { openStore } from '../open-store.js';
import { interruption, UsageError } from '../program.js';
import type { CommonFlags } from '../render.js';

interface SuperviseFlags extends CommonFlags {
  readonly jobs?: readonly JobId[];
  readonly untilSettled: boolean;
  readonly poll?: Duration;
  readonly lease?: Duration;
  readonly onEscalation?: string;
  readonly ownJobsOnly: boolean;
}

export async function supervise(flags: SuperviseFlags): Promise<void> {
  const { untilSettled, poll, lease, ownJobsOnly } = flags;
  if (poll === 0 || lease === 0) throw new UsageError(`--${poll === 0 ? 'poll' : 'lease'} must be above 0`);
  const jobs = flags.jobs?.length ? flags.jobs : undefined;
  // A service may well start before the first submit. Any other run has nothing to do in a new store.
  const store = await openStore(flags.store, { create: !jobs && !untilSettled });
  const name = `${hostname()}:${process.pid}:${crypto.randomUUID().slice(0, 8)}`;
  const log = new Log(flags);
  const service = new Service({
    backend: new SlurmBackend({ namespace: store.id, ownJobsOnly, listingInterval: Math.min(SECOND, poll ?? SECOND) }),
    store,
    name,
    poll,
    lease,
    notifier: notifierFor(log, flags.onEscalation),
    onEvent: (event) => log.event(event),
    onFailure: (job, request, failure) => log.failure(job, request, failure),
  });
  const signal = interruption();
  log.write({ event: 'started', detail: `as ${name}, on ${store.path}` });
  const setAside = await service.run({ jobs, untilSettled, signal });
  await store.close();
  if (signal.aborted)
    log.write({ event: 'stopped', detail: 'jobs go on running, and another supervisor can take over' });
  else if (setAside.length > 0) throw new DispatchError(`these jobs could not be supervised: ${setAside.join(', ')}`);
}
