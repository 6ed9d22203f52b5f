export type Environment = Readonly<Record<string, string | undefined>>;

/** They say where the cluster is, and who asks. Any other variable of Slurm's could filter, redirect or reformat a call. */
const LOCATORS = ['SLURM_CONF', 'SLURM_CONF_SERVER', 'SLURM_SACK_SOCKET', 'SLURM_JWT'];
const INHERITED = [...LOCATORS, 'PATH', 'LD_LIBRARY_PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'LANG', 'TZ'];

/** For every client but sbatch. Times are written in UTC and read as epoch seconds, whatever the host's zone. */
export function clientEnvironment(environment: Environment): Environment {
  const isKept = (name: string) => LOCATORS.includes(name) || !/^(SLURM|SQUEUE|SBATCH|SCANCEL|SCONTROL)_/.test(name);
  return { ...only(environment, isKept), LC_ALL: 'C', TZ: 'UTC0', SLURM_TIME_FORMAT: '%s' };
}

/** For a job that was recorded with no submitter's environment. It gets none of the supervisor's secrets. */
export function jobEnvironment(environment: Environment): Environment {
  return only(environment, (name) => INHERITED.includes(name));
}

/** The submitter's variables. The supervisor's reach the cluster, since it must find what it submits. */
export function inheritedFrom(submitter: Environment, supervisor: Environment): Environment {
  const locates = (name: string) => LOCATORS.includes(name);
  return { ...only(submitter, (name) => !locates(name)), ...only(supervisor, locates) };
}

/** Shorter values, such as `1` or `bash`, would match ordinary words. */
const SHORTEST_SECRET = 8;

/** sbatch, or a site's wrapper, may quote the environment in words that are then recorded. Each value becomes `$NAME`. */
export function withoutValues(words: string, environment: Environment = {}): string {
  return Object.entries(environment)
    .flatMap(([name, value = '']) => value.split('\n').map((line) => ({ name, line: line.trim() })))
    .filter(({ line }) => line.length >= SHORTEST_SECRET)
    .sort((one, other) => other.line.length - one.line.length)
    .reduce((text, { name, line }) => text.replaceAll(line, () => `$${name}`), words);
}

function only(environment: Environment, isKept: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => isKept(name)));
}
