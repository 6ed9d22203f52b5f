import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatDuration } from '../../../src/core/time.js';
import { LONGEST_DURATION, parseDuration } from '../../../src/text/duration.js';

it.each([
  ['90s', 90_000],
  ['1m30s', 90_000],
  ['1M30S', 90_000],
  ['1 minute, 30 seconds', 90_000],
  ['1 hour and 30 mins', 5_400_000],
  ['1.5h', 5_400_000],
  [' 10 min ', 600_000],
  ['10\u00a0MIN', 600_000],
  ['.5s', 500],
  ['250ms', 250],
  ['1w1d', 691_200_000],
  ['0s', 0],
])('reads %j', (text, milliseconds) => expect(parseDuration(text)).toBe(milliseconds));

it.each([
  ['90', 'has no unit; write 90s'],
  ['1m30', 'no unit after its last number'],
  ['1 fortnight 5s', 'unknown unit "fortnight"'],
  ['2 months', 'unknown unit "months"'],
  ['5 minuts', 'did you mean "minute'],
  ['1,5h', 'has a comma'],
  ['1 000s', 'is not a duration'],
  ['1e3s', 'unknown unit "e"'],
  ['-3s', 'is negative'],
  ['1h-3s', 'is not a duration'],
  ['1M', 'minutes or months'],
  ['01:30', 'does not name its units'],
  ['1m1m', 'each unit once'],
  ['about 5s', 'is not a duration'],
  ['', 'is not a duration'],
  ['0.0001s', 'whole number of milliseconds'],
  ['3651d', 'longer than the limit'],
])('refuses %j', (text, cause) => expect(() => parseDuration(text)).toThrow(cause));

it('reads back every duration as it is printed', () => {
  fc.assert(
    fc.property(fc.double({ min: 0, max: 1, noNaN: true }), fc.nat(100_000), (share, small) => {
      for (const duration of [Math.floor(share * LONGEST_DURATION), small]) {
        expect(parseDuration(formatDuration(duration))).toBe(duration);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
