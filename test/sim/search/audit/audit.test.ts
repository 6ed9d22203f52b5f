import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createHarness } from '../../../../sim/drivers/setup/setup.js';
import { INVARIANTS } from '../../../../sim/judge/invariants/index.js';
import { auditRecord, CHECKED, UNCHECKED } from '../../../../sim/search/audit/audit.js';
import { runSeed } from '../../../../sim/search/fuzz/seed.js';
import type { Fact } from '../../../../src/core/record/facts.js';
import { played, RACE } from '../../report/runs.js';
import { realRecord } from './records.js';

test('the record of a clean run passes, as simulated and with real times and refs', () => {
  const harness = createHarness();
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const run = runSeed(seed, harness);
      fc.pre(run.ok);
      const { header, facts } = realRecord(run);
      expect(auditRecord(run.world.store.job.header, run.facts).violations).toEqual([]);
      expect(auditRecord(header, facts).violations).toEqual([]);
    }),
    { seed: 1, numRuns: 800 },
  );
});

test("a mutant's record shows the violation that the simulator saw, with dates", () => {
  const { header, facts } = realRecord(played(RACE).run);
  expect(auditRecord(header, facts).violations[0]).toMatchObject({
    invariant: 'no-restore-racing-requeue',
    event: facts.length - 1,
    message: expect.stringMatching(/object 4801@1772366400 .* until 2026-03-01T12:02:30.7Z/),
  });
});

const { header, facts: whole } = realRecord(played('steps: []').run);
const running = whole.slice(
  0,
  whole.findIndex((fact) => fact.kind === 'observe' && fact.object.state === 'running') + 1,
);
const at = running.at(-1)?.at ?? 0;
const ref = '4801@1772366400';
const terms = (call: number, more = {}) => ({
  call,
  ref,
  findAt: at,
  deadline: at + 30_000,
  expires: at + 90_000,
  ...more,
});
const requeue = (more = {}) => ({ kind: 'requeue-call', ...terms(1, more) });
const cancel = { kind: 'cancel', operation: 'a', by: 'ann' };
const recoveryHold = {
  kind: 'recovery',
  by: '',
  since: at,
  until: at,
  reason: '',
  cause: 'lost',
  awaitsCessation: false,
};
const second = [
  { kind: 'abandon', submission: 1, operation: 'a', by: 'ann' },
  { kind: 'authorize', submission: 2, triggerKey: 'abandon 1', findAt: at },
  { kind: 'attempt', submission: 2, attempt: 1 },
  { kind: 'canonical', submission: 2, attempt: 1, ref: 'other' },
];

/** Facts that, added to the record of a running job, break the invariant with the last of them. */
const DOCTORED: Record<string, object[]> = {
  'single-canonical': [{ kind: 'canonical', submission: 1, attempt: 1, ref: 'other' }],
  'only-canonical-runs': [{ kind: 'opening', submission: 1, ref: 'other' }],
  'no-restore-racing-requeue': [{ kind: 'restore-call', ...terms(1) }, requeue({ call: 2 })],
  'restore-on-fresh-find': [requeue(), { kind: 'restore-call', ...terms(2), at: at + 200_000 }],
  'gate-waits': [requeue(), ...second, { kind: 'opening', submission: 2, ref: 'other' }],
  'hold-order': [1, 2].map((instance) => ({ kind: 'hold-call', op: 'hold', instance, ...terms(instance) })),
  'hold-respected': [
    { kind: 'hold-placed', hold: recoveryHold, submission: 1, findAt: at },
    { kind: 'opening', submission: 1, ref },
  ],
  'cancel-final': [cancel, { kind: 'attempt', submission: 1, attempt: 2 }],
  'outcome-final': [cancel, { kind: 'outcome', outcome: 'succeeded', cause: 'completed' }],
  'outcome-true': [{ kind: 'outcome', outcome: 'succeeded', cause: 'timeout' }],
  'budget-respected': [{ kind: 'authorize', submission: 2, triggerKey: 'whim', findAt: at }],
  'escalations-true': [1, 2].map(() => ({ kind: 'escalate', escalation: { kind: 'lost', subject: 'it', detail: '' } })),
  'settled-is-quiet': [{ kind: 'settled' }],
  'no-crash': [{ kind: 'nonsense' }],
};

test.each(CHECKED)('a doctored record breaks %s', (invariant) => {
  const facts = [...running, ...(DOCTORED[invariant] ?? []).map((fact) => ({ at, ...fact }) as Fact)];
  expect(auditRecord(header, facts).violations).toEqual([
    expect.objectContaining({ invariant, event: facts.length - 1 }),
  ]);
});

test('each invariant is either checked or said not to be', () => {
  expect([...CHECKED, ...UNCHECKED].sort()).toEqual(Object.keys(INVARIANTS).sort());
  expect(UNCHECKED).toContain('single-execution');
});
