import { idOf } from '../../../src/adapters/slurm/marks.js';
import { isLive, type SchedulerObject } from '../../../src/core/objects.js';
import type { ClusterStep } from '../../world/disturbance-types.js';
import { JOB_ID } from '../machines/create.js';
import { URGENT_PARTITION } from './cluster.js';
import { isExecuting, type RealScheduler } from './real-scheduler.js';

/** Makes it happen on the real cluster, or returns why it cannot now. */
export async function disturbCluster(slurm: RealScheduler, step: ClusterStep): Promise<string | undefined> {
  const { cluster, now } = slurm;
  if (step.kind === 'outage') {
    cluster.freeze();
    slurm.frozenUntil = Math.max(slurm.frozenUntil ?? 0, now + step.for);
    return undefined;
  }
  if (slurm.frozenUntil !== undefined) return 'the controller is frozen';
  const lacking = await act(slurm, step);
  await slurm.look();
  return lacking;
}

async function act(slurm: RealScheduler, step: Exclude<ClusterStep, { kind: 'outage' }>): Promise<string | undefined> {
  const { cluster } = slurm;
  const on = async (
    fits: (object: SchedulerObject) => boolean,
    apply: (object: SchedulerObject) => unknown,
  ): Promise<string | undefined> => {
    const fitting = slurm.ours.filter(fits);
    const object = fitting.findLast(({ state }) => state !== 'gated') ?? fitting.at(-1);
    if (object) await apply(object);
    return object ? undefined : 'the job has no object that it could act on';
  };
  const control = (...words: string[]) => cluster.slurm('scontrol', words);
  const isOnHealthyNode = (object: SchedulerObject) => isExecuting(object) && !slurm.isCutOff(object);
  switch (step.kind) {
    case 'end':
      return on(
        ({ state }) => state === 'running',
        (object) => end(slurm, object, step),
      );
    case 'lose-node':
      return on(isOnHealthyNode, (object) => loseNode(slurm, object));
    case 'restore-node':
      return restoreNode(slurm);
    case 'power-off-node':
      if (slurm.lostNodes.length === 0) await on(isOnHealthyNode, (object) => loseNode(slurm, object));
      // Slurm has no word for a node that is proven dead, so the node is switched off and on again.
      await on(
        (object) => isExecuting(object) && slurm.isCutOff(object),
        (object) => slurm.setDown(object),
      );
      return restoreNode(slurm);
    case 'admin-hold':
      return on(isLive, ({ ref }) => control('hold', idOf(ref)));
    case 'admin-release':
      // A plain release would open the gate too. This leaves it closed, for the supervisor to open.
      return on(
        (object) => isLive(object) && object.adminHold,
        ({ ref, state }) => control(state === 'gated' ? 'uhold' : 'release', idOf(ref)),
      );
    case 'user-hold':
      return on(
        ({ state }) => state === 'queued',
        ({ ref }) => control('uhold', idOf(ref)),
      );
    case 'user-release':
      return on(
        ({ state }) => state === 'gated',
        ({ ref }) => control('release', idOf(ref)),
      );
    case 'set-requeue-bit':
      return on(isLive, ({ ref }) => control('update', `JobId=${idOf(ref)}`, 'Requeue=1'));
    case 'slow-stop':
      return on(isExecuting, ({ ref }) => slurm.stopDelays.set(ref, (slurm.stopDelays.get(ref) ?? 0) + step.for));
    case 'foreign-object':
      await cluster.slurm('sbatch', ['--hold', `--job-name=${JOB_ID}`, '--wrap=true']);
      return undefined;
    case 'purge':
      await cluster.purge();
      return undefined;
    case 'scheduler-requeue':
    case 'self-requeue':
    case 'block':
    case 'unblock':
      return 'Slurm cannot be made to';
  }
}

async function end(slurm: RealScheduler, object: SchedulerObject, step: ClusterStep & { kind: 'end' }): Promise<void> {
  const execution = slurm.executionOf(object);
  if (step.cause === 'completed') return slurm.letExit(execution, 0);
  if (step.cause === 'failed') return slurm.letExit(execution, step.exitCode ?? 1);
  if (step.cause === 'killed') {
    await slurm.cluster.slurm('scancel', [idOf(object.ref)]);
  } else {
    const place = [`--partition=${URGENT_PARTITION}`, `--nodelist=${object.nodes}`, '--exclusive'];
    await slurm.cluster.slurm('sbatch', [...place, '--output=/dev/null', '--wrap=true']);
  }
  await slurm.untilObject(`to be ${step.cause}`, object, ({ state }) => state !== 'running');
  await slurm.letExit(execution);
}

function loseNode(slurm: RealScheduler, { nodes }: SchedulerObject): void {
  for (const node of nodes) slurm.cluster.killNode(node);
  slurm.lostNodes = [...slurm.lostNodes, ...nodes];
}

async function restoreNode(slurm: RealScheduler): Promise<string | undefined> {
  const { cluster, lostNodes } = slurm;
  if (lostNodes.length !== 1) return lostNodes.length === 0 ? 'no node is lost' : 'more than one node is lost';
  await cluster.restoreNodes();
  slurm.lostNodes = [];
  const down = await cluster.slurm('sinfo', ['--noheader', '--states=down', '--format=%N']);
  if (down) await cluster.slurm('scontrol', ['update', `NodeName=${down}`, 'State=RESUME']);
  // Once more, since a node that is resumed counts as silent until it has answered.
  await cluster.restoreNodes();
  await slurm.look();
  for (const zombie of slurm.leftovers) await slurm.letExit(zombie);
  return undefined;
}
