import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../../src/index.js';
import {
  ended,
  gated,
  held,
  holdOn,
  object,
  onLostNode,
  opened,
  queued,
  requeued,
  resubmitOn,
  running,
  SHARED,
  SUCCESSOR,
  stranger,
} from './story.js';

const WINDOW = 5 * MINUTE;
const fenced = (spec = {}) => running(spec).pass(onLostNode()).at(WINDOW).pass(onLostNode());

describe('the plan', () => {
  test('the first rule that covers the cause and has budget left applies', () => {
    const story = running({ rules: [...resubmitOn('failed').rules, ...holdOn('failed').rules] });
    expect(story.kinds([ended('failed')])).toEqual(['observe', 'authorize', 'start', 'wait']);
    story.pass(ended('failed')).pass(gated(SUCCESSOR));
    expect(story.asks('place-hold', [ended('failed', SUCCESSOR)])).toMatchObject([{ hold: { rule: 1 } }]);
  });
  test.each([
    [75, 'authorize'],
    [1, 'outcome'],
    [undefined, 'outcome'],
  ])('a rule narrowed to exit code 75 answers exit code %s with %s', (exitCode, kind) => {
    expect(running(resubmitOn('failed', { exitCodes: [75] })).kinds([ended('failed', { exitCode })])[1]).toBe(kind);
  });
  test("a rule's back-off runs from the sighting of the end, and outlasts the object", () => {
    const story = running(resubmitOn('failed', { after: MINUTE }))
      .at(5)
      .pass(ended('failed'));
    expect(story.at(MINUTE + 4).steps()).toEqual([{ kind: 'wait', wake: MINUTE + 5 }]);
    expect(story.at(MINUTE + 5).asks('authorize')).toMatchObject([{ cause: 'failed' }]);
  });
  test('the first end recorded stands, and a revived object is retired and stopped', () => {
    const story = requeued(resubmitOn('failed', { after: MINUTE })).pass(ended('failed'));
    expect(story.kinds([queued({ restarts: 1 })])).toEqual(['observe', 'retire', 'stop', 'wait']);
    expect(story.pass(ended('completed')).at(MINUTE).asks('authorize')).toMatchObject([{ cause: 'failed' }]);
  });
  test('an end with no cause is a failure', () => {
    expect(running().asks('outcome', [ended(undefined)])).toMatchObject([{ outcome: 'failed', cause: 'failed' }]);
  });
  test('an observation older than what the record knows is ignored, and is not asked for', () => {
    const story = opened().at(9).pass(object());
    story.commit({ kind: 'observe', object: ended('failed'), findAt: 8 });
    expect(story.kinds([object()])).toEqual(['wait']);
    expect(story.at(8).steps([queued()])).toEqual([{ kind: 'wait', wake: 9 }]);
  });
  test('a terminal job gets no hold, release, requeue or outcome', () => {
    const story = running().person('requeue').person('hold').cancel().pass(object());
    expect(story.kinds([object()])).toEqual(['stop', 'wait']);
    expect(story.kinds([queued({ holdInstance: 1 })])).toEqual(['observe', 'stop', 'wait']);
    expect(story.asks('outcome', [ended('completed')])).toEqual([]);
  });
  test('a requeue intent does not pass to the next submission', () => {
    const story = running(resubmitOn('failed')).person('requeue').pass(ended('failed')).pass(gated(SUCCESSOR));
    expect(story.asks('requeue', [object(SUCCESSOR)])).toEqual([]);
  });
});

describe('a lost object', () => {
  test('with no rule gets a recovery hold and an escalation, not an outcome', () => {
    expect(running().steps()).toMatchObject([
      { kind: 'place-hold', cause: 'lost' },
      { escalation: 'lost' },
      { wake: HOUR },
    ]);
  });
  test('is lost, too, when a stranger has its ref', () => {
    expect(running().asks('place-hold', [stranger({ ref: 'o1' })])).toMatchObject([{ cause: 'lost' }]);
  });
  test('seen again, even unchanged, ends the hold, and the job carries on', () => {
    const story = running().pass();
    expect(story.kinds([object()])).toEqual(['observe', 'wait']);
    expect(story.pass(object()).status([object()])).toMatchObject({ state: 'running', hold: undefined });
  });
  test('seen again ended gives the job that end', () => {
    expect(
      running()
        .pass()
        .asks('outcome', [ended('completed')]),
    ).toMatchObject([{ outcome: 'succeeded' }]);
  });
  test("seen again before a person's resubmit is authorized, carries on", () => {
    expect(running().pass().person('resubmit').kinds([object()])).toEqual(['observe', 'wait']);
  });
  test('seen again after a successor is authorized, runs on while the successor waits at its gate', () => {
    const successor = object({ ref: 'o2', submission: 2, state: 'gated' });
    expect(running(resubmitOn('lost')).pass().kinds([object(), successor])).toEqual([
      'observe',
      'observe',
      'canonical',
      'wait',
    ]);
  });
  test('seen again after its successor has left the gate, is retired and stopped', () => {
    const successor = object({ ref: 'o2', submission: 2 });
    const stops = running(resubmitOn('lost')).pass().asks('stop', [object(), successor]);
    expect(stops).toMatchObject([{ ref: 'o1', detail: 'retired' }]);
  });
  test("is resubmitted with no regard to the rule's back-off", () => {
    expect(running(resubmitOn('lost', { after: HOUR })).asks('authorize')).toMatchObject([{ cause: 'lost' }]);
  });
});

