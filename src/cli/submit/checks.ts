import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, parse } from 'node:path';
import { type Fault, faultIn } from '../../adapters/slurm/faults.js';
import { habitFaults } from '../../adapters/slurm/habits.js';
import { splitRunId } from '../../adapters/slurm/names.js';
import { type OutputPatterns, outputPatterns } from '../../adapters/slurm/output.js';
import { protocolFaults } from '../../adapters/slurm/work.js';
import type { JobId } from '../../core/objects.js';
import type { Problem } from '../../text/error.js';
import { requeuesInCalledFiles } from './called-files.js';
import type { Draft } from './draft.js';
import { covers } from './plan.js';

/** All that is wrong with a job and can be told without asking Slurm. */
export function problemsOf(draft: Draft, force = false): Problem[] {
  const { work, settings } = draft;
  return [
    ...protocolFaults(work, settings),
    ...habitFaults(work, settings),
    ...missingFolders(draft),
    ...brokenSingleton(draft),
    ...lateRequeue(draft),
    ...selfSubmits(draft),
    // A file that is named may never be run.
    ...(force ? [] : requeuesInCalledFiles(draft)),
  ]
    .sort((one, other) => (one.line ?? 0) - (other.line ?? 0))
    .map(draft.locate);
}

export function outputOf({ spec, work, settings }: Draft): OutputPatterns {
  return outputPatterns(work.directory, settings, settings.value('job-name') ?? spec.id);
}

/** The jobs that `--dependency` names, by Slurm's ids. */
export function dependenciesOf({ settings }: Draft): string[] {
  return [...(settings.value('dependency') ?? '').matchAll(/(?<=^|[:,?])\d+/g)].map(([id]) => id);
}

/** A later submission of the job depended on would have another id. */
export function dependencyProblem({ settings, locate }: Draft, id: string, job: JobId): Problem[] {
  const setting = settings.last('dependency');
  const objection =
    `${id} is only one submission of job ${job}, and Slurm would not follow it to the next; ` +
    `take it out, and run \`dispatch wait ${job} && dispatch submit …\``;
  return setting ? [locate(faultIn(setting, objection))] : [];
}

/** Slurm would fail the job with no output to say why. A folder that cannot be made from here may be on the nodes. */
function missingFolders(draft: Draft): Fault[] {
  const patterns = outputOf(draft);
  return (['output', 'error'] as const).flatMap((stream) => {
    const setting = draft.settings.last(stream);
    const folder = dirname(patterns[stream]);
    if (!setting || /[%\\]/.test(folder) || !canBeMade(folder)) return [];
    const expands = /[$~]/.test(setting.value ?? '') ? ' (sbatch expands neither ~ nor $)' : '';
    const which = setting.variable ? 'its folder' : `the folder ${folder}`;
    return [faultIn(setting, `${which} does not exist${expands}, so Slurm could not open the file; make it first`)];
  });
}

function canBeMade(folder: string): boolean {
  let parent = folder;
  while (!existsSync(parent)) parent = dirname(parent);
  try {
    accessSync(parent, constants.W_OK);
    return parent !== folder && statSync(parent).isDirectory();
  } catch {
    return false;
  }
}

/** Slurm keeps a singleton apart from jobs of its name there, which is its id. */
function brokenSingleton({ spec, settings }: Draft): Fault[] {
  const setting = settings.last('dependency');
  const name = settings.value('job-name') ?? spec.id;
  const { first } = splitRunId(spec.id);
  if (!setting?.value?.includes('singleton') || [spec.id, first].some((id) => id === name || id === parse(name).name)) {
    return [];
  }
  const objection =
    `the job's name in Slurm is its id, ${spec.id}, so it would not wait for others with its --job-name; ` +
    'make the two the same, and use a resubmit rule or `dispatch wait` for what follows';
  return [faultIn(setting, objection)];
}

/** At the time limit, Slurm ends the job before it sends SIGTERM, and an ended job's requeue bit cannot be set. */
function lateRequeue({ spec, work, settings }: Draft): Fault[] {
  const index = work.script.split('\n').findIndex((line) => /^\s*trap\s.*\s(SIG)?(TERM|15)\b/.test(line));
  const isLate = index >= 0 && /^[^#\n]*\bscontrol\s+requeue/m.test(work.script) && !settings.last('signal');
  if (!isLate || covers(spec.rules, 'timeout')) return [];
  const cause =
    'SIGTERM at the time limit comes too late for the job to requeue itself; ' +
    'submit with --resubmit-on timeout, or ask for an earlier signal with --signal=B:TERM@60';
  return [{ part: 'script', line: index + 1, cause }];
}

/** A script that checks whether it is in a job submits itself only when it is run by hand. */
function selfSubmits({ origin, work }: Draft): Fault[] {
  if (/(-[nzv] +["']?|! *["']?)\$?\{?SLURM_JOB_?ID|SLURM_JOB_?ID\S* +[!=]?= *["']{2}/.test(work.script)) return [];
  const isItself = (word: string) => /^\$\{?(0|BASH_SOURCE)\b/.test(word) || parse(word).base === parse(origin).base;
  const cause =
    'the copy that it submits would run unsupervised, while this job counted as finished; ' +
    'use `scontrol requeue $SLURM_JOB_ID` here, or take it out and submit with --resubmit-on timeout';
  return work.script.split('\n').flatMap((text, index): Fault[] => {
    const words = /^(?!\s*(?:echo|printf)\b)[^#]*(?<![\w.-])sbatch\s(.*)/.exec(text)?.[1]?.split(/[\s"';)]+/) ?? [];
    return words.some(isItself) ? [{ part: 'script', line: index + 1, cause }] : [];
  });
}
