import { Hasher } from '../../../../dist/sim/engine/hasher.js';
import { checkModel } from '../../../../dist/sim/engine/index.js';
import { fingerprint } from '../../../../dist/sim/search/check/fingerprint.js';
import { hashJob } from '../../../../dist/sim/search/check/hash-job.js';
import { DispatchModel } from '../../../../dist/sim/search/check/model.js';
import { StateHasher } from '../../../../dist/sim/world/state-hasher.js';

/** 53 bits of the hash of whatever `feed` gives it. */
export function keyOf(feed) {
  const hasher = new Hasher();
  feed(hasher);
  hasher.finish();
  return (hasher.high >>> 0) * 2 ** 21 + (hasher.low >>> 11);
}

/** Of the record's fold and the scheduler's objects. */
export function timelessKeyOf({ store: { job }, scheduler }) {
  return keyOf((hasher) => {
    const hash = Object.assign(new StateHasher(hasher), {
      floor: Number.POSITIVE_INFINITY,
      nodesUsed: scheduler.nodesUsed,
    });
    hashJob(job, hash);
    for (const object of scheduler.listing) hash.object(object);
  });
}

/**
 * Searches to `depth`, and each time that a fingerprint is met again, compares all that the two states lead to: by a drift,
 * by each fork and, short of the model's bound, by each move. Gives the ways to the first two that differ.
 */
export function compareAllTwins(model, depth, bound) {
  const stateKey = (state) => keyOf((hasher) => model.fingerprint(state, hasher));
  const knownBy = [new Map(), new Map(), new Map()];
  let compared = 0;
  let level = model.initial.map((state) => ({ state: model.copy(state), way: undefined }));
  for (let made = 0; made <= depth; made++) {
    const deeper = [];
    for (let entry = level.pop(); entry; entry = level.pop()) {
      const { state, way } = entry;
      const nextOf = (move, next) => ({ state: next, way: { move, before: way } });
      const [free, moves] = [[], []];
      model.forks(state, (move, next) => free.push(nextOf(move, next)));
      if (made < bound) model.successors(state, (move, next) => moves.push(nextOf(move, next)));
      const drifted = model.drift(model.copy(state));
      if (drifted) free.push(nextOf('drift', drifted));
      const future = keyOf((hasher) => {
        for (const next of [...free, ...moves]) model.fingerprint(next.state, hasher);
      });
      // After the last disturbance a drift goes further and standbys are left out, so the last two levels stand apart.
      const known = knownBy[Math.min(bound - made, 2)];
      const key = stateKey(state);
      const twin = known.get(key);
      if (twin && twin.future !== future) return { compared, unlike: [twin.way, way].map(movesOf) };
      if (twin) compared++;
      if (twin) continue;
      known.set(key, { future, way });
      level.push(...free);
      if (made < depth) deeper.push(...moves);
    }
    level = deeper;
  }
  return { compared, unlike: undefined };
}

function movesOf(way) {
  return way ? [...movesOf(way.before), way.move] : [];
}

/** The fingerprint of every world in which a search writes a fact or reads the record, with no delay under way. */
export function worldsReached(scope) {
  return reachedBy(scope, (world) => {
    const { now, strays, actors, storeOutageUntil, schedulerOutageUntil, factWritten, lastOn, lastRequest } = world;
    if (!factWritten && !(lastOn === 'reply' && lastRequest.kind === 'read')) return undefined;
    if (strays.length > 0 || Math.max(storeOutageUntil, schedulerOutageUntil) > now) return undefined;
    return actors.some(({ stage, pausedUntil }) => stage === 'down' || pausedUntil > now) ? undefined : world;
  });
}

/** The fingerprint of every world in which a search writes a fact, without its actors. */
export function recordsReached(scope) {
  return reachedBy(scope, (world) => world.factWritten && Object.assign(world.copy(), { actors: [] }));
}

async function reachedBy(scope, viewOf) {
  const reached = new Set();
  const note = (world) => {
    const view = viewOf(world);
    if (view) reached.add(keyOf((hasher) => fingerprint(view, hasher)));
  };
  const model = new DispatchModel({ ...scope, probes: true }, { probes: { note } });
  const { complete, states, counters } = await checkModel(model, { maxDepth: scope.disturbances, stallLimit: 100 });
  return { complete, states, reached, probes: Object.keys(counters).filter((name) => counters[name] > 0) };
}
