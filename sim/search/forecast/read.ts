import { dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { sourceOf } from '../../../src/cli/submit/job-file.js';
import { InvalidSpecError } from '../../../src/core/errors.js';
import { isMapping } from '../../../src/core/mapping.js';
import { headerFor } from '../../../src/core/record/header.js';
import { normalizeWord, quote } from '../../../src/core/words.js';
import { InputError, type Problem, refuse } from '../../../src/text/error.js';
import { readText } from '../../../src/text/files.js';
import { type Input, parseInput } from '../../../src/text/read.js';
import { JOB_ID, settingsOf } from '../../drivers/machines/create.js';
import type { ForecastPlan } from '../../story/forecast-plan.js';
import type { PlanSource } from './forecast.js';
import { type JobDraft, jobOnSlurm } from './sbatch.js';
import { forecastFile, jobAlone, jobAtTheTop, plainPlan } from './schema.js';

/** A plan whose job may yet lack its `runs`. */
type Words = Omit<ForecastPlan, 'job'> & { readonly job?: JobDraft['job'] };

interface PlanDraft extends Omit<JobDraft, 'job'> {
  readonly words: Words;
  readonly set: readonly string[];
}

/** One value for one key, as `key=value` and as part of a plan. */
interface Change {
  readonly text: string;
  readonly words: Words;
}

const MOST_PLANS = 100;

/**
 * The plans of some files: of each, one for every choice of the values in `set`, whose items are like `job.savesEvery=30m,1h`.
 * Throws an `InputError` with the problems of all the files.
 */
export function readPlans(files: readonly string[], set: readonly string[] = []): PlanSource[] {
  const changes = set.map(changesOf);
  const keys = changes.map(([first]) => normalizeWord(first?.text.split('=')[0] ?? ''));
  const twice = set.find((_, index) => keys.indexOf(keys[index] ?? '') < index);
  if (twice) refuse(`--set ${twice}`, 'that key is set twice; to compare values, put commas between them');
  const count = changes.reduce((product, values) => product * values.length, files.length);
  if (count > MOST_PLANS) refuse(set.length > 0 ? '--set' : 'the files', `${count} plans are more than ${MOST_PLANS}`);
  const problems: Problem[] = [];
  const sources = files.flatMap((file) => {
    try {
      return changes
        .reduce(
          (drafts, values) => drafts.flatMap((draft) => values.map((each) => changed(draft, each))),
          [draftOf(file)],
        )
        .map((draft) => finished(draft, file));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems);
      return [];
    }
  });
  if (problems.length > 0) throw new InputError(problems);
  return sources;
}

function textOf(file: string): string {
  const written = readText(file);
  if (written.startsWith('#!'))
    refuse(file, 'is a batch script; name it in a forecast file, as in job: { script: train.sbatch, runs: 30d }');
  return written;
}

function draftOf(file: string): PlanDraft {
  const written = textOf(file);
  const { value: raw } = parseInput(written, file, z.unknown());
  const keys = isMapping(raw) ? Object.keys(raw).map(normalizeWord) : [];
  if (!keys.includes('job') && (keys.includes('script') || keys.includes('runs'))) {
    const { value, placeOf } = parseInput(written, file, jobAtTheTop);
    const { name, about, world, every, lasts, person, giveUpAfter, ...own } = value;
    const { job, ...rest } = jobOf({ value: own, placeOf }, written, file);
    return { ...rest, set: [], words: { name, about, job, world, every, lasts, person, giveUpAfter } };
  }
  const { value, placeOf } = parseInput(written, file, forecastFile);
  const { job: { file: named, ...own } = {}, $schema: _, ...words } = value;
  const here = jobOf({ value: own, placeOf: (path) => placeOf(['job', ...path]) }, written, file);
  if (named !== undefined && own.script !== undefined)
    refuse(file, 'job: has both a file and a script; keep one', placeOf(['job', 'file']));
  const { job, ...rest } = named === undefined ? here : overlaid(jobInFile(named, file), here);
  return { ...rest, set: [], words: { ...words, job } };
}

