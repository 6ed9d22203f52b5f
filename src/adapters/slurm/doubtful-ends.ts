import { resolve } from 'node:path';
import type { SchedulerObject } from '../../core/objects.js';
import type { Json } from '../../core/record/header.js';
import { isExitReported } from './classify.js';
import type { Host } from './host.js';
import { outputOptionsIn } from './invocation.js';
import { jobOf } from './marks.js';
import { outputPatterns, pathOf, withName } from './output.js';
import type { Row } from './rows.js';
import { Settings } from './settings.js';
import { workOf } from './work.js';

/** The lines that are looked for come just before the end. */
const TAIL = 16 * 1024;
const WAY_OUT = 'call scontrol with no folder and with the PATH that the job was given';

/**
 * A job that goes round the stand-in for scontrol is refused its requeue, and may then exit 0 with its work unfinished.
 * The controller keeps no trace of that, but scontrol's complaint is in the job's output.
 */
export async function withRefusedRequeue(object: SchedulerObject, row: Row, host: Host): Promise<SchedulerObject> {
  const refusal = new RegExp(`presently disabled for job ${row.JobID}\\b`);
  if (!(await outputHas(refusal, object, row, host))) return object;
  if (object.restarts === 0) {
    return { ...object, cause: 'failed', reason: `it exited after Slurm had refused to requeue it; ${WAY_OUT}` };
  }
  const reason = `it exited with 0, but Slurm refused to requeue this run of it or an earlier one; ${WAY_OUT}`;
  return { ...object, cause: 'lost', reason };
}

/** Slurm shows a job whose Prolog failed just as it shows one that was cancelled before its node reported an exit. */
export function looksLikeFailedProlog({ cause, nodes }: SchedulerObject, row: Row): boolean {
  return cause === 'killed' && nodes.length > 0 && !isExitReported(row);
}

/** A node writes of a cancel in the output of a script that has begun. Without that line, only a person can tell. */
export async function withFailedProlog(object: SchedulerObject, row: Row, host: Host): Promise<SchedulerObject> {
  const cancel = new RegExp(`\\*\\*\\* JOB ${row.JobID} ON \\S+ CANCELLED AT \\S+ (?!DUE TO JOB REQUEUE)`);
  if (await outputHas(cancel, object, row, host)) return object;
  const reason = 'either a Prolog failed and it never ran, or somebody cancelled it: Slurm shows both alike';
  return { ...object, cause: 'lost', reason };
}

/** Accounting does not say where a job's output is, but its work and its command line do. */
export function withOutputOf(given: Json | undefined, row: Row): Row {
  if (given === undefined) return row;
  const work = workOf(given);
  const settings = new Settings({ ...work, options: [...work.options, ...outputOptionsIn(row.Comment)] });
  const { output, error } = outputPatterns(work.directory, settings, settings.value('job-name') ?? jobOf(row));
  return { ...row, WorkDir: work.directory, STDOUT: output, STDERR: error };
}

async function outputHas(line: RegExp, { nodes }: SchedulerObject, row: Row, host: Host): Promise<boolean> {
  if (row.WorkDir === '') return false;
  const tailOf = async (pattern: string) => {
    const fields = { id: row.JobID, user: host.userName(), node: nodes[0] ?? '' };
    return host.tailOf(resolve(row.WorkDir, pathOf(withName(pattern, jobOf(row)), fields)), TAIL);
  };
  const output = isGiven(row.STDOUT) ? row.STDOUT : 'slurm-%j.out';
  const patterns = new Set([output, isGiven(row.STDERR) ? row.STDERR : output]);
  const tails = await Promise.all([...patterns].map((pattern) => tailOf(pattern).catch(() => '')));
  return tails.some((tail) => line.test(tail));
}

function isGiven(path: string): boolean {
  return !['', 'N/A', '(null)'].includes(path);
}
