import { expect, it } from 'vitest';
import { parseScenario } from '../../sim/format/read.js';
import { simulate } from '../../sim/scenario/simulate.js';

const read = (text) => parseScenario(text, 'story.yaml').scenario;
const REFUSED_HOLD = 'steps: [until: { state: running }, hold]\n';
const MESSAGE = '"hold-refused, hold 1: the job is not held: the object is running"';

it.each([
  ['expect: { facts: { attempt: 2, retire: 0 } }', 'facts.attempt: expected 2, got 1'],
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
