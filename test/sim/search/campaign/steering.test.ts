import { expect, test } from 'vitest';
import { sharedHarness } from '../../../../dist/sim/drivers/setup/setup.js';
import { scenarioOfSeed, simulate } from '../../../../dist/sim/index.js';
import { BatchPlayer } from '../../../../dist/sim/search/campaign/batch.js';
import { addTallies } from '../../../../dist/sim/search/campaign/tally.js';
import { SEEDS_IN_A_ROUND } from '../../../../dist/sim/search/fuzz/rounds.js';
import { runSeed } from '../../../../dist/sim/search/fuzz/seed.js';
import { Steering } from '../../../../dist/sim/search/fuzz/steering.js';
import { workspace } from '../../cli/workspace.js';

const harness = sharedHarness();
const steering = new Steering(0, harness);
const played = Array.from({ length: 400 }, (_, seed) => ({ seed, ...steering.play(seed, {}) }));
const branches = played.filter(({ origin }) => origin);
const deep = branches.filter(({ origin }) => origin.origin);

test('a branch from a copy is the run that its origin gives from time zero, and its story writes the same record', () => {
  expect(deep.length).toBeGreaterThan(50);
  for (const { seed, run } of branches) {
    expect(runSeed(seed, harness, { origin: steering.originOf(seed) }).digest, `seed ${seed}`).toBe(run.digest);
    const { failures, facts } = simulate(scenarioOfSeed(seed));
    expect(failures, `seed ${seed}`).toEqual([]);
    expect(JSON.stringify(facts), `seed ${seed}`).toBe(JSON.stringify(run.facts));
  }
});

test('a branch replays from its seed alone', async () => {
  const { seed, run } = deep.at(-1);
  const { stdout } = await workspace().sim(`replay ${seed} --json`);
  expect(JSON.parse(stdout).digest).toBe(run.digest);
});

test('seeds add up to the same wherever they are cut, and count no event twice', () => {
  const play = (first, runs) => new BatchPlayer({ seed: 0 }).play({ first, runs });
  const whole = play(0, played.length);
  expect(addTallies(play(0, 333), play(333, played.length - 333))).toEqual(whole);
  expect(whole.events).toBe(played.reduce((sum, { run, origin }) => sum + run.events - (origin?.events ?? 0), 0));
});

test('a round owes nothing to the one before it', () => {
  const player = new BatchPlayer({ seed: 0 });
  player.play({ first: 0, runs: 200 });
  const batch = { first: SEEDS_IN_A_ROUND + 150, runs: 20 };
  expect(player.play(batch)).toEqual(new BatchPlayer({ seed: 0 }).play(batch));
});

test('a run that is broken off and played again leaves the round as it was', () => {
  let left = 0;
  class BrokenOff extends Steering {
    goesOn(world) {
      if (--left === 0) throw new Error('time is up');
      return super.goesOn(world);
    }
  }
  const again = new BrokenOff(0, harness);
  for (const { seed, run } of played.slice(0, 250)) {
    left = Math.ceil((run.events - (played[seed].origin?.events ?? 0)) / 3);
    if (left > 1) expect(() => again.play(seed, {})).toThrow('time is up');
    left = 0;
    expect(again.play(seed, {}).run.digest, `seed ${seed}`).toBe(run.digest);
  }
});
