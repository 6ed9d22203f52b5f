import { describe, expect, test } from 'vitest';
import { CESSATION_INTERVAL, HOUR, MINUTE } from '../../../src/index.js';
import { supervised, supervisedRunning, TIMEOUT, tick, useFakeClock } from '../runtime/rig.js';
import {
  attempted,
  DUPLICATE,
  EXPIRY,
  ended,
  gated,
  held,
  holdOn,
  object,
  opened,
  queued,
  requeued,
  running,
  SHARED,
  stranger,
} from './story.js';

// The table of steps, from StepPlaceHold to StepCease.

useFakeClock();
const CALL = { ref: 'o1', deadline: 30_000, expires: EXPIRY };

describe('StepPlaceHold', () => {
  test('is asked for once when a hold rule covers the cause, with Submission, Hold and Cause', () => {
    const story = running(holdOn('failed')).at(5);
    expect(story.asks('place-hold', [ended('failed')])).toMatchObject([
      { submission: 1, cause: 'failed', hold: { kind: 'recovery', since: 5, until: 5 + HOUR } },
    ]);
    expect(story.pass(ended('failed')).asks('place-hold', [ended('failed')])).toEqual([]);
  });
  test('is not asked for when the hold rule covers another cause', () => {
    expect(running(holdOn('failed')).asks('place-hold', [ended('timeout')])).toEqual([]);
  });
  test("is asked for when an actor's hold is not on the live canonical object, with Ref, Instance, Op, Deadline, Expires", () => {
    expect(opened().person('hold').asks('place-hold', [queued()])).toMatchObject([
      { ...CALL, instance: 1, op: 'hold' },
    ]);
  });
  test('is not asked for once the hold is on the object, or with no live canonical object', () => {
    expect(held().asks('place-hold', [queued({ holdInstance: 1 })])).toEqual([]);
    expect(attempted().person('hold').asks('place-hold')).toEqual([]);
    expect(
      opened()
        .person('hold')
        .asks('place-hold', [ended('killed')]),
    ).toEqual([]);
  });
  test('with Hold, the supervisor commits a hold-placed decision and calls nothing', async () => {
    const rig = await supervised(holdOn('failed'));
    expect(await rig.sees(ended('failed'))).toEqual(['observe', 'hold-placed', 'escalate']);
  });
  test('otherwise the supervisor commits a hold-call decision, then calls hold', async () => {
    const rig = await supervised();
    await rig.operator.hold('job');
    expect(await rig.poll()).toEqual(['hold-call', 'hold()', 'reply', 'observe']);
    expect(rig.backend.hold.mock.calls).toMatchObject([['job', 'o1', 1, { deadline: 40_000 }]]);
  });
  test('the supervisor commits hold-refused if it was refused', async () => {
    const rig = await supervisedRunning();
    await rig.operator.hold('job');
    expect(await rig.poll()).toEqual(['hold-call', 'hold()', 'hold-refused', 'escalate']);
    expect(await rig.observer.get('job')).toMatchObject({ state: 'running', hold: undefined });
  });
});

describe('StepReleaseHold', () => {
  const carrying = [queued({ holdInstance: 1 })];
  test('is asked for an instance that the record no longer holds, with Ref, Instance, Op, Deadline, Expires', () => {
    expect(held().person('release').asks('release-hold', carrying)).toMatchObject([
      { ...CALL, instance: 1, op: 'release' },
    ]);
  });
  test('is not asked for while the record holds the instance, or the object carries none or has ended', () => {
    expect(held().asks('release-hold', carrying)).toEqual([]);
    expect(held().person('release').asks('release-hold', [queued()])).toEqual([]);
    expect(
      held()
        .person('release')
        .asks('release-hold', [ended('killed', { holdInstance: 1 })]),
    ).toEqual([]);
  });
  test('is not asked for while a release of it is in flight', () => {
    const story = held()
      .person('release')
      .pass(...carrying)
      .at(EXPIRY);
    expect(story.asks('release-hold', carrying, EXPIRY - 1)).toEqual([]);
    expect(story.asks('release-hold', carrying, EXPIRY)).toHaveLength(1);
  });
  test('the supervisor commits a hold-call decision, then calls release', async () => {
    const rig = await supervised();
    await rig.operator.hold('job');
    await rig.poll();
    await rig.operator.release('job');
    expect(await rig.poll()).toEqual(['hold-call', 'release()', 'reply', 'observe']);
    expect(rig.backend.release.mock.calls).toMatchObject([['job', 'o1', 1, { deadline: 50_000 }]]);
  });
});

describe('StepRequeue', () => {
  test('is asked for once for a committed intent, with Ref, Deadline and Expires', () => {
    expect(running().asks('requeue', [object()])).toEqual([]);
    expect(running().person('requeue').asks('requeue', [object()])).toMatchObject([CALL]);
    expect(requeued().at(HOUR).asks('requeue', [object()])).toEqual([]);
  });
  test.each(['gated', 'queued', 'stopping', 'ended'])('is not asked for a canonical object that is %s', (state) => {
    expect(
      running()
        .person('requeue')
        .asks('requeue', [object({ state })]),
    ).toEqual([]);
  });
  test('is not asked for while a restore call on the object could still land', () => {
    const story = running()
      .pass(object({ requeueBit: true }))
      .person('requeue');
    expect(story.asks('requeue', [object()])).toEqual([]);
    expect(story.callReply().asks('requeue', [object()])).toHaveLength(1);
  });
  test('the supervisor commits a requeue-call decision, then calls requeue', async () => {
    const rig = await supervisedRunning();
    await rig.operator.requeue('job');
    expect(await rig.poll()).toEqual(['requeue-call', 'requeue()', 'requeue()', 'requeue()', 'reply', 'observe']);
    expect(rig.backend.requeue.mock.calls).toMatchObject(
      [1, 2, 3].map((part) => ['job', 'o1', part, { deadline: 50_000 }]),
    );
  });
});

