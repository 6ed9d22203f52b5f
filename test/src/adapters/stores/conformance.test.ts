import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SimulatedPorts } from '../../../../sim/drivers/async/simulated-ports.js';
import { storeCases } from '../../../../src/adapters/conformance/index.js';
import { MemoryStore } from '../../../../src/index.js';
import { openStore, scratchPath } from './scratch.js';

function clock() {
  let time = 1_000_000;
  const elapse = (duration) => {
    time += duration;
  };
  return { now: () => time, elapse };
}

const fixtures = {
  memory({ now, elapse } = clock()) {
    return { store: new MemoryStore({ now }), elapse };
  },
  async SQLite({ now, elapse } = clock()) {
    const path = scratchPath();
    return { store: await openStore(path, { now }), other: await openStore(path, { now }), elapse };
  },
};

describe.each(Object.entries(fixtures))('the %s store', (_, fixture) => {
  for (const { name, run } of storeCases) test(name, async () => run(await fixture()));
});

describe('the simulated store', () => {
  for (const { name, run } of storeCases) {
    test(name, async () => {
      vi.useFakeTimers();
      onTestFinished(() => void vi.useRealTimers());
      const elapse = (duration) => new Promise((resolve) => setTimeout(resolve, duration));
      await Promise.all([run({ store: new SimulatedPorts().store, elapse }), vi.runAllTimersAsync()]);
    });
  }
});

/** Each replaces one method of a sound store, and names a case that must fail. */
const mistakes = {
  'ignores the revision': [
    'a commit at an earlier or a later revision conflicts',
    (sound) => ({ commit: async (job, _, fact) => sound.commit(job, (await sound.read(job)).facts.length, fact) }),
  ],
  'checks the revision, then writes in a second step': [
    'of racing commits',
    (sound) => ({
      async commit(job, revision, fact, lease) {
        if ((await sound.read(job)).facts.length !== revision) return sound.commit(job, revision, fact, lease);
        return sound.commit(job, sound.entry(job).facts.length, fact, lease);
      },
    }),
  ],
  'ignores the lease': [
    'a takeover fences the old lease',
    (sound) => ({ commit: (job, revision, fact) => sound.commit(job, revision, fact) }),
  ],
  'knows a lease by its holder alone': [
    'an ended lease can neither release nor commit',
    (sound) => ({
      release: async (job, lease) => sound.release(job, { ...lease, epoch: sound.entry(job).ownership.epoch }),
    }),
  ],
  'sorts its list': ['a list is in order', (sound) => ({ list: async (filter) => (await sound.list(filter)).sort() })],
  'cuts text at a NUL': [
    'facts of every kind come back',
    (sound) => ({
      commit(job, revision, fact, lease) {
        const cut = JSON.stringify(fact, (_, value) => (typeof value === 'string' ? value.split('\0')[0] : value));
        return sound.commit(job, revision, JSON.parse(cut), lease);
      },
    }),
  ],
};

test.each(Object.entries(mistakes))('the suite fails a store that %s', async (_, [caught, replace]) => {
  const failed = [];
  for (const { name, run } of storeCases) {
    const { store, elapse } = fixtures.memory();
    await run({ store: Object.assign(Object.create(store), replace(store)), elapse }).catch(() => failed.push(name));
  }
  expect(failed).toContainEqual(expect.stringContaining(caught));
});
