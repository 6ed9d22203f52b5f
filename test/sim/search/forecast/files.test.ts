import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseScenario } from '../../../../dist/sim/index.js';
import { readPlans } from '../../../../dist/sim/search/forecast/read.js';
import { scenarioJsonSchema } from '../../../../dist/sim/story/format/schema.js';
import { readDraft } from '../../../../dist/src/cli/submit/draft.js';
import { DAY, HOUR, MINUTE } from '../../../../dist/src/core/time.js';
import { workspace } from '../../cli/workspace.js';

function read(text, set = [], others = {}) {
  return readPlans([workspace({ ...others, 'plan.yaml': text }).path('plan.yaml')], set);
}

const SCRIPT = '#!/bin/bash\n#SBATCH -N 64 --time=1-00:00:00 -p gpu\n#SBATCH --requeue\nsrun train\n';
const JOB_FILE =
  'script: train.sh\nruns: 30d\nsbatch: [--nodes=128]\nrules: { on: timeout, do: resubmit }\narguments: [x]\n';
const FILES = { 'train.sh': SCRIPT, 'train.yaml': JOB_FILE };

describe('a job file', () => {
  test('gives the rules of dispatch, its shared checkpoint, the nodes and the time limit, and names the rest', async () => {
    const { path } = workspace(FILES);
    const [{ plan, notes }] = readPlans([path('train.yaml')]);
    const { spec } = await readDraft(path('train.yaml'), { sbatch: [], afterDashes: [] }, {});
    expect(spec.rules).toHaveLength(3);
    expect(plan.job).toEqual({ runs: 30 * DAY, nodes: 128, timeLimit: DAY, checkpoint: 'shared', rules: spec.rules });
    expect(notes).toEqual(['of the job file, a forecast ignores --partition, arguments']);
  });

  test.each([
    ['named in a forecast', 'job: { file: train.yaml, savesEvery: 1h }\nevery: { crash: 1d }', []],
    ['named alone', 'job: train.yaml\nevery: { crash: 1d }', ['job.savesEvery=1h']],
    ['under job', `every: { crash: 1d }\njob:\n${`${JOB_FILE}savesEvery: 1h`.replace(/^/gm, '  ')}`, []],
    ["with a forecast's keys added", `${JOB_FILE}savesEvery: 1h\nevery: { crash: 1d }`, []],
  ])('is the same job %s', (_, text, set) => {
    const [direct] = read(JOB_FILE, ['job.savesEvery=1h', 'every.crash=1d'], FILES);
    expect(read(text, set, FILES)[0].plan).toEqual(direct.plan);
  });

  const withOptions = (options, set) => read(`script: "#!/bin/sh\\ntrue"\nruns: 1d\nsbatch: ${options}`, set)[0];

  test.each([
    ['90', 90 * MINUTE],
    ['10:01', 11 * MINUTE],
    ['4:00:00', 4 * HOUR],
    ['2-12', 60 * HOUR],
    ['1-0:30', DAY + 30 * MINUTE],
    ['1-1:1:1', DAY + 62 * MINUTE],
    ['0', undefined],
    ['UNLIMITED', undefined],
  ])('reads --time=%s as Slurm does', (time, timeLimit) => {
    expect(withOptions(`{ time: "${time}", nodes: 1k }`)).toMatchObject({
      plan: { job: { timeLimit, nodes: 1024 } },
      notes: [],
    });
  });

  test('says what it had to assume, until that is given', () => {
    expect(withOptions('[-N 2-4]').notes).toEqual([
      expect.stringContaining('no --time'),
      expect.stringContaining('all 4'),
    ]);
    expect(withOptions('[]', ['job.timeLimit=1h']).notes).toEqual([expect.stringContaining('no --nodes')]);
    expect(() => withOptions('[--time=24h]')).toThrow(/plan.yaml:3:1: sbatch: "--time=24h".*it takes minutes/);
  });
});

