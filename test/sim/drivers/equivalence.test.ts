import { describe, expect, test } from 'vitest';
import { drive, timetableOf } from '../../../dist/bench/fuzz-driver.js';
import { sharedHarness } from '../../../dist/sim/drivers/setup/setup.js';
import { readStories } from '../../../dist/sim/search/campaign/stories.js';
import { CONFIGURATIONS } from '../../../dist/sim/search/check/scope.js';
import { runSeed, scenarioOfSeed } from '../../../dist/sim/search/fuzz/seed.js';
import { simulate } from '../../../dist/sim/story/simulate.js';

const harness = sharedHarness();
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);
const recordOf = (facts) => facts.map((fact) => JSON.stringify(fact)).join('\n');

describe('the async production driver, under fake timers, writes the record that the simulator writes', () => {
  async function compare(scenario, name) {
    expect(recordOf(await drive(timetableOf(scenario))), name).toBe(recordOf(simulate(scenario).facts));
  }

  test('in fuzz stories, with several supervisors, faults, crashes, pauses, skew and people', async () => {
    const scenarios = seeds(150).map((seed) => scenarioOfSeed(seed, harness));
    for (const [seed, scenario] of scenarios.entries()) await compare(scenario, `seed ${seed}`);
    const shared = scenarios.filter(({ world }) => world.supervisors > 1);
    expect(shared.flatMap(({ steps }) => steps.map(({ kind }) => kind))).toEqual(
      expect.arrayContaining(['fault', 'crash', 'pause', 'cancel', 'hold', 'requeue']),
    );
    expect(shared.some(({ world }) => world.skew?.some((skew) => skew > 0))).toBe(true);
  });

  test('in the cases, and the stories about supervisors', async () => {
    for (const { file, scenario } of readStories(['scenarios/cases', 'scenarios/supervisors']))
      await compare(scenario, file);
  });

  test('and a driver that polls at another rate does not', async () => {
    const timetable = timetableOf({ steps: [] });
    await expect(drive({ ...timetable, world: { poll: 11_000 } })).rejects.toThrow('events by');
  });
});

describe('skipping idle polls changes no record', () => {
  function compare(scenario, name) {
    const [skipping, polling] = [true, false].map((skipIdlePolls) => simulate(scenario, { skipIdlePolls }));
    expect(recordOf(skipping.facts), name).toBe(recordOf(polling.facts));
    expect(polling.failures, name).toEqual([]);
    return polling.events - skipping.events;
  }

  test('in the stories of fuzz seeds', () => {
    const skipped = seeds(1000).map((seed) => compare(scenarioOfSeed(seed, harness), `seed ${seed}`));
    expect(skipped.filter((events) => events > 0).length).toBeGreaterThan(500);
  });

  test.each(Object.keys(CONFIGURATIONS))("in the checker's configuration %s", (name) => {
    const { job, world } = CONFIGURATIONS[name];
    for (const seed of seeds(45)) {
      const from = { job, world: { ...world, supervisors: 1 + (seed % 3) }, steps: [] };
      compare(scenarioOfSeed(seed, harness, { from }), `seed ${seed}`);
    }
  });
});

test('a fuzz run breaks no invariant and no assumption, and its story writes the same record', () => {
  for (const seed of seeds(1500)) {
    const run = runSeed(seed, harness);
    const replay = simulate(scenarioOfSeed(seed, harness));
    const trouble = [run, replay].flatMap(({ failures, brokenAssumption }) =>
      [...failures, brokenAssumption ?? []].flat(),
    );
    expect(trouble, `seed ${seed}`).toEqual([]);
    expect(recordOf(replay.facts), `seed ${seed}`).toBe(recordOf(run.facts));
  }
});
