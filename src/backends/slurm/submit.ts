import { stat } from 'node:fs/promises';
import { BusyError, InvalidSpecError, RefusedError, UnavailableError } from '../../errors.js';
import type { DeadlineOptions } from '../../ports.js';
import type { Header } from '../../record/header.js';
import { type Duration, SECOND } from '../../time.js';
import { type Client, complaintOf, NotSentError, type Output } from './client.js';
import type { Environment } from './environment.js';
import { commentOf, type Mark } from './marks.js';
import { checkWork } from './work.js';

/** sbatch says this when the queue is full, sleeps, and then tries again for two minutes. */
const RETRYING = /(sleeping and|temporarily disabled,) retrying/;
const FIRST_RETRY: Duration = SECOND;

const WORTH_RETRYING = anyOf(
  /Submit\w*Limit|MaxSubmit/,
  /Resource temporarily unavailable|Unable to create job record|Job creation temporarily disabled/,
  /Required partition not available/,
  // Nothing reached the controller.
  /\(connect failure\)|Could not establish a configuration source|Munge encode failed/,
);
const OWN_COMPLAINT = /^(\/.*\/)?sbatch: /;
const SENT = /Batch job submission failed: (.*)/;
/** The controller's own verdicts. Any other failure of a request that was sent leaves it unknown. */
const VERDICT = anyOf(
  /^Invalid (?!authentication|Protocol)/i,
  /^Requested |^Job violates |^Job dependency problem|^User's group not permitted|^Access(\/permission)? denied/,
  /^More processors requested|^Node count specification|^Memory (specification|required)|^Time limit specification/,
  /^No partition specified|too long$|^Job script not specified|^Unspecified error/,
);

/** Submits one gated object, and returns its id. */
export async function submit(
  client: Client,
  header: Header,
  mark: Mark,
  inherited: Environment,
  { signal, deadline }: DeadlineOptions,
): Promise<string> {
  try {
    const { script, directory, options, environment } = checkWork(header.work);
    await checkDirectory(directory);
    // Ours come first, where nothing can take them for its value. `checkWork` lets nothing through that undoes them.
    const ours = ['--hold', '--no-requeue', '--parsable', '--ignore-pbs', '--open-mode=append'];
    const output = await client.queue({
      program: 'sbatch',
      arguments: [...ours, `--job-name=${header.id}`, `--comment=${commentOf(mark)}`, ...options],
      input: script,
      directory,
      environment: { ...inherited, ...environment, DISPATCH_JOB: header.id, DISPATCH_SUBMISSION: `${mark.submission}` },
      killOn: RETRYING,
      signal,
      deadline,
    });
    return idFrom(output);
  } catch (error) {
    if (error instanceof InvalidSpecError) throw new RefusedError(error.message);
    throw error instanceof NotSentError ? new BusyError(error.message) : error;
  }
}

export function idFrom(output: Output): string {
  const { status, stdout, stderr, took } = output;
  const id = /^(\d+)(;\S+)?$/m.exec(stdout)?.[1];
  if (status === 0 && id !== undefined) return id;
  const complaint = complaintOf('sbatch', output);
  if (status === 0) throw new UnavailableError(`sbatch printed no job id: ${JSON.stringify(stdout)}`);
  if (status === undefined) {
    throw RETRYING.test(stderr) && took < FIRST_RETRY ? new BusyError(stderr.trim()) : new UnavailableError(complaint);
  }
  if (WORTH_RETRYING.test(stderr)) throw new BusyError(complaint);
  const failure = SENT.exec(stderr)?.[1];
  const isRefused = failure === undefined ? stdout === '' && OWN_COMPLAINT.test(stderr) : VERDICT.test(failure);
  throw isRefused ? new RefusedError(complaint) : new UnavailableError(complaint);
}

/** Slurm would run the job in /tmp instead. */
async function checkDirectory(directory: string): Promise<void> {
  const found = await stat(directory).catch(() => undefined);
  if (!found?.isDirectory()) throw new RefusedError(`the job's directory ${directory} is missing or out of reach`);
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}
