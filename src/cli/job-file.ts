import { statSync } from 'node:fs';
import { dirname, parse, resolve } from 'node:path';
import { z } from 'zod';
import { checkWork } from '../backends/slurm/work.js';
import { messageOf } from '../errors.js';
import { refuse } from '../input/error.js';
import { duration, list, mapping, needs, text } from '../input/fields.js';
import { isMapping } from '../input/mapping.js';
import { POLICY_FIELDS } from '../input/policy.js';
import { readInput } from '../input/read.js';
import { accessing, readText } from '../input/text.js';
import { headerFor, type JobSpec } from '../record/header.js';

/** `{ time: 10, exclusive: true }` is `[--time=10, --exclusive]`. Any other value is for the list to refuse. */
function optionsOf(written: Record<string, unknown>): unknown[] {
  return Object.entries(written).flatMap(([key, value]) => {
    const name = key.replace(/^-+/, '');
    const option = name.length === 1 ? `-${name}` : `--${name.toLowerCase().replaceAll('_', '-')}`;
    if (value !== null && typeof value !== 'string') return [value];
    if (value === null || /^(true|yes)$/i.test(value)) return [option];
    return /^(false|no)$/i.test(value) ? [] : [`${option}${name.length === 1 ? ' ' : '='}${value}`];
  });
}

/** `-p gpu` is two arguments. No shell reads them, so nothing else is split. */
const option = text
  .refine((written) => !/\s--?[A-Za-z]/.test(written), 'has several options in one item; give each its own')
  .transform((written) => /^(-[\w-]+)\s+(.+)$/.exec(written.trim())?.slice(1) ?? [written.trim()]);

const word = text.trim();

const jobFile = mapping({
  id: word.optional(),
  name: text.nullish(),
  supersedes: word.nullish(),
  script: z.string({ error: needs("the script's path, or its text below `script: |`") }),
  directory: text.optional(),
  sbatch: z.preprocess((value) => (isMapping(value) ? optionsOf(value) : value), list(option)).optional(),
  environment: z.record(z.string(), text, { error: needs('a mapping of names to values') }).nullish(),
  // Only the simulator needs it. It is allowed so that a scenario's `job` can be copied whole.
  runs: duration.optional(),
  ...POLICY_FIELDS,
});

/** The spec in a job file, with its script's text. Throws `InputError`, naming the place and the cause. */
export function readJobFile(file: string): JobSpec {
  const { value, placeOf } = readInput(file, jobFile);
  const { id = parse(file).name, name, supersedes, script, directory = '.', sbatch = [], ...rest } = value;
  const { environment, runs: _runs, ...policy } = rest;
  const at = <Value>(key: string, check: () => Value): Value => {
    try {
      return check();
    } catch (error) {
      return refuse(file, `${key}: ${messageOf(error)}`, placeOf([key]));
    }
  };
  const folder = dirname(file);
  const base = { script: '#!/bin/sh\n', directory: at('directory', () => directoryAt(resolve(folder, directory))) };
  // Checked a part at a time, so that an error has its place.
  const work = {
    script: at('script', () => checkWork({ ...base, script: scriptOf(script, folder) }).script),
    directory: base.directory,
    options: at('sbatch', () => checkWork({ ...base, options: sbatch.flat() }).options),
    environment: at('environment', () => checkWork({ ...base, environment: environment ?? {} }).environment),
  };
  at('id', () => headerFor({ id }, { callBound: 0 }, 0));
  return { ...policy, id, name: name ?? '', supersedes: supersedes ?? '', work };
}

function scriptOf(written: string, folder: string): string {
  const isOneLine = !written.trim().includes('\n');
  if (!isOneLine) return written;
  if (written.startsWith('#!')) throw new Error('is all on one line; write `script: |`, and the script below it');
  const path = resolve(folder, written.trim());
  if (!statSync(path, { throwIfNoEntry: false })) {
    throw new Error(`there is no file ${path}; a script written here goes below \`script: |\`, from its #! line`);
  }
  return readText(path);
}

function directoryAt(path: string): string {
  if (!accessing(path, () => statSync(path)).isDirectory()) throw new Error(`${path} is not a directory`);
  return path;
}
