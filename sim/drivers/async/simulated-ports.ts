import { ConflictError, NotFoundError } from '../../../src/core/errors.js';
import type { JobId } from '../../../src/core/objects.js';
import type { Adapter, Notifier, Store } from '../../../src/core/ports.js';
import type { Header } from '../../../src/core/record/header.js';
import { deadlineOf, type PortRequest, type Result } from '../../../src/core/requests.js';
import { beginPass, type Pass } from '../../../src/core/supervise/pass.js';
import type { Instant } from '../../../src/core/time.js';
import { Actor } from '../../world/actor.js';
import { NEVER } from '../../world/clock.js';
import { isForStore, NO_REPLY } from '../../world/network.js';
import { SimulatedStore } from '../../world/store.js';
import { type Configuration, createWorld, JOB_ID, passSettings } from '../machines/create.js';
import { Harness, REAL_CORE } from '../machines/harness.js';
import type { MachineWorld } from '../machines/machine-world.js';
import { portsOver } from './ports-over.js';

/**
 * The simulated scheduler and store as async ports, for the production driver and the conformance suites.
 * Each job has a world of its own, with no supervisors and no invariants. Its clock follows `Date.now()` from
 * `origin`, by timers that are best faked.
 */
export class SimulatedPorts {
  readonly backend: Adapter;
  readonly store: Store;
  readonly notifier: Notifier | undefined;
  private readonly worlds = new Map<JobId, MachineWorld>();
  private readonly created = new Set<JobId>();
  private readonly timers = new Map<MachineWorld, NodeJS.Timeout>();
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
    const { backend, store, notifier } = portsOver(this.worldOf(JOB_ID).settings, {
      worldOf: (job) => this.worldOf(this.existing(job)),
      request: (job, request) => this.request(isForStore(request) ? this.existing(job) : job, request),
    });
    this.backend = backend;
    this.notifier = notifier;
    this.store = {
      ...store,
      create: async (header) => this.create(header),
      list: async ({ withoutLabel } = {}) =>
        [...this.created].filter(
          (job) => withoutLabel === undefined || !Object.hasOwn(this.worldOf(job).store.labels, withoutLabel),
        ),
    };
  }

  /** The job's world as of now. Call `keepTime` after disturbing it. */
  worldOf(job: JobId): MachineWorld {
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

  /** Never settles if the reply is lost: giving up is the caller's business. */
  private request(job: JobId, request: PortRequest): Promise<Result> {
    if ((deadlineOf(request) ?? NEVER) < Date.now() - this.origin) throw new Error('the deadline has passed');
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