describe('node loss', () => {
  test('the window runs from the first observation, and any sight of the node drops it', () => {
    const story = running()
      .pass(onLostNode())
      .at(1)
      .pass(onLostNode({ state: 'stopping' }));
    expect(story.wake([onLostNode()])).toBe(WINDOW);
    story.at(2).pass(object()).at(3).pass(onLostNode());
    expect(story.at(WINDOW).steps([onLostNode()])).toEqual([{ kind: 'wait', wake: WINDOW + 3 }]);
  });
  test("the fence falls on a Find sent at or after the window's end, and is committed before the stop", () => {
    const story = running({ nodeLossWindow: 100 }).pass(onLostNode()).at(100);
    expect(story.asks('stop', [onLostNode()], 99)).toEqual([]);
    expect(story.kinds([onLostNode()])).toEqual(['observe', 'stop', 'wait']);
  });
  test('the fence does not fall on a node that came back while nobody watched', () => {
    expect(running().pass(onLostNode()).at(HOUR).kinds([object()])).toEqual(['observe', 'wait']);
  });
  test('the fence is for good', () => {
    expect(fenced().pass(object()).asks('stop', [object()])).toMatchObject([{ detail: 'fenced' }]);
  });
  test.each([
    ['killed', 'node-loss', [ended('killed')]],
    ['lost', 'node-loss', [ended('lost')]],
    ['absence', 'node-loss', []],
    ['completed', 'completed', [ended('completed')]],
    ['timeout', 'timeout', [ended('timeout')]],
  ])('after the fence, an end by %s counts as %s', (_name, cause, objects) => {
    expect(fenced().asks('outcome', objects)).toMatchObject([{ cause }]);
  });
  test('a back-off comes to an end for a fenced object that is gone', () => {
    const story = fenced(resubmitOn('node-loss', { after: MINUTE })).at(WINDOW + 1);
    expect(story.at(story.wake()).asks('authorize')).toMatchObject([{ cause: 'node-loss' }]);
  });
});

describe('a shared checkpoint', () => {
  test.each([
    ['ended by node-loss', [ended('node-loss')]],
    ['is lost', []],
    ['is unproven', [ended('killed', { unproven: true })]],
  ])('puts a recovery hold in place of a resubmit rule when the execution %s', (_name, objects) => {
    expect(running(SHARED).asks('authorize', objects)).toEqual([]);
    expect(
      running(SHARED)
        .pass(...objects)
        .status().hold.kind,
    ).toBe('recovery');
    expect(running({ ...SHARED, checkpoint: 'private' }).asks('authorize', objects)).toHaveLength(1);
  });
  test('lets the rule apply when the process is proven dead', () => {
    expect(running(SHARED).asks('authorize', [ended('killed')])).toHaveLength(1);
  });
  test.each([
    ['a ceased answer', (story) => story.cessation(true)],
    ["a person's resubmit", (story) => story.person('resubmit')],
  ])('counts only the resubmission that follows %s as a firing', (_name, lift) => {
    const story = running(SHARED).pass(ended('node-loss'));
    expect(story.status().plan.rules[0].firings).toBe(0);
    expect(lift(story).pass().status()).toMatchObject({
      plan: { rules: [{ firings: 1 }] },
      submissions: [{ n: 1 }, { n: 2 }],
    });
  });
  test('is not lifted by a late answer about another object', () => {
    expect(running(SHARED).pass().cessation(true, 'older').asks('authorize')).toEqual([]);
  });
});

describe('holds', () => {
  test('a hold is not placed while another instance is on the object: that one is released first', () => {
    const story = held().person('release').person('hold');
    expect(story.kinds([queued({ holdInstance: 1 })])).toEqual(['release-hold', 'wait']);
    story.pass(queued({ holdInstance: 1 })).callReply();
    expect(story.asks('place-hold', [queued()])).toMatchObject([{ instance: 2 }]);
  });
  test('a backend hold outlives a submission: the next object gets it before its gate opens', () => {
    const story = held(resubmitOn('killed')).pass(ended('killed'));
    expect(story.status().state).toBe('held');
    expect(story.kinds([gated(SUCCESSOR)])).toEqual(['observe', 'canonical', 'place-hold', 'wait']);
  });
  test('a backend hold coexists with a recovery hold, and Status shows the recovery one', () => {
    expect(held().pass().status().hold.kind).toBe('recovery');
    expect(held().pass().person('release').status()).toMatchObject({ state: 'held', hold: { kind: 'recovery' } });
    expect(held().pass().person('resubmit').status()).toMatchObject({ state: 'held', hold: { kind: 'backend' } });
  });
  test('a late refusal of an earlier instance leaves the new hold in force', () => {
    const story = held()
      .person('release')
      .person('hold')
      .commit({ kind: 'hold-refused', call: 1, instance: 1, reason: '' });
    expect(story.status().state).toBe('held');
  });
});
