import type { Environment } from './environment.js';
import type { Settings } from './settings.js';

/** The limits that Slurm can propagate, by their words in /proc. */
const NAMES: Readonly<Record<string, string>> = {
  'cpu time': 'CPU',
  'file size': 'FSIZE',
  'data size': 'DATA',
  'stack size': 'STACK',
  'core file size': 'CORE',
  'resident set': 'RSS',
  processes: 'NPROC',
  'open files': 'NOFILE',
  'locked memory': 'MEMLOCK',
  'address space': 'AS',
};
const UNLIMITED = `${2n ** 64n - 1n}`;

/** The soft limits in a process's `limits` file, in the variables by which sbatch hands them to a job. */
export function limitVariables(text: string): Record<string, string> {
  const rows = [...text.matchAll(/^Max (.+?) +(\d+|unlimited) /gm)];
  return Object.fromEntries(
    rows.flatMap(([, words = '', soft = '']) =>
      words in NAMES ? [[`SLURM_RLIMIT_${NAMES[words]}`, soft === 'unlimited' ? UNLIMITED : soft]] : [],
    ),
  );
}

/**
 * sbatch overwrites those variables with its own limits, which are the supervisor's, unless it is told to propagate
 * none. These are the changes that make the variables what sbatch would have made of the job's own `--propagate`.
 * Undefined where the submitter's limits are not known.
 */
export function limitsToPropagate(variables: Environment, settings: Settings): Environment | undefined {
  const asked = settings.last('propagate');
  const names = (asked?.value || 'ALL').split(/[\s,]+/).map((name) => name.replace(/^RLIMIT_/, ''));
  const isValid = names.every((name) => ['ALL', 'NONE', ...Object.values(NAMES)].includes(name));
  if (variables.SLURM_RLIMIT_STACK === undefined || !isValid) return undefined;
  const formOf = (name: string, limit: string | undefined) => {
    if (settings.last('get-user-env')) return undefined;
    if (!asked) return limit;
    // The prefix overrides the site's choice of limits.
    return limit && (names.includes('ALL') || names.includes(name)) ? `U${limit}` : undefined;
  };
  return Object.fromEntries(
    Object.values(NAMES).map((name) => [`SLURM_RLIMIT_${name}`, formOf(name, variables[`SLURM_RLIMIT_${name}`])]),
  );
}
