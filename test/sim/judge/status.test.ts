import { expect, test } from 'vitest';
import { flawInStatus } from '../../../sim/judge/invariants/status.js';
import { parseScenario } from '../../../sim/story/format/read.js';
import { simulate } from '../../../sim/story/simulate.js';
import { statusOf } from '../../../sim/world/status.js';

const { scenario } = parseScenario(
  `
job: { rules: [{ on: preempted, do: resubmit }, { on: failed, do: hold }] }
steps:
  - until: { state: running }
  - end: preempted
  - until: { commit: opening }
  - until: { state: running }
  - end: failed
`,
  'held after two submissions',
);
const { world } = simulate(scenario);
const status = statusOf(world);
const [first, second] = status.submissions;

test('the Status of a clean run has no flaw', () => {
  expect(status).toMatchObject({ state: 'held', submissions: { length: 2 } });
  expect(flawInStatus(world, status)).toBeUndefined();
});

const WRONG = {
  job: 'other',
  name: 'other',
  level: 'object-only',
  state: 'recovering',
  cause: 'preempted',
  reason: 'it waits',
  unattended: true,
  cleanup: 'blocked',
  hold: { ...status.hold, overdue: !status.hold?.overdue },
  submissions: [first, { ...second, last: first?.last }],
  history: status.history.toReversed(),
  plan: { ...status.plan, rules: status.plan?.rules.map((rule) => ({ ...rule, firings: 0 })) },
  supersedes: 'other',
  checkpoint: 'shared',
  cluster: 'other',
  escalations: status.escalations.slice(1),
};

test.each(Object.keys(status))('a wrong %s is a flaw', (field) => {
  expect(WRONG).toHaveProperty(field);
  expect(flawInStatus(world, { ...status, [field]: WRONG[field] })).toContain('Status');
});
