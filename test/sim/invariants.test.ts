import { describe, expect, test } from 'vitest';
import { catchingHangs } from '../../sim/campaign/hangs.js';
import { parseScenario, readScenarioFile } from '../../sim/format/read.js';
import { INVARIANTS } from '../../sim/invariants/index.js';
import { MUTANTS } from '../../sim/mutants/index.js';
import { simulate } from '../../sim/scenario/simulate.js';
import { Harness, REAL_CORE } from '../../sim/world/harness.js';
import { ENDING } from './ending-complaints.js';
import { SAFETY } from './safety-complaints.js';

const COMPLAINTS = [...SAFETY, ...ENDING];

describe.each(Object.keys(INVARIANTS))('%s', (invariant) => {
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
