import { deadlineOf, type PortRequest, type Result, reasonOf } from '../../src/drive/requests.js';
import { BusyError, ConflictError, NotFoundError, NotOwnerError, RefusedError } from '../../src/errors.js';
import type { JobId } from '../../src/objects.js';
import type { Adapter, Notifier, Store } from '../../src/ports.js';
import type { Header } from '../../src/record/header.js';
import { ownerAt } from '../../src/stores/lease.js';
import { beginPass, type Pass } from '../../src/supervise/pass.js';
import type { Instant } from '../../src/time.js';
import { Actor } from './actor.js';
import { type Configuration, createWorld, JOB_ID, passSettings } from './create.js';
import { Harness, REAL_CORE } from './harness.js';
import { NO_REPLY } from './network.js';
import { SimulatedStore } from './store.js';
import { NEVER } from './true-object.js';
import type { World } from './world.js';

const ERRORS = {
  refused: RefusedError,
  busy: BusyError,
  conflict: ConflictError,
  'not-owner': NotOwnerError,
  'not-found': NotFoundError,
};

/**
 * The simulated scheduler and store as async ports, for the production driver and the conformance suites.
 * Each job has a world of its own, with no supervisors and no invariants. Its clock follows `Date.now()` from
 * `origin`, by timers that are best faked.
 */
export class SimulatedPorts {
  readonly backend: Adapter;
  readonly store: Store;
  readonly notifier: Notifier | undefined;
  private readonly worlds = new Map<JobId, World>();
  private readonly created = new Set<JobId>();
  private readonly timers = new Map<World, NodeJS.Timeout>();
  private readonly callers = new Map<object, (result: Result) => void>();
  private readonly harness: Harness;

  constructor(
    private readonly configuration: Configuration = {},
    private readonly origin: Instant = Date.now(),
  ) {
    // A caller is an actor whose machine makes one request, hands over the result, and exits.
    const resumePass = (pass: Pass, result: Result): Pass => {
      this.callers.get(pass)?.(result);
      this.callers.delete(pass);
      return { ...pass, request: { kind: 'exit', value: 'settled' } };
    };
    this.harness = new Harness({ ...REAL_CORE, resumePass }, {}, {});
    const { settings } = this.worldOf(JOB_ID);
    const done = async (job: JobId, request: PortRequest) => void (await this.call(job, request, 'done'));
    this.backend = {
      callBound: settings.callBound,
      start: async (header, submission, attempt, { deadline }) =>
        (await this.call(header.id, { kind: 'start', header, submission, attempt, deadline }, 'started')).ref,
      find: async (job) => (await this.call(job, { kind: 'find' }, 'found')).objects,
      open: (job, ref) => done(job, { kind: 'open', ref }),
      stop: (job, ref) => done(job, { kind: 'stop', ref }),
      stopJob: async (job) => (await this.call(job, { kind: 'stop-job' }, 'swept')).report,
      ...(settings.holder && {
        hold: (job, ref, instance, { deadline }) => done(job, { kind: 'hold', call: 0, ref, instance, deadline }),
        release: (job, ref, instance, { deadline }) => done(job, { kind: 'release', call: 0, ref, instance, deadline }),
      }),
      ...(settings.requeuer && {
        requeue: (job, ref, part, { deadline }) => done(job, { kind: 'requeue', call: 0, ref, part, deadline }),
        restoreRequeueBit: (job, ref, { deadline }) => done(job, { kind: 'restore', call: 0, ref, deadline }),
      }),
      ...(settings.cessation && {
        ceased: async (job, ref) => (await this.call(job, { kind: 'ceased', ref }, 'answered')).ceased,
      }),
    };
    this.notifier = settings.notifier
      ? { notify: (job, escalation) => done(job, { kind: 'notify', escalation }) }
      : undefined;
    this.store = {
      create: async (header) => this.create(header),
      read: async (job, afterRevision = 0) => {
        const { header, revision } = (await this.call(this.existing(job), { kind: 'read', job }, 'record')).job;
        const { store } = this.worldOf(job);
        return { header, facts: store.factsBetween(afterRevision, revision), labels: store.labels };
      },
      commit: async (job, revision, fact, lease) => done(this.existing(job), { kind: 'commit', revision, fact, lease }),
      setLabels: async (job, labels) => done(this.existing(job), { kind: 'set-labels', labels }),
      list: async ({ withoutLabel } = {}) =>
        [...this.created].filter(
          (job) => withoutLabel === undefined || !Object.hasOwn(this.worldOf(job).store.labels, withoutLabel),
        ),
      ...(settings.leases && {
        acquire: async (job, holder, duration) => {
          const result = await this.request(this.existing(job), { kind: 'acquire', holder, duration });
          return result.kind === 'not-owner' ? undefined : { holder, epoch: expected(result, 'leased').lease.epoch };
        },
        release: async (job, lease) => done(this.existing(job), { kind: 'release-lease', lease }),
        owner: async (job) => {
          const { store, now } = this.worldOf(this.existing(job));
          return ownerAt(store.ownership, now);
        },
      }),
    };
  }

  /** The job's world as of now. Call `keepTime` after disturbing it. */
  worldOf(job: JobId): World {
    let world = this.worlds.get(job);
    if (!world) {
      world = createWorld(
        this.harness,
        { ...this.configuration, world: { ...this.configuration.world, supervisors: 0 } },
        { digest: false },
      );
      this.worlds.set(job, world);
    }
    while (world.step(Date.now() - this.origin));
    return world;
  }

  /** Sets a timer for the world's next event. */
  keepTime(job: JobId): void {
    const world = this.worldOf(job);
    world.actors = world.actors.filter(({ stage }) => stage !== 'gone');
    clearTimeout(this.timers.get(world));
    const at = world.select();
    if (at !== NEVER)
      this.timers.set(
        world,
        setTimeout(() => this.keepTime(job), Math.min(at - world.now, 2 ** 31 - 1)),
      );
  }

  close(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
  }

  private create(header: Header): void {
    if (this.created.has(header.id)) throw new ConflictError(`job ${header.id} exists`);
    this.created.add(header.id);
    this.worldOf(header.id).store.job = SimulatedStore.of(structuredClone(header)).job;
  }

  private existing(job: JobId): JobId {
    if (!this.created.has(job)) throw new NotFoundError(`there is no job ${job}`);
    return job;
  }

  private async call<Kind extends Result['kind']>(
    job: JobId,
    request: PortRequest,
    kind: Kind,
  ): Promise<Result & { kind: Kind }> {
    if ((deadlineOf(request) ?? NEVER) < Date.now() - this.origin) throw new Error('the deadline has passed');
    return expected(await this.request(job, request), kind);
  }

  /** Never settles if the reply is lost: giving up is the caller's business. */
  private request(job: JobId, request: PortRequest): Promise<Result> {
    const world = this.worldOf(job);
    const caller = new Actor('caller', 0, { ...beginPass(passSettings(world.settings, 'caller')), request }, false);
    caller.due = world.now;
    world.actors.push(caller);
    return new Promise((resolve) => {
      this.callers.set(caller.machine, (result) => result !== NO_REPLY && resolve(result));
      this.keepTime(job);
    });
  }
}

function expected<Kind extends Result['kind']>(result: Result, kind: Kind): Result & { kind: Kind } {
  if (result.kind === kind) return result as Result & { kind: Kind };
  throw new (ERRORS[result.kind as keyof typeof ERRORS] ?? Error)(reasonOf(result));
}
