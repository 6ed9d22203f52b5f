import { expect, test } from 'vitest';
import { sharedHarness } from '../../../../dist/sim/drivers/setup/setup.js';
import { fuzz } from '../../../../dist/sim/search/campaign/fuzz.js';
import { breakingOffAfterUsing } from '../../../../dist/sim/search/campaign/hangs.js';
import { judgeStories, playStory } from '../../../../dist/sim/search/campaign/stories.js';
import { parseScenario } from '../../../../dist/sim/story/format/read.js';
import { next as real } from '../../../../dist/src/index.js';
import { workspace } from '../../cli/workspace.js';

function next(job, discovery, now) {
  while (job.cancelledAt !== undefined);
  return real(job, discovery, now);
}

test('an endless loop in the core is a failure with its seed and a shrunk story', async () => {
  const { failures, stopped } = await fuzz({ seed: 1, runs: 1000, keepGoing: true, setup: { next } });
  expect(stopped).toBe('failure');
  expect(failures).toMatchObject([{ invariant: 'no-hang', story: expect.stringContaining('- cancel') }]);
});

test('a story that hangs fails, and those after it are still played', () => {
  const stories = ['steps: []', 'steps: [cancel]', 'steps: []'].map((text) => parseScenario(text, 'story.yaml'));
  const messages = judgeStories(stories, { setup: { next } }).map(({ failures }) => failures[0]?.message);
  expect(messages).toEqual([undefined, expect.stringMatching(/^no-hang/), undefined]);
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

test('a run that is broken off just after next has returned leaves nothing to the following run', () => {
  const calls = [];
  const setup = { next: (...given) => real(...calls[calls.push(given) - 1]) };
  const { digest } = playStory({ steps: [] }, setup, false);
  sharedHarness(setup).watchedNext(...calls.at(-1));
  expect(playStory({ steps: [] }, setup, false)).toMatchObject({ failures: [], digest });
});

test.each(['event', 'rest'])('a probe that hangs at %s is bad input, not a violation', async (moment) => {
  const { sim } = workspace({ 'setup.mjs': `export const probes = { mine: { ${moment}() { for (;;); } } };` });
  expect(await sim('fuzz --runs 1 --setup setup.mjs')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('the probe mine never returned'),
  });
});

test('work that is kept from the processor gets more time, so a busy machine shrinks as far as an idle one', () => {
  // On the clock it takes twice its limit, as when other programs have the processor.
  const kept = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000) && 'done';
  expect(breakingOffAfterUsing(500, kept)).toBe('done');
  expect(
    breakingOffAfterUsing(20, () => {
      for (;;);
    }),
  ).toBe('timed out');
});
