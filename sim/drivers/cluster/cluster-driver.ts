import type { EndCause } from '../../../src/core/objects.js';
import type { CallRequest, Result } from '../../../src/core/requests.js';
import { DONE } from '../../../src/core/requests.js';
import type { Duration, Instant } from '../../../src/core/time.js';
import { CALL_DEADLINE } from '../../../src/core/time.js';
import { Driver } from '../../../src/runtime/driver.js';
import { INVARIANTS } from '../../judge/invariants/index.js';
import type { Flight } from '../../world/actor.js';
import { EVERY_CHANGE } from '../../world/changes.js';
import {
  type ClusterStep,
  type Disturbance,
  type DisturbanceKind,
  isOfTheMachines,
} from '../../world/disturbance-types.js';
import { disturb } from '../../world/disturbances.js';
import { isForStore, NO_REPLY } from '../../world/network.js';
import type { WorldDriver } from '../driver.js';
import type { Configuration } from '../machines/create.js';
import { createWorld, JOB_ID } from '../machines/create.js';
import { Harness, REAL_CORE } from '../machines/harness.js';
import type { MachineWorld } from '../machines/machine-world.js';
import type { Cluster } from './cluster.js';
import { STORY_PARTITION } from './cluster.js';
import { disturbCluster } from './cluster-steps.js';
import { RealScheduler } from './real-scheduler.js';

/** In real time: how long a call is left with a frozen controller before the story's clock goes on. */
const FROZEN_PATIENCE: Duration = 200;

/** Where each step of a story takes effect: in the world's network and actors, on the real cluster, or nowhere. */
const STAGED: Readonly<Record<DisturbanceKind, 'in the world' | 'on the cluster' | 'not at all'>> = {
  ...{ fault: 'in the world', crash: 'in the world', restart: 'in the world', pause: 'in the world' },
  ...{ cancel: 'in the world', hold: 'in the world', release: 'in the world', requeue: 'in the world' },
  ...{ resubmit: 'in the world', abandon: 'in the world', 'emergency-stop': 'in the world', submit: 'not at all' },
  ...{ end: 'on the cluster', 'slow-stop': 'on the cluster', purge: 'on the cluster', outage: 'on the cluster' },
  ...{ 'lose-node': 'on the cluster', 'restore-node': 'on the cluster', 'power-off-node': 'on the cluster' },
  ...{ 'admin-hold': 'on the cluster', 'admin-release': 'on the cluster', 'set-requeue-bit': 'on the cluster' },
  ...{ 'foreign-object': 'on the cluster', 'scheduler-requeue': 'not at all', 'admin-open': 'not at all' },
  ...{ 'forget-submit': 'not at all', 'forget-commit': 'not at all', 'detach-process': 'not at all' },
  ...{ conclude: 'in the world', 'user-hold': 'on the cluster', 'user-release': 'on the cluster' },
  ...{ 'self-requeue': 'not at all', block: 'not at all', unblock: 'not at all' },
  ...{ 'turn-to': 'not at all', look: 'not at all', 'shut-down': 'not at all', 'wrong-cluster': 'not at all' },
  ...{ signal: 'not at all', mishap: 'not at all' },
};
const IS_END_STAGED: Readonly<Record<EndCause, boolean>> = {
  ...{ completed: true, failed: true, killed: true, preempted: true },
  ...{ timeout: false, 'out-of-memory': false, 'node-loss': false, lost: false },
};

export function canBeStaged(step: Disturbance): boolean {
  if (isOfTheMachines(step) || (step.kind === 'restore-node' && step.lingers)) return false;
  return step.kind === 'end' ? IS_END_STAGED[step.cause] : STAGED[step.kind] !== 'not at all';
}

/** Those parts of the invariants that need only the record: the simulator's truth is not there to be seen. */
const OF_THE_RECORD = Object.fromEntries(Object.entries(INVARIANTS).map(([name, { record }]) => [name, { record }]));

/** Moves a world whose scheduler is a real Slurm. Each call reaches it through the production driver and backend. */
export class ClusterDriver implements WorldDriver {
  readonly world: MachineWorld;
  private readonly slurm: RealScheduler;

  constructor(configuration: Configuration, cluster: Cluster, directory: string) {
    this.world = createWorld(new Harness(REAL_CORE, OF_THE_RECORD, {}), configuration, {
      scheduler: (settings, runs) => new RealScheduler(cluster, directory, settings, runs),
    });
    this.slurm = this.world.scheduler as RealScheduler;
  }

  async run(horizon: Instant, goesOn: () => boolean): Promise<void> {
    while (goesOn() && (await this.takeNextEvent(horizon)));
  }

  async disturb(step: Disturbance): Promise<string | undefined> {
    const { world, slurm } = this;
    if (STAGED[step.kind] === 'in the world' || (step.kind === 'outage' && step.of === 'store'))
      return disturb(world, step);
    slurm.now = world.now;
    world.noteChange(EVERY_CHANGE);
    return disturbCluster(slurm, step as ClusterStep);
  }

  /** Leaves no process behind, and the controller running. */
  close(): void {
    const { cluster, processes } = this.slurm;
    cluster.thaw();
    for (const execution of processes.alive) processes.end(execution, 1);
  }

  private async takeNextEvent(horizon: Instant): Promise<boolean> {
    const { world, slurm } = this;
    if (!world.advanceClock(horizon, world.select())) return false;
    slurm.now = world.now;
    const flight = world.nextStray ?? world.nextActor?.flight;
    if (flight) {
      if (reachesScheduler(flight)) slurm.answer = await this.call(flight.request as CallRequest);
    } else if (!world.nextActor && !(await slurm.bringAboutNext())) {
      world.noteChange(EVERY_CHANGE);
      return this.takeNextEvent(horizon);
    }
    world.takeEventSafely();
    return true;
  }

  private async call(request: CallRequest): Promise<Result> {
    const { slurm } = this;
    if (request.kind === 'notify') return DONE;
    const isFrozen = slurm.frozenUntil !== undefined;
    const driver = new Driver(JOB_ID, {
      backend: slurm.backend,
      replyTimeout: isFrozen ? FROZEN_PATIENCE : CALL_DEADLINE,
    });
    const result = await driver.perform(this.forSlurm(request));
    if (result.kind === 'found') slurm.see(result.objects);
    else await slurm.look();
    return isFrozen ? NO_REPLY : result;
  }

  /** The story has judged the deadline by its own clock, and its job has no script. */
  private forSlurm(request: CallRequest): CallRequest {
    if (!('deadline' in request)) return request;
    const deadline = Date.now() + CALL_DEADLINE;
    if (request.kind !== 'start') return { ...request, deadline };
    return { ...request, deadline, header: { ...request.header, work: this.slurm.processes.work(STORY_PARTITION) } };
  }
}

function reachesScheduler({ request, fault }: Flight): boolean {
  return !isForStore(request) && fault?.is !== 'refused' && fault?.is !== 'busy';
}
