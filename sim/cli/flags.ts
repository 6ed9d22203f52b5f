import { valued } from '../../src/cli/flags.js';
import { parseDuration } from '../../src/input/duration.js';
import { quote } from '../../src/input/words.js';
import { MOST_SHARDS, MOST_WORKERS, type Shard } from '../campaign/seeds.js';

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

export const SHARED = {
  mutant: valued('mutant', "A named mistake to put into the core, or 'none' to leave out a story's own", String),
  setup: valued('setup', 'A module that exports your own invariants, probes or next', String),
  junit: valued('junit', 'Also write the results to this file as JUnit XML', outputFile),
  html: valued('html', 'Write the timeline to this file, as one page', outputFile),
  out: { ...valued('out', 'The folder in which failures are saved', String), default: 'failures' },
  workers: valued('workers', 'Threads to use [default: one for each core]', whole(1, MOST_WORKERS)),
} as const;
