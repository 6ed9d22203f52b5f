// Puts each patch of src into a scratch copy of the build, and fuzzes that until it fails or its time is spent.
// node test/mutation/try-patches.js [--seed S] [--trials N] [--seconds T] [--unsteered] [--breaking B] [--stack slurm] <patches…>
import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import ts from 'typescript';
import { sharedHarness } from '../../dist/sim/drivers/setup/setup.js';
import { playing } from '../../dist/sim/drivers/worlds.js';
import { SEEDS_IN_A_ROUND } from '../../dist/sim/search/fuzz/rounds.js';
import { runSeed } from '../../dist/sim/search/fuzz/seed.js';

const { values, positionals: patches } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: `${randomInt(400_000) * SEEDS_IN_A_ROUND}` },
    trials: { type: 'string', default: '1' },
    // Of processor time: 15 s on each of two cores.
    seconds: { type: 'string', default: '30' },
    unsteered: { type: 'boolean', default: false },
    stack: { type: 'string' },
    breaking: { type: 'string' },
  },
});
const { stack, breaking } = values;
const unsteered = values.unsteered || stack !== undefined;
const SEEDS_IN_A_TRIAL = 1000 * SEEDS_IN_A_ROUND;

function buildWith(patch, folder) {
  for (const part of ['package.json', 'src', 'dist/src', 'dist/sim'])
    cpSync(part, join(folder, part), { recursive: true });
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  execFileSync('git', ['apply', resolve(patch)], { cwd: folder });
  for (const [, file] of readFileSync(patch, 'utf8').matchAll(/^\+\+\+ b\/(\S+)/gm)) {
    const compilerOptions = { target: 'es2023', module: 'esnext', verbatimModuleSyntax: true };
    const { outputText } = ts.transpileModule(readFileSync(join(folder, file), 'utf8'), { compilerOptions });
    writeFileSync(join(folder, 'dist', file.replace(/ts$/, 'js')), outputText);
  }
}

/** A process of its own, so that its processor time, start-up included, is the campaign's alone. */
const CAMPAIGN = `
  import { SeedRunner } from './dist/sim/search/campaign/seed-runner.js';
  const { seed, runs, seconds, unsteered, stack, breaking } = JSON.parse(process.argv[1]);
  const used = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
  const timeUp = new AbortController();
  const tally = await new SeedRunner({
    ...{ assignment: { seed, unsteered, stack, breaking }, seeds: { first: seed, runs } },
    ...{ workers: 1, signal: timeUp.signal },
    onProgress: () => used() >= seconds && timeUp.abort(),
  }).run();
  console.log(JSON.stringify({ runs: tally.runs, seconds: used(), failure: tally.failures[0] }));`;

async function trial(folder, seed) {
  const given = { seed, runs: SEEDS_IN_A_TRIAL, seconds: Number(values.seconds), unsteered, stack, breaking };
  const args = ['--input-type=module', '-e', CAMPAIGN, JSON.stringify(given)];
  const result = JSON.parse(execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8' }));
  const { failure } = result;
  const unpatched = () => runSeed(failure.seed, sharedHarness(), { origin: failure.origin, stack, breaking });
  if (failure && !(await playing(stack, unpatched)).ok)
    throw new Error(`seed ${failure.seed} fails with no patch, so no kill can be counted`);
  return result;
}

if (patches.length === 0) throw new Error('name the patches to try');
console.log(
  `From seed ${values.seed}, ${unsteered ? 'unsteered' : 'steered'}, for ${values.seconds} processor seconds each`,
);
let killed = 0;
for (const patch of patches) {
  const folder = mkdtempSync(join(tmpdir(), 'dispatch-sim-patch-'));
  try {
    buildWith(patch, folder);
    for (let index = 0; index < Number(values.trials); index++) {
      const { runs, seconds, failure } = await trial(folder, Number(values.seed) + index * SEEDS_IN_A_TRIAL);
      if (failure) killed++;
      const figures = `${`${runs}`.padStart(7)} runs ${seconds.toFixed(1).padStart(5)} s`;
      console.log(`${basename(patch, '.patch').padEnd(48)} ${figures}  ${failure?.invariant ?? 'SURVIVED'}`);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
const tried = patches.length * Number(values.trials);
console.log(`${killed} of ${tried} killed`);
process.exitCode = killed === tried ? 0 : 1;
