import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { table } from '../src/text/table.js';
import { dispatchSim, inScratchFolder, timeProcess } from './measure.js';

const PLAN = `job:
  runs: 30d
  nodes: 128
  savesEvery: 1h
  timeLimit: 24h
  rules: [{ on: [node-loss, preempted, timeout], do: resubmit, times: 100000 }]
every: { preempted: 3d, node-loss: 150d, crash: 30d }
`;

/** Each has its share of the runs, and its changes to the plan. */
const CASES: readonly (readonly [name: string, share: number, ...set: string[]])[] = [
  ['30 days on 128 nodes', 1],
  ['with a shared checkpoint', 0.1, 'job.checkpoint=shared'],
  ['with 3 supervisors, and outages', 0.1, 'world.supervisors=3', 'every.outage=10d', 'every.store-outage=10d'],
  ['on 4,096 nodes', 0.005, 'job.nodes=4096'],
  ['a year on 128 nodes', 0.01, 'job.runs=365d'],
  ['a year on 4,096 nodes', 0.0004, 'job.runs=365d', 'job.nodes=4096'],
];

const figure = (value: number, digits = 0) => value.toLocaleString('en', { maximumFractionDigits: digits });

/** Whole processes, on every core. */
export function forecast([text = '10000']: readonly string[]): Promise<void> {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`The number of runs must be a whole number, not "${text}".`);
  return inScratchFolder((folder) => {
    writeFileSync(join(folder, 'plan.yaml'), PLAN);
    const rows = CASES.map(([name, share, ...set]) => {
      const flags = ['--runs', `${Math.ceil(Number(text) * share)}`, ...set.flatMap((change) => ['--set', change])];
      const timing = timeProcess(dispatchSim('forecast', 'plan.yaml', '--seed', '1', '--json', ...flags), folder);
      const { runs, events, submissions } = JSON.parse(timing.output);
      const { seconds, processorSeconds, peakMebibytes } = timing;
      const rates = [figure((1e3 * processorSeconds) / runs, 1), figure((1e6 * processorSeconds) / events, 2)];
      return [
        name,
        figure(runs),
        figure(submissions.mean),
        figure(seconds, 1),
        figure(processorSeconds, 1),
        ...rates,
        figure(peakMebibytes),
      ];
    });
    console.log(
      table([['job', 'runs', 'submissions', 'seconds', 'processor s', 'ms a run', 'µs an event', 'peak MiB'], ...rows]),
    );
  });
}
