import { expect, test } from 'vitest';
import { codeBlocks } from '../docs/examples.js';
import { eventually, userWithCluster } from './user.js';

/** Stands in for the program. It counts its runs in the checkpoint, under a lock that a second writer would not get. */
const PYTHON = `#!/bin/bash
mkdir -p "$3"; cd "$3"
exec 9>lock; flock -n 9 || { echo 'two writers'; exit 1; }
run=$(($(cat checkpoint 2>/dev/null) + 1))
trap 'exit 0' TERM
echo "run $run, $4 $5"
echo $run > checkpoint
[ $run = 4 ] || while :; do sleep 0.2 9>&-; done
`;

test("the page's job survives its time limit, a preemption and a lost node", async (context) => {
  const { write, read, start, succeeds, status, cluster } = await userWithCluster(context, {
    settings: [
      'PreemptType=preempt/partition_prio',
      'PreemptMode=CANCEL',
      'PartitionName=high Nodes=ALL PriorityTier=9',
    ],
  });
  const [submit, resubmit, result] = codeBlocks('docs/training.md', 'sh');
  write('train.sbatch', codeBlocks('docs/training.md', 'bash')[0]);
  write('bin/python', PYTHON);
  const running = async (run: number) => {
    await eventually(() => expect(read('scratch/train/checkpoint')).toBe(`${run}\n`));
    const [id, node] = (await succeeds('squeue -h -n train -t R -o "%i %N"')).trim().split(' ');
    return { id, node };
  };
  const shell = start(`export SCRATCH=~/scratch\n${submit.replace('supervise', 'supervise --poll 500ms')}wait`);

  await cluster.slurm('scontrol', ['update', `JobId=${(await running(1)).id}`, 'EndTime=now+1']);
  expect(shell.output.stdout).toContain(codeBlocks('docs/training.md', 'text')[0]);
  await running(2);
  await succeeds('sbatch -p high -N2 --exclusive -o /dev/null --wrap=true');
  const { node } = await running(3);
  cluster.killNode(node);
  await cluster.slurm('scontrol', ['update', `NodeName=${node}`, 'State=DOWN', 'Reason=lost']);
  await eventually(async () => expect(await status('train')).toMatchObject({ state: 'held', cause: 'node-loss' }));
  expect(await succeeds('dispatch status train')).toMatch(
    new RegExp(`^reason .*${node}.*dispatch resubmit train`, 'ms'),
  );
  // The process lives on, and has the checkpoint to itself.
  await succeeds('! flock -n scratch/train/lock true');
  await cluster.restoreNodes();
  await succeeds('flock scratch/train/lock true');
  // The wait may have ended by itself by now.
  await succeeds(`${resubmit.trim()} || [ $(dispatch status train | grep -c '^hold') = 0 ]`);

  const runs = (await succeeds(result)).match(/^(run|two) .*/gm);
  expect(runs).toEqual([1, 2, 3, 4].map((run) => `run ${run}, --epochs 90`));
  const { history } = await status('train');
  expect([...new Set(history.map(({ cause }) => cause))]).toEqual(['timeout', 'preempted', 'node-loss', 'completed']);
  expect(await shell.ended).toMatchObject({ status: 0 });
  expect(read('supervisor.log')).toMatch(/train +outcome +succeeded/);
});
