import { describe, expect, test } from 'vitest';
import { Harness, REAL_CORE } from '../../../sim/drivers/machines/harness.js';
import { MUTANTS } from '../../../sim/drivers/mutants/index.js';
import { INVARIANTS } from '../../../sim/judge/invariants/index.js';
import { catchingHangs } from '../../../sim/search/campaign/hangs.js';
import { parseScenario, readScenarioFile } from '../../../sim/story/format/read.js';
import { simulate } from '../../../sim/story/simulate.js';
import { STACK_COMPLAINTS } from '../drivers/stack/complaints.js';
import { DUE } from './due-complaints.js';
import { ENDING } from './ending-complaints.js';
import { OF_MACHINES } from './machine-complaints.js';
import { OUTSIDE } from './outside-complaints.js';
import { SAFETY } from './safety-complaints.js';

const COMPLAINTS = [...SAFETY, ...ENDING, ...OUTSIDE, ...DUE, ...OF_MACHINES];

// No change to a machine can break the store's rules of ownership, so independence.test.ts changes those.
// Those that only a stack can break are in test/sim/drivers/stack.
const ELSEWHERE = ['lease-true', ...STACK_COMPLAINTS.map(({ invariant }) => invariant)];

describe.each(Object.keys(INVARIANTS).filter((name) => !ELSEWHERE.includes(name)))('%s', (invariant) => {
  const own = COMPLAINTS.filter((complaint) => complaint.invariant === invariant);

  test('has a story in which it fires', () => expect(own).not.toEqual([]));

  for (const { says, core, story } of own) {
    test(`fires with "${says}"`, () => {
      const { scenario } = parseScenario(story, says);
      const mutate = typeof core === 'string' ? MUTANTS[core].mutate : core;
      const harness = new Harness(mutate?.(REAL_CORE) ?? REAL_CORE, INVARIANTS, {});
      const run = catchingHangs(harness, () => simulate({ ...scenario, violates: invariant }, { harness }));
      expect(run.violation).toMatchObject({ invariant, message: expect.stringContaining(says) });
      // It is either the core's fault or a broken assumption's.
      expect(run.brokenAssumption === undefined).toBe(core !== undefined);
      if (core) expect(simulate(scenario).failures).toEqual([]);
    });
  }
});

test('a clean-up that is judged at the reply to the stop, not at its sending, is caught', () => {
  const { scenario } = readScenarioFile('scenarios/cases/cleanup-complete-is-judged-at-sending.yaml');
  const resumeOperation = (operation, result, now) =>
    REAL_CORE.resumeOperation({ ...operation, sentAt: now }, result, now);
  const harness = new Harness({ ...REAL_CORE, resumeOperation }, INVARIANTS, {});
  expect(simulate(scenario, { harness }).violation).toMatchObject({
    invariant: 'receipts-true',
    message: expect.stringContaining('the clean-up is complete'),
  });
  expect(simulate(scenario).failures).toEqual([]);
});
