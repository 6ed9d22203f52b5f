import { idOf } from '../../src/backends/slurm/marks.js';
import { isLive, type SchedulerObject } from '../../src/objects.js';
import type { ClusterStep } from '../scenario/scenario.js';
import { JOB_ID } from '../world/create.js';
import { URGENT_PARTITION } from './cluster.js';
import { isExecuting, type Stage } from './stage.js';

/** Makes it happen on the real cluster, or returns why it cannot now. */
export async function stageStep(stage: Stage, step: ClusterStep): Promise<string | undefined> {
  const { cluster, timeline } = stage;
  if (step.kind === 'outage') {
    cluster.freeze();
    stage.frozenUntil = Math.max(stage.frozenUntil ?? 0, timeline.now + step.for);
    return undefined;
  }
  if (stage.frozenUntil !== undefined) return 'the controller is frozen';
  const lacking = await act(stage, step);
  await stage.look();
  return lacking;
}

async function act(stage: Stage, step: Exclude<ClusterStep, { kind: 'outage' }>): Promise<string | undefined> {
  const { cluster } = stage;
  const on = async (
    fits: (object: SchedulerObject) => boolean,
    apply: (object: SchedulerObject) => unknown,
  ): Promise<string | undefined> => {
    const fitting = stage.ours.filter(fits);
    const object = fitting.findLast(({ state }) => state !== 'gated') ?? fitting.at(-1);
    if (object) await apply(object);
    return object ? undefined : 'the job has no object that it could act on';
  };
  const control = (...words: string[]) => cluster.slurm('scontrol', words);
  const isOnHealthyNode = (object: SchedulerObject) => isExecuting(object) && !stage.isCutOff(object);
  switch (step.kind) {
    case 'end':
      return on(
        ({ state }) => state === 'running',
        (object) => end(stage, object, step),
      );
    case 'lose-node':
      return on(isOnHealthyNode, (object) => loseNode(stage, object));
    case 'restore-node':
      return restoreNode(stage);
    case 'power-off-node':
      if (stage.lostNodes.length === 0) await on(isOnHealthyNode, (object) => loseNode(stage, object));
      // Slurm has no word for a node that is proven dead, so the node is switched off and on again.
      await on(
        (object) => isExecuting(object) && stage.isCutOff(object),
        (object) => stage.setDown(object),
      );
      return restoreNode(stage);
    case 'admin-hold':
      return on(isLive, ({ ref }) => control('hold', idOf(ref)));
    case 'admin-release':
      // A plain release would open the gate too. This leaves it closed, for the supervisor to open.
      return on(
        (object) => isLive(object) && object.adminHold,
        ({ ref, state }) => control(state === 'gated' ? 'uhold' : 'release', idOf(ref)),
      );
    case 'set-requeue-bit':
      return on(isLive, ({ ref }) => control('update', `JobId=${idOf(ref)}`, 'Requeue=1'));
    case 'slow-stop':
      return on(isExecuting, ({ ref }) => stage.stopDelays.set(ref, (stage.stopDelays.get(ref) ?? 0) + step.for));
    case 'foreign-object':
      await cluster.slurm('sbatch', ['--hold', `--job-name=${JOB_ID}`, '--wrap=true']);
      return undefined;
    case 'purge':
      await cluster.purge();
      return undefined;
    case 'scheduler-requeue':
      return 'Slurm cannot be made to';
  }
}

async function end(stage: Stage, object: SchedulerObject, step: ClusterStep & { kind: 'end' }): Promise<void> {
  const execution = stage.executionOf(object);
  if (step.cause === 'completed') return stage.endProcess(execution, 0);
  if (step.cause === 'failed') return stage.endProcess(execution, step.exitCode ?? 1);
  if (step.cause === 'killed') {
    await stage.cluster.slurm('scancel', [idOf(object.ref)]);
  } else {
    const place = [`--partition=${URGENT_PARTITION}`, `--nodelist=${object.nodes}`, '--exclusive'];
    await stage.cluster.slurm('sbatch', [...place, '--output=/dev/null', '--wrap=true']);
  }
  await stage.untilObject(`to be ${step.cause}`, object, ({ state }) => state !== 'running');
  await stage.endProcess(execution);
}

function loseNode(stage: Stage, { nodes }: SchedulerObject): void {
  for (const node of nodes) stage.cluster.killNode(node);
  stage.lostNodes = [...stage.lostNodes, ...nodes];
}

async function restoreNode(stage: Stage): Promise<string | undefined> {
  const { cluster, lostNodes } = stage;
  if (lostNodes.length !== 1) return lostNodes.length === 0 ? 'no node is lost' : 'more than one node is lost';
  await cluster.restoreNodes();
  stage.lostNodes = [];
  const down = await cluster.slurm('sinfo', ['--noheader', '--states=down', '--format=%N']);
  if (down) await cluster.slurm('scontrol', ['update', `NodeName=${down}`, 'State=RESUME']);
  // Once more, since a node that is resumed counts as silent until it has answered.
  await cluster.restoreNodes();
  await stage.look();
  for (const zombie of stage.zombies) await stage.endProcess(zombie);
  return undefined;
}
