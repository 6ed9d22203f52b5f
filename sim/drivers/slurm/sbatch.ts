import { posix } from 'node:path';
import type { CommandLine, CommandOutput } from '../../../src/adapters/slurm/index.js';
import type { Landing } from '../stack/stack.js';
import type { Controller } from './controller.js';
import type { Submitted } from './entry.js';
import { lacksSecret, type Submit } from './inspection.js';
import { type SlurmSite, USER, wordingOf } from './sites.js';
import { failed, Objection, printed, TIMED_OUT } from './text.js';
import { sampleOf } from './works.js';

const FAILED = 'sbatch: error: Batch job submission failed:';
export const LISTED_VALUE = 'hush-of-an-option';
/** After this, sbatch sleeps and tries again. */
export const QUEUE_FULL = 'sbatch: error: Slurm temporarily unable to accept job, sleeping and retrying';
const POLICY = `${FAILED} Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)`;

/** No job was made, and the cause can pass. */
const PASSING = [
  `sbatch: error: QOSMaxSubmitJobPerUserLimit\n${POLICY}`,
  QUEUE_FULL,
  ...[
    ...['Unable to contact slurm controller (connect failure)', 'System submissions disabled', 'Rate limit exceeded'],
    ...['MaxJobCount limit reached', 'Reached jobs per hour limit', 'Requested nodes are busy'],
    ...['Requested partition configuration not available now', 'Required partition not available (inactive or drain)'],
    ...['Requested node configuration is not available', 'I/O error writing script/environment to file'],
    'Resource temporarily unavailable',
  ].map((words) => `${FAILED} ${words}`),
  'sbatch: fatal: Unable to process configuration file',
  'sbatch: error: Munge encode failed: Failed to access "/run/munge/munge.socket.2": No such file or directory',
];
const LASTING = [
  `sbatch: error: invalid partition specified: none\n${FAILED} Invalid partition name specified`,
  `sbatch: error: QOSMaxWallDurationPerJobLimit\n${POLICY}`,
  ...[
    ...['CPU count specification invalid', 'Task count specification invalid', 'Burst Buffer request invalid'],
    ...[
      'Circular job dependency',
      'Job dependency problem',
      'Invalid account or account/partition combination specified',
    ],
    ...['Pathname of a file, directory or other parameter too long', 'Access/permission denied', 'Unspecified error'],
    ...['More processors requested than permitted', 'Requested time limit is invalid (missing or exceeds some limit)'],
  ].map((words) => `${FAILED} ${words}`),
  "sbatch: unrecognized option '--bogus'",
  '/usr/bin/sbatch: error: Invalid --time specification',
];
/** The reply was lost or could not be read, so the job may have been made. The last three are a site's wrapper's. */
export const UNHEARD: readonly CommandOutput[] = [
  ...[TIMED_OUT, 'Invalid authentication credential', 'Zero Bytes were transmitted or received'].map(unheard),
  ...['Unexpected message received', 'Invalid Protocol Version'].map(unheard),
  printed('Your job is on its way\n'),
  { ...failed('the hook after the submit failed'), stdout: '99\n' },
  failed('Traceback (most recent call last)'),
];

function unheard(words: string): CommandOutput {
  return failed(`${FAILED} ${words}`);
}

export interface Request extends Submit {
  readonly attempt: number;
  readonly created: string;
}

/** What the client makes of its line, before it sends anything. */
export function readSbatch(line: CommandLine, files: ReadonlyMap<string, string>): Request {
  const dashes = line.arguments.indexOf('--');
  const [options, [path = '', ...words]] = [line.arguments.slice(0, dashes), line.arguments.slice(dashes + 1)];
  const script = files.get(path);
  if (dashes < 0 || script === undefined) throw new Objection('sbatch was not given the file of a script');
  const mark = /^dispatch:[0-9a-f]{16}:(\d+):(\d+):(\d+),job=([^;]+);$/.exec(optionIn(options, 'comment') ?? '');
  const [, submission, attempt, created = '', job] = mark ?? [];
  if (job === undefined || optionIn(options, 'job-name') !== job) {
    throw new Objection("sbatch was not given a mark as its comment, and the mark's job as its name");
  }
  return {
    line,
    options,
    script,
    arguments: words,
    job,
    submission: Number(submission),
    attempt: Number(attempt),
    created,
  };
}

export function sbatch(request: Request, controller: Controller, landing: Landing): CommandOutput {
  const { job, submission, attempt, created, options } = request;
  const { site, cluster } = controller;
  const id = controller.nextId();
  const ref = `${id}/${submission}.${attempt}@${created}`;
  const { kind } = landing.apply(job, { kind: 'start', submission, attempt, ref });
  const truth = cluster.schedulerOf(job).find(ref);
  if (kind !== 'started' || !truth) return refusalOf(kind === 'busy', request, controller);
  const entry = controller.add(id, job, ref, submittedBy(request, site), truth);
  entry.lacksSecret = lacksSecret(request.line, sampleOf(cluster));
  const answer = options.includes('--parsable') ? `${id}` : `Submitted batch job ${id}`;
  const answers = {
    plain: answer,
    banner: `Project 2024 has used\n87\nof its 100 node hours\n${answer}`,
    words: `Submitted batch job ${id} on cluster cluster`,
    suffix: `${answer};cluster`,
  };
  return { ...printed(`${answers[site.sbatch]}\n`), stderr: site.sbatch === 'banner' ? 'sbatch: lua: time set\n' : '' };
}

function refusalOf(canPass: boolean, { line }: Request, controller: Controller): CommandOutput {
  const { site } = controller;
  const turn = controller.refusals++;
  // A site's own sbatch has words of its own, in which it may quote the environment.
  if (!canPass && site.sbatch === 'words')
    return { ...printed(`no project for ${line.environment.TOKEN ?? USER.name}\n`), status: 1 };
  const words = wordingOf(site, canPass ? PASSING : LASTING, turn);
  // Under --verbose it lists its options first, and the values of --export with them.
  const listed = `sbatch: defined options\nsbatch: export : A=${LISTED_VALUE}\nsbatch: end of defined options\n`;
  return failed(site.sbatch === 'banner' && words !== QUEUE_FULL ? listed + words : words);
}

function submittedBy({ line, options, script, job }: Request, { pbsPlugin }: SlurmSite): Submitted {
  // The command line overrides the script.
  const setting = (name: string) =>
    optionIn(options, name) ?? new RegExp(`^#SBATCH.* --${name}=(\\S+)`, 'm').exec(script)?.[1];
  const directory = posix.resolve(line.directory ?? '/', setting('chdir') ?? '.');
  const [output, error] = ['output', 'error'].map(setting).map((path) => path && posix.resolve(directory, path));
  return {
    ...{ user: USER.id, name: job, directory, output, error },
    comment: `${optionIn(options, 'comment')}${pbsPlugin ? `,stdout=${output ?? directory}` : ''}`,
    command: line.arguments.slice(options.length + 1),
    line: ['sbatch', ...line.arguments].join(' '),
  };
}

export function optionIn(options: readonly string[], name: string): string | undefined {
  return options.findLast((word) => word.startsWith(`--${name}=`))?.slice(name.length + 3);
}
