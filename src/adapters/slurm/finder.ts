import { WrongClusterError } from '../../core/errors.js';
import { isLive, isOnLostNode, type JobId, type Ref, type SchedulerObject } from '../../core/objects.js';
import type { CallOptions, Known } from '../../core/ports.js';
import type { Duration } from '../../core/time.js';
import { Cessation } from './cessation.js';
import { classify, isExitReported } from './classify.js';
import type { Client } from './client.js';
import { looksLikeFailedProlog, withFailedProlog, withOutputOf, withRefusedRequeue } from './doubtful-ends.js';
import { idOf, markOfRef } from './marks.js';
import type { Nodes } from './nodes.js';
import { type Identity, ownMarkOf } from './ownership.js';
import { Purged } from './purged.js';
import { Rounds } from './rounds.js';
import type { Row } from './rows.js';
import type { SiteReader } from './site-reader.js';
import { listNodes, type Query, type Survey, survey } from './survey.js';

export interface FinderOptions {
  readonly identity: Identity;
  readonly listingInterval: Duration;
  readonly ownJobsOnly: boolean;
  readonly killWait: Duration | undefined;
  readonly margin: Duration;
  /** Other names of this cluster. */
  readonly formerNames: readonly string[];
}

const MOST_GONE = 100_000;

/** Says what Slurm knows of a job's objects. It changes nothing. */
export class Finder {
  readonly cessation: Cessation;
  private readonly listings: Rounds<Query, Survey>;
  private readonly nodeListings: Rounds<undefined, Nodes>;
  private readonly purged: Purged;
  /** Ended objects that a listing of all the user's jobs has lacked, so that they cost no more such listings. */
  private readonly gone = new Set<Ref>();

  constructor(
    private readonly client: Client,
    private readonly site: SiteReader,
    private readonly options: FinderOptions,
  ) {
    const { runtime } = client;
    const { identity, listingInterval, ownJobsOnly, killWait, margin } = options;
    const interval = () => Math.max(listingInterval, site.last?.listingInterval ?? 0);
    this.listings = new Rounds((all) => survey(client, [...all], identity.user, ownJobsOnly), interval, runtime);
    this.nodeListings = new Rounds(() => listNodes(client), interval, runtime);
    this.purged = new Purged(client, identity.user, interval);
    const nodes = (signal: AbortSignal) => this.nodeListings.join(undefined, signal);
    this.cessation = new Cessation({ nodes, site, runtime, killWait, skew: margin });
  }

  async checkCluster(job: JobId, cluster: string | undefined, signal?: AbortSignal): Promise<void> {
    if (cluster === undefined || this.options.formerNames.includes(cluster)) return;
    const { last } = this.site;
    // An outage of this cluster is no reason to keep another cluster's job waiting.
    const { cluster: here } = await this.site.read(signal).catch((error: unknown) => {
      if (last && last.cluster !== cluster) return last;
      throw error;
    });
    if (cluster === here) return;
    throw new WrongClusterError(
      `job ${job} belongs to cluster ${cluster}, and this is ${here}: check SLURM_CONF. ` +
        `If its controller has moved here, set DISPATCH_SAME_CLUSTER=${cluster}`,
    );
  }

  async find(job: JobId, { signal, known }: Partial<CallOptions>): Promise<SchedulerObject[]> {
    await this.checkCluster(job, known?.cluster, signal);
    const refs = known?.objects.map(({ ref }) => ref);
    const awaited = known?.objects.filter(({ awaitsEnd }) => awaitsEnd).map(({ ref }) => ref) ?? [];
    // One that has ended may be there under another name, and can be revived.
    const sought = refs?.filter((ref) => awaited.includes(ref) || !this.gone.has(ref)) ?? [];
    const query = { job, ids: sought.map(idOf), hasNoRecord: known === undefined };
    const { rowsFor, nodes } = await this.listings.join(query, signal);
    const objects: SchedulerObject[] = [];
    for (const row of rowsFor(query)) {
      const mark = ownMarkOf(row, job, this.options.identity, refs);
      if (!mark && row.Name !== job) continue;
      objects.push(await this.vetted(classify(row, nodes, mark), row, nodes, known, signal));
    }
    const absent = sought.filter((ref) => !objects.some((object) => object.ref === ref));
    if (this.gone.size > MOST_GONE) this.gone.clear();
    for (const ref of absent) if (!awaited.includes(ref)) this.gone.add(ref);
    const missing = absent.filter((ref) => awaited.includes(ref));
    return known && missing.length > 0 ? [...objects, ...(await this.fromAccounting(missing, known, signal))] : objects;
  }

  private async fromAccounting(refs: readonly Ref[], known: Known, signal?: AbortSignal): Promise<SchedulerObject[]> {
    const ends = await this.purged.endsOf(refs, known, await this.site.read(signal), signal);
    if (ends.length === 0) return [];
    const nodes = await this.nodeListings.join(undefined, signal);
    return Promise.all(
      ends.map(([ref, account]) => {
        const row = withOutputOf(known.work, account);
        const object = classify(row, nodes, markOfRef(ref, this.options.identity.space ?? ''));
        // Accounting does not say who asked for a restart, and an alarm about an object that has ended helps nobody.
        return this.vetted({ ...object, restartsAsked: object.restarts }, row, nodes, known, signal);
      }),
    );
  }

  /** Two of Slurm's ends may not be what they seem. Once the record has an end, the output is not read again. */
  private async doubted(
    object: SchedulerObject,
    row: Row,
    known: Known | undefined,
    signal: AbortSignal | undefined,
  ): Promise<SchedulerObject> {
    const seen = known?.objects.find(({ ref }) => ref === object.ref)?.seen;
    // A lost node reports neither an exit nor a failed Prolog.
    const mayBeProlog = known !== undefined && !(seen && isOnLostNode(seen)) && looksLikeFailedProlog(object, row);
    if (object.foreign || !(object.cause === 'completed' || mayBeProlog)) return object;
    if (seen && !isLive(seen) && seen.restarts === object.restarts) {
      return { ...object, cause: seen.cause, reason: seen.reason };
    }
    if (!mayBeProlog) return withRefusedRequeue(object, row, this.client.host);
    // A job that is over is stopped by us, and nothing hangs on why its object ended.
    if (known.isTerminal || !(await this.site.read(signal)).hasProlog) return object;
    return withFailedProlog(object, row, this.client.host);
  }

  /** An end that the record has yet to hear of is held back while a process may be dying, so that it needs no hold. */
  private async vetted(
    listed: SchedulerObject,
    row: Row,
    nodes: Nodes,
    known: Known | undefined,
    signal: AbortSignal | undefined,
  ): Promise<SchedulerObject> {
    const object = await this.doubted(listed, row, known, signal);
    const { foreign, unproven, cause, exitCode, ref } = object;
    const exitedAlone = exitCode !== undefined && object.nodes.length === 1;
    if (foreign || isLive(object) || unproven || cause === 'node-loss' || exitedAlone) return object;
    const seen = known?.objects.find((each) => each.ref === ref)?.seen;
    const isRecorded = seen !== undefined && !isLive(seen);
    if (known?.purpose === 'show' || (isRecorded && !seen.unproven)) return object;
    if (!(await this.cessation.lingers(object, isExitReported(row), nodes, signal))) return object;
    if (isRecorded) return { ...object, unproven: true };
    return {
      ...object,
      state: 'stopping',
      cause: undefined,
      reason: undefined,
      exitCode: undefined,
      endedAt: undefined,
    };
  }
}
