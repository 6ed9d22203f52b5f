import { parse } from 'node:path';
import type { Fault } from '../../adapters/slurm/faults.js';
import { Settings } from '../../adapters/slurm/settings.js';
import { type FullWork, workOf } from '../../adapters/slurm/work.js';
import type { JobId } from '../../core/objects.js';
import { headerFor, type JobSpec, type Policy } from '../../core/record/header.js';
import { type Problem, refuse } from '../../text/error.js';
import { readText } from '../../text/files.js';
import { asksForRequeue, type PlanFlags, rulesOfFlags, withRequeueRules } from './plan.js';
import type { PassedOn } from './words.js';

/** A job as its file gives it. */
export interface Source {
  readonly spec: Omit<JobSpec, 'work'>;
  readonly work: FullWork;
  /** Where the user can mend a fault. */
  locate(fault: Fault): Problem;
}

/** A job that is yet to be checked and recorded. */
export interface Draft extends Source {
  /** Its file, or the job that it runs again. */
  readonly origin: string;
  readonly settings: Settings;
  /** The submitter's. */
  readonly variables: Record<string, string>;
  /** As under plain sbatch, the site's `JobRequeue` says whether it recovers. */
  readonly followsSite: boolean;
}

export interface DraftFlags extends PlanFlags, PassedOn, Pick<Policy, 'checkpoint'> {
  readonly id?: JobId;
  readonly name?: string;
}

/** The job in a job file or a batch script, with what the flags and the submitter's variables add. */
export async function readDraft(file: string, flags: DraftFlags, variables: Record<string, string>): Promise<Draft> {
  const text = readText(file);
  const isScript = looksLikeScript(file, text);
  const source = isScript ? scriptSource(file, text) : (await import('./job-file.js')).parseJobFile(text, file);
  const { spec, locate } = source;
  const options = [...source.work.options, ...flags.sbatch];
  const given = new Settings({ ...source.work, options }, variables);
  const jobName = given.value('job-name');
  // sbatch names a job after its script's file, which `%x` and $SLURM_JOB_NAME then show.
  if (isScript && jobName === undefined) options.unshift(`--job-name=${parse(file).base}`);
  const words = flags.afterDashes.length > 0 ? flags.afterDashes : source.work.arguments;
  const work = workOf({ ...source.work, options, arguments: words });
  const id = flags.id ?? (isScript ? idFrom(jobName ?? parse(file).name, file) : spec.id);
  const rules = [...rulesOfFlags(flags), ...(spec.rules ?? [])];
  const requeues = spec.rules?.length === 0 ? false : asksForRequeue(given);
  const { name = spec.name, checkpoint = spec.checkpoint } = flags;
  const draft = {
    origin: file,
    spec: { ...spec, id, name, checkpoint, rules: requeues ? withRequeueRules(rules) : rules },
    work,
    locate,
    settings: new Settings(work, variables),
    variables,
    followsSite: isScript && requeues === undefined,
  };
  headerFor({ id }, { callBound: 0 }, 0);
  return draft;
}

function looksLikeScript(file: string, text: string): boolean {
  if (/\.(ya?ml|json)$/i.test(file)) return false;
  if (/^["']?script["']?\s*:/im.test(text) && !/\.(sh|bash|sbatch|slurm)$/i.test(file)) return false;
  return /^\s*#!|^#SBATCH/m.test(text) || /\.(sh|bash|sbatch|slurm|py)$/i.test(file);
}

function scriptSource(file: string, script: string): Source {
  return {
    spec: { id: '' },
    work: workOf({ script, directory: process.cwd() }),
    locate: ({ line, cause }) => ({ file, at: line === undefined ? undefined : { line, column: 1 }, cause }),
  };
}

/** A name in Slurm can be any text. */
function idFrom(name: string, file: string): JobId {
  const id = name.replace(/[^\w.-]+/g, '-').replace(/^[._-]+|-+$/g, '');
  return id.slice(0, 100) || refuse(file, `no job id can be made of ${JSON.stringify(name)}; give one with --id`);
}
