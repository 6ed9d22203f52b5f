import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageRoot } from '../../../src/text/package.js';

const IMPORT = /^import .* from '(\..*)';$/gm;

let script: string | undefined;

/** The compiled page script and what it imports, as one module. Their top-level names must all differ. */
export function pageScript(): string {
  script ??= inlined(join(packageRoot(), 'dist/sim/report/browser/main.js'), new Set());
  return script;
}

function inlined(path: string, done: Set<string>): string {
  if (done.has(path)) return '';
  done.add(path);
  return readFileSync(path, 'utf8').replace(IMPORT, (_, from: string) => inlined(join(dirname(path), from), done));
}
