import { sharedHarness } from '../sim/drivers/setup/setup.js';
import { playing } from '../sim/drivers/worlds.js';
import { runSeed, scenarioOfSeed } from '../sim/search/fuzz/seed.js';
import type { Scenario } from '../sim/story/scenario.js';
import { simulate } from '../sim/story/simulate.js';
import { MINUTE } from '../src/core/time.js';

const STORIES = 100;
const WARM_UP = 1500;
const JOBS = [5, 10, 25, 50];

/** In seconds, for one round. */
async function processorTime(work: () => void, rounds: number): Promise<number> {
  const before = process.cpuUsage();
  for (let round = 0; round < rounds; round++) await playing(true, work);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6 / rounds;
}

/** Jobs that end at different times, so that they share few polls, with a fault and a crash that meet them all. */
function storyOf(jobs: number): Scenario {
  const others = Array.from({ length: jobs - 1 }, (_, index) => [`j${index}`, { runs: (11 + index) * MINUTE }]);
  return {
    world: { stack: 'slurm', supervisors: 2, others: Object.fromEntries(others) },
    steps: [
      { kind: 'until', expect: { state: 'running' } },
      { kind: 'fault', command: 'squeue', is: 'reply-lost' },
      { kind: 'wait', for: MINUTE },
      { kind: 'crash', for: 5 * MINUTE },
    ],
  };
}

/** The Slurm stack against itself with every poll played, as fake timers play them, and its cost by the number of jobs. */
export async function stack(): Promise<void> {
  const harness = sharedHarness();
  const play = (story: Scenario, skipIdlePolls = true) => simulate(story, { harness, skipIdlePolls });
  let seed = 0;
  await processorTime(() => runSeed(seed++, harness, { stack: 'slurm' }), WARM_UP);
  const told = await playing(true, () =>
    Array.from({ length: STORIES }, (_, index) => scenarioOfSeed(WARM_UP + index, harness, { stack: 'slurm' })),
  );
  // A story that counts polls may not play once all of them are made.
  const stories = await playing(true, () => told.filter((story) => play(story).ok && play(story, false).ok));
  const all = (skips: boolean) => () => {
    for (const story of stories) play(story, skips);
  };
  const [skipping, polling] = [await processorTime(all(true), 3), await processorTime(all(false), 1)];
  console.log(`The stories of ${stories.length} fuzz seeds, warm, by processor time`);
  console.log(`the stack driver  ${(stories.length / skipping).toFixed(1).padStart(7)} runs/s`);
  console.log(
    `every poll played ${(stories.length / polling).toFixed(1).padStart(7)} runs/s  ${(polling / skipping).toFixed(1)}x our time`,
  );
  for (const jobs of JOBS) {
    const story = storyOf(jobs);
    const { failures } = await playing(true, () => play(story));
    if (failures[0]) throw new Error(`The story of ${jobs} jobs fails: ${failures[0].message}`);
    const milliseconds = 1000 * (await processorTime(() => play(story), 500 / jobs));
    console.log(
      `${`${jobs}`.padStart(3)} jobs ${milliseconds.toFixed(0).padStart(5)} ms  ${(milliseconds / jobs).toFixed(1)} ms a job`,
    );
  }
}
