import { isAbsolute } from 'node:path';
import { InvalidSpecError } from '../../errors.js';
import { isMapping } from '../../input/mapping.js';
import { checkDirectives, checkOptions } from './options.js';

/** What a job's `work` holds on Slurm. It is kept in the record, so it is no place for secrets. */
export type SlurmWork = {
  /** The batch script's text, from its `#!` line. */
  readonly script: string;
  /** The absolute path from which the script is submitted, and in which it runs. */
  readonly directory: string;
  /** Arguments for sbatch, one to an item: `['--time=1:00:00', '-p', 'gpu']`. */
  readonly options?: readonly string[];
  /** The job's variables, on top of the few that it takes from the supervisor. */
  readonly environment?: Readonly<Record<string, string>>;
};

/** Slurm's own default limit. */
const LARGEST_SCRIPT = 4 * 1024 * 1024;

/** The work as it will be submitted. Throws `InvalidSpecError` for whatever Slurm or the protocol could not take. */
export function checkWork(work: unknown): Required<SlurmWork> {
  if (!isMapping(work)) invalid('work for Slurm needs a script and a directory');
  const { script, directory, options = [], environment = {}, ...rest } = work;
  for (const key of Object.keys(rest)) {
    invalid(`work for Slurm has script, directory, options and environment, and no ${JSON.stringify(key)}`);
  }
  if (!isText(directory) || !isAbsolute(directory)) {
    invalid(`the directory must be an absolute path, not ${JSON.stringify(directory)}`);
  }
  if (!Array.isArray(options) || !options.every(isText)) invalid('the sbatch options must be a list of strings');
  checkOptions(options, 'the sbatch options');
  return { script: checkScript(script), directory, options, environment: checkEnvironment(environment) };
}

function checkScript(given: unknown): string {
  if (!isText(given)) invalid('the script must be text');
  if (Buffer.byteLength(given) > LARGEST_SCRIPT) invalid('the script is larger than 4 MiB');
  // Editors on Windows add these, and sbatch takes neither.
  const script = given.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  if (!script.startsWith('#!')) invalid("the script's first line must name its interpreter, as in #!/bin/bash");
  checkDirectives(script);
  return script;
}

function checkEnvironment(environment: unknown): Record<string, string> {
  if (!isMapping(environment)) invalid('the environment must map names to strings');
  const variables = Object.entries(environment).map(([name, value]) => {
    if (!/^[A-Za-z_]\w*$/.test(name)) invalid(`${JSON.stringify(name)} cannot name an environment variable`);
    if (/^(SBATCH|SLURM)_/.test(name)) invalid(`the environment cannot set ${name}, which would steer sbatch`);
    if (!isText(value)) invalid(`the environment variable ${name} must be a string`);
    return [name, value] as const;
  });
  return Object.fromEntries(variables);
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && !value.includes('\0');
}

function invalid(message: string): never {
  throw new InvalidSpecError(message);
}
