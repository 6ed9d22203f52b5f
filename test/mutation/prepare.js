// Builds Stryker's sandbox.
import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

execSync('tsc --noCheck --declaration false --incremental false', { stdio: 'inherit' });
const { findScenarioFiles, readScenarioFile } = await import('../../dist/sim/format/read.js');

// Stryker puts two calls round every expression, which slows the core many times over. A comparison and a store do the same.
const IS_ACTIVE = /stryMutAct_\w+\("(\d+)"\)/g;
const IS_REACHED = /stryCov_\w+\(("[\d", ]+")\)/g;

for (const name of readdirSync('dist/src', { recursive: true }).filter((each) => each.endsWith('.js'))) {
  const file = join('dist/src', name);
  const code = readFileSync(file, 'utf8');
  const light = code
    .replace(IS_ACTIVE, '(switchboard.active === $1)')
    .replace(IS_REACHED, (_, ids) => `(${ids.replace(/"(\d+)"/g, 'switchboard.reached[$1] = 1')})`);
  if (light !== code) writeFileSync(file, `const { switchboard } = globalThis;\n${light}`);
}

// A story that must break an invariant, or that has a mutant of its own, makes no claim about the real core.
const stories = findScenarioFiles(['scenarios'])
  .map((file) => ({ file, scenario: readScenarioFile(file).scenario }))
  .filter(({ scenario }) => scenario.violates === undefined && scenario.mutant === undefined);
writeFileSync('dist/stories.json', JSON.stringify(stories));
