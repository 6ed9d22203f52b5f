import { resolve } from 'node:path';
import type { Settings } from './settings.js';

/** Where a job's two streams go: paths with sbatch's `%` fields, but for the job's name. They may be the same. */
export interface OutputPatterns {
  readonly output: string;
  readonly error: string;
}

const FIELD = /%(\d*)(.)/g;
/** What `%a` gives in a job that is no array. */
const NO_ARRAY = '4294967294';

export function workingDirectory(directory: string, settings: Settings): string {
  return resolve(directory, settings.value('chdir') ?? '.');
}

export function outputPatterns(directory: string, settings: Settings, name: string): OutputPatterns {
  const place = (pattern: string) =>
    /^none$/i.test(pattern) ? '/dev/null' : resolve(workingDirectory(directory, settings), withName(pattern, name));
  const output = place(settings.value('output') ?? 'slurm-%j.out');
  return { output, error: place(settings.value('error') ?? settings.value('output') ?? 'slurm-%j.out') };
}

/** Slurm would put the job's id for `%x`, since that is its name there. */
export function withName(pattern: string, name: string): string {
  return fill(pattern, { x: name.replaceAll('%', '%%') });
}

/** The file that Slurm opens for the script. */
export function pathOf(pattern: string, { id, user, node }: { id: string; user: string; node: string }): string {
  if (pattern.includes('\\')) return pattern.replaceAll('\\', '');
  const host = node.split('.')[0] as string;
  return fill(pattern, { '%': '%', A: id, a: NO_ARRAY, J: id, j: id, N: host, n: '0', s: 'batch', t: '0', u: user });
}

/** A backslash anywhere switches the fields off. */
function fill(pattern: string, values: Readonly<Record<string, string>>): string {
  if (pattern.includes('\\')) return pattern;
  return pattern.replace(FIELD, (field, width: string, letter: string) => {
    const value = values[letter] ?? field;
    return /[AaJjnt]/.test(letter) && letter in values ? value.padStart(Math.min(10, Number(width)), '0') : value;
  });
}
