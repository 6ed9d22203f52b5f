import { describe, expect, test } from 'vitest';
import { checkModel, DRIFT } from '../../../../dist/sim/engine/index.js';
import { storyOf } from '../../../../dist/sim/search/check/counterexample.js';
import { explore } from '../../../../dist/sim/search/check/explore.js';
import { DispatchModel } from '../../../../dist/sim/search/check/model.js';
import { endDelay } from '../../../../dist/sim/search/check/state.js';
import { Dice } from '../../../../dist/sim/search/fuzz/dice.js';
import { printScenario } from '../../../../dist/sim/story/format/print.js';
import { parseScenario } from '../../../../dist/sim/story/format/read.js';
import { simulate } from '../../../../dist/sim/story/simulate.js';
import { next } from '../../../../dist/src/core/next/next.js';
import { timelessKeyOf, worldsReached } from './walk.js';

const story = (text) => parseScenario(text, 'story.yaml').scenario;
const [SECOND, MINUTE] = [1000, 60_000];

test.each([
  { disturbances: 1, configurations: ['resubmit'], only: ['pause:find', 'fault:open', 'outage'] },
  { disturbances: 2, configurations: ['resubmit'], only: ['fault:start', 'pause:start'] },
  {
    disturbances: 2,
    from: story('{ world: { latency: 0s, poll: 5s }, job: { runs: 20s }, steps: [{ until: { state: running } }] }'),
    only: ['outage', 'pause:find'],
  },
  { disturbances: 1, from: story('steps: [{ until: { state: running } }, requeue]'), only: ['fault', 'pause'] },
])('every delay reaches every world and probe that the multiples reach, in fewer states: %#', async (scope) => {
  const multiples = await worldsReached({ ...scope, without: ['standbys'], delays: 'multiples' });
  const all = await worldsReached({ ...scope, without: ['standbys'], delays: 'all' });
  expect([multiples.complete, all.complete]).toEqual([true, true]);
  expect(multiples.reached.size).toBeGreaterThan(500);
  expect([...multiples.reached].filter((world) => !all.reached.has(world))).toHaveLength(0);
  expect(all.probes).toEqual(expect.arrayContaining(multiples.probes));
  expect(all.states).toBeLessThan(multiples.states);
});

test.each([
  '{ job: { runs: 3m }, steps: [] }',
  '{ job: { runs: 6m, nodeLossWindow: 3m, rules: [{ on: node-loss, do: resubmit, after: 1m }] }, steps: [{ until: { state: running } }, lose-node] }',
])('beyond 2 min, the chosen ends reach every record that the multiples do, times aside: %s', async (text) => {
  const from = { ...story(text), world: { latency: 0, poll: 5 * SECOND, supervisors: 2 } };
  const scope = {
    from,
    disturbances: 1,
    delays: 'all',
    only: ['pause:find', 'pause:open', 'crash', 'outage', 'fault:open'],
  };
  const watched = (reached) => {
    const note = (world) => void (world.factWritten && reached.add(timelessKeyOf(world)));
    return new DispatchModel({ ...scope, probes: true }, { probes: { note } });
  };
  const [chosen, forced] = [new Set(), new Set()];
  await checkModel(watched(chosen), { maxDepth: 1 });
  const model = watched(forced);
  const force = (_, begun) => {
    const [delay] = begun.open;
    for (let length = 125 * SECOND; delay && length < 14 * MINUTE; length += 85 * SECOND) {
      let state = model.copy(begun);
      endDelay(state, { delay, at: delay.since + length });
      while (state) state = model.drift(state);
    }
  };
  for (let state = model.copy(model.initial[0]); state; state = model.drift(state)) model.successors(state, force);
  expect(forced.size).toBeGreaterThan(10);
  expect([...forced].filter((record) => !chosen.has(record))).toHaveLength(0);
});

