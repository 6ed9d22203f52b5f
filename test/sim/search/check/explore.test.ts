import { describe, expect, test } from 'vitest';
import { REAL_CORE } from '../../../../dist/sim/drivers/machines/harness.js';
import { MUTANTS } from '../../../../dist/sim/drivers/mutants/index.js';
import { checkModel } from '../../../../dist/sim/engine/index.js';
import { explore } from '../../../../dist/sim/search/check/explore.js';
import { DispatchModel } from '../../../../dist/sim/search/check/model.js';
import { REDUCTIONS } from '../../../../dist/sim/search/check/scope.js';
import { lookAt } from '../../../../dist/sim/story/expect.js';
import { parseScenario } from '../../../../dist/sim/story/format/read.js';
import { simulate } from '../../../../dist/sim/story/simulate.js';
import { rowsOf } from '../../../../dist/src/core/record/collections.js';
import { workspace } from '../../cli/workspace.js';
import { recordsReached } from './walk.js';

const search = (options) => explore({ workers: 0, ...options });
const disturbancesIn = ({ steps }) => steps.filter(({ kind }) => kind !== 'wait' && kind !== 'until');

test('every run with at most two disturbances is clean, with two supervisors, in every configuration', async () => {
  const { complete, failure, levels, coverage } = await search({ disturbances: 2, supervisors: 2 });
  expect({ complete, failure }).toEqual({ complete: true, failure: undefined });
  // A change to these counts is a change to what is covered, or to the core: account for it before you accept it.
  expect(levels).toEqual([209, 23945, 643282]);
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

/** These need more disturbances than a test can search. Fuzzing kills them, in mutants.test.ts. */
const TOO_DEEP = ['ceased-of-older-object', 'cleanup-judged-at-reply'];
const WITHIN_REACH = Object.keys(MUTANTS).filter((name) => !TOO_DEEP.includes(name));

test.each(WITHIN_REACH)('the checker kills %s, with a story that replays', async (mutant) => {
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
  // As a named mutant, this mistake breaks a guard before it has gone round once.
  const { next } = MUTANTS['open-ignores-admin-hold'].mutate(REAL_CORE);
  const scope = { disturbances: 1, only: ['admin-hold'], with: Object.keys(REDUCTIONS) };
  const { path } = workspace({
    'setup.mjs': `import { REAL_CORE } from '${new URL('../../../../dist/sim/drivers/machines/harness.js', import.meta.url)}';
      import { MUTANTS } from '${new URL('../../../../dist/sim/drivers/mutants/index.js', import.meta.url)}';
      export const { next } = MUTANTS['open-ignores-admin-hold'].mutate(REAL_CORE);`,
  });
  const { failure, counterexample } = await search({ ...scope, setupModule: path('setup.mjs') });
  expect(failure.kind).toBe('cycle');
  expect(simulate(counterexample, { setup: { next } }).violation.invariant).toBe('progress');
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

  test.each([
    { disturbances: 2, only: ['pause:open', 'fault:acquire', 'crash'] },
    { disturbances: 1, delays: 'all', supervisors: 3, only: ['pause', 'crash', 'outage'] },
  ])('on every write to the record in %j, with and without the standbys', async (given) => {
    const scope = { ...given, configurations: ['resubmit'] };
    const [reduced, whole] = [await recordsReached(scope), await recordsReached({ ...scope, without: ['standbys'] })];
    expect([reduced.complete, whole.complete]).toEqual([true, true]);
    expect(reduced.reached.size).toBeGreaterThan(50);
    expect([...whole.reached].sort()).toEqual([...reduced.reached].sort());
    expect(reduced.probes).toEqual(whole.probes);
    expect(reduced.states).toBeLessThan(whole.states);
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

test('what must be named is tried when it is, and the verdict says that it was left out otherwise', async () => {
  const only = ['submit', 'lasting-fault', 'stale'];
  const named = await search({ disturbances: 1, only, configurations: ['several-nodes'] });
  expect(named).toMatchObject({ complete: true, neverMade: [], coverage: { disturbances: only, 'left out': [] } });
  const added = await search({ disturbances: 1, only: ['default', 'submit'], configurations: ['bare'] });
  expect(added.coverage.disturbances).toEqual(expect.arrayContaining(['crash', 'submit']));
  expect(added.states).toBeGreaterThan((await search({ disturbances: 1, configurations: ['bare'] })).states);
  const { coverage } = await search({ disturbances: 0 });
  expect(coverage['left out'].join()).toMatch(/submit, lasting-fault.*stale.*several-nodes/);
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
