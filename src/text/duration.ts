import parse from 'parse-duration';
import { DispatchError } from '../core/errors.js';
import { DAY, type Duration, formatDuration } from '../core/time.js';
import { quote, unknownWord } from '../core/words.js';

export const LONGEST_DURATION: Duration = 3650 * DAY;

/** Months and years are left out, having no fixed length. */
const UNITS = [
  ...['s', 'm', 'h', 'd', 'w', 'ms'],
  ...['sec', 'second', 'min', 'minute', 'hr', 'hour', 'day', 'wk', 'week', 'millisecond'].flatMap((unit) => [
    unit,
    `${unit}s`,
  ]),
];
const PART = /(\d+(?:\.\d+)?|\.\d+)\s*(\p{L}+)(?:,?\s*(?:and\s+)?(?=[\d.])|$)/guy;
const EXAMPLES = 'as in 90s, 1m30s, 1.5h or 10 min';

class DurationError extends DispatchError {}

/**
 * Reads `90s`, `1m30s`, `1.5h` or `10 min`. Throws `DurationError`, naming the cause.
 * parse-duration skips or guesses at what it does not know, so it is given only parts that are beyond doubt.
 */
export function parseDuration(written: string): Duration {
  const text = written.trim();
  const invalid = (cause: string) => new DurationError(`${quote(text)} ${cause}`);
  const parts = [...text.matchAll(PART)];
  if (parts.length === 0 || parts.map(([part]) => part).join('') !== text) throw invalid(whyNot(text));
  if (parts.some((part) => part[2] === 'M') && !/\d\s*[hs]/i.test(text)) {
    throw invalid('could mean minutes or months; write m or min for minutes');
  }
  let total = 0;
  let previous = Number.POSITIVE_INFINITY;
  for (const [, amount, unit = ''] of parts) {
    const size = UNITS.includes(unit.toLowerCase()) ? parse(`1${unit}`) : null;
    if (size === null) throw invalid(`has an ${unknownWord('unit', unit, UNITS)}`);
    if (size >= previous) throw invalid('must give each unit once, the largest first');
    total += Number(amount) * size;
    previous = size;
  }
  if (total > LONGEST_DURATION) throw invalid(`is longer than the limit of ${formatDuration(LONGEST_DURATION)}`);
  if (Math.abs(total - Math.round(total)) > 1e-4) throw invalid('is not a whole number of milliseconds');
  return Math.round(total);
}

function whyNot(text: string): string {
  if (/^[\d.]{1,12}$/.test(text)) return `has no unit; write ${text}s, ${text}m or ${text}h`;
  if (/^[-−]/.test(text)) return 'is negative, and a duration cannot be';
  if (/\d,\d/.test(text)) return 'has a comma in a number; write a decimal with a point, and thousands with nothing';
  if (/\d:\d/.test(text)) return `does not name its units; write them, ${EXAMPLES}`;
  if (/\p{L}\s*\d+$/u.test(text)) return `has no unit after its last number; write one, ${EXAMPLES}`;
  return `is not a duration; write a number and a unit, ${EXAMPLES}`;
}
