import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkModel } from '../../../../dist/sim/engine/index.js';
import { explore, parseScenario, simulate } from '../../../../dist/sim/index.js';
import { DispatchModel } from '../../../../dist/sim/search/check/model.js';
import { REDUCTIONS } from '../../../../dist/sim/search/check/scope.js';
import { ClaimWatch } from '../../../../dist/sim/story/claim-watch.js';
import { lookAt, readingsOf } from '../../../../dist/sim/story/expect.js';

const EVERY = Object.keys(REDUCTIONS);
const search = (options) => explore({ workers: 0, disturbances: 2, ...options });
const story = (rest, world = 'latency: 0s, supervisors: 2') =>
  parseScenario(`job: { runs: 3m, rules: [{ on: [preempted, node-loss], do: resubmit }] }
world: { poll: 20s, lease: 30s, queueWait: 20s, purgeAfter: 20s, ${world} }
${rest}`);
const RUNNING = 'steps: [until: { state: running }]\n';
const CANCELLED = 'steps: [until: { state: running }, cancel: { background: true }]\n';
const SETTLES = 'within: { of: { state: cancelled }, for: 1d, expect: { settled: true } }';

const WHOLE_JOB = 'within: { of: { state: pending }, for: 1d, expect: { settled: true } }';

describe('a search with claims agrees with the unreduced one', () => {
  /** Every combination of values that a claim on these keys is shown. The claim itself can never break. */
  async function valuesSeen(reads, scope) {
    const seen = new Set();
    const spy = vi.spyOn(ClaimWatch.prototype, 'judge');
    onTestFinished(() => spy.mockRestore());
    // Not the spy, which would keep every world.
    ClaimWatch.prototype.judge = (world, at) =>
      void seen.add(JSON.stringify(readingsOf(reads, lookAt(world, at)).map(([, , actual]) => actual)));
    const model = new DispatchModel({ disturbances: 2, ...scope, from: { ...scope.from, never: reads } });
    const { complete, states } = await checkModel(model, { maxDepth: 2 });
    spy.mockRestore();
    expect(complete).toBe(true);
    return { seen: [...seen].sort(), states };
  }

  test.each([
    [{ executions: 0, objects: 0, attempts: 0, settled: true }, ['end', 'fault:start'], 'steps: []', 'latency: 0s'],
    [
      { facts: { observe: 0, 'stop-job': 0 }, live: 0 },
      ['cancel', 'fault:stop-job', 'admin-hold'],
      RUNNING,
      'latency: 0s',
    ],
    [{ history: [], cause: 'none', hold: 'none' }, ['end', 'hold', 'conclude'], RUNNING, 'latency: 0s'],
    [{ unattended: true, state: 'held', live: 0 }, ['crash'], RUNNING, undefined],
    [
      { receipt: { unproven: 0, live: 0, already: 'pending' }, zombies: 0 },
      ['cancel', 'lose-node'],
      RUNNING,
      'latency: 0s',
    ],
  ])('on the values of %j under %j', async (reads, only, steps, world) => {
    const scope = { from: story(steps, world), only };
    const [reduced, unreduced] = [
      await valuesSeen(reads, scope),
      await valuesSeen(reads, { ...scope, without: EVERY }),
    ];
    expect(reduced.seen).toEqual(unreduced.seen);
    expect(reduced.seen.length).toBeGreaterThan(5);
    expect(reduced.states).toBeLessThan(unreduced.states);
  });

  test.each([
    // Nothing in the record tells how long ago this clock started.
    [{ only: ['fault:open'] }, 'latency: 0s', WHOLE_JOB],
    [{ only: ['crash', 'outage'], longest: 30_000 }, 'latency: 10ms'],
    [{ only: ['crash', 'pause'], longest: 150_000, delays: 'all', disturbances: 1 }, undefined],
  ])(
    'on the worst case in %j, which is exactly what the claim must allow',
    async (bounds, world, text = CANCELLED + SETTLES) => {
      const from = story(text, world);
      const [{ longest, story: worst }] = (await search({ from, ...bounds })).worstCases;
      expect((await search({ from, ...bounds, without: EVERY })).worstCases[0].longest).toBe(longest);
      expect(simulate(worst).worstCases[0].longest).toBe(longest);
      expect(longest).toBeGreaterThan(simulate(from).worstCases[0].longest);
      const tight = await search({ from: { ...from, within: { ...from.within, for: longest - 1 } }, ...bounds });
      expect(simulate(tight.counterexample).violation.invariant).toBe('within');
    },
  );
});

test('independence would hide a worst case, so claims switch it off unless it is asked for', async () => {
  const scope = { from: story(CANCELLED + SETTLES, 'latency: 10ms'), only: ['pause'], disturbances: 1 };
  const [sound, promised] = [await search(scope), await search({ ...scope, with: ['independence'] })];
  expect(promised.worstCases[0].longest).toBeLessThan(sound.worstCases[0].longest);
  expect([sound, promised].map(({ coverage }) => coverage.assumed.length)).toEqual([0, 1]);
});

test.each(['sample', 'multiples', 'all'])(
  'with the delays %s, the longest crash is tried, and none longer',
  async (delays) => {
    const from = story(
      `${RUNNING}within: { of: { unattended: true }, for: 1d, expect: { unattended: false } }`,
      'latency: 0s',
    );
    for (const longest of [47_000, 433_000]) {
      const [{ story: worst }] = (
        await search({
          from: { ...from, job: { ...from.job, runs: 3_600_000 } },
          only: ['crash'],
          disturbances: 1,
          delays,
          longest,
        })
      ).worstCases;
      expect(worst.steps.at(-1)).toMatchObject({ kind: 'crash', for: longest });
    }
  },
);

test('the worst case is the same on workers', async () => {
  const scope = { from: story(CANCELLED + SETTLES), only: ['fault:stop-job', 'crash'], workersAfter: 0 };
  const [alone, two] = [await search(scope), await search({ ...scope, workers: 2 })];
  expect(two.worstCases[0].longest).toBe(alone.worstCases[0].longest);
  expect(simulate(two.worstCases[0].story).worstCases[0].longest).toBe(alone.worstCases[0].longest);
});

test.each([
  [{ cause: 'out-of-memory' }, ['end']],
  [{ state: 'failed', cause: 'lost' }, ['end', 'conclude']],
  [{ state: 'failed', facts: { conclude: 1 } }, ['end', 'conclude']],
])('reaches %j, which the invariants cannot tell from its like', async (reach, only) => {
  const { witness, failure } = await search({ from: story(RUNNING), reach, only });
  expect(failure).toBeUndefined();
  expect(simulate({ ...witness, never: reach }).violation.invariant).toBe('never');
});

test.each([
  [{ from: story(CANCELLED + SETTLES), delays: 'all' }, 'give longest too'],
  [{ longest: 60_000, only: ['end'] }, 'only leaves them all out'],
  [{ longest: 2 * 86_400_000 }, '1d at most'],
  [{ reach: { state: 'lost' } }, 'reach.state: unknown state'],
])('refuses what it could not answer: %#', async (scope, message) => {
  await expect(search(scope)).rejects.toThrow(message);
});
