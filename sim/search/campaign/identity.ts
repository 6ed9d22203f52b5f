import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { accessing } from '../../../src/text/files.js';
import { urlOf } from '../../drivers/setup/load.js';
import { claimsOf } from '../../story/claims.js';
import type { Scenario } from '../../story/scenario.js';

/** Hashes by which shards can tell that they had the same story and the same setup module. */
export function identityOf(from: Scenario | undefined, module: string | URL | undefined) {
  return {
    scenario: from ? hashOf(JSON.stringify([from.job, from.world, from.steps, ...claimsOf(from)])) : null,
    setup: module === undefined ? null : hashOfFile(fileURLToPath(urlOf(module))),
  };
}

function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** A checkout on Windows has other line ends, and is the same campaign. */
function hashOfFile(path: string): string {
  return hashOf(accessing(path, () => readFileSync(path, 'utf8')).replaceAll('\r', ''));
}
