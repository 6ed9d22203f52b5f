import { DispatchError, InvalidSpecError, RefusedError, UnavailableError } from '../../core/errors.js';
import {
  isLive,
  isOursAndLive,
  type JobId,
  type Ref,
  type SchedulerObject,
  type StopReport,
  shown,
  stopReportOf,
} from '../../core/objects.js';
import type {
  Backend,
  CallOptions,
  CessationSignal,
  DeadlineOptions,
  Holder,
  RequeuePart,
  Requeuer,
  StartOptions,
} from '../../core/ports.js';
import type { Header } from '../../core/record/header.js';
import { CALL_DEADLINE, type Duration, SECOND } from '../../core/time.js';
import { type RuntimeOptions, runtimeOf } from '../../runtime/environment.js';
import { Client, complaintOf } from './client.js';
import { processRunner, type RunCommand } from './commands.js';
import { type Environment, jobEnvironment } from './environment.js';
import { Finder } from './finder.js';
import { Gates } from './gates.js';
import { type Host, THIS_HOST } from './host.js';
import { beginTimeOf, idOf, refOf, spaceOf } from './marks.js';
import type { Identity } from './ownership.js';
import { Rounds } from './rounds.js';
import { SiteReader } from './site-reader.js';
import { submit } from './submit.js';

export interface SlurmOptions extends RuntimeOptions {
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
  /** Runs one of Slurm's commands. By default, as a process found on the `PATH`. */
  readonly runCommand?: RunCommand;
  /** The user and the files. This machine's by default. */
  readonly host?: Host;
}

const REFUSAL =
  /already (finished|completing or completed)|Invalid (job|user) id|permission denied|presently disabled|pending execution/;
const NOTHING_TO_STOP = /Invalid job id specified|already completing or completed/;

export class SlurmBackend implements Backend, Holder, Requeuer, CessationSignal {
  /** All of a job's submissions run in one folder. */
  readonly defaultCheckpoint = 'shared';
  /** For questions that are no part of the protocol. */
  readonly client: Client;
  private readonly identity: Identity;
  private readonly inherited: Environment;
  private readonly site: SiteReader;
  private readonly finder: Finder;
  private readonly sweeps: Rounds<readonly string[], void>;
  private readonly gates = new Gates();
  private readonly margin: Duration;

  /** A backend that has read the cluster's settings, which `submit` needs. Throws `UnavailableError` in an outage. */
  static async connect(options: SlurmOptions): Promise<SlurmBackend> {
    const backend = new SlurmBackend(options);
    await backend.site.read();
    return backend;
  }

  /** Asks nothing of the controller, and serves for all but `submit`. Throws if Slurm is not on the PATH. */
  constructor(options: SlurmOptions) {
    const { namespace, environment = process.env, listingInterval = SECOND, ownJobsOnly = false } = options;
    const { margin = 30 * SECOND, killWait = 0, concurrency = 8, host = THIS_HOST } = options;
    for (const [name, value] of Object.entries({ margin, listingInterval, killWait })) {
      if (!(Number.isFinite(value) && value >= 0)) {
        throw new InvalidSpecError(`${name} must be 0 or more and finite, not ${value}`);
      }
    }
    if (!(concurrency >= 1 && Math.floor(concurrency) === concurrency)) {
      throw new InvalidSpecError(`concurrency must be a whole number above 0, not ${concurrency}`);
    }
    const runtime = runtimeOf(options);
    const runCommand = options.runCommand ?? processRunner(environment.PATH ?? '');
    this.margin = margin;
    this.client = new Client(runCommand, host, runtime, environment, concurrency);
    this.identity = { user: host.userId, space: namespace === undefined ? undefined : spaceOf(namespace) };
    this.inherited = jobEnvironment(environment);
    this.site = new SiteReader(this.client, margin);
    this.finder = new Finder(this.client, this.site, {
      identity: this.identity,
      listingInterval,
      ownJobsOnly,
      killWait: options.killWait,
      margin,
      formerNames: environment.DISPATCH_SAME_CLUSTER?.split(/[\s,]+/) ?? [],
    });
    // One scancel for all that wait, as each loads the whole queue.
    const sweep = (ids: ReadonlySet<readonly string[]>) =>
      this.cancel([`--user=${this.identity.user}`, ...[...ids].flat()], {});
    this.sweeps = new Rounds(sweep, () => listingInterval, runtime);
  }

