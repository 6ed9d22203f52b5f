import { isAbsolute } from 'node:path';
import { InvalidSpecError } from '../../core/errors.js';
import { isMapping } from '../../core/mapping.js';
import { type Fault, optionFaults } from './faults.js';
import { habitFaults } from './habits.js';
import { Settings } from './settings.js';

/** What a job's `work` holds on Slurm. It is kept in the record, so it is no place for secrets. */
export type SlurmWork = {
  /** The batch script's text, from its `#!` line. */
  readonly script: string;
  /** The absolute path from which the script is submitted, and in which it runs. */
  readonly directory: string;
  /** Arguments for sbatch, one to an item: `['--time=1:00:00', '-p', 'gpu']`. */
  readonly options?: readonly string[];
  /** The job's variables, on top of those that it inherits. */
  readonly environment?: Readonly<Record<string, string>>;
  /** Arguments for the script. */
  readonly arguments?: readonly string[];
};

export type FullWork = SlurmWork & Required<Pick<SlurmWork, 'options' | 'environment'>>;

/** Slurm's own default limit. */
const LARGEST_SCRIPT = 4 * 1024 * 1024;

/** The work as it will be submitted. Throws `InvalidSpecError`, with a line for each thing that would go wrong. */
export function checkWork(given: unknown): FullWork {
  const work = workOf(given);
  const settings = new Settings(work);
  const holds = optionFaults(settings, ({ name }) => (name === 'hold' ? "use the operator's `hold`" : undefined));
  refuse([...protocolFaults(work, settings), ...habitFaults(work, settings), ...holds]);
  return work;
}

/** As `checkWork`, but it refuses only what cannot be submitted safely, so that a recorded job can always go on. */
export function startableWork(given: unknown): FullWork {
  const work = workOf(given);
  refuse(protocolFaults(work, new Settings(work)));
  return work;
}

/** What Slurm or the protocol could not take. */
export function protocolFaults(work: FullWork, settings: Settings): Fault[] {
  const faults = optionFaults(settings);
  const { script } = work;
  if (script.includes('\0')) faults.push({ part: 'script', cause: 'the script must be text' });
  if (Buffer.byteLength(script) > LARGEST_SCRIPT) {
    faults.push({ part: 'script', cause: 'the script is larger than 4 MiB' });
  }
  if (!script.startsWith('#!')) {
    faults.push({ part: 'script', line: 1, cause: 'the first line must name its interpreter, as in #!/bin/bash' });
  }
  for (const [name, value] of Object.entries(work.environment)) {
    const cause = objectionToVariable(name, value);
    if (cause) faults.push({ part: 'environment', cause });
  }
  if (work.arguments?.includes(':')) {
    faults.push({ part: 'arguments', cause: 'sbatch takes a lone ":" for the start of a heterogeneous job' });
  }
  return faults;
}

/** Checks the types, and gives the script plain line ends and no byte order mark, as sbatch needs. */
export function workOf(work: unknown): FullWork {
  if (!isMapping(work)) invalid('work for Slurm needs a script and a directory');
  const { script, directory, options = [], environment = {}, arguments: words = [], ...rest } = work;
  for (const key of Object.keys(rest)) {
    invalid(`work for Slurm has script, directory, options, environment and arguments, and no ${JSON.stringify(key)}`);
  }
  if (typeof script !== 'string') invalid('the script must be text');
  if (!isText(directory) || !isAbsolute(directory)) {
    invalid(`the directory must be an absolute path, not ${JSON.stringify(directory)}`);
  }
  if (!isTexts(options)) invalid('the sbatch options must be a list of strings');
  if (!isTexts(words)) invalid("the script's arguments must be a list of strings");
  if (!isMapping(environment)) invalid('the environment must map names to strings');
  return {
    script: script.replace(/^\uFEFF/, '').replaceAll(script.includes('\n') ? '\r\n' : '\r', '\n'),
    directory,
    options,
    environment: { ...environment } as Record<string, string>,
    ...(words.length > 0 && { arguments: words }),
  };
}

function objectionToVariable(name: string, value: unknown): string | undefined {
  if (!/^[A-Za-z_]\w*$/.test(name)) return `${JSON.stringify(name)} cannot name an environment variable`;
  if (/^(SBATCH|SLURM)_/.test(name)) return `${name} would steer sbatch; give an option, or export it in the script`;
  return isText(value) ? undefined : `the variable ${name} must be a string`;
}

function refuse(faults: readonly Fault[]): void {
  const placeOf = ({ part, line }: Fault) =>
    line ? `line ${line} of the script` : part === 'options' ? 'the sbatch options' : `the ${part}`;
  if (faults.length > 0) invalid(faults.map((fault) => `${placeOf(fault)}: ${fault.cause}`).join('\n'));
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && !value.includes('\0');
}

function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every(isText);
}

function invalid(message: string): never {
  throw new InvalidSpecError(message);
}