function jobInFile(named: string, beside: string): JobDraft {
  const file = isAbsolute(named) ? named : join(dirname(beside), named);
  const written = textOf(file);
  return jobOf(parseInput(written, file, jobAlone), written, file);
}

function jobOf({ value, placeOf }: Input<z.output<typeof jobAlone>>, written: string, file: string): JobDraft {
  const { id, name, supersedes, script, arguments: words, directory, sbatch, environment, ...job } = value;
  const unused = Object.entries({ id, name, supersedes, arguments: words, directory, environment });
  const own = { job, doubts: {}, ignored: unused.flatMap(([key, given]) => (given === undefined ? [] : [key])) };
  if (script === undefined && sbatch !== undefined)
    refuse(file, 'sbatch: needs the script beside it; or else give nodes and timeLimit', placeOf(['sbatch']));
  if (script === undefined) return own;
  // A forecast runs nothing, so the job's directory need not be on this machine.
  const source = sourceOf({ value: { id: JOB_ID, script, sbatch, rules: job.rules }, placeOf }, written, file);
  const { rules: _, ...others } = job;
  return overlaid(jobOnSlurm(source), { ...own, job: others });
}

function overlaid(under: JobDraft, over: JobDraft): JobDraft {
  const doubts = Object.entries(under.doubts).filter(([key]) => !(key in over.job));
  return {
    job: { ...under.job, ...over.job },
    doubts: Object.fromEntries(doubts),
    ignored: [...under.ignored, ...over.ignored],
  };
}

function changesOf(given: string): Change[] {
  const source = `--set ${given}`;
  const [, key, list] = /^\s*([\w.-]+)\s*=\s*(\S.*)$/s.exec(given) ?? [];
  if (!key || !list) refuse(source, 'write a key and its values, as in job.savesEvery=30m,1h');
  const { value, placeOf } = parseInput(`[${list}]`, source, z.array(z.unknown()));
  if (value.length > 1 && /\d,\d{3}\b/.test(list))
    refuse(source, `${quote(list)} may be one number; put a space after the comma`);
  return value.map((each, index) => {
    const { data, error } = plainPlan.safeParse(key.split('.').reduceRight((inner, name) => ({ [name]: inner }), each));
    if (error) throw new InputError(error.issues.map(({ message }) => ({ file: source, cause: message })));
    return { text: `${key}=${placeOf([index]).text}`, words: data };
  });
}

function changed({ words, set, ...rest }: PlanDraft, change: Change): PlanDraft {
  const before: Record<string, unknown> = words;
  const merged = Object.entries(change.words).map(([key, value]) => {
    const old = before[key];
    return [key, isMapping(value) && isMapping(old) ? { ...old, ...value } : value];
  });
  const { doubts } = overlaid({ ...rest, job: {} }, { job: change.words.job ?? {}, doubts: {}, ignored: [] });
  return { ...rest, doubts, set: [...set, change.text], words: { ...words, ...Object.fromEntries(merged) } };
}

function finished({ words, set, doubts, ignored }: PlanDraft, file: string): PlanSource {
  const problem = problemWith(words);
  if (problem) refuse(file, problem);
  const unused = ignored.length > 0 ? [`of the job file, a forecast ignores ${ignored.join(', ')}`] : [];
  return { plan: words as ForecastPlan, file, set, notes: [...Object.values(doubts), ...unused] };
}

/** What is wrong with a plan whose words are each right. */
export function problemWith({ job = {}, world = {} }: Words): string | undefined {
  if (job.runs === undefined) return 'the job needs runs, the work that it has to do, as in runs: 30d';
  const settings = settingsOf(world);
  if (settings.skew.length > settings.supervisors) return 'world.skew: has more clocks than there are supervisors';
  try {
    headerFor({ id: JOB_ID, ...job }, settings, 0);
    return undefined;
  } catch (error) {
    if (error instanceof InvalidSpecError) return error.message;
    throw error;
  }
}
