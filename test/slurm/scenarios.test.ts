import { expect, test } from 'vitest';
import { CLUSTER_SETTINGS } from '../../sim/drivers/cluster/cluster.js';
import { findScenarioFiles, readScenarioFile } from '../../sim/story/format/read.js';
import { playOnSlurm } from '../../sim/story/on-slurm.js';
import type { Scenario } from '../../sim/story/scenario.js';
import { simulate } from '../../sim/story/simulate.js';
import { resultOf } from '../sim/drivers/result.js';
import { ownCluster, scratchFolder } from './cluster.js';

async function play(scenario: Scenario, { onTestFinished }) {
  const cluster = await ownCluster({ nodes: 3, settings: [...CLUSTER_SETTINGS] });
  onTestFinished(cluster.stop, 90_000);
  return playOnSlurm(scenario, cluster, scratchFolder());
}

for (const file of findScenarioFiles(['scenarios/cases', 'scenarios/cluster'])) {
  test.concurrent(`${file} gives the same result on Slurm as in the simulator`, async (context) => {
    const { scenario } = readScenarioFile(file);
    const real = await play(scenario, context);
    const simulated = simulate(scenario);
    expect(real.failures).toEqual([]);
    expect(simulated.failures).toEqual([]);
    expect(resultOf(real.final)).toEqual(resultOf(simulated.final));
  });
}

test.concurrent('an expectation that Slurm does not meet is a failure', async (context) => {
  const { failures } = await play({ steps: [], expect: { state: 'succeeded', executions: 2 } }, context);
  expect(failures).toMatchObject([{ kind: 'expect', message: 'executions: expected 2, got 1' }]);
});
