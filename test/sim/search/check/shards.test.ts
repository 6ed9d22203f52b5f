import { expect, test } from 'vitest';
import { explore } from '../../../../dist/sim/search/check/explore.js';
import { splitLevelOf } from '../../../../dist/sim/search/check/shards.js';
import { worldsReached } from './walk.js';

test('the shards together reach the worlds that the whole search reaches, and each reaches only a part', async () => {
  const scope = { disturbances: 2, configurations: ['resubmit'], only: ['hold', 'fault:start'] };
  const whole = await worldsReached(scope);
  const shards = [];
  for (const index of [1, 2, 3]) shards.push(await worldsReached({ ...scope, shard: { index, of: 3 } }));
  const together = new Set(shards.flatMap(({ reached }) => [...reached]));
  expect([together.size, [...whole.reached].every((world) => together.has(world))]).toEqual([whole.reached.size, true]);
  for (const { states } of shards) expect(states).toBeLessThan(0.8 * whole.states);
});

test('more shards split the search at an earlier level', () => {
  expect([2, 64, 65, 4097].map((shards) => splitLevelOf(5, shards))).toEqual([4, 4, 3, 2]);
  expect([1, 2, 3].map((disturbances) => splitLevelOf(disturbances, 10_000))).toEqual([0, 1, 1]);
});

test.each([
  [{ disturbances: 1, shard: { index: 3, of: 2 } }, 'shard.index must be a whole number from 1 to 2'],
  [{ disturbances: 0, shard: { index: 1, of: 2 } }, 'nothing to share out'],
])('%j is refused', async (scope, cause) => {
  await expect(explore(scope)).rejects.toThrow(cause);
});
