import { UnsupportedError } from '../../src/core/errors.js';
import type { Cluster } from '../drivers/cluster/cluster.js';
import { ClusterDriver, canBeStaged } from '../drivers/cluster/cluster-driver.js';
import { ofTheMachinesIn } from '../world/settings.js';
import { claimsOf } from './claims.js';
import { playInTime } from './playing.js';
import type { Scenario } from './scenario.js';
import { isDisturbance } from './scenario.js';
import { playScenario, type Run } from './simulate.js';

/**
 * Plays a scenario on real Slurm. The cluster must be fresh and have `CLUSTER_SETTINGS`, and the directory must be
 * empty. Throws `UnsupportedError` for a story that cannot be staged.
 */
export async function playOnSlurm(scenario: Scenario, cluster: Cluster, directory: string): Promise<Run> {
  const reason = whyNotStageable(scenario);
  if (reason) throw new UnsupportedError(`this story cannot run on Slurm: ${reason}`);
  const driver = new ClusterDriver(scenario, cluster, directory);
  try {
    return await playInTime(playScenario(scenario, driver));
  } finally {
    driver.close();
  }
}

function whyNotStageable({ job, world, steps, violates, mutant, ...rest }: Scenario): string | undefined {
  if (claimsOf(rest).length > 0) return 'claims need the simulator, which sees every moment';
  if (violates !== undefined || mutant !== undefined) return 'invariants and mutants need the simulator';
  if ((job?.nodes ?? 1) > 1) return 'a job of several nodes needs the simulator';
  const [setting] = ofTheMachinesIn(world);
  if (setting) return `world.${setting} needs the simulator`;
  const index = steps.findIndex((step) => isDisturbance(step) && !canBeStaged(step));
  const step = steps[index];
  return step && `step ${index + 1} (${step.kind === 'end' ? `end: ${step.cause}` : step.kind}) cannot be staged`;
}
