import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../../../dist/sim/engine/index.js';
import { checkModel, DRIFT, replay } from '../../../sim/engine/index.js';
import { createModel, FORK } from './models/graph.js';

const module = new URL('./models/graph.js', import.meta.url);

/** Graphs in which about one node in `rarity` has each kind of flaw. */
const graphs = (rarity) =>
  fc.integer({ min: 1, max: 40 }).chain((size) => {
    const node = fc.nat(size - 1);
    const rare = fc.noBias(fc.nat(rarity)).map((draw) => draw === 1);
    const entry = fc.record({
      moves: fc.array(node, { maxLength: 3 }),
      forks: fc.oneof(fc.constant([]), fc.array(node, { maxLength: 2 })),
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
    const enter = (node) => {
      if (node === undefined || seen.has(node)) return;
      seen.add(node);
      level.add(node);
      for (const next of [nodes[node].drift, ...nodes[node].forks]) enter(next);
    };
    reached.forEach(enter);
    if (level.size === 0) return { levels, complete: true, exhausted: true };
    if ([...level].some(fails)) return { levels, complete: false, exhausted: false };
    levels.push(level.size);
    reached = [...level].flatMap((node) => nodes[node].moves);
  }
  return { levels, complete: true, exhausted: false };
}

function naiveSearchApart({ nodes, initial }, maxDepth) {
  const parts = initial.map((node) => naiveSearch({ nodes, initial: [node] }, maxDepth));
  const lengths = (some) => some.map(({ levels }) => levels.length);
  const failed = parts.filter(({ complete }) => !complete);
  const length = failed.length > 0 ? Math.min(...lengths(failed)) : Math.max(...lengths(parts));
  const levels = Array.from({ length }, (_, depth) => parts.reduce((sum, part) => sum + (part.levels[depth] ?? 0), 0));
  return { levels, complete: failed.length === 0, exhausted: parts.every(({ exhausted }) => exhausted) };
}

function expectAgreement(graph, { maxDepth, apart }, result) {
  const expected = (apart ? naiveSearchApart : naiveSearch)(graph, maxDepth);
  expect(result).toMatchObject({ ...expected, depth: expected.levels.length - 1, stopped: undefined });
  const { failure } = result;
  const states = expected.levels.reduce((sum, count) => sum + count, 0);
  if (expected.complete) return expect(result).toMatchObject({ failure: undefined, states });
  expect(failure.moves.filter((move) => move < FORK)).toHaveLength(expected.levels.length);
  const path = replay(createModel(graph), failure).map(({ state }) => state.node);
  const last = graph.nodes[path.at(-1)];
  if (failure.kind === 'always') return expect(last.bad).toBe(true);
  if (failure.kind === 'at-rest') return expect(last).toMatchObject({ badAtRest: true, drift: undefined });
  expect(path[failure.cycleStart]).toBe(path.at(-1));
  expect(new Set(failure.moves.slice(failure.cycleStart))).toEqual(new Set([DRIFT]));
}

test.each([false, true])('the checker agrees with a naive search on random graphs, apart: %s', async (apart) => {
  const verdicts = new Set();
  const property = fc.asyncProperty(graphs(25), fc.nat(8), async (graph, maxDepth) => {
    const result = await checkModel(createModel(graph), { maxDepth, apart, memoryLimit: 1e6 });
    expectAgreement(graph, { maxDepth, apart }, result);
    verdicts.add(result.failure?.kind ?? (result.exhausted ? 'exhausted' : 'bounded'));
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
  expect(verdicts).toEqual(new Set(['always', 'at-rest', 'cycle', 'exhausted', 'bounded']));
});

test('workers agree with a naive search on random graphs', async () => {
  const property = fc.asyncProperty(graphs(60), fc.boolean(), async (graph, apart) => {
    const limits = { maxDepth: 8, apart };
    expectAgreement(graph, limits, await check({ module, options: graph, ...limits, workers: 2, workersAfter: 0 }));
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
