import fc from 'fast-check';
import { expect, it } from 'vitest';
import { printScenario } from '../../../sim/story/format/print.js';
import { findScenarioFiles, parseScenario, readScenarioFile } from '../../../sim/story/format/read.js';
import { STEP_KINDS } from '../../../sim/story/format/steps.js';
import { CALL_NAMES, HAPPENINGS } from '../../../sim/world/event-names.js';
import { END_CAUSES } from '../../../src/core/objects.js';
import { ESCALATION_KINDS, FACT_KINDS } from '../../../src/core/record/facts.js';
import { STATES } from '../../../src/core/record/job.js';

const readBack = (scenario) => parseScenario(printScenario(scenario), 'printed.yaml').scenario;

const of = (words) => fc.constantFrom(...words);
const some = (required, optional = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });
const each = (keys, arbitrary) => Object.fromEntries(keys.map((key) => [key, arbitrary]));
const duration = fc.integer({ min: 1, max: 2e9 });
const count = fc.integer({ min: 1, max: 3 });
const flag = fc.boolean();
const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: of([...'a :#-,"\'\\\n\r\t[{&*!|>%@`~\u0085\u00a0\u2028\ufeff\ud800']) }),
  of(['null', 'Null', '~', 'yes', '1.10', '---', 'a: b', 'a #b', 'a, b', '<<']),
);
const expectation = some(
  { state: of(STATES) },
  {
    ...each(['submissions', 'attempts', 'objects', 'executions', 'live', 'zombies'], count),
    ...each(['unattended', 'overdue', 'settled'], flag),
    cause: of([...END_CAUSES, 'none']),
    history: fc.array(of(STATES)),
    told: fc.array(text),
    facts: some({ settled: count }, each(FACT_KINDS, count)),
    escalations: fc.subarray([...ESCALATION_KINDS]),
    receipt: some({ committed: flag }, each(['live', 'unproven', 'stopped'], count)),
  },
);
const anchor = fc.oneof(
  some({ on: of(['call', 'lands', 'reply']), name: of(CALL_NAMES) }, { nth: count }),
  some({ on: of(['lands']), name: of(['requeue']), part: count }),
  some({ on: of(['commit']), name: of(FACT_KINDS) }, { nth: count }),
  some({ on: of(['event']), name: of(HAPPENINGS) }),
);
const FIELDS = {
  ...each(['wait', 'slow-stop'], some({ for: duration })),
  crash: some({}, { supervisor: count, for: duration }),
  restart: some({}, { supervisor: count }),
  ...each(['cancel', 'release', 'abandon'], some({}, { background: flag })),
  until: fc.oneof(some({ anchor }), some({ expect: expectation })),
  expect: some({ expect: expectation }),
  fault: fc.oneof(
    some({ call: of(CALL_NAMES), is: of(['refused', 'request-lost']) }, { times: count }),
    some({ call: of(['requeue']), part: count, is: of(['request-late']), by: duration }),
    some({ call: of(['find', 'read']), is: of(['stale']), for: duration }),
    some({ command: of(['sqlite']), is: of(['kills']) }, { statement: count }),
    some({ commit: of(FACT_KINDS), is: of(['reply-late']), by: duration }),
  ),
  hold: some({}, { for: duration, refused: flag }),
  requeue: some({}, { force: flag, because: text }),
  conclude: some({ outcome: of(['succeeded', 'failed']) }, { refused: flag }),
  'self-requeue': some({}, { stalls: flag }),
  'lose-node': some({}, { node: of([1]) }),
  'foreign-object': some({}, { state: of(['gated', 'ended']), meddled: flag }),
  'restore-node': some({}, { lingers: flag }),
  submit: some({}, { spec: of(['same', 'changed', 'elsewhere', 'successor', 'changed-successor']) }),
  end: some({ cause: of(END_CAUSES) }, { exitCode: fc.nat(255) }),
  outage: some({ of: of(['store', 'scheduler']), for: duration }),
  pause: some({ for: duration }, { supervisor: count }),
  'forget-commit': some({}, { facts: count }),
  'turn-to': some({ job: text }),
  look: some({ with: of(['status', 'list']) }, { state: of(STATES), store: flag, for: duration }),
  'shut-down': some({}, { for: duration }),
  'wrong-cluster': some({ for: duration }, { supervisor: count }),
  mishap: some({ name: text }),
};
const step = of(STEP_KINDS).chain((kind) => (FIELDS[kind] ?? some({})).map((fields) => ({ kind, ...fields })));
const rule = some(
  { on: fc.oneof(of(END_CAUSES), fc.subarray([...END_CAUSES], { minLength: 1 })), do: of(['resubmit']) },
  { times: count, exitCodes: fc.array(fc.nat(255), { minLength: 1 }), after: duration },
);
const scenario = some(
  {
    world: some(
      { supervisors: of([3]) },
      {
        ...each(['poll', 'queueWait', 'personSkew'], duration),
        skew: fc.array(duration, { maxLength: 3 }),
        leases: flag,
      },
    ),
    steps: fc.array(step),
  },
  {
    ...each(['name', 'about', 'violates', 'mutant'], text),
    job: some({}, { runs: duration, nodes: count, rules: fc.array(rule), checkpoint: of(['private', 'shared']) }),
    expect: expectation,
  },
);

it('reads back an equal scenario, whatever its text holds', () => {
  fc.assert(
    fc.property(scenario, (story) => {
      expect(readBack(story)).toEqual(story);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('reads back every story of the tour', () => {
  for (const file of findScenarioFiles(['scenarios'])) {
    const story = readScenarioFile(file).scenario;
    expect(readBack(story), file).toEqual(story);
  }
});

it('prints as a person would write', () => {
  const written = `name: A late requeue cannot outlive a cancel
job: { runs: 1h30m, rules: [{ on: failed, do: resubmit, times: 2 }] }
steps:
  - until: { call: requeue, part: 2 }
  - fault: { call: requeue, part: 2, is: request-late, by: 45.5s }
  - hold: { for: 1h }
  - pause: 2m
  - end: failed
  - cancel
expect: { state: cancelled, escalations: [] }
`;
  expect(printScenario(parseScenario(written, 'a.yaml').scenario)).toBe(written);
});
