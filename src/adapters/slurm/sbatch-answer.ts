import { BusyError, RefusedError, UnavailableError } from '../../core/errors.js';
import { type Duration, SECOND } from '../../core/time.js';
import { complaintOf, type Output } from './client.js';
import { type Environment, withoutValues } from './environment.js';

/** sbatch says this when the queue is full, sleeps, and then tries again for two minutes. */
export const RETRYING = /(sleeping and|temporarily disabled,) retrying/;
const FIRST_RETRY: Duration = SECOND;

/** No job was made, and the cause can go away with no change to the job. */
const PASSING = anyOf(
  /Submit\w*Limit|MaxSubmit|MaxJobCount limit|jobs per hour limit|Rate limit exceeded|System submissions disabled/,
  /Resource temporarily unavailable|Unable to create job record|Job creation temporarily disabled/,
  /Required (partition|node) not available|Requested partition configuration not available now|Partition in DOWN state/,
  /Requested nodes are busy|Required ports are in use|Licenses currently unavailable|reservation not usable now/,
  /maintenance reservation|I\/O error writing script|controller (is )?in standby mode/,
  // Nothing reached the controller.
  /\(connect failure\)|Could not establish a configuration source|Munge encode failed/,
  /Unable to process configuration file/,
);
/** Said of a job that no node could ever run, but also while its nodes are being reconfigured. */
const NO_SUCH_NODES = /Requested node configuration is not available/;
const OWN_COMPLAINT = /^(\/.*\/)?sbatch: /m;
const SENT = /(?:Batch job submission failed|allocation failure): (.*)/;
/** The controller's own verdicts. Any other failure of a request that was sent leaves it unknown. */
const VERDICT = anyOf(
  /^Invalid (?!authentication|Protocol)|(specification|request) invalid$|^Duplicate generic resource/,
  /^Requested |^Job violates |^Job dependency problem|^Circular job dependency|^User's group not permitted/,
  /^Access(\/permission)? denied|^Burst Buffer (permission|resource)|^Job --batch option|^Job size specification/,
  /^More processors requested|^Memory (specification|required)|^Time limit specification|^Requires more ports/,
  /^No partition specified|too long$|^Job script not specified|^Unspecified error|^Multiple (partition|KNL)/,
  /^Cannot request more threads|^Environment is missing|^Job cannot be submitted without|^RestrictedCoresPerGPU/,
);
/** With `--parsable`, or from a site's wrapper that prints sbatch's usual words. */
const JOB_ID = /^(?:Submitted batch job (\d+)\b.*|(\d+)(?:;\S+)?)$/gm;
/** What `--verbose` prints of the options, `--export` among them. */
const LISTED_OPTIONS = /^sbatch: defined options\n[\s\S]*?^sbatch: end of defined options\n/gm;

/** The id of the job that sbatch made. Throws `RefusedError` or `BusyError` only if it certainly made none. */
export function idFrom(output: Output, secrets?: Environment): string {
  const { status, stdout, stderr, took } = output;
  const id = [...stdout.matchAll(JOB_ID)].map(([, spelt, bare]) => spelt ?? bare).at(-1);
  if (status === 0 && id !== undefined) return id;
  if (status === 0) {
    throw new UnavailableError(`sbatch printed no job id: ${JSON.stringify(withoutValues(stdout, secrets))}`);
  }
  const said = wordsOf(output);
  const words = withoutValues(said, secrets);
  if (status === undefined) {
    throw RETRYING.test(stderr) && took < FIRST_RETRY ? new BusyError(words) : new UnavailableError(words);
  }
  if (id !== undefined) throw new UnavailableError(words);
  if (PASSING.test(said) || NO_SUCH_NODES.test(said)) throw new BusyError(words);
  const failure = SENT.exec(`${stderr}\n${stdout}`)?.[1];
  // A site's filter has words of its own, which it prints in place of an id.
  const isRefused = failure === undefined ? stdout.trim() !== '' || OWN_COMPLAINT.test(stderr) : VERDICT.test(failure);
  throw isRefused ? new RefusedError(words) : new UnavailableError(words);
}

/** What `sbatch --test-only` has against a job. A doubt may pass, or says nothing of the job. */
export function objectionFrom(
  output: Output,
  secrets?: Environment,
): { readonly isDoubt: boolean; readonly words: string } | undefined {
  if (output.status === 0) return undefined;
  const words = wordsOf(output);
  const failure = SENT.exec(output.stderr)?.[1];
  const isJudged = output.status !== undefined && (failure === undefined || VERDICT.test(failure));
  // Only the test's own answer tells an impossible job from one whose nodes are away for a moment.
  const mayPass = PASSING.test(words) || (NO_SUCH_NODES.test(words) && !words.includes('allocation failure'));
  return { isDoubt: mayPass || !isJudged, words: withoutValues(words, secrets) };
}

function wordsOf(output: Output): string {
  const stderr = `${output.stderr.replace(LISTED_OPTIONS, '').trim()}\n${output.stdout.trim()}`;
  return complaintOf('sbatch', { ...output, stderr });
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}
