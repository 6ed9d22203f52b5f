import type { SchedulerObject } from '../../../src/core/objects.js';
import type { ClusterStep, Disturbance } from '../../world/disturbance-types.js';
import type { Placement } from '../../world/scheduler.js';
import { Scheduler } from '../../world/scheduler.js';
import type { JobSettings } from '../../world/settings.js';
import { DEFAULT_RUNS } from '../../world/settings.js';
import type { TrueObject } from '../../world/true-object.js';
import type { Deployment } from './deployment.js';
import type { StackWorld } from './stack-world.js';

// Each job has a scheduler of its own, and their nodes of the same name are one machine.

export class SharingScheduler extends Scheduler {
  private shown: readonly SchedulerObject[] | undefined;

  constructor(
    private readonly deployment: Deployment,
    { runs = DEFAULT_RUNS, nodes }: JobSettings,
  ) {
    super(deployment.settings, runs, nodes);
  }

  override get listing(): readonly SchedulerObject[] {
    return this.shown ?? super.listing;
  }

  /** While the judge looks, the listing is an adapter's. */
  asShown(objects: readonly SchedulerObject[] | undefined, judge: () => void): void {
    this.shown = objects;
    judge();
    this.shown = undefined;
  }

  protected override takeNodes(): readonly string[] {
    const { lostNodes } = this.deployment;
    let nodes = super.takeNodes();
    while (nodes.some((node) => lostNodes.includes(node))) {
      this.nodesUsed += this.nodesEach;
      nodes = this.lastNodes();
    }
    return nodes;
  }
}

export type NodeStep = ClusterStep & { kind: 'lose-node' | 'restore-node' | 'power-off-node' };

/** The node that a step would act on, given the target that the world found for it. */
export function nodeOf(step: NodeStep, target: TrueObject | Placement): string {
  return 'node' in target ? target.node : (target.nodes[((step as { node?: number }).node ?? 1) - 1] as string);
}

/** An execution loses one node at a time, so no step may take a second from it. */
export function wouldLoseSecond({ scheduler }: StackWorld, node: string): boolean {
  return scheduler.objects.some(
    ({ nodeLostAt, nodes, lostIndex }) => nodeLostAt !== undefined && nodes.includes(node) && nodes[lostIndex] !== node,
  );
}

/** The steps that do to another job what this one did to the node. */
export function* stepsFor({ scheduler }: StackWorld, step: NodeStep, node: string): Iterable<Disturbance> {
  const object = scheduler.objects.find(({ isExecuting, nodes }) => isExecuting && nodes.includes(node));
  if (object && object.nodeLostAt === undefined && step.kind !== 'restore-node')
    yield { kind: 'lose-node', node: object.nodes.indexOf(node) + 1 };
  const lost = scheduler.unreachable.find((each) => each.node === node);
  if (!lost || step.kind === 'lose-node') return;
  // These two act on the node that was lost last.
  scheduler.unreachable = [...scheduler.unreachable.filter((each) => each !== lost), lost];
  yield step;
}
