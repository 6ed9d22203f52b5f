import { afterEach, expect, test, vi } from 'vitest';

// Each test puts a mistake into a predicate of the core. A judge that borrowed the predicate would not see it.

afterEach(() => {
  vi.doUnmock('../../../src/core/record/facts.js');
  vi.doUnmock('../../../src/core/lease.js');
  vi.resetModules();
});

async function firstViolation(mostRuns) {
  const { runSeed } = await import('../../../sim/search/fuzz/seed.js');
  const harness = (await import('../../../sim/drivers/setup/setup.js')).createHarness();
  for (let seed = 1; seed <= mostRuns; seed++) {
    const { violation } = runSeed(seed, harness, { digest: false });
    if (violation) return violation;
  }
  return undefined;
}

test('fuzzing catches a core that takes retire for evidence', async () => {
  vi.doMock('../../../src/core/record/facts.js', async (original) => {
    const facts = await original();
    return { ...facts, isEvidence: (fact) => fact.kind === 'retire' || facts.isEvidence(fact) };
  });
  expect(await firstViolation(2000)).toMatchObject({
    invariant: 'fenced-decisions',
    message: expect.stringContaining('The retire decision'),
  });
});

test("fuzzing catches a store that ignores a lease's epoch", async () => {
  vi.doMock('../../../src/core/lease.js', async (original) => {
    const rules = await original();
    const obstacleToCommit = (ownership, lease, ...rest) =>
      rules.obstacleToCommit(ownership, lease && { ...lease, epoch: ownership.epoch }, ...rest);
    return { ...rules, obstacleToCommit };
  });
  expect(await firstViolation(10_000)).toMatchObject({
    invariant: 'fenced-decisions',
    message: expect.stringContaining('carried the lease of epoch'),
  });
});

test('fuzzing catches a store whose epoch does not rise', async () => {
  vi.doMock('../../../src/core/lease.js', async (original) => {
    const rules = await original();
    const acquired = (...given) => {
      const lease = rules.acquired(...given);
      return lease && { ...lease, epoch: 1 };
    };
    return { ...rules, acquired };
  });
  expect((await firstViolation(2000))?.message).toContain('its epoch did not rise');
});

test.each([
  [
    'hands over a lease that has time left',
    'passed to',
    (rules) => ({
      acquired: (before, ...rest) => rules.acquired({ ...before, expires: 0 }, ...rest),
    }),
  ],
  [
    'does not extend a lease that is renewed',
    'does not keep the lease',
    (rules) => ({
      acquired: (before, holder, ...rest) =>
        before.holder === holder ? before : rules.acquired(before, holder, ...rest),
    }),
  ],
  ['keeps a lease that is released', 'After a release', () => ({ released: (before) => before })],
])('fuzzing catches a store that %s', async (_, says, change) => {
  vi.doMock('../../../src/core/lease.js', async (original) => ({ ...(await original()), ...change(await original()) }));
  expect(await firstViolation(200)).toMatchObject({ invariant: 'lease-true', message: expect.stringContaining(says) });
});
