import { quote, speller, unknownWord } from '../../src/core/words.js';
import { parseDuration } from '../../src/text/duration.js';
import { valued } from '../../src/text/flags.js';
import { MOST_SHARDS, MOST_WORKERS, type Shard } from '../search/campaign/seeds.js';
import { BREACHES, STACK_NAMES } from '../world/settings.js';

/** A flag of words, which may be repeated or hold several with commas between. */
export function words(name: string, describe: string) {
  const coerce = (given: string | string[]) => {
    const all = [given].flat().flatMap((each) => `${each}`.split(/[\s,]+/).filter(Boolean));
    if (all.length === 0) throw new Error(`--${name}: needs a value`);
    return all;
  };
  return { type: 'string', requiresArg: true, describe, coerce } as const;
}

/** Reads `100000`, `100_000`, `100,000` or `1e5`. */
export function whole(least: number, most = Number.MAX_SAFE_INTEGER): (given: string) => number {
  return (given) => {
    const isNumber = /^(\d+|\d{1,3}([_,]\d{3})+|\d+(\.\d+)?e\d+)$/i.test(given.trim());
    const value = isNumber ? Number(given.replace(/[_,]/g, '')) : Number.NaN;
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    const range = most < Number.MAX_SAFE_INTEGER || value > most ? `from ${least} to ${most}` : `of ${least} or more`;
    throw new Error(`${quote(given)} is not a whole number ${range}`);
  };
}

export function timeLimit(given: string): number {
  const duration = parseDuration(given);
  if (duration === 0) throw new Error('must be longer than 0s');
  return duration;
}

export function shard(given: string): Shard {
  const [index = 0, of = 0] = /^(\d+)\s*\/\s*(\d+)$/.exec(given.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= of && of <= MOST_SHARDS) return { index, of };
  throw new Error(`${quote(given)} is not i/n, as in 2/4, with i from 1 to n and n at most ${MOST_SHARDS}`);
}

/** In powers of 1024, as Slurm counts. */
export function bytes(given: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([kmgt])(?:i?b)?$/i.exec(given.trim()) ?? [];
  if (!(Number(amount) > 0)) throw new Error(`${quote(given)} is not a size with a unit, as in 512MB or 4GB`);
  return Math.round(Number(amount) * 1024 ** ('kmgt'.indexOf(unit.toLowerCase()) + 1));
}

/** With its own value left out, as in `--junit a.yaml b.yaml`, such a flag would overwrite a story. */
function outputFile(given: string): string {
  if (/\.(ya?ml|json|db)$/i.test(given)) throw new Error(`would overwrite ${quote(given)}; name a file of its own`);
  return given;
}

function oneOf<Word extends string>(what: string, known: readonly Word[]): (given: string) => Word {
  return (given) => {
    const name = speller(known)(given);
    if (name === undefined) throw new Error(unknownWord(what, given, known));
    return name;
  };
}

export const SHARED = {
  mutant: valued('mutant', "A named mistake to put into the core, or 'none' to leave out a story's own", String),
  setup: valued('setup', 'A module that exports your own invariants, probes, next or stack', String),
  stack: valued(
    'stack',
    "Play the shipped async code: on 'slurm', simulated, or on the setup's own",
    oneOf('stack', STACK_NAMES),
  ),
  breaking: valued('breaking', `Break one assumption too: ${BREACHES.join(', ')}`, oneOf('breach', BREACHES)),
  junit: valued('junit', 'Also write the results to this file as JUnit XML', outputFile),
  html: valued('html', 'Write the timeline to this file, as one page', outputFile),
  set: {
    type: 'string',
    array: true,
    requiresArg: true,
    describe: "A value for one of a forecast's keys, or several to compare, as in job.savesEvery=30m,1h",
  },
  out: { ...valued('out', 'The folder in which failures are saved', String), default: 'failures' },
  workers: valued('workers', 'Threads to use [default: one for each core]', whole(1, MOST_WORKERS)),
} as const;

export const BOUNDS = {
  only: words('only', 'Only these kinds or families of disturbance, with commas between'),
  longest: valued('longest', 'The longest crash, pause or outage, as in 5m', timeLimit),
} as const;

export const SPREAD = {
  shard: valued('shard', 'Do only part i of n, as in 2/4', shard),
  slurm: valued('slurm', 'Spread this many shards over the Slurm cluster', whole(1, MOST_SHARDS)),
  sbatch: {
    type: 'string',
    array: true,
    requiresArg: true,
    implies: 'slurm',
    describe: 'An option for sbatch, as in --sbatch=--partition=short',
  },
} as const;
