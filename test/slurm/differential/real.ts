import assert from 'node:assert';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { Executions } from '../../../sim/drivers/cluster/executions.js';
import { processRunner } from '../../../src/adapters/slurm/commands.js';
import { THIS_HOST } from '../../../src/adapters/slurm/host.js';
import { ownCluster, scratchFolder } from '../cluster.js';
import { Side } from './side.js';

const timeout = Number(process.env.DIFFERENTIAL_PATIENCE ?? 120_000);
export const eventually = (check) => vi.waitFor(check, { timeout, interval: 300 });

/** What the script can be told, beside a status to exit with. */
export const [DIE_OF_TERM, REQUEUE_ITSELF] = [143, 1000];

/** It outlasts a SIGTERM, so that the sequence says when a stop is over. */
const SCRIPT = `#!/bin/sh
trap '' TERM
mkfifo "pipe.$$" && exec 3<>"pipe.$$" || exit 1
echo "began $SLURM_JOB_ID $SLURMD_NODENAME pipe.$$"
while read -r status <&3 && [ "$status" = ${REQUEUE_ITSELF} ]; do scontrol requeue $SLURM_JOB_ID; done
[ "$status" != ${DIE_OF_TERM} ] || { trap - TERM; kill -TERM $$; }
exit "$status"
`;

export function workIn(partition: string) {
  return { script: SCRIPT, options: [`--partition=${partition}`, '--output=output'], arguments: ['a word'] };
}

/** One node, on which Slurm does nothing by itself. */
export function quietCluster(accounting: boolean) {
  return ownCluster({
    nodes: 1,
    accounting,
    auth: 'cred_expire=5,ttl=300',
    files: { prolog: '#!/bin/sh\n[ ! -e @/prolog-fails ]\n' },
    settings: [
      ...['KillWait=600', 'MinJobAge=86400', 'SlurmdTimeout=600', 'UnkillableStepTimeout=600', 'Prolog=@/prolog'],
      ...['PreemptType=preempt/partition_prio', 'PreemptMode=REQUEUE', 'PartitionName=urgent Nodes=ALL PriorityTier=2'],
      ...['PartitionName=none Nodes=ALL State=DOWN', 'PartitionName=grace Nodes=ALL State=DOWN GraceTime=600'],
    ],
  });
}

/** One sequence's view of such a cluster. */
export function realSlurm(cluster, partition: string) {
  const directory = scratchFolder();
  const environment = { ...cluster.environment, HOME: directory };
  const side = new Side(processRunner(environment.PATH), THIS_HOST, environment, { ...workIn(partition), directory });
  const executions = new Executions(directory);
  const control = (...words: string[]) => cluster.slurm('scontrol', words);
  const until = (isSo) => eventually(async () => assert(await isSo(), `${isSo}`));
  const row = async () => (await side.rows()).at(-1);
  const tell = (status: number) => executions.end(executions.all.at(-1), status);
  const exit = async (status: number) => {
    tell(status);
    await until(() => executions.alive.length === 0);
  };
  const hasStep = () => readdirSync(join(cluster.folder, 'spool/n1')).some((name) => name.startsWith('n1_'));
  const openUntil = async (isSo) => {
    await control('update', `PartitionName=${partition}`, 'State=UP');
    await until(isSo);
    await control('update', `PartitionName=${partition}`, 'State=DOWN');
  };
  const restore = async () => {
    await cluster.restoreNodes();
    if (/DOWN|DRAIN/.test(await side.node('n1'))) await control('update', 'NodeName=n1', 'State=RESUME');
    await cluster.restoreNodes();
  };
  return {
    ...{ side, cluster, executions, control, until, row, tell, exit, restore },
    begin() {
      const before = executions.all.length;
      return openUntil(() => executions.all.length > before);
    },
    /** A daemon that found a step as it started goes on counting that job as running, and would refuse it as a duplicate. */
    async renewDaemon() {
      await until(() => !hasStep());
      await cluster.killNode('n1');
      await restore();
    },
    async failProlog() {
      writeFileSync(join(cluster.folder, 'prolog-fails'), '');
      await openUntil(async () => (await row()).State === 'CANCELLED');
      rmSync(join(cluster.folder, 'prolog-fails'));
    },
    /** Leaves the cluster as it was. */
    async clean() {
      await cluster.slurm('scancel', [`--user=${THIS_HOST.userId}`]);
      await exit(DIE_OF_TERM);
      // That ends at once a job whose stop its node has missed.
      await control('update', 'NodeName=n1', 'State=DOWN', 'Reason=cleaning');
      await restore();
      await until(async () => (await cluster.slurm('squeue', ['--noheader'])) === '');
    },
  };
}
