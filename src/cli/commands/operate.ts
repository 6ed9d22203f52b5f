import { CancelStopError, DispatchError, messageOf, UnavailableError } from '../../core/errors.js';
import type { JobId } from '../../core/objects.js';
import type { Change } from '../../core/operate/decide.js';
import type { CancelReceipt } from '../../core/operate/receipt.js';
import type { Duration } from '../../core/time.js';
import { SYSTEM_RUNTIME } from '../../runtime/environment.js';
import { type OperationOptions, Operator, Stopper } from '../../runtime/operator.js';
import { printable } from '../../text/printable.js';
import { authorOf } from '../author.js';
import { jobNamed, jobNamedInQueue, jobsNamed } from '../job-names.js';
import { openStore } from '../open-store.js';
import { type CommonFlags, cancelText, show, stopText } from '../render.js';
import { slurmOnDemand } from '../slurm-on-demand.js';

interface JobFlags extends CommonFlags {
  readonly job: JobId;
}

type Authorship = Omit<OperationOptions, 'signal'>;

interface OperationFlags extends JobFlags, Authorship {
  readonly for?: Duration;
  readonly reason?: string;
  readonly force?: boolean;
  readonly outcome?: 'succeeded' | 'failed';
}

export async function change(operation: Change['kind'], flags: OperationFlags): Promise<void> {
  const { operationId = SYSTEM_RUNTIME.uniqueId() } = flags;
  const { store, operator } = await operatorFor(flags);
  const job = await jobNamed(store, flags.job);
  // Only `conclude` reads an outcome, and its command demands one.
  const options = { ...flags, outcome: flags.outcome as 'succeeded' | 'failed', by: authorOf(flags), operationId };
  await operator[operation](job, options).catch((error: unknown) => {
    if (!(error instanceof UnavailableError)) throw error;
    throw new UnavailableError(`${error.message}\nIt is safe to try again with --operation-id ${operationId}`);
  });
  const supervised = (await store.owner(job).catch(() => undefined)) !== undefined;
  const next =
    supervised || operation === 'conclude' ? '' : ' It takes effect once a supervisor runs: dispatch supervise';
  show(flags, { job, operation, operationId, supervised }, () =>
    printable(`Recorded the ${operation === 'conclude' ? 'outcome' : operation} of job ${job}.${next}`),
  );
}

/** All at once, so that the jobs share their commits, their listings and one scancel. One's failure stops no other. */
export async function cancel(flags: CommonFlags & Authorship & { readonly jobs: readonly string[] }): Promise<void> {
  const { store, operator } = await operatorFor(flags);
  const jobs = await jobsNamed(store, flags.jobs);
  const options = { by: authorOf(flags), operationId: flags.operationId };
  const results = await Promise.allSettled(jobs.map((job) => operator.cancel(job, options)));
  const failures = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  for (const [index, result] of results.entries()) {
    const job = jobs[index] as JobId;
    if (result.status === 'rejected' && !(result.reason instanceof CancelStopError)) continue;
    const receipt: CancelReceipt = result.status === 'fulfilled' ? result.value : result.reason.receipt;
    show(flags, { job, ...receipt }, () => `${index > 0 ? '\n' : ''}${cancelText(job, receipt)}`);
  }
  if (failures.length > 0) throw new DispatchError(failures.map(messageOf).join('\n'));
}

export async function emergencyStop(flags: JobFlags): Promise<void> {
  const { SlurmBackend } = await import('../../adapters/slurm/index.js');
  const { jobsInQueue } = await import('../../adapters/slurm/preflight.js');
  const backend = new SlurmBackend({ namespace: undefined });
  const job = jobNamedInQueue(await jobsInQueue(backend.client), flags.job);
  const receipt = await new Stopper({ backend }).emergencyStop(job);
  show(flags, receipt, ({ report }) => stopText(job, report));
}

async function operatorFor(flags: CommonFlags) {
  const store = await openStore(flags.store);
  return { store, operator: new Operator({ backend: slurmOnDemand(store.id), store }) };
}
