import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { assertScenario, readScenario, scenarioArbitrary, shrink, simulate, timelinePage } from '../sim/index.js';
import { findScenarioFiles } from '../sim/story/format/find.js';
import { table } from '../src/text/table.js';
import { type Command, dispatchSim, inScratchFolder, timeProcess } from './measure.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const VITEST: Command = [process.execPath, join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run'];
const MUTANT = 'restore-ignores-requeue';

const story = (settings: string, steps: readonly string[], expect: string) =>
  `${settings}\nsteps:\n${steps.map((step) => `  - ${step}\n`).join('')}expect: { ${expect} }\n`;
const repeated = (steps: readonly string[], length: number) =>
  Array.from({ length }, (_, index) => steps[index % steps.length] as string);

const STORIES: Readonly<Record<string, [sizes: number[], text: (size: number) => string]>> = {
  'steps, holds and releases': [
    [1000, 10_000],
    (size) =>
      story(
        'world: { queueWait: 1d }',
        repeated(['hold', 'wait: 15s', 'release', 'wait: 15s'], size),
        'state: succeeded',
      ),
  ],
  'steps, resubmissions': [
    [1000, 10_000],
    (size) =>
      story(
        `job: { rules: [{ on: preempted, do: resubmit, times: ${size} }] }`,
        repeated(['until: { state: running }', 'end: preempted'], size),
        'state: succeeded',
      ),
  ],
  'days, idle': [[3, 30], (size) => story(`job: { runs: ${size}d }`, ['wait: 1h'], 'state: succeeded')],
  'days, asking each minute about a zombie': [
    [3, 30],
    (size) =>
      story(
        'job: { checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }',
        ['until: { state: running }', 'lose-node', `wait: ${size}d`],
        'state: held',
      ),
  ],
};

/** Each feature through each interface, at a usual size and at ten times that. */
export function wide(): Promise<void> {
  return inScratchFolder((folder) => {
    const bench = new Bench(folder);
    bench.files();
    bench.stories();
    bench.failures();
    bench.properties();
    console.log(table(bench.rows));
  });
}

class Bench {
  readonly rows = [['work', 'library', 'command', 'vitest']];

  constructor(private readonly folder: string) {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(ROOT, join(folder, 'node_modules/dispatch-sim'));
    for (const name of ['vitest', 'fast-check'])
      symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name));
  }

  files(): void {
    this.rows.push(['start-up (--version)', '', this.process(dispatchSim('--version')), '']);
    const tour = findScenarioFiles([join(ROOT, 'scenarios')]).map((file) => readFileSync(file));
    for (const count of [1, 100, 1000]) {
      const files = Array.from({ length: count }, (_, index) =>
        this.write(`${count}/${index}.yaml`, tour[index % tour.length] as Buffer),
      );
      this.runEverywhere(`run ${count} of the tour's files`, files, `${count}`);
    }
  }

  stories(): void {
    for (const [name, [sizes, textOf]] of Object.entries(STORIES)) {
      for (const size of sizes) {
        const path = `${name.replace(/\W+/g, '-')}-${size}`;
        this.runEverywhere(`run ${size} ${name}`, [this.write(`${path}/story.yaml`, textOf(size))], path);
      }
    }
  }

  failures(): void {
    const race = [
      'until: { state: running }',
      'fault: { call: requeue, part: 2, is: request-late, by: 45s }',
      'requeue',
    ];
    for (const size of [30, 300]) {
      const noise = repeated(
        ['hold', 'wait: 15s', 'release', 'wait: 15s', 'fault: { call: find, is: refused }', 'wait: 20s'],
        size,
      );
      const file = this.write(
        `failing-${size}.yaml`,
        story('world: { queueWait: 2m }', [...noise, ...race], 'settled: true'),
      );
      const command = dispatchSim('fuzz', file, '--mutant', MUTANT, '--seed', '1', '--runs', '2000');
      this.rows.push([
        `shrink ${size + race.length} steps`,
        timed(() => shrink(readScenario(file), { mutant: MUTANT })),
        this.process(command, 1),
        '',
      ]);
    }
    for (const size of [300, 3000]) {
      const file = this.write(`long-${size}.yaml`, STORIES['steps, resubmissions']?.[1](size) ?? '');
      const library = timed(() => timelinePage(simulate(readScenario(file)), { title: 'long' }));
      const { events } = simulate(readScenario(file));
      this.rows.push([
        `the page of ${events} events`,
        library,
        this.process(dispatchSim('replay', file, '--html', 'page.html')),
        '',
      ]);
    }
  }

  properties(): void {
    for (const numRuns of [1000, 10_000]) {
      const library = timed(() =>
        fc.assert(
          fc.property(scenarioArbitrary(), (each) => void assertScenario(each)),
          { numRuns },
        ),
      );
      const property = `test('holds', () => fc.assert(fc.property(sim.scenarioArbitrary(), sim.assertScenario), { numRuns: ${numRuns} }), 1e6);`;
      this.rows.push([`a property of ${numRuns} cases`, library, '', this.vitest(property)]);
    }
  }

  private runEverywhere(name: string, files: readonly string[], path: string): void {
    const library = timed(() => files.map((file) => assertScenario(readScenario(file))));
    this.rows.push([
      name,
      library,
      this.process(dispatchSim('run', path)),
      this.vitest(`sim.testScenarios(test, '${path}');`),
    ]);
  }

  private vitest(body: string): string {
    const imports =
      "import * as sim from 'dispatch-sim/sim';\nimport fc from 'fast-check';\nimport { test } from 'vitest';\n";
    this.write('bench.test.js', imports + body);
    // The link would make vitest transform the package, as it never does one that is installed.
    this.write('vitest.config.mjs', 'export default { test: { server: { deps: { external: [/dist/] } } } };');
    return this.process(VITEST);
  }

  private process(command: Command, status?: number): string {
    return inSeconds(timeProcess(command, this.folder, status).seconds);
  }

  private write(path: string, text: string | Buffer): string {
    const file = join(this.folder, path);
    mkdirSync(join(file, '..'), { recursive: true });
    writeFileSync(file, text);
    return file;
  }
}

function timed(work: () => unknown): string {
  const began = performance.now();
  work();
  return inSeconds((performance.now() - began) / 1000);
}

function inSeconds(seconds: number): string {
  return `${seconds.toFixed(seconds < 0.1 ? 3 : 2)} s`;
}
