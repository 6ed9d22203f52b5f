import { describe, expect, test } from 'vitest';
import { checkModel } from '../../dist/sim/check/index.js';
import { explore } from '../../dist/sim/explore/explore.js';
import { DispatchModel } from '../../dist/sim/explore/model.js';
import { REDUCTIONS } from '../../dist/sim/explore/scope.js';
import { parseScenario } from '../../dist/sim/format/read.js';
import { MUTANTS } from '../../dist/sim/mutants/index.js';
import { simulate } from '../../dist/sim/scenario/simulate.js';
import { lookAt } from '../../dist/sim/scenario/story.js';
import { rowsOf } from '../../dist/src/record/collections.js';

const search = (options) => explore({ workers: 0, ...options });
const disturbancesIn = ({ steps }) => steps.filter(({ kind }) => kind !== 'wait' && kind !== 'until');

test('every run with at most two disturbances is clean, with two supervisors, in every configuration', async () => {
  const { complete, failure, levels, coverage } = await explore({ disturbances: 2, supervisors: 2 });
  expect({ complete, failure }).toEqual({ complete: true, failure: undefined });
  expect(levels).toHaveLength(3);
  expect(coverage.configurations).toHaveLength(5);
});

test('the same states are found with any number of workers', async () => {
  const scope = { disturbances: 2, configurations: ['no-leases'], only: ['requeue-family', 'crash'], workersAfter: 0 };
  const [alone, two] = [await explore({ ...scope, workers: 0 }), await explore({ ...scope, workers: 2 })];
  expect(two.levels).toEqual(alone.levels);
});

/** The mutants that take more than one disturbance, each with a part of the menu that keeps its search short. */
const DEEP = {
  'retries-unbounded': [3, ['fault:start']],
  'one-refusal-fails': [2, ['fault:start']],
  'revived-not-retired': [3, ['requeue', 'fault:requeue', 'end'], 'hold-rule'],
  'open-ignores-earlier-submission': [2, ['pause', 'abandon']],
  'open-ignores-earlier-object': [2, ['pause', 'abandon']],
  'open-ignores-duplicates': [2, ['fault:start', 'pause']],
  'open-ignores-requeue-expiry': [3, ['requeue', 'fault:requeue', 'end']],
  'restore-ignores-requeue': [2, ['requeue', 'fault:requeue']],
  'restore-ignores-restore': [2, ['set-requeue-bit', 'fault:restore']],
  'requeue-ignores-restore': [3, ['set-requeue-bit', 'fault:restore', 'requeue']],
  'restore-on-stale-find': [3, ['requeue', 'fault:requeue', 'pause']],
  'never-restore': [2, ['set-requeue-bit', 'hold']],
  'expires-without-call-bound': [2, ['requeue', 'fault:requeue']],
  'hold-ignores-earlier-instance': [3, ['hold', 'release']],
  'hold-ignores-call-in-flight': [3, ['hold', 'fault:hold']],
  'hold-before-release': [3, ['hold', 'release']],
  'release-ignores-release': [3, ['hold', 'release', 'fault:release']],
  'never-release': [2, ['hold', 'release']],
  'budget-off-by-one': [2, ['end']],
  'fence-by-the-clock': [2, ['lose-node', 'restore-node', 'crash']],
  'settle-ignores-requeue': [3, ['requeue', 'fault:requeue', 'end'], 'hold-rule'],
  'settle-ignores-unresolved': [2, ['fault:start', 'cancel']],
  'sweep-once': [2, ['requeue', 'cancel']],
  'wake-misses-expiry': [2, ['requeue', 'fault:requeue']],
  'wake-misses-unresolved-age': [2, ['fault:start', 'crash', 'cancel']],
  'settle-after-failed-sweep': [2, ['cancel', 'fault:stop-job']],
  'cleanup-ignores-requeue': [3, ['requeue', 'end', 'cancel']],
  'operation-reapplied': [2, ['hold', 'fault:commit']],
};

test.each(Object.keys(MUTANTS))('the checker kills %s, with a story that replays', async (mutant) => {
  const [disturbances, only, configuration = 'resubmit'] = DEEP[mutant] ?? [1];
  const { counterexample } = await search({ mutant, disturbances, only, configurations: only && [configuration] });
  expect(simulate(counterexample, { mutant }).violation).toBeDefined();
  expect(disturbancesIn(counterexample).length).toBeLessThanOrEqual(disturbances);
  expect(simulate(counterexample).violation).toBeUndefined();
});

test('a counterexample has the fewest disturbances, however many are allowed', async () => {
  const { counterexample, depth } = await search({ mutant: 'never-release', disturbances: 6, only: ['hold-family'] });
  expect(disturbancesIn(counterexample).map(({ kind }) => kind)).toEqual(['hold', 'release']);
  expect(depth).toBe(1);
});

