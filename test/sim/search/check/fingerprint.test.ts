import { describe, expect, test } from 'vitest';
import { Hasher } from '../../../../dist/sim/engine/hasher.js';
import { DispatchModel } from '../../../../dist/sim/search/check/model.js';
import { CONFIGURATIONS } from '../../../../dist/sim/search/check/scope.js';
import { Dice } from '../../../../dist/sim/search/fuzz/dice.js';
import { compareAllTwins } from './walk.js';

/** All that happens from a state if it is left alone, told without the fingerprint's help. */
function futureOf({ world }) {
  const future = world.copy();
  future.trace = [];
  while (future.violations.length === 0 && future.step());
  const events = future.trace.map(({ at, kind, name, actor, ref, request, result }) =>
    // A commit that the store turns away comes to the same whoever sent it, and whatever its fact.
    kind === 'lands' && (result.kind === 'conflict' || result.kind === 'not-owner')
      ? `${at - world.now} turned away`
      : [
          at - world.now,
          kind,
          name,
          request?.kind === 'commit' || kind !== 'lands' ? actor : '',
          ref,
          request?.kind,
          request?.ref,
          request?.fact?.kind,
          result?.kind,
        ].join(' '),
  );
  return [...events, future.store.job.state, future.violations[0]?.invariant].join('\n');
}

function successorsOf(model, state) {
  const successors = [];
  model.successors(state, (move, next) => successors.push([move, next]));
  return successors;
}

/** Walks at random, and compares each two states that different walks reach under one fingerprint. */
function compareTwins(model, walks, blur = () => {}) {
  const dice = new Dice(1);
  const known = new Map();
  const compared = new Set();
  const keyOf = (state) => {
    const blurred = model.copy(state);
    blur(blurred.world);
    const hasher = new Hasher();
    model.fingerprint(blurred, hasher);
    return hasher.digest();
  };
  // Twins must also lead to twins, or the count of states would depend on which of them is met first.
  const leftAlone = (state) => `${futureOf(state)} ${keyOf(model.drift(model.copy(state)) ?? state)}`;
  const behaviourOf = (state) => [
    leftAlone(state),
    ...successorsOf(model, state).map(([move, next]) => `${move}: ${keyOf(next)} ${futureOf(next)}`),
  ];
  for (let walk = 0; walk < walks; walk++) {
    let path = '';
    for (let state = model.copy(model.initial[0]), steps = 0; state; steps++) {
      const key = keyOf(state);
      const twin = known.get(key);
      if (!twin) known.set(key, { path, state: model.copy(state) });
      else if (twin.path !== path && !compared.has(key)) {
        compared.add(key);
        const isAlike = dice.chance(0.03)
          ? `${behaviourOf(twin.state)}` === `${behaviourOf(state)}`
          : leftAlone(twin.state) === leftAlone(state);
        if (!isAlike) return { unlike: [twin.path, path], compared: compared.size };
      }
      const successors = state.disturbances < 4 && dice.chance(0.1) ? successorsOf(model, state) : [];
      const [move, next] = successors.length > 0 ? dice.pick(successors) : [];
      if (next) path += ` ${steps}:${move}`;
      state = next ?? model.drift(state);
    }
  }
  return { unlike: undefined, compared: compared.size };
}

const WALKS = 250;
const modelOf = (name, only) => new DispatchModel({ disturbances: 9, configurations: [name], only });

describe('states with one fingerprint behave alike, left alone and under every disturbance', () => {
  test.each(Object.keys(CONFIGURATIONS))('in the configuration %s', (name) => {
    const { unlike, compared } = compareTwins(modelOf(name), WALKS);
    expect(unlike).toBeUndefined();
    expect(compared).toBeGreaterThan(100);
  });

  test.each(['requeue-family', 'hold-family'])('deep in the %s', (family) => {
    const { unlike, compared } = compareTwins(modelOf('no-leases', [family]), WALKS);
    expect(unlike).toBeUndefined();
    expect(compared).toBeGreaterThan(100);
  });
});

describe('whenever a search meets a fingerprint again, the two states lead to the same fingerprints', () => {
  test.each([
    [1, { configurations: ['no-leases', 'shared-checkpoint'] }],
    [2, { configurations: ['resubmit'], only: ['end', 'lose-node', 'crash', 'cancel', 'fault:commit'] }],
    [2, { configurations: ['resubmit'], only: ['fault:start', 'crash', 'hold'], delays: 'all' }],
    [2, { configurations: ['bare'], only: ['pause', 'cancel', 'emergency-stop'] }],
    [2, { configurations: ['hold-rule'], only: ['pause', 'end'] }],
    [2, { configurations: ['several-nodes'], only: ['submit', 'lose-node', 'stale'] }],
  ])('to depth %i of %j', (depth, scope) => {
    const { unlike, compared } = compareAllTwins(new DispatchModel({ disturbances: 2, ...scope }), depth, 2);
    expect(unlike).toBeUndefined();
    expect(compared).toBeGreaterThan(500);
  });

  test('and a fingerprint that leaves out an outage is caught', () => {
    const model = modelOf('resubmit', ['outage']);
    const fingerprint = model.fingerprint.bind(model);
    model.fingerprint = (state, hasher) =>
      fingerprint({ ...state, world: Object.assign(state.world.copy(), { storeOutageUntil: 0 }) }, hasher);
    expect(compareAllTwins(model, 1, 9).unlike).toBeDefined();
  });
});

test.each([
  ['the requests that nobody waits for', (world) => Object.assign(world, { strays: [] })],
  [
    'a requeue intent',
    ({ store, ledger }) => {
      store.job = { ...store.job, requeueIntent: undefined };
      ledger.editLatest().wantsRequeue = false;
    },
  ],
  ['the end of an outage', (world) => Object.assign(world, { storeOutageUntil: 0 })],
])('leaving %s out of the fingerprint is caught', (_, blur) => {
  expect(compareTwins(modelOf('resubmit'), 2000, blur).unlike).toBeDefined();
});

test('a copy of a world has every field of the original that can bear on its future', () => {
  const model = modelOf('shared-checkpoint');
  const dice = new Dice(2);
  const ofLastEvent = ['lastOn', 'lastRequest', 'lastHappening', 'factWritten', 'skipped', 'nextActor', 'nextStray'];
  const lasting = (world) => Object.entries(world).filter(([key]) => key !== 'harness' && !ofLastEvent.includes(key));
  for (let walk = 0; walk < 10; walk++) {
    for (let state = model.copy(model.initial[0]); state; ) {
      expect(lasting(state.world.copy())).toEqual(lasting(state.world));
      const successors = state.disturbances < 6 && dice.chance(0.2) ? successorsOf(model, state) : [];
      state = successors.length > 0 ? dice.pick(successors)[1] : model.drift(state);
    }
  }
});
