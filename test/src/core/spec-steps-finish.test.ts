import { describe, expect, test } from 'vitest';
import { MINUTE } from '../../../src/index.js';
import { supervised, useFakeClock } from '../runtime/rig.js';
import {
  attempted,
  DUPLICATE,
  ended,
  holdOn,
  object,
  opened,
  queued,
  requeued,
  resubmitOn,
  running,
  stranger,
  submitted,
} from './story.js';

// The table of steps, from StepVerifiedStopped to StepWait.

useFakeClock();

describe('StepVerifiedStopped', () => {
  test("is asked for a terminal job's object that an earlier Find showed and this one does not, with Ref and FindAt", () => {
    expect(running().cancel().at(9).asks('verified-stopped', [], 7)).toEqual([
      { kind: 'verified-stopped', ref: 'o1', findAt: 7 },
    ]);
  });
  test("is asked for an absent object that only a start's reply named", () => {
    expect(attempted().startReply(1, 'done').cancel().asks('verified-stopped')).toMatchObject([{ ref: 'o1' }]);
  });
  test('is not asked for a job that goes on, an object still shown, a foreign one, or twice', () => {
    expect(running().asks('verified-stopped')).toEqual([]);
    expect(
      running()
        .pass(object(), stranger())
        .cancel()
        .asks('verified-stopped', [ended('killed')]),
    ).toEqual([]);
    expect(requeued().cancel().pass().kinds()).toEqual(['wait']);
  });
  test('the supervisor commits a verified-stopped decision', async () => {
    const rig = await supervised();
    await rig.operator.cancel('job');
    rig.objects = [];
    await rig.poll();
    expect(await rig.facts('verified-stopped')).toMatchObject([{ ref: 'o1', findAt: 10_000 }]);
  });
});

describe('StepOutcome', () => {
  test.each([
    ['completed', 'succeeded'],
    ...['failed', 'timeout', 'out-of-memory', 'preempted', 'node-loss', 'killed'].map((cause) => [cause, 'failed']),
  ])('an execution that ended by %s with no rule has Outcome %s, and that Cause', (cause, outcome) => {
    expect(running().asks('outcome', [ended(cause)])).toEqual([{ kind: 'outcome', outcome, cause }]);
  });
  test('is not asked for while the plan has more to do, or for the end of a duplicate', () => {
    expect(running(resubmitOn('failed')).asks('outcome', [ended('failed')])).toEqual([]);
    expect(running(holdOn('failed')).asks('outcome', [ended('failed')])).toEqual([]);
    expect(running().asks('outcome', [object(), ended('failed', DUPLICATE)])).toEqual([]);
  });
  test('is asked for when every attempt was refused, and not while one is unresolved', () => {
    const story = attempted().pass().startReply(2, 'refused');
    expect(story.asks('outcome')).toEqual([]);
    expect(story.startReply(1, 'refused').asks('outcome')).toEqual([
      { kind: 'outcome', outcome: 'failed', cause: 'submit-refused' },
    ]);
    expect(story.cancel().asks('outcome')).toEqual([]);
  });
  test('the supervisor commits an outcome decision', async () => {
    const rig = await supervised();
    await rig.sees(ended('timeout'));
    expect(await rig.facts('outcome')).toMatchObject([{ outcome: 'failed', cause: 'timeout' }]);
  });
});

describe('StepEscalate', () => {
  test('is asked for only when something needs a person, with Escalation and Detail', () => {
    expect(running().asks('escalate', [object()])).toEqual([]);
    expect(opened().asks('escalate', [queued({ adminHold: true })])).toMatchObject([
      { escalation: 'admin-hold', detail: expect.stringContaining('administrator') },
    ]);
  });
  test('the supervisor commits an escalate decision', async () => {
    expect(await (await supervised()).sees({ adminHold: true })).toEqual(['observe', 'escalate']);
  });
});

describe('StepSettle', () => {
  test('is asked for when the job is terminal and the settled predicate holds, with no fields', () => {
    expect(running().asks('settle', [ended('completed')])).toEqual([{ kind: 'settle' }]);
    expect(running(holdOn('failed')).asks('settle', [ended('failed')])).toEqual([]);
    expect(running().cancel().asks('settle', [object()])).toEqual([]);
  });
  test('waits, and wakes, until a clock that lags the last sighting can record the end', () => {
    const lagging = opened().at(20_000).pass(object()).cancel().commit({ kind: 'stop-job' }).at(5000);
    expect(lagging.steps([ended('killed')])).toEqual([{ kind: 'wait', wake: 20_000 }]);
    expect(lagging.at(20_000).kinds([ended('killed')])).toEqual(['observe', 'settle', 'wait']);
  });
  test('after it, a late sighting does not bring an ended object back to life', () => {
    const settled = running().pass(ended('completed'));
    settled.commit({ kind: 'observe', object: object(), findAt: 20_000 });
    expect(settled.status().submissions[0].last).toEqual(ended('completed'));
  });
  test('the supervisor commits a settled fact, and sets the settled labels', async () => {
    const rig = await supervised();
    expect(await rig.sees(ended('completed'))).toEqual(['observe', 'outcome', 'settled']);
    expect((await rig.store.read('job')).labels).toEqual({ settled: 'true', state: 'succeeded' });
    expect(rig.exit).toBe('settled');
  });
});

describe('StepWait', () => {
  test('is asked for always, last, with Wake', () => {
    expect(submitted().steps().at(-1)).toEqual({ kind: 'wait', wake: 10 * MINUTE });
    expect(running().steps([object()])).toEqual([{ kind: 'wait', wake: 0 }]);
    expect(running().kinds([ended('completed')])).toEqual(['observe', 'outcome', 'settle', 'wait']);
  });
  test('the supervisor takes Wake as the time to look again', async () => {
    const rig = await supervised(resubmitOn('failed', { after: 1234 }));
    await rig.sees(ended('failed'));
    await rig.poll();
    expect(await rig.facts('authorize')).toMatchObject([{ at: 0 }, { at: 11_234 }]);
  });
});
