import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { sharedHarness } from '../sim/drivers/setup/setup.js';
import { scenarioOfSeed } from '../sim/search/fuzz/seed.js';
import type { Contender, Measure, Work } from './fuzz-contender.js';
import { timetableOf } from './fuzz-driver.js';

const CONTENDERS: readonly Contender[] = ['simulator', 'fake timers', "fast-check's scheduler"];
const DEFAULT_STORIES = 300;

/** The same fuzz stories on the same core: the simulator against the async driver, each in a process of its own. */
export function fuzz([text = `${DEFAULT_STORIES}`]: readonly string[]): void {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new Error(`The number of stories must be from 1 to 9999, not "${text}".`);
  const stories = Array.from({ length: Number(text) }, (_, seed) => scenarioOfSeed(seed, sharedHarness()));
  const input = JSON.stringify({ stories, timetables: stories.map(timetableOf) } satisfies Work);
  const script = fileURLToPath(new URL('fuzz-contender.js', import.meta.url));
  console.log(`The stories of ${stories.length} fuzz seeds, warm, by processor time`);
  let ours: Measure | undefined;
  for (const name of CONTENDERS) {
    const measure: Measure = JSON.parse(execFileSync(process.execPath, [script, name], { input, encoding: 'utf8' }));
    const { runsPerSecond, peakKilobytes, records } = measure;
    ours ??= measure;
    if (records !== ours.records) throw new Error(`The driver under ${name} wrote other records than the simulator.`);
    const figures = `${runsPerSecond.toFixed(0).padStart(7)} runs/s${(peakKilobytes / 1024).toFixed(0).padStart(6)} MiB`;
    console.log(`${name.padEnd(24)}${figures}  ${(ours.runsPerSecond / runsPerSecond).toFixed(1)}x our time`);
  }
}
