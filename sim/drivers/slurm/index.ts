import type { SlurmOptions } from '../../../src/adapters/slurm/backend.js';
import type { SlurmBackend } from '../../../src/adapters/slurm/index.js';
import type { EndCause, JobId, SchedulerObject } from '../../../src/core/objects.js';
import { isOnLostNode } from '../../../src/core/objects.js';
import type { CallOptions } from '../../../src/core/ports.js';
import type { RuntimeEnvironment } from '../../../src/runtime/environment.js';
import type { Cluster, ClusterHandle, Stack, StackTraits } from '../stack/stack.js';
import { Clients, concurrencyAt } from './clients.js';
import { controllerOf } from './controller.js';
import { MISHAPS } from './mishaps.js';
import { credentialLifetime, SITES, siteOf } from './sites.js';
import { misreadingOfSite, missedRefusal, needlessRefusal } from './submitter.js';
import { WitnessedBackend } from './witnessed-backend.js';
import { sampleOf, supervisorsEnvironment } from './works.js';

/** Nothing tells a cancel from a failed Prolog if the node never heard of the cancel, or the drained node is hidden. */
function causesAlike(cluster: Cluster, { ref, cause, nodes }: SchedulerObject): EndCause[] {
  const { site, accounts } = controllerOf(cluster);
  const entry = site.prolog && nodes.length > 0 && accounts.find((each) => each.ref === ref);
  if (!entry) return [];
  if (entry.disguise === 'prolog-failed') return site.hidden === 'nodes' ? ['lost', 'killed'] : [];
  return cause === 'killed' && !/CANCELLED AT \S+ \*/.test(entry.log) ? ['lost'] : [];
}

/** The nodes are read after the jobs, by when a lost one may have been switched off, and its job ended. */
function isLossOver(cluster: Cluster, job: JobId, truth: SchedulerObject): boolean {
  return isOnLostNode(truth) && !cluster.schedulerOf(job).unreachable.some(({ ref }) => ref === truth.ref);
}

/** A renamed object is found by its id, which a record that was read before its start does not have. */
function isRenamedUnknown(cluster: Cluster, job: JobId, { ref }: SchedulerObject, options: CallOptions): boolean {
  const isRenamed = controllerOf(cluster).entries.some((entry) => entry.ref === ref && entry.name !== job);
  return isRenamed && options.known?.objects.every((object) => object.ref !== ref) === true;
}

const TRAITS: StackTraits = {
  sites: SITES,
  commands: ['sbatch', 'squeue', 'scontrol', 'scancel', 'sacct'],
  mishaps: MISHAPS,
  alsoTrue: (cluster, job, truth, options) => [
    ...causesAlike(cluster, truth).map((cause) => ({ ...truth, cause })),
    ...(isLossOver(cluster, job, truth) ? [{ ...truth, cause: undefined }] : []),
    ...(isRenamedUnknown(cluster, job, truth, options) ? [undefined] : []),
  ],
  work: (cluster) => sampleOf(cluster).work,
  secret: (cluster) => sampleOf(cluster).secret,
  defaultCheckpoint: 'shared',
};

/** The shipped Slurm backend, over a simulated Slurm that speaks its commands' text. */
export const slurmStack: Stack = Object.assign(async (runtime: RuntimeEnvironment, cluster: ClusterHandle) => {
  const site = siteOf(cluster);
  if (site.hidden === 'nodes') cluster.hideNodes();
  const clients = new Clients(runtime, cluster);
  const margin = cluster.settings.callBound - credentialLifetime(cluster.settings);
  const options: SlurmOptions = {
    namespace: cluster.role === 'stopper' ? undefined : 'store',
    ...{ runtime, margin, host: clients.host, runCommand: clients.run },
    environment: supervisorsEnvironment(site),
    concurrency: concurrencyAt(site),
    ownJobsOnly: site.backend === 'own-jobs',
  };
  const backend: SlurmBackend = new WitnessedBackend(cluster, clients, options);
  if (cluster.role === 'submitter') {
    await backend.identify({ signal: new AbortController().signal });
    const problem =
      misreadingOfSite(backend, cluster, margin) ??
      (await needlessRefusal(backend, cluster)) ??
      (site.drafts ? await missedRefusal(backend, cluster, options) : undefined);
    if (problem) cluster.complain(problem);
  }
  clients.hasBegun = true;
  if (site.watch)
    Object.assign(backend, { watch: (job: string, { signal }: { signal: AbortSignal }) => cluster.watch(job, signal) });
  return { backend };
}, TRAITS);
