import { expect, test } from 'vitest';
import { fuzz } from '../../dist/sim/campaign/fuzz.js';
import { playStory } from '../../dist/sim/campaign/stories.js';
import { next as real } from '../../dist/src/index.js';

test('an endless loop in the core is a failure with its seed and a shrunk story', async () => {
  const next = (job, discovery, now) => {
    while (job.cancelledAt !== undefined);
    return real(job, discovery, now);
  };
  const { failures, stopped } = await fuzz({ seed: 1, runs: 1000, keepGoing: true, setup: { next } });
  expect(stopped).toBe('failure');
  expect(failures).toMatchObject([{ invariant: 'no-hang', story: expect.stringContaining('- cancel') }]);
});

test('a run that is only slow is no hang', () => {
  let slowUntil: number | undefined;
  const next = (job, discovery, now) => {
    slowUntil ??= performance.now() + 400;
    while (performance.now() < slowUntil);
    return real(job, discovery, now);
  };
  expect(playStory({ steps: [] }, { next }, false).failures).toEqual([]);
});