test('a cycle that makes no progress is found, and its story shows it', async () => {
  const mutant = 'open-ignores-admin-hold';
  const { failure, counterexample } = await search({ mutant, disturbances: 1, only: ['admin-hold'] });
  expect(failure.kind).toBe('cycle');
  expect(simulate(counterexample, { mutant }).violation.invariant).toBe('progress');
});

describe('the reduced search agrees with the unreduced', () => {
  const EVERY = Object.keys(REDUCTIONS);
  const reachedBy = async (scope) => {
    const { complete, counters, states } = await search({ ...scope, probes: true });
    expect(complete).toBe(true);
    return { states, probes: Object.keys(counters).filter((name) => counters[name] > 0) };
  };
  /** The reductions leave out refused operations, and faults on reads that come to the same as a lost request. */
  const isTellingOf = (probe) =>
    !/^person\/.*\/refused|^fault\/(read|find|ceased)\/(request-late|reply-lost)/.test(probe);

  test.each([
    [{ disturbances: 1, configurations: ['shared-checkpoint', 'no-leases'] }, EVERY],
    ...EVERY.map((reduction) => [
      { disturbances: 2, configurations: ['resubmit'], only: ['outage', 'cancel'] },
      [reduction],
    ]),
    [
      {
        disturbances: 2,
        configurations: ['resubmit'],
        supervisors: 1,
        only: ['requeue', 'fault:requeue', 'end', 'hold', 'release'],
      },
      EVERY,
    ],
  ])('on the probes reached in %j without %j', async (scope, without) => {
    const [reduced, unreduced] = [await reachedBy(scope), await reachedBy({ ...scope, without })];
    expect(unreduced.states).toBeGreaterThan(reduced.states);
    expect(reduced.probes.filter(isTellingOf)).toEqual(unreduced.probes.filter(isTellingOf));
  });

  test('on the ways in which a run can end', async () => {
    const endingsOf = async (without) => {
      const model = new DispatchModel({ disturbances: 1, configurations: ['shared-checkpoint', 'bare'], without });
      const endings = new Set();
      const note = ({ world, origin }) => {
        const { summary, job, objects } = lookAt(world);
        const escalations = rowsOf(job.escalations).map(({ key }) => key);
        return endings.add(JSON.stringify([origin, summary.state, summary.cause, objects, escalations])).size > 0;
      };
      await checkModel(Object.assign(model, { atRest: { note } }), { maxDepth: 1 });
      return endings;
    };
    const reduced = await endingsOf([]);
    expect(reduced.size).toBeGreaterThan(20);
    expect(reduced).toEqual(await endingsOf(EVERY));
  });

  test.each(Object.keys(MUTANTS))('on the verdict on %s', async (mutant) => {
    const [least, only, configuration = 'resubmit'] = DEEP[mutant] ?? [1];
    const supervisors = only?.includes('pause') && least === 2 ? 2 : 1;
    const scope = { mutant, disturbances: Math.min(least, 2), only, supervisors, configurations: [configuration] };
    const [reduced, unreduced] = [await search(scope), await search({ ...scope, without: EVERY })];
    expect([reduced.complete, reduced.depth]).toEqual([unreduced.complete, unreduced.depth]);
  });
});

describe('the continuations of a story', () => {
  const { scenario } = parseScenario('steps: [{ until: { state: running } }, requeue]', 'story.yaml');

  test('are clean on the real core', async () => {
    expect((await search({ from: scenario, disturbances: 1 })).complete).toBe(true);
  });

  test("need fewer disturbances to kill a mutant, and the counterexample begins with the story's own", async () => {
    const mutant = 'restore-ignores-requeue';
    const { counterexample } = await search({ from: scenario, disturbances: 1, mutant });
    expect(disturbancesIn(counterexample).map(({ kind }) => kind)).toEqual(['requeue', expect.any(String)]);
    expect(simulate(counterexample, { mutant }).violation).toBeDefined();
  });

  test('are refused if the story itself cannot be played', async () => {
    await expect(search({ from: { steps: [{ kind: 'release' }] }, disturbances: 1 })).rejects.toThrow(
      /step 1.*refused/,
    );
  });
});

test('a disturbance that breaks an assumption is tried only when it is named', async () => {
  const { counterexample } = await search({ disturbances: 1, only: ['admin-open'] });
  expect(simulate(counterexample).violation.invariant).toBe('only-canonical-runs');
});

test('a time limit ends the search with the depth that was completed', async () => {
  const { complete, stopped, depth } = await search({ disturbances: 5, timeLimit: 0.5 });
  expect({ complete, stopped }).toEqual({ complete: false, stopped: 'time' });
  expect(depth).toBeLessThan(3);
});

test('an unknown word is refused with the nearest valid one', async () => {
  await expect(search({ disturbances: 1, only: ['reqeue'] })).rejects.toThrow(/"reqeue".*requeue/);
  await expect(search({ disturbances: 1, only: 'end' })).rejects.toThrow('in a list');
});
