import { createHash } from 'node:crypto';
import { json } from 'node:stream/consumers';
import type { Scenario } from '../sim/story/scenario.js';
import { simulate } from '../sim/story/simulate.js';
import type { Fact } from '../src/core/record/facts.js';
import type { Timetable } from './fuzz-driver.js';

// One contender of the fuzzing benchmark. Only the simulator pays for invariants, a digest and finding the anchors.

export interface Work {
  readonly stories: readonly Scenario[];
  readonly timetables: readonly Timetable[];
}

export interface Measure {
  readonly runsPerSecond: number;
  readonly peakKilobytes: number;
  /** A hash of every fact that it wrote. */
  readonly records: string;
}

type Play = (index: number) => readonly Fact[] | Promise<readonly Fact[]>;

const { stories, timetables } = (await json(process.stdin)) as Work;

const CONTENDERS = {
  simulator: async (): Promise<Play> => (index) => simulate(stories[index] as Scenario).facts,
  async 'fake timers'(): Promise<Play> {
    const { drive } = await import('./fuzz-driver.js');
    return (index) => drive(timetables[index] as Timetable);
  },
  // It orders promises and has no clock, so it takes the event loop's place, and the timers stay fake.
  async "fast-check's scheduler"(): Promise<Play> {
    const [{ drive }, fc] = await Promise.all([import('./fuzz-driver.js'), import('fast-check')]);
    return (index) => {
      const [scheduler] = fc.sample(fc.scheduler(), { numRuns: 1, seed: index });
      if (!scheduler) throw new Error('fast-check gave no scheduler');
      return drive(timetables[index] as Timetable, (resume) => {
        scheduler.schedule(Promise.resolve()).then(resume);
        return scheduler.waitIdle();
      });
    };
  },
};
export type Contender = keyof typeof CONTENDERS;

/** Of processor time, for warming up and again for measuring. */
const LEAST_SECONDS = 2;

function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function runsPerSecond(play: Play): Promise<number> {
  const began = processorSeconds();
  let runs = 0;
  while (processorSeconds() - began < LEAST_SECONDS) {
    for (const index of stories.keys()) await play(index);
    runs += stories.length;
  }
  return runs / (processorSeconds() - began);
}

const play = await CONTENDERS[process.argv[2] as Contender]();
const hash = createHash('sha256');
for (const index of stories.keys()) hash.update(JSON.stringify(await play(index)));
if (processorSeconds() < LEAST_SECONDS) await runsPerSecond(play);
const measure: Measure = {
  runsPerSecond: await runsPerSecond(play),
  peakKilobytes: process.resourceUsage().maxRSS,
  records: hash.digest('hex'),
};
console.log(JSON.stringify(measure));