test('any way through the search, told as a story, writes the same record', () => {
  const dice = new Dice(1);
  const model = new DispatchModel({ disturbances: 4, delays: 'all' });
  for (let walk = 0; walk < 40; walk++) {
    const initial = walk % model.initial.length;
    const moves = [];
    let state = model.copy(model.initial[initial]);
    for (let next = state; next; state = next ?? state) {
      const ways = [];
      if (dice.chance(0.3)) model.forks(state, (move, fork) => ways.push([move, fork]));
      if (state.disturbances < 4 && dice.chance(0.2))
        model.successors(
          state,
          (move, after) => (after.open.length > state.open.length || dice.chance(0.3)) && ways.push([move, after]),
        );
      const [move, after] = ways.length > 0 ? dice.pick(ways) : [DRIFT, model.drift(state)];
      if (after) moves.push(move);
      next = after;
    }
    const told = storyOf(model, { kind: 'at-rest', initial, moves }, undefined);
    expect(simulate(told).world.store.facts, printScenario(told)).toEqual(state.world.store.facts);
  }
});

describe('a counterexample is a story with the lengths that it needs', () => {
  /** Searches with a setup of its own, and plays the story as it would be saved. */
  async function told(setup, scope) {
    const whole = { configurations: ['resubmit'], with: ['independence', 'merging', 'repeats'], ...scope };
    const model = new DispatchModel(whole, setup);
    const { failure } = await checkModel(model, { maxDepth: scope.disturbances, stallLimit: scope.stallLimit });
    if (!failure) return undefined;
    const { steps, ...rest } = story(printScenario(storyOf(model, failure, undefined)));
    const lengths = steps.flatMap((step) => (step.kind === 'wait' ? [] : (step.for ?? step.by ?? [])));
    return { lengths, kind: failure.kind, play: () => simulate({ ...rest, steps }, { setup }).violation?.invariant };
  }
  const never = (hooks) => ({ invariants: { own: hooks } });

  test('when only one length will do, which the sample misses', async () => {
    const setup = never({
      lands: { start: ({ now }, { request }) => request.deadline - now === -15 * SECOND && 'then' },
    });
    expect(await told(setup, { disturbances: 1, only: ['request-late'] })).toBeUndefined();
    const { lengths, play } = await told(setup, { disturbances: 1, only: ['request-late'], delays: 'all' });
    expect([lengths, play()]).toEqual([[45 * SECOND], 'own']);
  });

  test('when a pause must outlast a whole run, as no multiple does', async () => {
    const setup = never({
      next: ({ ledger }, { job }) => ledger.settled && job.state === 'pending' && job.revision === 0 && 'late',
    });
    expect(await told(setup, { disturbances: 1, only: ['pause'], delays: 'multiples' })).toBeUndefined();
    const { lengths, play } = await told(setup, { disturbances: 1, only: ['pause'], delays: 'all' });
    expect(lengths[0]).toBeGreaterThan(10 * MINUTE);
    expect(play()).toBe('own');
  });

  test('when one delay has ended and another is still open', async () => {
    const isDown = (world) => world.supervisor(2).stage === 'down';
    const setup = never({
      lands: { start: (world, { request }) => isDown(world) && world.now - request.deadline === 5 * SECOND && 'both' },
    });
    const { lengths, play } = await told(setup, {
      disturbances: 2,
      only: ['fault:start', 'crash'],
      delays: 'all',
      configurations: ['no-leases'],
    });
    expect([lengths.length, play()]).toEqual([2, 'own']);
  });

  test('when the code hangs after one end of a delay', async () => {
    const hanging = (job, discovery, now) => {
      while (now - discovery.findAt === 35 * SECOND);
      return next(job, discovery, now);
    };
    const found = await told(
      { next: hanging },
      { disturbances: 1, only: ['pause:find'], delays: 'all', stallLimit: 0.5 },
    );
    expect(found).toMatchObject({ kind: 'stuck', lengths: [35 * SECOND] });
  });
});

test.each([
  ['expires-without-call-bound', ['requeue', 'fault:requeue']],
  ['settle-ignores-unresolved', ['fault:start', 'cancel']],
])('every delay kills %s, with a story that replays', async (mutant, only) => {
  const { counterexample } = await explore({
    workers: 0,
    disturbances: 2,
    delays: 'all',
    mutant,
    only,
    configurations: ['resubmit'],
  });
  expect(simulate(counterexample, { mutant }).violation).toBeDefined();
  expect(simulate(counterexample).violation).toBeUndefined();
});

test('an unknown choice of delays is refused', async () => {
  await expect(explore({ disturbances: 1, delays: 'al' })).rejects.toThrow(/"al".*all/);
});
