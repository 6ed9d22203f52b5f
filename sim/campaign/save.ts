import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { accessing } from '../../src/input/text.js';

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

function writeNew(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}
