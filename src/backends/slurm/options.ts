import { InvalidSpecError } from '../../errors.js';

const NO_JOB = 'sbatch would not report a job';

/** Options that would undermine the protocol: the long name, the letter, and why. */
const FORBIDDEN: readonly (readonly [string, string | undefined, string])[] = [
  ['array', 'a', 'a job is one copy; submit a job for each task'],
  ['begin', 'b', 'the begin time carries holds'],
  ['clusters', 'M', 'the job must be on the cluster that is watched'],
  ['comment', undefined, 'the comment marks the job as ours'],
  ['external', undefined, 'Slurm would not run the script'],
  ['help', 'h', NO_JOB],
  ['job-name', 'J', "the job's id is its name in Slurm"],
  ['no-kill', 'k', 'a lost node would drop out of sight with its processes alive'],
  ['open-mode', undefined, 'output is always appended, so that a requeue loses none'],
  ['priority', undefined, 'priority 0 is the gate; use --nice'],
  ['quiet', 'Q', NO_JOB],
  ['requeue', undefined, 'Slurm would restart the job by itself; give the job a resubmit rule'],
  ['test-only', undefined, NO_JOB],
  ['uid', undefined, "the job must be the supervisor's user's"],
  ['usage', undefined, NO_JOB],
  ['version', 'V', NO_JOB],
  ['wait', 'W', 'sbatch would wait for a job that is still gated'],
  ['wrap', undefined, 'the script says what to run'],
];

/** These never take the next argument as their value. */
const LONG_FLAGS = [
  'contiguous',
  'exclusive',
  'get-user-env',
  'hold',
  'ignore-pbs',
  'nice',
  'no-requeue',
  'overcommit',
  'oversubscribe',
  'parsable',
  'propagate',
  'reboot',
  'spread-job',
  'use-min-nodes',
  'verbose',
];
const SHORT_FLAGS = 'HOsv';
const HETEROGENEOUS = 'a heterogeneous job is several jobs to Slurm';

/** Reads the arguments as sbatch does, abbreviations and bundled letters included. */
export function checkOptions(options: readonly string[], where: string): void {
  let awaitsValue = false;
  for (const option of options) awaitsValue = checkArgument(option, awaitsValue, where);
}

/** sbatch reads directives up to the script's first command, as one list of arguments. */
export function checkDirectives(script: string): void {
  let awaitsValue = false;
  for (const [index, line] of script.split('\n').entries()) {
    if (!/^\s*(#|$)/.test(line)) return;
    const directive = /^#(?:SBATCH|SLURM)(.*)/s.exec(line)?.[1];
    if (directive === undefined) continue;
    const where = `line ${index + 1} of the script`;
    const separator = /hetjob|packjob/i.exec(directive);
    if (separator) refuse(where, separator[0], HETEROGENEOUS);
    for (const word of wordsOf(directive)) awaitsValue = checkArgument(word, awaitsValue, where);
  }
}

/** Returns whether the next argument may be this one's value. */
function checkArgument(argument: string, awaitsValue: boolean, where: string): boolean {
  if (argument === ':') refuse(where, argument, HETEROGENEOUS);
  if (/^--[^=]/.test(argument)) return checkLong(argument, where);
  if (/^-[A-Za-z]/.test(argument)) return checkShort(argument, where);
  if (!awaitsValue || argument === '--') refuse(where, argument, 'it is neither an option nor the value of one');
  return false;
}

function checkLong(argument: string, where: string): boolean {
  if (argument === '--open-mode=append') return false;
  const [name = '', value] = argument.slice(2).split('=', 2);
  const forbidden = FORBIDDEN.find(([long]) => long.startsWith(name));
  if (forbidden) refuse(where, argument, forbidden[2]);
  return value === undefined && !LONG_FLAGS.some((flag) => flag.startsWith(name));
}

function checkShort(argument: string, where: string): boolean {
  for (let at = 1; at < argument.length; at++) {
    const letter = argument.charAt(at);
    const forbidden = FORBIDDEN.find(([, short]) => short === letter);
    if (forbidden) refuse(where, argument, forbidden[2]);
    if (!SHORT_FLAGS.includes(letter)) return at === argument.length - 1;
  }
  return false;
}

/** Quotes group, a backslash escapes, and a bare `#` begins a comment. */
function wordsOf(directive: string): string[] {
  const words = [''];
  let quote: string | undefined;
  let escaped = false;
  for (const character of directive) {
    // As in sbatch, a backslash does not keep a space inside a word.
    if (!quote && /[ \t\v\f\r]/.test(character)) words.push('');
    else if (escaped) words[words.length - 1] += character;
    else if (character === quote) quote = undefined;
    else if (!quote && (character === '"' || character === "'")) quote = character;
    else if (!quote && character === '#') break;
    else if (character !== '\\') words[words.length - 1] += character;
    escaped = !escaped && character === '\\';
  }
  return words.filter((word) => word !== '');
}

function refuse(where: string, argument: string, reason: string): never {
  throw new InvalidSpecError(`${where}: ${JSON.stringify(argument)} is not allowed: ${reason}`);
}
