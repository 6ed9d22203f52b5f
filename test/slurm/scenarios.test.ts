import { expect, test } from 'vitest';
import { findScenarioFiles, readScenarioFile } from '../../sim/format/read.js';
import { CLUSTER_SETTINGS } from '../../sim/real/cluster.js';
import { playOnSlurm } from '../../sim/real/play.js';
import type { Look } from '../../sim/scenario/expect.js';
import type { Scenario } from '../../sim/scenario/scenario.js';
import { simulate } from '../../sim/scenario/simulate.js';
import { itemsOf, rowsOf } from '../../src/record/collections.js';
import { ownCluster, scratchFolder } from './cluster.js';

async function play(scenario: Scenario, { onTestFinished }) {
  const cluster = await ownCluster({ nodes: 3, settings: [...CLUSTER_SETTINGS] });
  onTestFinished(cluster.stop, 90_000);
  return playOnSlurm(scenario, cluster, scratchFolder());
}

/** More than any story expects: all that the simulator and Slurm should agree on. */
function resultOf({ job, summary, objects, executions, live, zombies }: Look) {
  const { state, cause, cleanup, hold } = summary;
  return {
    status: { state, cause, cleanup, hold: hold?.kind },
    truth: { objects, executions, live, zombies },
    history: itemsOf(job.history).map(({ to }) => to),
    escalations: rowsOf(job.escalations)
      .map(({ escalation }) => escalation.kind)
      .sort(),
    submissions: job.latest?.number,
    settled: job.settled,
  };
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
