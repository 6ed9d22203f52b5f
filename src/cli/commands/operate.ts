import { CancelStopError, UnavailableError } from '../../errors.js';
import type { JobId } from '../../objects.js';
import type { Change } from '../../operate/decide.js';
import { type OperationOptions, Operator, Stopper } from '../../operate/operator.js';
import type { Duration } from '../../time.js';
import { openStore } from '../open-store.js';
import { type CommonFlags, cancelText, show, stopText } from '../render.js';
import { slurmOnDemand } from '../slurm-on-demand.js';
import { printable } from '../text.js';

interface JobFlags extends CommonFlags {
  readonly job: JobId;
}

interface OperationFlags extends JobFlags, Omit<OperationOptions, 'signal'> {
  readonly for?: Duration;
  readonly reason?: string;
  readonly force?: boolean;
}

export async function change(operation: Change['kind'], flags: OperationFlags): Promise<void> {
  const { job, operationId = crypto.randomUUID() } = flags;
  const { store, operator } = await operatorFor(flags);
  await operator[operation](job, { ...flags, by: authorOf(flags), operationId }).catch((error: unknown) => {
    if (!(error instanceof UnavailableError)) throw error;
    throw new UnavailableError(`${error.message}\nIt is safe to try again with --operation-id ${operationId}`);
  });
  const supervised = (await store.owner(job).catch(() => undefined)) !== undefined;
  const next = supervised ? '' : ' It takes effect once a supervisor runs: dispatch supervise';
  show(flags, { job, operation, operationId, supervised }, () =>
    printable(`Recorded the ${operation} of job ${job}.${next}`),
  );
}

export async function cancel(flags: OperationFlags): Promise<void> {
  const { job, operationId } = flags;
  const { operator } = await operatorFor(flags);
  try {
    const receipt = await operator.cancel(job, { by: authorOf(flags), operationId });
    show(flags, receipt, () => cancelText(job, receipt));
  } catch (error) {
    if (error instanceof CancelStopError) show(flags, error.receipt, (receipt) => cancelText(job, receipt));
    throw error;
  }
}

export async function emergencyStop(flags: JobFlags): Promise<void> {
  const { SlurmBackend } = await import('../../backends/slurm/index.js');
  const receipt = await new Stopper({ backend: new SlurmBackend({ namespace: undefined }) }).emergencyStop(flags.job);
  show(flags, receipt, ({ report }) => stopText(flags.job, report));
}

async function operatorFor(flags: CommonFlags) {
  const store = await openStore(flags.store);
  return { store, operator: new Operator({ backend: slurmOnDemand(store.id), store }) };
}

function authorOf({ by }: OperationFlags): string {
  return by ?? process.env.USER ?? `uid ${process.getuid?.()}`;
}
