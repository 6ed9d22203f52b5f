import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../../dist/sim/check/index.js';
import { checkModel, DRIFT, replay } from '../../sim/check/index.js';
import { createModel } from './models/graph.js';

const module = new URL('./models/graph.js', import.meta.url);

/** Graphs in which about one node in `rarity` has each kind of flaw. */
const graphs = (rarity) =>
  fc.integer({ min: 1, max: 40 }).chain((size) => {
    const node = fc.nat(size - 1);
    const rare = fc.noBias(fc.nat(rarity)).map((draw) => draw === 1);
    const entry = fc.record({
      moves: fc.array(node, { maxLength: 3 }),
      drift: fc.option(node, { nil: undefined, freq: 2 }),
      mayDriftBack: rare,
      bad: rare,
      badAtRest: rare,
    });
    const nodes = fc
      .array(entry, { minLength: size, maxLength: size })
      .map((all) =>
        all.map((one, index) => (one.drift > index || one.mayDriftBack ? one : { ...one, drift: undefined })),
      );
    return fc.record({ nodes, initial: fc.array(node, { minLength: 1, maxLength: 3 }) });
  });

function naiveSearch({ nodes, initial }, maxDepth) {
  const fails = (start) => {
    let node = start;
    for (let step = 0; step <= nodes.length && !nodes[node].bad; step++) {
      if (nodes[node].drift === undefined) return nodes[node].badAtRest;
      node = nodes[node].drift;
    }
    return true;
  };
  const seen = new Set();
  const levels = [];
  for (let reached = initial; levels.length <= maxDepth; ) {
    const level = new Set();
    for (let node of reached) {
      for (; node !== undefined && !seen.has(node); node = nodes[node].drift) {
        seen.add(node);
        level.add(node);
      }
    }
    if (level.size === 0) return { levels, complete: true, exhausted: true };
    if ([...level].some(fails)) return { levels, complete: false, exhausted: false };
    levels.push(level.size);
    reached = [...level].flatMap((node) => nodes[node].moves);
  }
  return { levels, complete: true, exhausted: false };
}

function expectAgreement(graph, maxDepth, result) {
  const expected = naiveSearch(graph, maxDepth);
  expect(result).toMatchObject({ ...expected, depth: expected.levels.length - 1, stopped: undefined });
  const { failure } = result;
  if (expected.complete) return expect(failure).toBeUndefined();
  expect(failure.moves.filter((move) => move !== DRIFT)).toHaveLength(expected.levels.length);
  const path = replay(createModel(graph), failure).map(({ state }) => state.node);
  const last = graph.nodes[path.at(-1)];
  if (failure.kind === 'always') return expect(last.bad).toBe(true);
  if (failure.kind === 'at-rest') return expect(last).toMatchObject({ badAtRest: true, drift: undefined });
  expect(path[failure.cycleStart]).toBe(path.at(-1));
  expect(new Set(failure.moves.slice(failure.cycleStart))).toEqual(new Set([DRIFT]));
}

test('the checker agrees with a naive search on random graphs', async () => {
  const verdicts = new Set();
  const property = fc.asyncProperty(graphs(25), fc.nat(8), async (graph, maxDepth) => {
    const result = await checkModel(createModel(graph), { maxDepth, memoryLimit: 1e6 });
    expectAgreement(graph, maxDepth, result);
    verdicts.add(result.failure?.kind ?? (result.exhausted ? 'exhausted' : 'bounded'));
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
  expect(verdicts).toEqual(new Set(['always', 'at-rest', 'cycle', 'exhausted', 'bounded']));
});

test('workers agree with a naive search on random graphs', async () => {
  const property = fc.asyncProperty(graphs(60), async (graph) => {
    expectAgreement(graph, 8, await check({ module, options: graph, maxDepth: 8, workers: 2, workersAfter: 0 }));
  });
  await fc.assert(property, { seed: 2, numRuns: 6 });
});

test('a drift cycle is shown as the shortest lasso', async () => {
  const nodes = [{ moves: [1] }, { drift: 2 }, { drift: 3 }, { drift: 4 }, { drift: 2 }];
  const { failure } = await checkModel(createModel({ nodes }));
  expect(failure).toEqual({ kind: 'cycle', initial: 0, moves: [0, DRIFT, DRIFT, DRIFT, DRIFT], cycleStart: 2 });
});

test('a cycle is found when two workers each store half of it', async () => {
  const ring = Array.from({ length: 20 }, (_, index) => ({ drift: 3 + ((index + 1) % 20) }));
  const nodes = [{}, { moves: [3] }, { moves: [13] }, ...ring];
  const options = { nodes, initial: [1, 2], driftMilliseconds: 3 };
  const { failure } = await check({ module, options, workers: 2, workersAfter: 0 });
  expect(failure).toMatchObject({ kind: 'cycle', cycleStart: 1 });
  expect(failure.moves).toHaveLength(21);
});
