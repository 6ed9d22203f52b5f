import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertRoomFor } from './switchboard.js';

// Stryker puts two calls round every expression, which slows the core many times over. A comparison and a store do the same.
const IS_ACTIVE = /stryMutAct_\w+\("(\d+)"\)/g;
const IS_REACHED = /stryCov_\w+\(("[\d", ]+")\)/g;

/** Builds the working directory, which is Stryker's sandbox. Call it before anything in `dist` is imported. */
export function buildSandbox() {
  execSync('tsc --noCheck --declaration false --incremental false', { stdio: 'inherit' });
  for (const name of readdirSync('dist/src', { recursive: true }).filter((each) => each.endsWith('.js'))) {
    const file = join('dist/src', name);
    const code = readFileSync(file, 'utf8');
    for (const [, id] of code.matchAll(IS_ACTIVE)) assertRoomFor(Number(id));
    const light = code
      .replace(IS_ACTIVE, '(switchboard.active === $1)')
      .replace(IS_REACHED, (_, ids) => `(${ids.replace(/"(\d+)"/g, 'switchboard.reached[$1] = 1')})`);
    if (light !== code) writeFileSync(file, `const { switchboard } = globalThis;\n${light}`);
  }
}