describe('StepRestoreRequeue', () => {
  const bitSet = [object({ requeueBit: true })];
  test('is asked for a bit set on a live object of ours, canonical or not, with Ref, Deadline and Expires', () => {
    expect(running().asks('restore-requeue', bitSet)).toMatchObject([CALL]);
    expect(requeued().asks('restore-requeue', [object(), gated({ ...DUPLICATE, requeueBit: true })])).toMatchObject([
      { ref: 'twin' },
    ]);
  });
  test('is not asked for a clear bit, an ended object or a foreign one', () => {
    const objects = [object(), ended('killed', { ...DUPLICATE, requeueBit: true }), stranger({ requeueBit: true })];
    expect(running().asks('restore-requeue', objects)).toEqual([]);
  });
  test('is not asked for once the job has an outcome, which a cancel is not', () => {
    expect(requeued().pass(ended('failed')).at(HOUR).asks('restore-requeue', bitSet)).toEqual([]);
    expect(running().cancel().asks('restore-requeue', bitSet)).toHaveLength(1);
  });
  describe.each([
    ['requeue', () => requeued()],
    ['restore', () => running().pass(...bitSet)],
  ])('after a %s call', (_name, story) => {
    test('needs a Find taken after it expired', () => {
      expect(
        story()
          .at(EXPIRY)
          .asks('restore-requeue', bitSet, EXPIRY - 1),
      ).toEqual([]);
      expect(story().at(EXPIRY).asks('restore-requeue', bitSet, EXPIRY)).toHaveLength(1);
    });
    test('or a Find taken after it landed', () => {
      expect(story().at(10).callReply().asks('restore-requeue', bitSet, 9)).toEqual([]);
      expect(story().at(10).callReply().asks('restore-requeue', bitSet, 10)).toHaveLength(1);
    });
  });
  test('is not asked for in the same pass as a requeue of the object', () => {
    expect(running().person('requeue').kinds(bitSet)).toEqual(['observe', 'requeue', 'wait']);
  });
  test('the supervisor commits a restore-call decision, then calls restoreRequeueBit', async () => {
    const rig = await supervisedRunning();
    expect(await rig.sees({ requeueBit: true })).toEqual([
      'observe',
      'restore-call',
      'restoreRequeueBit()',
      'reply',
      'observe',
    ]);
  });
});

describe('StepCease', () => {
  const awaiting = () => running(SHARED).pass(ended('node-loss'));
  test("is asked for while a shared checkpoint's recovery hold stands, with Ref", () => {
    expect(awaiting().asks('cease')).toEqual([{ kind: 'cease', ref: 'o1' }]);
  });
  test("is not asked for a hold rule's hold", () => {
    expect(
      running({ checkpoint: 'shared', ...holdOn('node-loss') })
        .pass(ended('node-loss'))
        .asks('cease'),
    ).toEqual([]);
  });
  test('is not asked for once the job is no longer held', () => {
    expect(awaiting().person('resubmit').asks('cease')).toEqual([]);
    expect(awaiting().cancel().asks('cease')).toEqual([]);
  });
  test('is not asked for once the object was answered ceased', () => {
    expect(awaiting().cessation(true).cessation(false).at(HOUR).asks('cease')).toEqual([]);
  });
  test('is asked for again after CessationInterval', () => {
    expect(CESSATION_INTERVAL).toBe(MINUTE);
    expect(
      awaiting()
        .cessation(false)
        .at(MINUTE - 1)
        .asks('cease'),
    ).toEqual([]);
    expect(awaiting().cessation(false).at(MINUTE).asks('cease')).toHaveLength(1);
  });
  test('the supervisor calls ceased, then commits a cessation fact', async () => {
    const rig = await supervised(SHARED);
    expect(await rig.sees(ended('node-loss'))).toEqual(['observe', 'hold-placed', 'ceased()', 'cessation', 'escalate']);
  });
  test.each([
    ['with no CessationSignal', { without: ['ceased'] }],
    ['on an error', { backend: { ceased: () => Promise.reject(TIMEOUT) } }],
  ])('%s the fact says not ceased', async (_name, options) => {
    const rig = await supervised(SHARED, options);
    await rig.sees(ended('node-loss'));
    expect(await rig.facts('cessation')).toMatchObject([{ ref: 'o1', ceased: false }]);
    expect(await rig.observer.get('job')).toMatchObject({ state: 'held' });
  });
  test('a ceased answer lifts the hold, and the rule it stood in for applies again', async () => {
    const rig = await supervised(SHARED);
    await rig.sees(ended('node-loss'));
    rig.backend.ceased.mockResolvedValue(true);
    await tick(MINUTE);
    expect(await rig.facts('authorize')).toMatchObject([{ submission: 1 }, { submission: 2, rule: 0 }]);
    expect(await rig.observer.get('job')).toMatchObject({ state: 'recovering', hold: undefined });
  });
});
