import type { JobId } from '../../../src/core/objects.js';
import { MINUTE } from '../../../src/core/time.js';
import type { Cluster, StackTraits } from '../stack/stack.js';
import { type Controller, controllerOf } from './controller.js';
import type { Entry } from './entry.js';
import { accountsOf } from './listings.js';
import { NO_OUTPUT } from './rows.js';

type Mishap = (cluster: Cluster, job: JobId) => string | undefined;

const ACCOUNTING_TROUBLE = 3 * MINUTE;

function onEntry(
  lacking: string,
  fits: (entry: Entry, controller: Controller) => boolean,
  apply: (entry: Entry, controller: Controller, job: JobId) => string | undefined,
): Mishap {
  return (cluster, job) => {
    const controller = controllerOf(cluster);
    const ours = controller.entries.filter((entry) => entry.job === job && entry.submitted.command.length > 0);
    const entry = ours.findLast((each) => fits(each, controller));
    return entry ? apply(entry, controller, job) : lacking;
  };
}

function edit(change: Partial<Pick<Entry, 'name' | 'comment'>>): Mishap {
  return onEntry(
    'no live object is past its gate',
    ({ truth }) => truth.gateOpen && !truth.isEnding,
    (entry) => void Object.assign(entry, change),
  );
}

/** Its first execution, on healthy nodes, which Slurm would not requeue. */
function runsPlainly({ truth }: Entry): boolean {
  return truth.state === 'running' && truth.nodeLostAt === undefined && truth.restarts === 0 && !truth.requeueBit;
}

function exitWith(exitCode: number): Mishap {
  return onEntry('no first execution is running', runsPlainly, (_, { cluster }, job) =>
    cluster.disturb(job, { kind: 'end', cause: 'failed', exitCode }),
  );
}

export const MISHAPS: NonNullable<StackTraits['mishaps']> = {
  rename: edit({ name: 'renamed' }),
  'replace-comment': edit({ comment: 'mine' }),
  'prolog-fails': onEntry(
    'the site has no Prolog, or no execution is running on nodes that no other gets',
    (entry, { site, cluster }) =>
      site.prolog && runsPlainly(entry) && cluster.jobs.length === 1 && !cluster.settings.reusesNodes,
    (entry, { cluster, nodes }, job) => {
      entry.disguise = 'prolog-failed';
      nodes.drain(entry.truth.nodes.at(-1) as string, 'Prolog error');
      return cluster.disturb(job, { kind: 'end', cause: 'node-loss' });
    },
  ),
  /** A child goes round the stand-in for scontrol, and the script exits 0 with its work unfinished. */
  'requeue-refused': onEntry('no first execution is running', runsPlainly, (entry, { cluster }, job) => {
    entry.disguise = 'requeue-refused';
    entry.log += `Requested operation is presently disabled for job ${entry.id}\n`;
    return cluster.disturb(job, { kind: 'end', cause: 'failed', exitCode: 0 });
  }),
  /** srun fails, and the script exits with its task alive on the lost node. */
  'task-loses-its-node': onEntry(
    'no execution of several healthy nodes is running',
    ({ truth }) => truth.state === 'running' && truth.nodeLostAt === undefined && truth.nodes.length > 1,
    (_, { cluster }, job) =>
      cluster.disturb(job, { kind: 'lose-node', node: 2 }) ?? cluster.disturb(job, { kind: 'end', cause: 'failed' }),
  ),
  'dies-of-a-signal': exitWith(128 + 9),
  'output-cannot-be-opened': exitWith(NO_OUTPUT),
  'accounting-lags'(cluster) {
    const controller = controllerOf(cluster);
    if (!controller.site.accounting || cluster.now < controller.backlog.until)
      return 'the site has no accounting that is up to date';
    const asOfNow = (entry: Entry) => [entry, entry.cause ? 'ended' : accountsOf(entry, controller)] as const;
    controller.backlog = {
      until: cluster.now + ACCOUNTING_TROUBLE,
      accounts: new Map(controller.accounts.map(asOfNow)),
    };
    return undefined;
  },
  'accounting-outage'(cluster) {
    const controller = controllerOf(cluster);
    if (!controller.site.accounting) return 'the site has no accounting';
    controller.accountingDownUntil = cluster.now + ACCOUNTING_TROUBLE;
    return undefined;
  },
};