test('--set makes a plan for each choice of values, and keeps the keys beside the one that it sets', () => {
  const plans = read('job: { runs: 1d }\nevery: { crash: 1d }', ['job.nodes=1,2', 'Every.Node_Loss=1d, 2d']);
  expect(plans.map(({ set }) => set.join(' ').replaceAll(/\S+=/g, ''))).toEqual(['1 1d', '1 2d', '2 1d', '2 2d']);
  expect(plans[3].plan).toEqual({ job: { runs: DAY, nodes: 2 }, every: { crash: DAY, 'node-loss': 2 * DAY } });
});

test.each([
  ['every: { crash: 1d }', [], 'the job needs runs'],
  ['job: { runs: 0s }', [], 'plan.yaml:1:14: job.runs: must be longer than 0s'],
  ['job: { runs: 1d }\nevery: { preempted: 3 }', [], 'every.preempted: "3" has no unit'],
  ['job: { runs: 1d }\nevery: { oom: 3d }', [], 'did you mean "out-of-memory"?'],
  ['job: { runs: 1d }\nsavesEvery: 1h', [], '"savesEvery" goes under job'],
  ['job: { runs: 1d }\nworld: { stack: slurm }', [], '"stack" is for stories'],
  ['job: { runs: 1d, unresolvedAge: 1s }', [], 'unresolvedAge'],
  [SCRIPT, [], 'is a batch script'],
  ['job: missing.yaml', [], 'missing.yaml: no such file'],
  ['job: { runs: 1d, sbatch: [-N2] }', [], 'needs the script'],
  ['job: { runs: 1d }', ['savesEvery=1h'], '"savesEvery" goes under job'],
  ['job: { runs: 1d }', ['job.nodes=1,024'], 'may be one number'],
  ['job: { runs: 1d }', ['job.nodes=1', 'job.nodes=2'], 'set twice'],
  ['job: { runs: 1d }', ['job.nodes'], 'write a key and its values'],
])('%j with %j is refused', (text, set, cause) => {
  expect(() => read(text, set)).toThrow(cause);
});

describe('the words of the schema', () => {
  const { properties } = scenarioJsonSchema();
  const isForForecasts = ([, { description }]) => description.startsWith('In a forecast');
  const [top, ofJob] = [properties, properties.job.properties].map((all) => Object.entries(all).filter(isForForecasts));

  test("a story refuses a forecast's, with the way out", () => {
    expect([top.length, ofJob.length]).toEqual([4, 9]);
    for (const text of [
      ...top.map(([key]) => `${key}: 1h`),
      ...ofJob.map(([key]) => `job: { ${key}: 1h }`),
      'job: { nodes: 9 }',
    ])
      expect(() => parseScenario(text)).toThrow('dispatch-sim forecast');
  });

  test("a forecast refuses a story's, with the way out", () => {
    const shared = ['name', 'about', 'job', 'world', '$schema', ...top.map(([key]) => key)];
    const others = Object.keys(properties).filter((key) => !shared.includes(key));
    expect(others).toContain('steps');
    for (const key of others) expect(() => read(`job: { runs: 1d }\n${key}: x`)).toThrow(`"${key}" is for stories`);
  });

  test("the page on forecasts has each of a forecast's, with its default", () => {
    const rows = [...readFileSync('docs/forecast.md', 'utf8').matchAll(/^\| (`[^|]+) \|([^|]*)\|.*\|$/gm)];
    const listed = Object.fromEntries(
      rows.flatMap(([, keys, cell]) => keys.split(', ').map((key) => [key.slice(1, -1), cell.trim()])),
    );
    const fields = [
      ...ofJob.map(([key, field]) => [`job.${key}`, field]),
      ...top.flatMap(([key, field]) =>
        field.properties
          ? Object.entries(field.properties).map(([inner, each]) => [`${key}.${inner}`, each])
          : [[key, field]],
      ),
    ];
    expect(listed).toMatchObject(Object.fromEntries(fields.map(([key, field]) => [key, `${field.default ?? ''}`])));
  });
});
