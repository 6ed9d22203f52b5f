import { SlurmBackend, type SlurmOptions } from '../../../src/adapters/slurm/index.js';
import type { JobId, Ref, SchedulerObject } from '../../../src/core/objects.js';
import type { CallOptions, StartOptions } from '../../../src/core/ports.js';
import type { Header } from '../../../src/core/record/header.js';
import { type Duration, type Instant, MINUTE, SECOND } from '../../../src/core/time.js';
import type { ClusterHandle } from '../stack/stack.js';
import type { Clients } from './clients.js';
import { controllerOf } from './controller.js';
import { staleAccountsOf } from './listings.js';
import { NO_OUTPUT, stateOf, waitOf } from './rows.js';
import { LISTED_VALUE } from './sbatch.js';
import { seconds } from './text.js';
import { TOKEN } from './works.js';

/** For how long the backend waits for sacct. */
const PATIENCE: Duration = 5 * SECOND;

/** Holds the backend's answers to the promises that only Slurm has. It changes none of them. */
export class WitnessedBackend extends SlurmBackend {
  private readonly waitingSince = new Map<JobId, Instant>();
  /** The executions that it has shown to be over. */
  private readonly over = new Set<string>();

  constructor(
    private readonly handle: ClusterHandle,
    private readonly clients: Clients,
    options: SlurmOptions,
  ) {
    super(options);
  }

  override async start(header: Header, submission: number, attempt: number, options: StartOptions): Promise<Ref> {
    if (options.known?.objects.some(({ seen }) => seen?.nodes.length)) this.clients.haveRun.add(header.id);
    else this.clients.haveRun.delete(header.id);
    try {
      return await super.start(header, submission, attempt, options);
    } catch (error) {
      if ([TOKEN, LISTED_VALUE].some((value) => `${error}`.includes(value)))
        this.handle.complain("a failure quotes the submitter's environment");
      throw error;
    }
  }

  override async find(job: JobId, options?: CallOptions): Promise<readonly SchedulerObject[]> {
    const { handle, clients } = this;
    const [began, unaccounted, owed] = [handle.now, clients.unaccounted, this.accountedEnds(options)];
    const { listing } = handle.schedulerOf(job);
    const objects = await super.find(job, options).catch((error: unknown) => {
      this.excuse(job, error);
      throw error;
    });
    this.waitingSince.delete(job);
    const missed = owed.find((ref) => !objects.some((object) => object.ref === ref));
    const hadAnswer = clients.unaccounted === unaccounted && handle.now - began < PATIENCE && !options?.signal.aborted;
    if (missed && (mustKnow(options) || hadAnswer)) {
      handle.complain(`a Find left out object ${missed}, whose end accounting knows or will know`);
    }
    for (const object of objects) {
      const problem = object.foreign
        ? undefined
        : this.untruthIn(object, options, listing === handle.schedulerOf(job).listing);
      if (problem) handle.complain(`a Find ${problem} object ${object.ref}`);
    }
    return objects;
  }

  /** What a Find says for people can be held to the truth only if that stood still. */
  private untruthIn(object: SchedulerObject, options: CallOptions | undefined, hasStoodStill: boolean) {
    const { ref, restarts, state, unproven, reason, exitCode } = object;
    const execution = `${ref} ${restarts}`;
    if (state === 'stopping' && this.over.has(execution)) return 'took back the end of';
    const isRecorded = options?.known?.objects.some(({ seen }) => seen?.ref === ref && seen.state === 'ended');
    if (state === 'ended' && !unproven && !isRecorded && options?.known?.purpose !== 'show') this.over.add(execution);
    const controller = controllerOf(this.handle);
    const entry = controller.accounts.find((each) => each.ref === ref);
    if (!entry || !hasStoodStill) return undefined;
    const start = object.nodes.length > 0 ? entry.startAt : undefined;
    const end = state === 'ended' ? entry.endAt : undefined;
    if (seconds(object.startedAt) !== seconds(start) || seconds(object.endedAt) !== seconds(end))
      return 'gave wrong times for';
    if (exitCode === NO_OUTPUT && !reason?.includes('output')) return 'gave no hint of the missing output of';
    const needsReason = entry.disguise !== undefined && options?.known?.isTerminal === false;
    if (state === 'ended') return needsReason && !reason ? 'gave no reason for the end of' : undefined;
    const wait = state === 'gated' || state === 'queued' ? waitOf(entry, controller) : undefined;
    // With no word from Slurm, a gate's reason is why it did not open.
    return reason === wait || (wait === undefined && state === 'gated')
      ? undefined
      : `gave "${reason}" as the reason of`;
  }

  /** A Find may fail for a minute in which accounting answers, and has no end for an object. */
  private excuse(job: JobId, error: unknown): void {
    const { now } = this.handle;
    const since = this.waitingSince.get(job) ?? now;
    if (/accounting (has not heard|still shows)/.test(`${error}`)) this.waitingSince.set(job, since);
    else this.waitingSince.delete(job);
    if (this.waitingSince.has(job) && now - since <= MINUTE) this.handle.trouble(0);
  }

  /** The purged objects whose ends the record waits for, and that accounting can tell from an exit in the grace time. */
  private accountedEnds(options: CallOptions | undefined): Ref[] {
    const controller = controllerOf(this.handle);
    const { site, entries, accounts } = controller;
    if (!site.accounting || this.handle.isElsewhere) return [];
    const isDoubtful = site.version === '22.05' && site.preemption !== 'none';
    return accounts
      .filter((entry) => !entries.includes(entry) && !entry.isUnaccounted)
      .filter(({ ref }) => options?.known?.objects.some((known) => known.ref === ref && known.awaitsEnd))
      .filter((entry) => !(isDoubtful && /COMPLETED|FAILED/.test(stateOf(entry, controller))))
      .filter((entry) => {
        const stale = staleAccountsOf(entry, controller);
        return !stale || (mustKnow(options) && (stale.at(-1)?.State ?? 'REQUEUED') !== 'REQUEUED');
      })
      .map(({ ref }) => ref);
  }
}

/** A rule would run the job again if its object were left out. */
function mustKnow(options: CallOptions | undefined): boolean {
  return options?.known?.rerunsIfLost === true && options.known.purpose === 'act';
}
