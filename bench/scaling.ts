import { table } from '../src/text/table.js';
import { dispatchSim, inScratchFolder, timeProcess } from './measure.js';

const figure = (value: number) => Math.round(value).toLocaleString('en');

const WORK = [
  { name: 'fuzz', args: ['fuzz', '--seed', '1', '--runs', '300000'], counts: ['runs', 'events'], same: 'digest' },
  {
    name: 'check, K = 3',
    args: ['check', '--disturbances', '3', '--configurations', 'resubmit'],
    counts: ['states', 'transitions'],
    same: 'states',
  },
];

/** The command line on one worker and on two, as whole processes. */
export function workers(): Promise<void> {
  return inScratchFolder((folder) => {
    const rows = [['work', 'workers', 'seconds', 'each second', 'peak MiB', 'against one']];
    for (const { name, args, counts, same } of WORK) {
      const runs = ['1', '2'].map((count) => {
        const timing = timeProcess(dispatchSim(...args, '--workers', count, '--json'), folder);
        return { ...timing, count, json: JSON.parse(timing.output) };
      });
      for (const { count, seconds, peakMebibytes, json } of runs) {
        if (json[same] !== runs[0]?.json[same]) throw new Error(`${name}: the ${same} differ with ${count} workers.`);
        const rates = counts.map((key) => `${figure(json[key] / seconds)} ${key}`).join(', ');
        rows.push([
          name,
          count,
          seconds.toFixed(1),
          rates,
          figure(peakMebibytes),
          `${((runs[0]?.seconds ?? 0) / seconds).toFixed(2)}x`,
        ]);
      }
    }
    console.log(table(rows));
  });
}

/** Peak memory of a campaign, and of one a hundredth and a tenth as long. */
export function memory([text = '1000000']: readonly string[]): Promise<void> {
  if (!/^[1-9]\d*00$/.test(text)) throw new Error(`The number of runs must be a multiple of 100, not "${text}".`);
  return inScratchFolder((folder) => {
    for (const runs of [100, 10, 1].map((share) => Number(text) / share)) {
      const { seconds, peakMebibytes } = timeProcess(dispatchSim('fuzz', '--seed', '1', '--runs', `${runs}`), folder);
      console.log(
        `${figure(runs).padStart(11)} runs${seconds.toFixed(1).padStart(8)} s${figure(peakMebibytes).padStart(6)} MiB`,
      );
    }
  });
}
