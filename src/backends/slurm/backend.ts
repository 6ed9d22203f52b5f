import { DispatchError, InvalidSpecError, RefusedError, UnavailableError } from '../../errors.js';
import {
  isLive,
  isOursAndLive,
  type JobId,
  type Ref,
  type SchedulerObject,
  type StopReport,
  shown,
  stopReportOf,
} from '../../objects.js';
import type {
  Backend,
  CallOptions,
  CessationSignal,
  DeadlineOptions,
  Holder,
  RequeuePart,
  Requeuer,
} from '../../ports.js';
import type { Header } from '../../record/header.js';
import { type Duration, type Instant, SECOND } from '../../time.js';
import { Cessation } from './cessation.js';
import type { Identity } from './classify.js';
import { Client, complaintOf, stdoutOf } from './client.js';
import { type Environment, jobEnvironment } from './environment.js';
import { beginTimeOf, idOf, refOf, spaceOf } from './marks.js';
import { Rounds } from './rounds.js';
import { parseSite, type Site } from './site.js';
import { submit } from './submit.js';
import { listNodes, survey } from './survey.js';

export interface SlurmOptions {
  /**
   * Names the store, such as by an id kept in it: the same for all who share the store, and for nobody else. Objects
   * of another namespace are foreign. With `undefined`, for when the store is out of reach, every object that
   * dispatch made for this user is ours, and none can be started.
   */
  readonly namespace: string | undefined;
  /** Where `PATH` and `SLURM_CONF` come from. `process.env` by default. */
  readonly environment?: Environment;
  /** Allows for clock skew and a stalled controller, on top of the credential's lifetime. 30 s by default. */
  readonly margin?: Duration;
  /** How long a process can live on after its lost node is back. The cluster's `KillWait` by default. */
  readonly killWait?: Duration;
  /** The least time between listings under load. 1 s by default. */
  readonly listingInterval?: Duration;
  /** How many commands that change something may run at once. 8 by default. */
  readonly concurrency?: number;
  /** Lists only this user's jobs: far cheaper for a large controller, but blind to other users' foreign objects. */
  readonly ownJobsOnly?: boolean;
  /** The clock that deadlines are on. */
  readonly now?: () => Instant;
}

const REFUSAL =
  /already (finished|completing or completed)|Invalid (job|user) id|permission denied|presently disabled|pending execution/;
const NOTHING_TO_STOP = /Invalid job id specified|already completing or completed/;

export class SlurmBackend implements Backend, Holder, Requeuer, CessationSignal {
  private readonly client: Client;
  private readonly identity: Identity;
  private readonly inherited: Environment;
  private readonly listings: Rounds<JobId, ReadonlyMap<JobId, readonly SchedulerObject[]>>;
  private readonly cessation: Cessation;
  private readonly margin: Duration;
  private readonly now: () => Instant;
  private site: Site | undefined;

  /** A backend that has read the cluster's settings, which `submit` needs. Throws `UnavailableError` in an outage. */
  static async connect(options: SlurmOptions): Promise<SlurmBackend> {
    const backend = new SlurmBackend(options);
    await backend.readSite();
    return backend;
  }

  /** Asks nothing of the controller, and serves for all but `submit`. Throws if Slurm is not on the PATH. */
  constructor(options: SlurmOptions) {
    const { namespace, environment = process.env, listingInterval = SECOND, ownJobsOnly = false } = options;
    this.now = options.now ?? Date.now;
    this.margin = options.margin ?? 30 * SECOND;
    if (!(this.margin >= 0 && listingInterval >= 0)) {
      throw new InvalidSpecError(
        `margin and listingInterval must be 0 or more, not ${this.margin} and ${listingInterval}`,
      );
    }
    this.client = new Client(environment, options.concurrency ?? 8, this.now);
    this.identity = { user: process.getuid?.() ?? -1, space: namespace === undefined ? undefined : spaceOf(namespace) };
    this.inherited = jobEnvironment(environment);
    this.listings = new Rounds((jobs) => survey(this.client, jobs, this.identity, ownJobsOnly), listingInterval);
    const nodeListings = new Rounds(() => listNodes(this.client), listingInterval);
    this.cessation = new Cessation({
      nodes: (signal) => nodeListings.join(undefined, signal),
      killWait: async (signal) => options.killWait ?? (await this.readSite(signal)).killWait,
      now: this.now,
      skew: this.margin,
    });
  }

  get callBound(): Duration {
    if (!this.site) throw new DispatchError("callBound comes from the cluster's settings: use SlurmBackend.connect");
    return this.site.credentialLifetime + this.margin;
  }

  get identityWeakened(): string | undefined {
    return this.site?.identityWeakened;
  }