  get callBound(): Duration {
    const site = this.site.last;
    if (!site) throw new DispatchError("callBound comes from the cluster's settings: use SlurmBackend.connect");
    return site.credentialLifetime + this.margin;
  }

  get cluster(): string | undefined {
    return this.site.last?.cluster;
  }

  get identityWeakened(): string | undefined {
    return this.site.last?.identityWeakened;
  }

  async identify({ signal }: CallOptions): Promise<void> {
    if (!this.site.last) await this.site.read(signal);
  }

  async start(header: Header, submission: number, attempt: number, options: StartOptions): Promise<Ref> {
    const { space } = this.identity;
    if (space === undefined) throw new RefusedError('a Slurm backend with no namespace cannot start jobs');
    // The pass's Find has read the settings, so only a direct caller waits for them here.
    await this.finder.checkCluster(header.id, header.cluster, options.signal);
    const mark = { space, submission, attempt, created: Math.floor(this.client.runtime.now() / SECOND) };
    return refOf(await submit(this.client, header, mark, this.inherited, options), mark);
  }

  async find(job: JobId, options?: CallOptions): Promise<readonly SchedulerObject[]> {
    return (await this.finder.find(job, options ?? {})).map((object) => this.gates.explain(object, options?.known));
  }

  async open(job: JobId, ref: Ref, options: CallOptions): Promise<void> {
    // A supervisor that is paused after its listing must not wake to lift a hold that was made meanwhile.
    const deadline = this.client.runtime.now() + CALL_DEADLINE;
    const { state, adminHold } = await this.live(job, ref, options);
    // Slurm would let a supervisor with an operator's rights lift it.
    if (adminHold) throw new RefusedError(`an administrator holds object ${ref}`);
    if (state !== 'gated') return;
    await this.gates.open(ref, this.control(['release', idOf(ref)], { signal: options.signal, deadline }));
  }

  async stop(job: JobId, ref: Ref, options: CallOptions): Promise<void> {
    const object = shown(await this.find(job, options), ref);
    // By id alone: with a filter, scancel loads every job, and a stop is repeated at each poll.
    if (object && isLive(object)) await this.cancel([idOf(ref)], options);
  }

  async stopJob(job: JobId, { signal, known }: CallOptions): Promise<StopReport> {
    // Nothing is decided on a stop's report, so it need not wait for accounting.
    const options = { signal, known: known && { ...known, rerunsIfLost: false, isTerminal: true } };
    const objects = await this.find(job, options);
    const live = objects.filter(isOursAndLive);
    if (live.length === 0) return stopReportOf(objects);
    // By id, which reaches an object that was renamed and spares a foreign one that has both the name and the user.
    await this.sweeps.join(
      live.map(({ ref }) => idOf(ref)),
      options.signal,
    );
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
    const { known, signal } = options;
    const seen = known?.objects.find((object) => object.ref === ref)?.seen;
    // After the purge, the record may still know where it ended.
    const object = shown(await this.find(job, options), ref) ?? (seen && !isLive(seen) ? seen : undefined);
    return this.finder.cessation.hasCeased(ref, object, known?.purpose === 'supersede', signal);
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

  private async cancel(words: readonly string[], { signal }: Partial<CallOptions>): Promise<void> {
    const output = await this.client.queue({ program: 'scancel', arguments: words, signal });
    const complaints = output.stderr.trim().split('\n');
    const hadEnded = output.status !== undefined && complaints.every((line) => NOTHING_TO_STOP.test(line));
    if (output.status !== 0 && !hadEnded) throw new UnavailableError(complaintOf('scancel', output));
  }
}
