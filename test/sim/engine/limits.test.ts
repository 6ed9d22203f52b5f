import { describe, expect, test } from 'vitest';
import { check } from '../../../dist/sim/engine/index.js';
import { checkModel } from '../../../sim/engine/index.js';
import { createModel } from './models/tree.js';

const module = new URL('./models/tree.js', import.meta.url);

describe.each([0, 2])('with %i workers', (workers) => {
  const tree = (options, limits = {}) => check({ module, options, workers, workersAfter: 0, ...limits });

  function expectCutShort(result, stopped) {
    expect(result).toMatchObject({ stopped, complete: false, exhausted: false, failure: undefined });
    expect(result.levels).toEqual(Array.from({ length: result.depth + 1 }, (_, depth) => 2 ** depth));
  }

  test('the table grows in the middle of a level, and of a run of drifts, and loses nothing', async () => {
    const result = await tree({ width: 50, tail: 2 }, { maxDepth: 3 });
    expect(result).toMatchObject({ complete: true, exhausted: false, depth: 3, levels: [3, 150, 7500, 375_000] });
    expect(result.bytes / result.states).toBeLessThanOrEqual(32);
  });

  test('counters are summed over threads', async () => {
    expect((await tree({}, { maxDepth: 12 })).counters).toEqual({ judged: 2 ** 13 - 1 });
  });

  test('a memory limit ends the search with the depth that was completed', async () => {
    const result = await tree({}, { memoryLimit: 1e6 });
    expectCutShort(result, 'memory');
    expect(result.depth).toBe(14);
    expect(result.bytes).toBeLessThanOrEqual(1e6);
  });

  test('a time limit ends the search', async () => {
    expectCutShort(await tree({}, { timeLimit: 0.15 }), 'time');
  });

  test('progress is reported, and a signal ends the search', async () => {
    const controller = new AbortController();
    const onProgress = ({ depth }) => depth >= 5 && setTimeout(() => controller.abort());
    expectCutShort(await tree({}, { signal: controller.signal, onProgress }), 'interrupted');
  });

  test('an exception in the model is a failure with the way to it', async () => {
    const { failure } = await tree({ mishap: 'throw', at: 5 });
    expect(failure).toMatchObject({ kind: 'exception', message: 'no such job', moves: [1, 0] });
  });

  test('a model that never returns is a failure with the way to it', async () => {
    const { failure } = await tree({ mishap: 'spin', at: 5 }, { stallLimit: 0.3 });
    expect(failure).toEqual({ kind: 'stuck', initial: 0, moves: [1, 0] });
  });

  test('a time limit ends a model that never returns', async () => {
    expectCutShort(await tree({ mishap: 'spin', at: 0 }, { timeLimit: 0.2 }), 'time');
  });
});

test.each([
  [{ mishap: 'exit', at: 5 }, 'A checker thread ended with exit status 7.'],
  [{ failInWorker: true }, 'A checker thread failed: no licence'],
])('a worker that dies is an error: %o', async (options, message) => {
  await expect(check({ module, options, workers: 2, workersAfter: 0 })).rejects.toThrow(message);
});

test('a small check starts no worker and takes little memory', async () => {
  const result = await check({ module, options: { failInWorker: true }, maxDepth: 3, workersAfter: 30 });
  expect(result.complete).toBe(true);
  expect(result.bytes).toBeLessThan(100_000);
});

test('no room at all completes no depth', async () => {
  expect(await checkModel(await createModel(), { memoryLimit: 0 })).toMatchObject({ stopped: 'memory', depth: -1 });
});

test('drift that neither rests nor repeats is a failure', async () => {
  const { failure } = await checkModel({ ...(await createModel({ tail: Infinity })), driftLimit: 50 });
  expect(failure.kind).toBe('restless');
  expect(failure.moves).toHaveLength(50);
});

test.each([
  [{}, { maxDepth: 1.5 }, 'maxDepth must be a whole number, 0 or more, not 1.5.'],
  [{}, { timeLimit: Number.NaN }, 'timeLimit must be a number, 0 or more, not NaN.'],
  [{ initial: [] }, {}, 'at least one initial state'],
  [{ fingerprint: undefined }, {}, 'a function named fingerprint'],
  [{ successors: (state, visit) => visit(65_535, state) }, {}, 'from 0 to 65534, not 65535'],
  [{ successor: () => ({ node: -1, step: 0 }) }, {}, 'A rebuilt state differs'],
  [{ successors: (state, visit) => visit(0, Object.assign(state, { node: 1 })) }, {}, 'A rebuilt state differs'],
  [{ successors: (_, visit) => [1, 2].map((node) => visit(0, { node, step: 0 })) }, {}, 'are both move 0'],
])('a mistake in the model or the limits is named (%#)', async (change, limits, message) => {
  await expect(checkModel({ ...(await createModel()), ...change }, { maxDepth: 4, ...limits })).rejects.toThrow(
    message,
  );
});

test('a module with no model is named', async () => {
  await expect(check({ module: new URL('node:os') })).rejects.toThrow('must export a function named createModel');
});
