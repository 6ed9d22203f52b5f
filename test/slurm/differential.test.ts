import { describe, expect, test } from 'vitest';
import { Dice } from '../../sim/search/fuzz/dice.js';
import { HAS_ACCOUNTING, VERSION } from './cluster.js';
import { comparable } from './differential/differences.js';
import { eventually, quietCluster, realSlurm, workIn } from './differential/real.js';
import { simulatedSlurm } from './differential/simulated.js';
import { STEPS } from './differential/steps.js';

/** Such as `1-100`. Those of the default lose no node, after which Slurm's timing is a matter of chance. */
const SEEDS = (process.env.DIFFERENTIAL_SEEDS ?? '2,3,6,9').split(',').flatMap((range) => {
  const [first, last = first] = range.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
});
const CLUSTERS = Math.min(8, Math.ceil(SEEDS.length / 2));
const LENGTH = 20;

function drawStep(dice: Dice, sim) {
  const object = sim.object();
  const odds = Object.entries(STEPS)
    .filter(([, { when }]) => when(object, sim))
    .map(([name, { weight }]) => ({ name, weight: typeof weight === 'function' ? weight(object) : weight }));
  let left = dice.fraction() * odds.reduce((sum, { weight }) => sum + weight, 0);
  return odds.find(({ weight }) => {
    left -= weight;
    return left < 0;
  }).name;
}

/** After each step, both must have given the same answer, and Slurm must come to show what the simulated one shows. */
async function play(seed: number, cluster, accounting: boolean) {
  const dice = new Dice(seed);
  const [preemption, onTerm] = [dice.pick(['none', 'grace']), dice.pick(['dies', 'exits'])];
  const site = { version: VERSION < 23 ? '22.05' : '24.11', accounting, preemption, onTerm, prolog: true };
  const [sim, real] = [simulatedSlurm(site, workIn(preemption)), realSlurm(cluster, preemption)];
  const taken = [];
  let node: string | undefined;
  const sightOf = async (side, name) =>
    comparable(
      {
        rows: await side.rows(),
        node: node && (await side.node(name)),
        accounts: accounting ? await side.accounts() : [],
      },
      taken,
    );
  try {
    if (preemption === 'grace') expect(await real.side.site()).toEqual(await sim.side.site());
    while (taken.length < LENGTH) {
      const name = drawStep(dice, sim);
      taken.push(name);
      const before = { ...sim.object(), site };
      sim.tick();
      const [expected, answer] = [await STEPS[name].sim(sim), await STEPS[name].real(real, before)];
      if (STEPS[name].answers) expect(answer).toEqual(expected);
      node = sim.object()?.nodes[0] ?? node;
      const sight = await sightOf(sim.side, node);
      const agrees = async () => expect(await sightOf(real.side, 'n1')).toEqual(sight);
      await eventually(agrees);
    }
  } catch (error) {
    error.message = `seed ${seed} (${preemption}, ${onTerm}): ${taken.join(', ')}: ${error.message}`;
    throw error;
  } finally {
    await real.clean();
  }
}

describe.concurrent('the simulated Slurm says what Slurm says', () => {
  for (let lane = 0; lane < CLUSTERS; lane++) {
    const seeds = SEEDS.filter((_, index) => index % CLUSTERS === lane);
    test(`in sequences ${seeds}`, { timeout: seeds.length * 240_000 }, async (context) => {
      const accounting = HAS_ACCOUNTING && lane % 2 === 0;
      const cluster = await quietCluster(accounting);
      context.onTestFinished(cluster.stop, 90_000);
      const failures = [];
      for (const seed of seeds) await play(seed, cluster, accounting).catch((error) => failures.push(error));
      if (failures.length > 0) throw new AggregateError(failures, 'the two differ');
    });
  }
});
