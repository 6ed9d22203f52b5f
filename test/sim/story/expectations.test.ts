import { expect, it } from 'vitest';
import { printScenario } from '../../../sim/story/format/print.js';
import { parseScenario } from '../../../sim/story/format/read.js';
import { simulate } from '../../../sim/story/simulate.js';

const read = (text) => parseScenario(text, 'story.yaml').scenario;
const nested = (depth, times) =>
  depth === 0 ? '[purge]' : `[repeat: { times: ${times}, steps: ${nested(depth - 1, times)} }]`;
const REFUSED_HOLD = 'steps: [until: { state: running }, hold]\n';
const MESSAGE = '"hold-refused, hold 1: the job is not held: the object is running"';

it.each([
  ['expect: { facts: { attempt: 2, retire: 0 } }', 'facts.attempt: expected 2, got 1'],
  ['expect: { state: [cancelled, failed] }', 'state: expected cancelled or failed, got succeeded'],
  ['expect: { executions: { atLeast: 2 } }', 'executions: expected at least 2, got 1'],
  ['expect: { facts: { attempt: { atMost: 0 } } }', 'facts.attempt: expected at most 0, got 1'],
  ['expect: { objects: { atLeast: 2, atMost: 3 } }', 'objects: expected from 2 to 3, got 1'],
  ['expect: { history: [[held, failed]] }', 'history: expected [held or failed], got [succeeded]'],
  ['expect: { receipt: { live: { atMost: 1 } } }', 'receipt.live: expected at most 1, got no receipt'],
  ['expect: { told: lost }', 'told: expected ["lost"], got []'],
  [`${REFUSED_HOLD}expect: { told: hold 2 }`, `told: expected ["hold 2"], got [${MESSAGE}]`],
  [`${REFUSED_HOLD}expect: { told: [] }`, `told: expected [], got [${MESSAGE}]`],
  ['steps: [hold: { because: held }]', 'hold was to be refused, but went through'],
  [
    'steps: [release: { because: final }]',
    'release was to be refused because "final", but the reason was: no hold is in force',
  ],
  ['steps: [submit: changed]', 'submit was refused: job job exists with another spec'],
])('says what was not so: %s', (text, message) => {
  expect(simulate(read(text)).failures.map((failure) => failure.message)).toEqual([message]);
});

it.each([
  ['steps: [hold: { because: held, background: true }]', 'cannot be checked of an operation in the background'],
  ['steps: [hold: { because: held, refused: false }]', 'cannot go with refused: false'],
  ['expect: { state: [] }', 'is an empty list'],
  ['expect: { state: [running, canceld] }', '1:28: expect.state: unknown state "canceld"'],
  ['expect: { live: {} }', 'names no bound'],
  ['expect: { live: { atLeast: 0 } }', 'checks nothing'],
  ['expect: { live: { atLeast: 2, atMost: 1 } }', 'no count is at least 2 and at most 1'],
  ['expect: { live: { most: 1 } }', 'unknown key "most"'],
  ['expect: { live: [1, 3] }', 'or a range such as'],
  ['expect: { live: <= 3 }', 'or a range such as'],
  ['steps: [repeat: { times: 2, steps: [] }]', 'names nothing to repeat'],
  ['steps: [repeat: { steps: [cancel] }]', 'times: is missing'],
  ['steps: [repeat: { times: 2 }]', 'steps: is missing'],
  [
    'steps: [repeat: { times: 2, steps: [crash: { supervisor: 2 }] }]',
    '1:58: crash.supervisor: there is no supervisor 2',
  ],
  ['steps: [repeat: { times: 4, steps: [wait: 1000d] }]', 'the waits add up'],
  [`steps: ${nested(3, 50_000)}`, 'more than the limit of 50000 steps'],
  [`steps: ${nested(5, 1)}`, 'deeper than the limit of 4 repeats'],
  ['expect: { facts: { atempt: 1 } }', 'did you mean "attempt"?'],
])('refuses %s', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

it('writes a successor once the store is back', () => {
  const story = read('steps: [until: { settled: true }, outage: { of: store, for: 15s }, submit: successor]');
  const { failures, world } = simulate(story);
  expect(failures).toEqual([]);
  expect(world.store.successor.header.supersedes).toBe('job');
});

it('takes alternatives and ranges wherever an expectation stands, and prints them as they were read', () => {
  const story = read(`steps:
  - until: { state: [running, failed], executions: { at-least: 1 } }
  - cancel
  - expect: { receipt: { already: [pending, failed], live: { atLeast: 1, atMost: 1 } }, cleanup: [pending] }
expect: { cause: [none, cancelled], history: [[failed, cancelled]], zombies: { atMost: 0 } }`);
  expect(simulate(story).failures).toEqual([]);
  expect(read(printScenario(story))).toEqual(story);
});

it('writes each repeat out, and knows the line and the round of every step', () => {
  const text =
    'steps:\n- repeat:\n    times: 2\n    steps:\n    - wait: 1s\n    - repeat: { times: 2, steps: purge }\n- cancel';
  const { scenario, lines } = parseScenario(text, 'story.yaml');
  expect(scenario.steps.map(({ kind }) => kind).join()).toBe('wait,purge,purge,wait,purge,purge,cancel');
  expect(lines.steps.map(({ line }) => line)).toEqual([5, 6, 6, 5, 6, 6, 7]);
  expect(lines.steps[4].text).toBe('steps: purge (round 2.1)');
});

it('names the round of a repeat whose fault never fired', () => {
  const story = read('steps: [repeat: { times: 2, steps: [fault: { call: start, is: reply-lost }, wait: 5m] }]');
  expect(simulate(story).failures).toMatchObject([{ kind: 'fault', step: 2 }]);
});