  async start(header: Header, submission: number, attempt: number, options: DeadlineOptions): Promise<Ref> {
    const { space } = this.identity;
    if (space === undefined) throw new RefusedError('a Slurm backend with no namespace cannot start jobs');
    const mark = { space, submission, attempt, created: Math.floor(this.now() / SECOND) };
    return refOf(await submit(this.client, header, mark, this.inherited, options), mark);
  }

  async find(job: JobId, options?: CallOptions): Promise<readonly SchedulerObject[]> {
    return (await this.listings.join(job, options?.signal)).get(job) ?? [];
  }

  async open(job: JobId, ref: Ref, options: CallOptions): Promise<void> {
    const { state, adminHold } = await this.live(job, ref, options);
    // Slurm would let a supervisor with an operator's rights lift it.
    if (adminHold) throw new RefusedError(`an administrator holds object ${ref}`);
    if (state === 'gated') await this.control(['release', idOf(ref)], options);
  }

  async stop(job: JobId, ref: Ref, options: CallOptions): Promise<void> {
    const object = shown(await this.find(job, options), ref);
    // By id alone: with a filter, scancel loads every job, and a stop is repeated at each poll.
    if (object && isLive(object)) await this.cancel([idOf(ref)], options);
  }

  async stopJob(job: JobId, options: CallOptions): Promise<StopReport> {
    const objects = await this.find(job, options);
    const live = objects.filter(isOursAndLive);
    if (live.length === 0) return stopReportOf(objects);
    // The ids spare a foreign object that has both the name and the user.
    await this.cancel([`--name=${job}`, `--user=${this.identity.user}`, ...live.map(({ ref }) => idOf(ref))], options);
    return stopReportOf(await this.find(job, options));
  }

  /** The controller itself refuses this for a job that has started, however recently. */
  async hold(job: JobId, ref: Ref, instance: number, options: DeadlineOptions): Promise<void> {
    await this.live(job, ref, options);
    await this.update(ref, `StartTime=${beginTimeOf(instance)}`, options);
  }

  async release(job: JobId, ref: Ref, _instance: number, options: DeadlineOptions): Promise<void> {
    const { state, holdInstance, restarts } = await this.live(job, ref, options);
    if (state === 'running') throw new RefusedError(`object ${ref} is running`);
    if (holdInstance === undefined) return;
    // A job that starts straight after its requeue fails, with its credential revoked.
    await this.update(ref, restarts > 0 ? 'StartTime=now+5' : 'StartTime=now', options);
  }

  async requeue(job: JobId, ref: Ref, part: RequeuePart, options: DeadlineOptions): Promise<void> {
    await this.live(job, ref, options);
    if (part === 2) await this.control(['requeue', 'Incomplete', idOf(ref)], options);
    else await this.update(ref, part === 1 ? 'Requeue=1' : 'Requeue=0', options);
  }

  restoreRequeueBit(job: JobId, ref: Ref, options: DeadlineOptions): Promise<void> {
    return this.requeue(job, ref, 3, options);
  }

  async ceased(job: JobId, ref: Ref, options: CallOptions): Promise<boolean> {
    return this.cessation.hasCeased(ref, shown(await this.find(job, options), ref), options.signal);
  }

  private async readSite(signal?: AbortSignal): Promise<Site> {
    const command = { program: 'scontrol', arguments: ['show', 'config'], signal } as const;
    this.site ??= parseSite(stdoutOf('scontrol', await this.client.queue(command)));
    return this.site;
  }

  /** Slurm's commands take a bare id, which may by now be another job's. */
  private async live(job: JobId, ref: Ref, options: CallOptions): Promise<SchedulerObject> {
    const object = shown(await this.find(job, options), ref);
    if (!object || !isLive(object)) throw new RefusedError(`object ${ref} ${object ? 'has ended' : 'is gone'}`);
    return object;
  }

  private update(ref: Ref, setting: string, options: DeadlineOptions): Promise<void> {
    return this.control(['update', `JobId=${idOf(ref)}`, setting], options);
  }

  private async control(words: readonly string[], options: CallOptions & Partial<DeadlineOptions>): Promise<void> {
    const { signal, deadline } = options;
    const output = await this.client.queue({ program: 'scontrol', arguments: words, signal, deadline });
    if (output.status === 0) return;
    const complaint = complaintOf('scontrol', output);
    throw REFUSAL.test(output.stderr) ? new RefusedError(complaint) : new UnavailableError(complaint);
  }

  private async cancel(words: readonly string[], { signal }: CallOptions): Promise<void> {
    const output = await this.client.queue({ program: 'scancel', arguments: words, signal });
    const complaints = output.stderr.trim().split('\n');
    const hadEnded = output.status !== undefined && complaints.every((line) => NOTHING_TO_STOP.test(line));
    if (output.status !== 0 && !hadEnded) throw new UnavailableError(complaintOf('scancel', output));
  }
}
