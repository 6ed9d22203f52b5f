import { describe, expect, test } from 'vitest';
import { createModel } from '../../../bench/twophase-model.js';
import { check } from '../../../dist/sim/engine/index.js';
import { checkModel, replay } from '../../../sim/engine/index.js';

const module = new URL('../../../dist/bench/twophase-model.js', import.meta.url);

describe.each([1, 2, 3])('two-phase commit with %i workers', (workers) => {
  test.each([
    [3, 288, 1145],
    [5, 8832, 58_145],
    [7, 296_448, 2_744_705],
    [8, 1_745_408, 18_507_777],
  ])('%i managers have %i states', async (managers, states, transitions) => {
    const result = await check({ module, options: { managers }, workers, workersAfter: 0 });
    expect(result).toMatchObject({ complete: true, exhausted: true, states, transitions, depth: 3 * managers + 1 });
    if (states > 100_000) expect(result.bytes / states).toBeLessThanOrEqual(32);
  });

  test('committing without the last manager gives a shortest trace', async () => {
    const options = { managers: 4, broken: true };
    const { failure, complete } = await check({ module, options, workers, workersAfter: 0 });
    expect(complete).toBe(false);
    expect(failure).toMatchObject({ kind: 'always', property: 'consistent' });
    // Three prepare and are heard, the last gives up, the commit is sent, and one manager hears it.
    expect(failure.moves).toHaveLength(9);
    const model = createModel(options);
    const steps = replay(model, failure);
    expect(steps.map(({ state }) => model.properties.consistent(state))).toEqual([...Array(9).fill(true), false]);
    expect(steps.map(({ description }) => description)).toContain('RMGiveUp 3');
  });
});

test('workers that take over in the middle of a search find the same levels as the calling thread', async () => {
  const options = { managers: 7 };
  const handedOver = await check({ module, options, workers: 2, workersAfter: 0.01 });
  const alone = await checkModel(createModel(options));
  expect(handedOver.levels).toEqual(alone.levels);
  expect(alone.collisionOdds / (296_448 ** 2 / 2 ** 64)).toBeCloseTo(1);
});
