import { hostname } from 'node:os';
import { SlurmBackend } from '../../adapters/slurm/index.js';
import { DispatchError } from '../../core/errors.js';
import type { JobId } from '../../core/objects.js';
import { type Duration, SECOND } from '../../core/time.js';
import { SYSTEM_RUNTIME } from '../../runtime/environment.js';
import { Service } from '../../runtime/service.js';
import { interruption, UsageError } from '../../text/program.js';
import { jobsNamed } from '../job-names.js';
import { Log } from '../log.js';
import { notifierFor } from '../notifier.js';
import { openStore } from '../open-store.js';
import type { CommonFlags } from '../render.js';
import { noteUnanswered } from '../unanswered.js';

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
  if (lease === 0) throw new UsageError('--lease: must be above 0');
  const named = flags.jobs?.length ? flags.jobs : undefined;
  // A service may well start before the first submit. Any other run has nothing to do in a new store.
  const store = await openStore(flags.store, { create: !named && !untilSettled });
  const jobs = named && (await jobsNamed(store, named));
  const name = `${hostname()}:${process.pid}:${SYSTEM_RUNTIME.uniqueId().slice(0, 8)}`;
  const log = new Log(flags, SYSTEM_RUNTIME);
  const service = new Service({
    backend: new SlurmBackend({ namespace: store.id, ownJobsOnly, listingInterval: Math.min(SECOND, poll ?? SECOND) }),
    store,
    name,
    poll,
    lease,
    notifier: notifierFor(log, flags.onEscalation),
    onEvent: (event) => log.event(event),
    onFailure: (job, request, failure) => {
      log.failure(job, request, failure);
      return noteUnanswered(store, job, request, failure);
    },
  });
  const signal = interruption();
  log.write({ event: 'started', detail: `as ${name}, on ${store.path}` });
  const setAside = await service.run({ jobs, untilSettled, signal });
  await store.close();
  if (signal.aborted)
    log.write({ event: 'stopped', detail: 'jobs go on running, and another supervisor can take over' });
  else if (setAside.length > 0) throw new DispatchError(`these jobs could not be supervised: ${setAside.join(', ')}`);
}
