import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { accessing } from '../../../src/text/files.js';

const LONGEST_NAME = 100;

/** Writes a story under a name that is free, or that already holds the very same text. Throws an `InputError`. */
export function saveStory(folder: string, name: string, text: string): string {
  // A user's invariant may have any name.
  const stem = name
    .replace(/[^\w-]+/g, '-')
    .replace(/^-/, '')
    .slice(-LONGEST_NAME);
  accessing(folder, () => mkdirSync(folder, { recursive: true }));
  for (let copy = 1; ; copy++) {
    const path = join(folder, `${stem}${copy === 1 ? '' : `-${copy}`}.yaml`);
    if (accessing(path, () => writeNew(path, text) || readFileSync(path, 'utf8') === text)) return path;
  }
}

/** The file appears whole or not at all, since an empty one would break every later run of its folder. */
function writeNew(path: string, text: string): boolean {
  if (existsSync(path)) return false;
  const draft = join(dirname(path), `.${crypto.randomUUID()}`);
  try {
    writeFileSync(draft, text);
    renameSync(draft, path);
    return true;
  } finally {
    rmSync(draft, { force: true });
  }
}
