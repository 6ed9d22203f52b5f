import { createRequire } from 'node:module';
import { dirname } from 'node:path';

// Found by the package's own name, so that it is the same from the source, the build and an install.
const require = createRequire(import.meta.url);
const MANIFEST = 'dispatch-sim/package.json';

export function packageRoot(): string {
  return dirname(require.resolve(MANIFEST));
}

export function packageVersion(): string {
  return (require(MANIFEST) as { version: string }).version;
}
