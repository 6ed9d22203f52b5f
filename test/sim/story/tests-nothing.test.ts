import { expect, test } from 'vitest';
import { parseScenario, simulate } from '../../../dist/sim/index.js';
import { workspace } from '../cli/workspace.js';

test('a fault that never fires fails its story, unless it is optional', () => {
  const play = (more) => simulate(parseScenario(`steps: [wait: 1s, fault: { call: requeue, is: refused${more} }]`));
  expect(play('').failures).toMatchObject([{ kind: 'fault', step: 1 }]);
  expect(play(', optional: true')).toMatchObject({ failures: [], remarks: [{ step: 1 }] });
});

test('a fault that takes fewer requests than its times has fired', () => {
  expect(simulate(parseScenario('steps: [fault: { call: start, is: refused, times: 9 }]')).failures).toEqual([]);
});

test.each(['expect:', 'expect: {}', 'expect: { receipt: {} }', 'steps: [until: { facts: {} }]'])(
  '`%s` is refused',
  (text) => {
    expect(() => parseScenario(text)).toThrow('names nothing to check');
  },
);

test.each([
  ['expect: { state: failed }', undefined],
  ['steps: [wait: 1m, expect: { state: failed }, wait: 1m]', 1],
])('after a crash that the story asks for, `%s` fails as never checked', (text, step) => {
  const setup = {
    next() {
      throw new Error('boom');
    },
  };
  expect(simulate(parseScenario(`violates: no-crash\n${text}`), { setup }).failures).toMatchObject([
    { kind: 'unchecked', step },
  ]);
  expect(simulate(parseScenario('violates: no-crash'), { setup }).failures).toEqual([]);
});

test('a story says which steps it did not get to, once it had broken what it was to break', () => {
  const story = parseScenario('mutant: commit-without-lease\nviolates: fenced-decisions\nsteps: [wait: 1m, release]');
  expect(simulate(story)).toMatchObject({ failures: [], remarks: [{ step: 1 }] });
});

test.each([
  ['on: oom, do: hold', 'unknown cause "oom"; did you mean "out-of-memory"?'],
  ['on: failed, do: retry', 'unknown action "retry"; did you mean "resubmit"?'],
  ['on: NODE_FAIL, do: hold', 'did you mean "node-loss"?'],
  ['on: fialed, do: hold', 'did you mean "failed"?'],
  ['on: preempt, do: hold', 'did you mean "preempted"?'],
  ['on: gpu, do: hold', 'unknown cause "gpu"; valid here: completed,'],
  ['on: failed, do: drop', 'unknown action "drop"; valid here: resubmit, hold'],
])('the rule { %s } gets no far-fetched suggestion', (rule, message) => {
  expect(() => parseScenario(`job: { rules: [{ ${rule} }] }`)).toThrow(message);
});

test('a failed expect on one line quotes each key that failed', async () => {
  const { sim } = workspace({ 'story.yaml': 'expect: { state: failed, settled: true, executions: 3 }' });
  expect((await sim('run story.yaml')).stdout).toContain('story.yaml:1  state: failed, executions: 3\n');
});
