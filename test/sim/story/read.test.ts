import { describe, expect, it } from 'vitest';
import { parseScenario } from '../../../sim/story/format/read.js';
import { InputError } from '../../../src/text/error.js';
import { MOST_BYTES } from '../../../src/text/files.js';
import { MOST_ENTRIES } from '../../../src/text/syntax.js';

const vocabulary = { invariants: ['single-execution', 'my_Own'], mutants: ['never-retire'] };
const read = (text) => parseScenario(text, 'a.yaml', vocabulary).scenario;
const step = (text) => read(`world: { supervisors: 2 }\nsteps:\n  - ${text}`).steps[0];

function problems(text) {
  try {
    read(text);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error.message.split('\n');
  }
  return [];
}

const CLEAN = `name: A story
job: { runs: 1h, rules: [{ on: node-loss, do: resubmit, times: 2 }] }
world: { queueWait: 90s, leases: false }
steps:
  - until: { state: running }
  - lose-node
expect: { settled: true }
`;
const STORY = {
  name: 'A story',
  job: { runs: 3_600_000, rules: [{ on: 'node-loss', do: 'resubmit', times: 2 }] },
  world: { queueWait: 90_000, leases: false },
  steps: [{ kind: 'until', expect: { state: 'running' } }, { kind: 'lose-node' }],
  expect: { settled: true },
};

describe('a file as people write it gives the clean result', () => {
  it.each([
    ['clean', CLEAN],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['a BOM', `\ufeff${CLEAN}`],
    ['comments', `# first\n${CLEAN.replaceAll('\n', ' # why\n')}`],
    ['document markers', `---\n${CLEAN}...\n`],
    ['an empty second document', `${CLEAN}---\n`],
    ['YAML 1.1, where "on" is true', `%YAML 1.1\n---\n${CLEAN}`],
    ['other spellings of keys', CLEAN.replace('queueWait', 'Queue_Wait').replace('steps', 'STEPS')],
    ['other spellings of words', CLEAN.replace('lose-node', 'Lose Node').replace('node-loss', 'nodeLoss')],
    ['full-width letters', CLEAN.replace('running', 'ｒｕｎｎｉｎｇ')],
    ['yes and no', CLEAN.replace('true', 'Yes').replace('false', 'no')],
    ['quoted numbers and truths', CLEAN.replace('2', '"2"').replace('true', "'true'")],
    ['a step with an empty value', CLEAN.replace('lose-node', 'lose-node:')],
    ['a step with an empty mapping', CLEAN.replace('lose-node', 'lose-node: {}')],
    ['tabs after colons', CLEAN.replaceAll(': ', ':\t')],
    ['a lone rule', CLEAN.replace('[', '').replace(']', '')],
    ['a merge key', CLEAN.replace('leases: false', '<<: [{ leases: false, queueWait: 1s }, { leases: true }]')],
    [
      'JSON indented with tabs',
      JSON.stringify(
        {
          ...STORY,
          $schema: './scenario.schema.json',
          job: { ...STORY.job, runs: '1h' },
          world: { queueWait: '1.5m', leases: false },
          steps: [{ until: { state: 'running' } }, 'lose-node'],
        },
        undefined,
        '\t',
      ),
    ],
  ])('%s', (_, text) => expect(read(text)).toStrictEqual(STORY));

  it('repeats what an alias stands for', () => {
    expect(read('steps: [&nap { wait: 1s }, *nap]').steps).toEqual(Array(2).fill({ kind: 'wait', for: 1000 }));
  });

  it.each(['1.10', '007', 'yes', '2026-01-02', 'Queue_Wait', '1e3'])('keeps the name %s as typed', (name) => {
    expect(read(`name: ${name}`).name).toBe(name);
  });

  it('takes sections with nothing in them', () => {
    expect(read('name:\njob:\nsteps:\n')).toEqual({ job: {}, steps: [] });
  });

  it('spells invariants and mutants as the vocabulary does', () => {
    expect(read('violates: my-own\nmutant: NeverRetire')).toMatchObject({ violates: 'my_Own', mutant: 'never-retire' });
    expect(parseScenario('violates: anything', 'a.yaml').scenario.violates).toBe('anything');
  });
});

