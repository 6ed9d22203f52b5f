import type { Environment } from '../../../src/adapters/slurm/environment.js';
import type { CommandLine } from '../../../src/adapters/slurm/index.js';
import type { JobId } from '../../../src/core/objects.js';
import { SHIM_FOLDER } from './host.js';
import { Objection } from './text.js';
import { type Sample, TOKEN } from './works.js';

// No script runs here, so what would make one go wrong is looked for in the command line.

const LOCATORS = ['SLURM_CONF', 'SLURM_CONF_SERVER', 'SLURM_SACK_SOCKET', 'SLURM_JWT'];
/** What a job with no submitter's environment gets of its supervisor's. */
const BASICS = ['HOME', 'USER', 'LOGNAME', 'SHELL', 'LANG', 'TZ', 'LD_LIBRARY_PATH'];
const CLIENTS_OWN = [...LOCATORS, 'SLURM_TIME_FORMAT', 'SQUEUE_FORMAT2'];

/** For every client but sbatch. */
export function inspectEnvironment({ program, environment }: CommandLine): void {
  for (const name in environment) {
    if (/^S(LURM|QUEUE|CANCEL|CONTROL)_/.test(name) && !CLIENTS_OWN.includes(name)) {
      throw new Objection(`${program} was run with ${name}, which steers it`);
    }
  }
  const { TZ, LC_ALL, SLURM_TIME_FORMAT, SLURM_CONF } = environment;
  if (TZ !== 'UTC0' || LC_ALL !== 'C' || SLURM_TIME_FORMAT !== '%s' || SLURM_CONF === undefined) {
    throw new Objection(`${program} was not run in UTC and the C locale, with times in seconds and its SLURM_CONF`);
  }
}

export interface Submit {
  readonly line: CommandLine;
  readonly options: readonly string[];
  readonly script: string;
  readonly arguments: readonly string[];
  readonly job: JobId;
  readonly submission: number;
}

/** Rightly so if the job has just ended, which erases its secret. Such an object must never be opened. */
export function lacksSecret({ environment }: CommandLine, { secret }: Sample): boolean {
  return secret !== undefined && environment.TOKEN === undefined;
}

/** Throws `Objection` unless the job would run as its sample says, as one gated object. */
export function inspectSubmit(submit: Submit, sample: Sample, supervisor: Environment, hasRun: boolean): void {
  const { line, options } = submit;
  const { work } = sample;
  const has = (word: string) => options.includes(word);
  const dependency = sample.laterDependency !== undefined && hasRun ? [`--dependency=${sample.laterDependency}`] : [];
  const needs: Needs = {
    'a gate': has('--hold'),
    'a clear requeue bit': has('--no-requeue') && !has('--requeue'),
    'output that is appended': has('--open-mode=append'),
    'no array from a #PBS line': has('--ignore-pbs'),
    "the job's options": `\0${options.join('\0')}\0`.includes(
      (sample.options ?? []).map((word) => `\0${word}`).join(''),
    ),
    'a dependency that can still be met':
      `${options.filter((word) => word.startsWith('--dependency'))}` === `${dependency}`,
    "the job's directory": line.directory === work.directory,
    "the job's arguments": submit.arguments.join('\0') === (work.arguments ?? []).join('\0'),
    'no secret among its arguments': !line.arguments.some((word) => word.includes(TOKEN)),
    ...needsOfScript(submit, sample, lacksSecret(line, sample)),
    ...needsOfVariables(submit, sample, supervisor),
  };
  const lacking = Object.keys(needs).find(
    (need) => !needs[need] && !(lacksSecret(line, sample) && need === "the job's options"),
  );
  if (lacking) throw new Objection(`sbatch was not given ${lacking}`);
}

type Needs = Readonly<Record<string, boolean>>;

function needsOfScript({ script, job, submission }: Submit, sample: Sample, isWithoutSecret: boolean): Needs {
  const written = sample.work.script.replace('\uFEFF', '').split(/\r\n|\r|\n/);
  const lines = script.split('\n');
  const at = (sample.prelude ?? 0) - 1;
  const [, prelude = '', first] = /^\{ (.*); \} 2>\/dev\/null; (.*)$/.exec(lines[at] ?? '') ?? [];
  const says = (command: string) => at < 0 || `; ${prelude}; `.includes(`; ${command}; `);
  const name = (sample.name ?? job).replaceAll("'", "'\\''");
  const leadPath = `case $PATH in '${SHIM_FOLDER}':*) ;; *) export PATH='${SHIM_FOLDER}':$PATH;; esac`;
  return {
    "the job's lines": (at < 0 ? script : lines.with(at, `${first}`).join('\n')) === written.join('\n'),
    'a script that knows its job':
      says(`export DISPATCH_JOB='${job}'`) && says(`export DISPATCH_SUBMISSION='${submission}'`),
    'a script that knows its name': isWithoutSecret || says(`export SLURM_JOB_NAME='${name}'`),
    'a script that keeps the stand-in for scontrol first':
      says(leadPath) &&
      says(`scontrol() ( ${leadPath}; exec scontrol "$@" )`) &&
      (at < 0 || /trap '.*case.*' DEBUG/.test(prelude)),
    'a script whose tasks get the PATH':
      isWithoutSecret || prelude.includes('SLURM_EXPORT_ENV,PATH') === (sample.exports !== undefined),
  };
}

function needsOfVariables({ line, options, job, submission }: Submit, sample: Sample, supervisor: Environment): Needs {
  const variables = line.environment;
  const isWithoutSecret = lacksSecret(line, sample);
  const secret = isWithoutSecret ? undefined : sample.secret;
  const own = { ...sample.work.environment, DISPATCH_JOB: job, DISPATCH_SUBMISSION: `${submission}` };
  const exported = options.findLast((word) => word.startsWith('--export='))?.slice(9) ?? variables.SBATCH_EXPORT;
  const wanted: Record<string, string | undefined> = {
    ...(secret
      ? { ...secret, ...sample.variables }
      : Object.fromEntries(BASICS.map((name) => [name, supervisor[name]]))),
    ...own,
    SBATCH_EXPORT: variables.SBATCH_EXPORT,
    SLURM_RESTART_COUNT: submission > 1 ? `${submission - 1}` : undefined,
    PATH: `${SHIM_FOLDER}:${(secret ?? supervisor).PATH ?? '/usr/local/bin:/usr/bin:/bin'}`,
  };
  for (const name of LOCATORS) wanted[name] = supervisor[name];
  const wrong = [...Object.keys(wanted), ...Object.keys(variables)].find((name) => variables[name] !== wanted[name]);
  return {
    [`the job's own value of ${wrong}, or none`]: wrong === undefined,
    'its variables among those exported':
      isWithoutSecret ||
      !sample.exports ||
      `${exported?.split(',').sort()}` === `${[...Object.keys(own), ...sample.exports].sort()}`,
  };
}
