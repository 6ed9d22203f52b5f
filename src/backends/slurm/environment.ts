export type Environment = Readonly<Record<string, string | undefined>>;

/** They say where the cluster is. Any other variable of Slurm's could filter, redirect or reformat a call. */
const LOCATORS = ['SLURM_CONF', 'SLURM_CONF_SERVER', 'SLURM_SACK_SOCKET'];
const INHERITED = [...LOCATORS, 'PATH', 'LD_LIBRARY_PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'LANG', 'TZ'];

/** For every client but sbatch. Times are written in UTC and read as epoch seconds, whatever the host's zone. */
export function clientEnvironment(environment: Environment): Environment {
  const isKept = (name: string) => LOCATORS.includes(name) || !/^(SLURM|SQUEUE|SBATCH|SCANCEL|SCONTROL)_/.test(name);
  return { ...only(environment, isKept), LC_ALL: 'C', TZ: 'UTC0', SLURM_TIME_FORMAT: '%s' };
}

/** sbatch hands all of its environment to the job, so it gets none of the supervisor's secrets. */
export function jobEnvironment(environment: Environment): Environment {
  return only(environment, (name) => INHERITED.includes(name));
}

function only(environment: Environment, isKept: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name]) => isKept(name)));
}