it.each([
  ['until: { lands: requeue, part: 2, nth: 3 }', { anchor: { on: 'lands', name: 'requeue', part: 2, nth: 3 } }],
  ['until: { commit: opening }', { anchor: { on: 'commit', name: 'opening' } }],
  ['until: { event: object-stops }', { anchor: { on: 'event', name: 'object-stops' } }],
  ['until: { hold: none }', { expect: { hold: 'none' } }],
  ['pause: 2m', { for: 120_000 }],
  ['pause: { for: 2m, supervisor: 2 }', { for: 120_000, supervisor: 2 }],
  ['hold: 1s', { for: 1000 }],
  ['slow-stop: 1s', { for: 1000 }],
  ['end: failed', { cause: 'failed' }],
  ['end: { cause: failed, exit_code: 3 }', { cause: 'failed', exitCode: 3 }],
  ['forget-commit: 2', { facts: 2 }],
  ['requeue: { force: true }', { force: true }],
  ['fault: { commit: opening, is: reply-lost }', { commit: 'opening', is: 'reply-lost' }],
  ['expect: { history: held, receipt: { live: 1 } }', { expect: { history: ['held'], receipt: { live: 1 } } }],
])('reads the step %s', (text, fields) => {
  expect(step(text)).toStrictEqual({ kind: text.split(':')[0], ...fields });
});

it('no rules and no escalations may be written as none', () => {
  const { job, expect: expected } = read('job: { rules: none }\nsteps: []\nexpect: { escalations: None }');
  expect([job.rules, expected.escalations]).toEqual([[], []]);
});

describe('a mistake is named where it is', () => {
  it.each([
    ['cancle', '2:5: unknown step "cancle"; did you mean "cancel"?'],
    ['wait 90s', '2:5: unknown step "wait 90s"; did you mean "wait: 90s"'],
    ['wait: 90', '2:11: steps.wait: "90" has no unit'],
    ['wait', '2:5: steps.wait: has no value'],
    ['', '2:5: steps: has no value'],
    ['hold:\n    for: 1h', '3:5: "for" shares a step with another word'],
    ['purge: now', '2:12: steps.purge: expected no value'],
    ['end: faild', '2:10: end.cause: unknown cause "faild"; did you mean "failed"?'],
    ['crash: { supervisor: 2 }', '2:26: crash.supervisor: there is no supervisor 2 in a world of 1'],
    ['cancel: { refused: true, background: true }', '2:24: cancel.refused: cannot be checked'],
    ['fault: { call: start, is: request-late }', '2:31: fault.is: request-late needs "by"'],
    ['fault: { call: start, is: refused, by: 1s }', '2:44: fault.by: is for request-late and reply-late'],
    ['fault: { call: find, is: busy }', '2:30: fault.is: busy is only for call: start'],
    ['fault: { commit: opening, is: omits }', '2:35: fault.is: omits is only for call: find'],
    ['fault: { call: open, part: 1, is: refused }', '2:32: fault.part: only a requeue call has parts'],
    ['fault: { is: refused }', '2:5: steps.fault: needs "call" or "commit"'],
    ['fault: { call: open, commit: opening, is: refused }', '2:34: fault.commit: a fault is on a call or on a commit'],
    ['until: {}', '2:5: steps.until: names nothing to wait for'],
    ['until: {state:running}', '2:13: unknown key "state:running"; did you mean "state: running"'],
    ['until: { call: start, live: 1 }', '2:33: until.live: cannot go with "call"'],
    ['until: { live: 1, nth: 2 }', '2:28: until.nth: goes with one of call'],
    ['expect:', '2:5: steps.expect: names nothing to check'],
    ['expect: { live: 1.000 }', '2:21: expect.live: expected a whole number'],
    ['expect: { escalations: [lost, lots] }', '2:35: expect.escalations: unknown escalation "lots"'],
  ])('in the step "%s"', (text, problem) => {
    expect(problems(`steps:\n  - ${text}\n`)).toEqual([expect.stringContaining(`a.yaml:${problem}`)]);
  });

  it.each([
    ['# nothing', '1:1: the file is empty'],
    ['- cancel', '1:1: expected a mapping'],
    ['steps:\n\t- cancel', '2:1: a tab indents this line'],
    ['job:\n\u00a0\u00a0runs: 1h', '2:1: no-break spaces indent this line'],
    ['name:\u00a0a\nabout: b', '1:1: this line has a no-break space'],
    ['// a note\n{\n"name": "a"\n}', '1:1: a comment starts with #'],
    ['{\n\t"name": "a"\n\t"about": "b"\n}', '3:2: Missing , '],
    ['name: a\n---\nname: b', '2:1: a second document starts here'],
    ['name: Careful: a colon', '1:7: a second "key:" inside this value'],
    ['name: *bold*', '1:7: no complete anchor'],
    ['name: !important', '1:7: "!" starts a YAML tag'],
    ['steps: &loop [*loop]', '1:15: no complete anchor &loop'],
    ['name: a\nname: b', '2:1: "name" is given twice'],
    ['__proto__: { name: a }', '1:1: "__proto__" cannot be a key'],
    ['world: { queue-wait: 1s, Queue_Wait: 2s }', '1:26: "Queue_Wait" and "queueWait" are one key'],
    ['World: { Poll: 0s }', '1:16: world.poll: must be longer than 0s'],
    ['world: { lease: 0s }', '1:17: world.lease: must be longer than 0s'],
    ['world: { latency: 2s }', '1:19: world.latency: must be 1s at most'],
    ['world: { leases: maybe }', '1:18: world.leases: expected true or false'],
    ['world: { skew: [0s, 1s] }', '1:21: world.skew: there is no supervisor 2'],
    ['world: { supervisors: two }\nsteps: [crash: { supervisor: 2 }]', '1:23: world.supervisors: expected a whole'],
    ['world: { callBound: 10m }', '1:21: world.callBound: unresolvedAge is 10m, but a start can land 10m30s'],
    ['job: { unresolvedAge: 1m }', '1:23: job.unresolvedAge: unresolvedAge is 1m'],
    ['job: { rules: [{ do: hold }] }', '1:16: rules.on: is missing'],
    ['job: { rules: [{ on: [], do: hold }] }', '1:18: rules.on: names no cause'],
    ['job: { rules: [{ on: [lost, fialed], do: hold }] }', '1:29: rules.on: unknown cause "fialed"'],
    ['job: { rules: [{ on: lost, do: hold, after: 1s }] }', '1:45: rules.after: is for resubmit rules'],
    ['violates: single-executions', '1:11: violates: unknown invariant "single-executions"; did you mean "single-ex'],
    ['mutant: never', '1:9: mutant: unknown mutant "never"; did you mean "never-retire"?'],
  ])('in the file %j', (text, problem) => {
    expect(problems(text)).toEqual([expect.stringContaining(`a.yaml:${problem}`)]);
  });

  it('with all the others of its file, in order', () => {
    const text =
      'nam: x\nsteps:\n  - crash: { supervisor: 2 }\n  - fault: { call: opn, is: reply-late, tims: 2 }\n  - 7';
    const places = problems(text).map((line) => line.split(': ')[0]);
    expect(places).toEqual(['1:1', '3:26', '4:20', '4:29', '4:41', '5:5'].map((place) => `a.yaml:${place}`));
  });

  it('once, however many aliases repeat it', () => {
    expect(problems('steps: [&nap { wait: 1 }, *nap, *nap]')).toHaveLength(1);
  });

  it('without passing control characters to the terminal', () => {
    expect(problems('"\\e[2J\\x9b\\u202e": 1')[0]).toMatch(/^[ -~]+$/);
  });
});

