import type { Environment } from './environment.js';
import { type Option, readDirectives, readOptions } from './options.js';

/** The variables that sbatch reads as options that matter to supervision. */
export const OPTION_VARIABLES: Readonly<Record<string, string>> = {
  SBATCH_ARRAY_INX: 'array',
  SBATCH_CLUSTERS: 'clusters',
  SLURM_CLUSTERS: 'clusters',
  SBATCH_ERROR: 'error',
  SBATCH_EXPORT: 'export',
  SBATCH_IGNORE_PBS: 'ignore-pbs',
  SBATCH_JOB_NAME: 'job-name',
  SBATCH_NO_KILL: 'no-kill',
  SBATCH_NO_REQUEUE: 'no-requeue',
  SBATCH_OPEN_MODE: 'open-mode',
  SBATCH_OUTPUT: 'output',
  SBATCH_REQUEUE: 'requeue',
  SBATCH_WAIT: 'wait',
};
const FLAG_VARIABLES = /_(IGNORE_PBS|NO_KILL|REQUEUE|WAIT)$/;

export interface Setting extends Option {
  /** The submitter's variable that gives it. Its value is then as secret as the rest of the environment. */
  readonly variable?: string;
}

/** What sbatch would make of a script, its options and the submitter's variables. */
export class Settings {
  /** A later one overrides an earlier one. */
  readonly all: readonly Setting[];

  constructor({ script, options }: { script: string; options: readonly string[] }, variables: Environment = {}) {
    const fromVariables = Object.entries(OPTION_VARIABLES).flatMap(([variable, name]) => {
      const value = variables[variable];
      const isOff = value === undefined || (FLAG_VARIABLES.test(variable) && !/^(|yes|set|0*[1-9]\d*)$/i.test(value));
      return isOff ? [] : [{ name, value, words: [], line: undefined, variable }];
    });
    this.all = [...readDirectives(script), ...fromVariables, ...readOptions(options)];
  }

  /** The one in force among options that override each other. */
  last(...names: string[]): Setting | undefined {
    return this.all.findLast(({ name }) => names.includes(name));
  }

  value(name: string): string | undefined {
    return this.last(name)?.value;
  }

  /** Whether the job gets only some of sbatch's own variables. */
  get limitsExport(): boolean {
    return this.last('export-file') !== undefined || !/(^|,)ALL(,|$)/i.test(this.value('export') ?? 'ALL');
  }

  /** Whether `--export` can take more names and otherwise mean the same. */
  get exportsByName(): boolean {
    return this.limitsExport && !this.last('export-file') && this.value('export')?.toUpperCase() !== 'NIL';
  }
}
