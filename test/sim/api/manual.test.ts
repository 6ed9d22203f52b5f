import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MUTANTS } from '../../../dist/sim/drivers/mutants/index.js';
import * as library from '../../../dist/sim/index.js';
import { INVARIANT_KINDS } from '../../../dist/sim/judge/invariants/index.js';
import { stepRules } from '../../../dist/src/index.js';
import { codeBlocks, runExample } from '../../docs/examples.js';

/** The rows of the tables under a heading that begin with a name. */
function rowsUnder(page, heading) {
  const section = readFileSync(page, 'utf8')
    .split(/^## /m)
    .find((text) => text.startsWith(`${heading}\n`));
  return [...section.matchAll(/^\| (`.*?) \| (.*) \|$/gm)].map(([, first, rest]) => ({
    names: [...first.matchAll(/`(?:await )?([\w-]+)[^`]*`/g)].map(([, name]) => name),
    rest,
  }));
}
const namesUnder = (page, heading) => rowsUnder(page, heading).flatMap(({ names }) => names);

describe('the page of invariants', () => {
  const page = 'docs/invariants.md';

  test('has every invariant, in order', () => expect(namesUnder(page, 'Invariants')).toEqual(library.INVARIANT_NAMES));

  test('says of each whether it is a harm or a guard', () => {
    const rows = rowsUnder(page, 'Invariants').map(({ names, rest }) => [names[0], rest.split(' ')[0]]);
    expect(Object.fromEntries(rows)).toEqual(INVARIANT_KINDS);
  });

  test('has every group of probes', () => {
    expect(new Set(namesUnder(page, 'Probes'))).toEqual(new Set(library.PROBE_NAMES.map((name) => name.split('/')[0])));
  });

  test('has every mutant, with its mistake', () => {
    const rows = rowsUnder(page, 'Mutants').map(({ names, rest }) => [names[0], rest]);
    expect(rows).toEqual(Object.entries(MUTANTS).map(([name, { mistake }]) => [name, mistake]));
  });
});

describe('the page of the library', () => {
  const page = 'docs/api.md';
  const files = Object.fromEntries(codeBlocks(page, 'js').map((code) => [/^\/\/ (\S+)/.exec(code)[1], code]));

  test('has every export', () => expect(namesUnder(page, 'Reference').sort()).toEqual(Object.keys(library).sort()));

  test('has every rule of next', () => {
    const listed = /the rules are (.*?)\. Any/s.exec(readFileSync(page, 'utf8'))[1];
    expect(listed.match(/(?<=`)\w+(?=`)/g)).toEqual(Object.keys(stepRules));
  });

  test('has an example that prints what it says', async () => {
    expect(await runExample(files['one.mjs'])).toBe(codeBlocks(page, 'text')[0]);
  });

  test('has tests that pass under vitest', async () => {
    const main = `import { execFileSync } from 'node:child_process';
      import { symlinkSync } from 'node:fs';
      for (const name of ['vitest', 'fast-check']) symlinkSync('dispatch-sim/node_modules/' + name, 'node_modules/' + name);
      symlinkSync('node_modules/dispatch-sim/scenarios/ports', 'scenarios');
      const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--reporter=json', '--no-isolate', '--maxWorkers=1'];
      execFileSync(process.execPath, vitest, { stdio: 'inherit' });`;
    const { success, testResults } = JSON.parse(await runExample(main, files));
    expect(success).toBe(true);
    expect(testResults).toHaveLength(Object.keys(files).filter((name) => name.endsWith('.test.js')).length);
  });
});