describe('limits', () => {
  const bomb = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
  const tower = Array.from({ length: 70 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}]`);
  it.each([
    ['size', `#${'x'.repeat(MOST_BYTES)}`, 'larger than the limit of 2 MiB'],
    ['steps', `steps:\n${'- cancel\n'.repeat(MOST_ENTRIES + 1)}`, 'more than the limit of 50000 steps'],
    ['aliases', ['a0: &a0 x', ...bomb].join('\n'), 'the aliases stand for more text'],
    ['nesting', '['.repeat(1_000_000), 'nested deeper than the limit of 64'],
    ['nesting through aliases', ['a0: &a0 x', ...tower].join('\n'), 'nested deeper than the limit of 64'],
    ['simulated time', 'steps: [wait: 3000d, wait: 651d]', '1:28: steps.wait: the waits add up to more than'],
  ])('refuse too much %s', (_, text, cause) => expect(problems(text)).toEqual([expect.stringContaining(cause)]));

  it('let 10,000 steps through', () => {
    expect(read(`steps:\n  - &nap { wait: 1s }\n${'  - *nap\n'.repeat(9999)}`).steps).toHaveLength(10_000);
  });
});

it('says where each step and expectation is written', () => {
  const text = 'steps:\n  - cancel # now\n  - Expect:\n      Live: 0\nexpect: { state: failed }\nviolates: my-own\n';
  expect(parseScenario(text, 'a.yaml').lines).toEqual({
    claims: {},
    steps: [
      { line: 2, column: 5, text: 'cancel', keys: {} },
      { line: 3, column: 5, text: 'Expect: Live: 0', keys: { live: { line: 4, column: 7, text: 'Live: 0' } } },
    ],
    expect: {
      line: 5,
      column: 1,
      text: 'expect: { state: failed }',
      keys: { state: { line: 5, column: 11, text: 'state: failed' } },
    },
    violates: { line: 6, column: 1, text: 'violates: my-own' },
  });
});
