import { getEventListeners } from 'node:events';
import { MemoryStore } from '../../../src/adapters/memory.js';
import { SqliteStore } from '../../../src/adapters/sqlite/store.js';
import type { JobId } from '../../../src/core/objects.js';
import type { Store } from '../../../src/core/ports.js';
import type { Duration, Instant } from '../../../src/core/time.js';
import { formatDuration, MINUTE } from '../../../src/core/time.js';
import { SetupError } from '../../judge/own-hooks.js';
import type { Deployment } from './deployment.js';
import type { PortCall } from './port-call.js';
import { SimulatedProcess } from './process.js';
import type { Cluster, ClusterHandle, Ports } from './stack.js';
import type { StackWorld } from './stack-world.js';
import { sendMessage } from './wire.js';

export type Role = ClusterHandle['role'];

/** A process with its ports: the real store and backend, which the stack has made for it. */
export class Member {
  readonly process: SimulatedProcess;
  readonly ports: Required<Pick<Ports, 'backend' | 'store'>>;
  readonly isElsewhere: boolean;
  isWithoutStore = false;
  /** It has been told to stop, which cuts short the calls that no machine waits for. */
  isStopping = false;
  wasCutShort = false;
  hasEnded = false;
  /** Its calls that may change something, which are all that its messages may do. */
  readonly changesAsked: PortCall[] = [];
  /** Hears of a kill between two of the store's statements. */
  onKilled: () => void = () => {};
  /** Looks at what a turn of its process has led to. */
  afterTurn: () => void = () => {};
  private readonly backendCalls = new Map<JobId, PortCall[]>();
  private readonly close: Ports['close'];
  private lag = { since: 0, change: -1 };

  constructor(
    readonly deployment: Deployment,
    name: string,
    readonly role: Role,
    skew: Duration,
  ) {
    const process = new SimulatedProcess(deployment, name, skew, deployment.countProcess(), () => this.afterTurn());
    this.process = process;
    this.isElsewhere = deployment.now < deployment.elsewhereUntil;
    const { backend, store, close } = process.instantly(() => this.makePorts());
    this.ports = { backend, store };
    this.close = close;
  }

  noteBackendCall(call: PortCall): void {
    if (call.method === 'identify') return;
    this.backendCalls.set(call.job, [...this.callsOn(call.job).filter(({ flight }) => !flight), call]);
    if (call.method !== 'find' && call.method !== 'ceased') this.changesAsked.push(call);
  }

  /** Those that have not returned. A machine has one at a time, and has given up on any before it. */
  callsOn(job: JobId): readonly PortCall[] {
    const open = this.deployment.worlds.get(job)?.openCalls;
    return this.backendCalls.get(job)?.filter((call) => open?.has(call)) ?? [];
  }

  /** Since when its adapter has been behind a truth that has not changed. */
  laggingSince(): Instant {
    const { changes, now, troubledUntil } = this.deployment;
    if (this.lag.change !== changes) this.lag = { since: now, change: changes };
    return Math.max(this.lag.since, troubledUntil);
  }

  /** Its work is done. It closes its ports, and must then leave nothing that would keep a real process alive. */
  end(world: StackWorld, signal?: AbortSignal): void {
    const { deployment, process, ports } = this;
    this.hasEnded = true;
    process.turn(() => {
      void this.close?.();
      if (ports.store instanceof SqliteStore) void ports.store.close();
    });
    const check = () => {
      const timers = [...process.timers].filter((timer) => !process.unreferenced.has(timer));
      const left =
        (timers.length > 0 && `a timer of ${formatDuration(timers[0]?.delay ?? 0)}`) ||
        (process.openWatches > 0 && 'an open watch') ||
        (signal && getEventListeners(signal, 'abort').length > 0 && 'a listener on its signal');
      if (left)
        deployment.fail(world, 'nothing-left-behind', `The process of ${process.name} ended, and left ${left}.`);
      process.isDead = true;
    };
    // A command that it gave up on may run to its own time limit.
    const isWaitedFor = () => this.wasCutShort || deployment.now <= deployment.troubledUntil;
    const patience = () => Math.max(0, deployment.troubledUntil - deployment.now) + MINUTE;
    deployment.later(() => deployment.schedule(isWaitedFor() ? patience() : 0, check, process));
  }

  private async makePorts(): Promise<Ports & { store: Store }> {
    const { deployment, process, role, isElsewhere } = this;
    const { runtime } = process;
    const handle: ClusterHandle = Object.assign(Object.create(deployment.cluster), {
      ...{ role, isElsewhere },
      send: (message, serve) => sendMessage(this, message, serve),
      watch: (job, signal) => deployment.watches.open(this, job, signal),
    } satisfies Omit<ClusterHandle, keyof Cluster>);
    const ports = await deployment.stack(runtime, handle);
    if (typeof ports?.backend?.find !== 'function')
      throw new SetupError("the setup's stack must return an object with a backend, as in { backend, store }");
    return { ...ports, store: ports.store ?? (await this.openStore()) };
  }

  /** Its leases go by the true clock, as those of a store on one host do. */
  private async openStore(): Promise<Store> {
    const { deployment, process } = this;
    if (deployment.site.store === 'memory') return deployment.cluster.once(storeInMemory);
    const connection = deployment.disk.connectionFor(process, () => this.die());
    const store = await SqliteStore.over(connection, { runtime: process.runtime, now: () => deployment.now });
    // As the command does, a submit leaves the job's secret with its record.
    store.create = (header) => store.createAll([{ header, secret: deployment.secretOf(header.id) }]);
    return store;
  }

  private die(): void {
    this.process.isDead = true;
    this.deployment.schedule(0, () => this.onKilled());
  }
}

function storeInMemory(cluster: Cluster): Store {
  return new MemoryStore({ now: () => cluster.now });
}
