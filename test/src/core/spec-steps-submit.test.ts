import { describe, expect, test } from 'vitest';
import { MINUTE, SUBMIT_RETRIES } from '../../../src/index.js';
import { supervised, supervisedRunning, useFakeClock } from '../runtime/rig.js';
import {
  attempted,
  DUPLICATE,
  EXPIRY,
  ended,
  gated,
  holdOn,
  object,
  onLostNode,
  opened,
  queued,
  requeued,
  resubmitOn,
  running,
  SUCCESSOR,
  stranger,
  submitted,
} from './story.js';

// The table of steps, from StepObserve to StepStopJob.

useFakeClock();

describe('StepObserve', () => {
  test('is asked for an object that is new, with Obs', () => {
    expect(attempted().asks('observe', [gated()])).toEqual([{ kind: 'observe', obs: gated() }]);
  });
  test.each([
    ['state', { state: 'stopping' }],
    ['cause', { cause: 'node-loss' }],
    ['hold instance', { holdInstance: 1 }],
    ['restart count', { restarts: 1 }],
    ['admin hold', { adminHold: true }],
    ['requeue bit', { requeueBit: true }],
    ['foreignness', { foreign: true }],
  ])('is asked for a change in %s', (_name, change) => {
    expect(running().asks('observe', [object(change)])).toEqual([{ kind: 'observe', obs: object(change) }]);
  });
  test('is not asked for an object that is unchanged, or changed in something else', () => {
    expect(running().asks('observe', [object()])).toEqual([]);
    expect(running().asks('observe', [object({ nodes: ['n2'] })])).toEqual([]);
  });
  test('the supervisor commits an observe fact as evidence', async () => {
    const rig = await supervised();
    expect(await rig.sees({ state: 'running' })).toEqual(['observe']);
    expect((await rig.facts('observe')).at(-1)).toMatchObject({ object: object(), findAt: 10_000 });
  });
});

describe('StepAuthorize', () => {
  const failure = [ended('failed')];
  test('is asked for when the job has no submission yet, and not again', () => {
    expect(submitted().asks('authorize')).toMatchObject([{ submission: 1, rule: undefined }]);
    expect(attempted().asks('authorize')).toEqual([]);
  });
  test('is asked for when a resubmit rule covers the cause, with Submission and Rule', () => {
    const rules = [...resubmitOn('timeout').rules, ...resubmitOn('failed').rules];
    expect(running({ rules }).asks('authorize', failure)).toMatchObject([{ submission: 2, rule: 1 }]);
  });
  test('is not asked for when the rule covers another cause, or the execution goes on', () => {
    expect(running(resubmitOn('timeout')).asks('authorize', failure)).toEqual([]);
    expect(running(resubmitOn('node-loss')).asks('authorize', [onLostNode()])).toEqual([]);
  });
  test('is asked for only while the rule has budget left', () => {
    const afterSecondFailure = (times) => {
      const story = running(resubmitOn('failed', { times })).pass(...failure);
      return story.pass(gated(SUCCESSOR)).asks('authorize', [ended('failed', SUCCESSOR)]);
    };
    expect(afterSecondFailure(2)).toMatchObject([{ submission: 3, rule: 0 }]);
    expect(afterSecondFailure(1)).toEqual([]);
  });
  test('is asked for once a person has resubmitted out of a recovery hold, with no Rule', () => {
    const story = running(holdOn('failed')).pass(...failure);
    expect(story.asks('authorize', failure)).toEqual([]);
    expect(story.person('resubmit').asks('authorize', failure)).toMatchObject([{ submission: 2, rule: undefined }]);
  });
  test('is asked for when an abandoned submission needs a successor, which a cancelled job does not', () => {
    expect(attempted().person('abandon').asks('authorize')).toMatchObject([{ submission: 2, rule: undefined }]);
    expect(attempted().person('abandon').cancel().asks('authorize')).toEqual([]);
  });
  test('TriggerKey differs for each thing that a submission answers', () => {
    const keys = [
      submitted().asks('authorize'),
      attempted().person('abandon').asks('authorize'),
      attempted().person('abandon').pass().person('abandon').asks('authorize'),
      running(resubmitOn('failed')).asks('authorize', failure),
      running(holdOn('failed'))
        .pass(...failure)
        .person('resubmit')
        .asks('authorize'),
    ].map(([step]) => step.triggerKey);
    expect(new Set(keys).size).toBe(5);
  });
  test('the supervisor commits an authorize decision', async () => {
    expect(await (await supervised()).facts('authorize')).toMatchObject([{ submission: 1, rule: undefined }]);
  });
});

describe('StepStart', () => {
  test('is asked for an open submission with no attempts yet, with Submission and Attempt', () => {
    expect(submitted().asks('start')).toEqual([{ kind: 'start', submission: 1, attempt: 1 }]);
  });
  test('is asked for while an attempt is unresolved and no more than SubmitRetries were made', () => {
    expect(SUBMIT_RETRIES).toBe(2);
    expect(attempted().asks('start')).toMatchObject([{ attempt: 2 }]);
    expect(attempted().pass().asks('start')).toMatchObject([{ attempt: 3 }]);
    expect(attempted().pass().pass().asks('start')).toEqual([]);
  });
  test.each(['done', 'refused'])('is not asked for once every attempt is resolved, as by a reply of %s', (result) => {
    expect(attempted().startReply(1, result).asks('start')).toEqual([]);
  });
  test('is not asked for a cancelled job', () => {
    expect(attempted().cancel().asks('start')).toEqual([]);
  });
  test('is not asked for a submission that is no longer open', () => {
    expect(attempted().person('abandon').asks('start')).toMatchObject([{ submission: 2, attempt: 1 }]);
  });
  test('is not asked for a submission that has, or is about to have, a canonical object', () => {
    const story = attempted().pass();
    expect(story.asks('start', [gated()])).toEqual([]);
    expect(story.pass(gated()).asks('start', [gated()])).toEqual([]);
  });
  test('the supervisor commits an attempt, calls start, then commits the reply', async () => {
    const rig = await supervised();
    expect(rig.log.slice(0, 4)).toEqual(['authorize', 'attempt', 'start()', 'reply']);
    expect(rig.backend.start.mock.calls).toMatchObject([[{ id: 'job' }, 1, 1, { deadline: 30_000 }]]);
    expect(await rig.facts('reply')).toMatchObject([{ attempt: 1, answer: { result: 'done', ref: 'o1' } }]);
  });
});

describe('StepCanonical', () => {
  test('chooses the lowest attempt, in any order of listing, with Submission, Attempt and Ref', () => {
    const chosen = [{ kind: 'canonical', submission: 1, attempt: 1, ref: 'o1' }];
    expect(
      attempted()
        .pass()
        .asks('canonical', [gated(DUPLICATE), gated()]),
    ).toEqual(chosen);
    expect(
      attempted()
        .pass()
        .asks('canonical', [gated(), gated(DUPLICATE)]),
    ).toEqual(chosen);
  });
  test('includes ended objects', () => {
    expect(
      attempted()
        .pass()
        .asks('canonical', [gated(DUPLICATE), ended('killed')]),
    ).toMatchObject([{ ref: 'o1' }]);
  });
  test("passes over retired objects, foreign ones and another submission's", () => {
    const story = attempted().commit({ kind: 'retire', ref: 'o1' });
    expect(story.asks('canonical', [gated(), stranger({ submission: 1, attempt: 1 }), gated(SUCCESSOR)])).toEqual([]);
  });
  test('is not asked for a submission that has a canonical object, even when a lower attempt turns up', () => {
    const story = attempted().pass().pass(gated(DUPLICATE));
    expect(story.asks('canonical', [gated(), gated(DUPLICATE)])).toEqual([]);
  });
  test('the supervisor commits a canonical decision', async () => {
    expect(await (await supervised()).facts('canonical')).toMatchObject([{ submission: 1, attempt: 1, ref: 'o1' }]);
  });
});

describe('StepOpen', () => {
  test('is asked for a gated canonical object, with Submission and Ref, for as long as it stays gated', () => {
    expect(attempted().asks('open', [gated()])).toEqual([{ kind: 'open', submission: 1, ref: 'o1' }]);
    expect(opened().asks('open', [gated()])).toHaveLength(1);
    expect(opened().asks('open', [queued()])).toEqual([]);
  });
  test('is not asked for an admin-held object', () => {
    expect(attempted().asks('open', [gated({ adminHold: true })])).toEqual([]);
  });
  test('is not asked for a job that no longer wants to run', () => {
    expect(attempted().cancel().asks('open', [gated()])).toEqual([]);
  });
  test('is asked for a held job only once its own hold is on the gated object', () => {
    const story = attempted().person('hold').person('release').person('hold');
    expect(story.asks('open', [gated()])).toEqual([]);
    expect(story.asks('open', [gated({ holdInstance: 1 })])).toEqual([]);
    expect(story.asks('open', [gated({ holdInstance: 2 })])).toHaveLength(1);
  });
  test('waits until every duplicate is retired and gone', () => {
    const story = attempted().pass();
    expect(story.asks('open', [gated(), gated(DUPLICATE)])).toEqual([]);
    story.pass(gated(), gated(DUPLICATE));
    expect(story.asks('open', [gated(), object({ ...DUPLICATE, state: 'stopping' })])).toEqual([]);
    expect(story.asks('open', [gated(), ended('killed', DUPLICATE)])).toHaveLength(1);
    expect(story.asks('open', [gated(), stranger()])).toHaveLength(1);
  });
  test("waits until every earlier submission's canonical object is seen ended, or is purged", () => {
    const story = running(resubmitOn('failed')).pass(ended('failed'));
    expect(story.asks('open', [object(), gated(SUCCESSOR)])).toEqual([]);
    expect(story.asks('open', [ended('failed'), gated(SUCCESSOR)])).toMatchObject([{ submission: 2, ref: 'o2' }]);
    expect(story.asks('open', [gated(SUCCESSOR)])).toHaveLength(1);
  });
  test("waits for a Find taken after the earlier object's requeue calls expired, even ones that landed", () => {
    const story = requeued(resubmitOn('failed')).callReply().pass(ended('failed')).at(EXPIRY);
    expect(story.asks('open', [ended('failed'), gated(SUCCESSOR)], EXPIRY - 1)).toEqual([]);
    expect(story.asks('open', [ended('failed'), gated(SUCCESSOR)], EXPIRY)).toHaveLength(1);
  });
  test('the supervisor commits an opening decision, then calls open', async () => {
    const rig = await supervised();
    expect(rig.log.slice(4)).toEqual(['observe', 'canonical', 'opening', 'open()', 'observe']);
    expect(rig.backend.open).toHaveBeenCalledWith('job', 'o1', expect.anything());
  });
});

describe('StepRetire', () => {
  test('is asked for a live object whose submission has another canonical object, with Ref', () => {
    expect(running().asks('retire', [object(), gated(DUPLICATE)])).toEqual([{ kind: 'retire', ref: 'twin' }]);
  });
  test('is asked for a live object whose submission was abandoned', () => {
    expect(attempted().person('abandon').asks('retire', [gated()])).toMatchObject([{ ref: 'o1' }]);
  });
  test('is asked for a live object whose submission was never authorized', () => {
    expect(attempted().asks('retire', [gated(SUCCESSOR)])).toMatchObject([{ ref: 'o2' }]);
  });
  test('is not asked for the canonical object, an ended one or a foreign one', () => {
    expect(running().asks('retire', [object(), ended('killed', DUPLICATE), stranger()])).toEqual([]);
  });
  test('is not repeated once retired', () => {
    const objects = [object(), gated(DUPLICATE)];
    expect(
      running()
        .pass(...objects)
        .asks('retire', objects),
    ).toEqual([]);
  });
  test('the supervisor commits a retire decision, before the stop', async () => {
    const rig = await supervisedRunning();
    rig.objects = [object(), gated(DUPLICATE)];
    expect(await rig.poll()).toEqual(['observe', 'retire', 'stop()', 'observe']);
  });
});

describe('StepStop', () => {
  test('is asked for a retired object for as long as it is alive, with Ref and Detail', () => {
    const story = running().pass(object(), gated(DUPLICATE));
    expect(story.asks('stop', [object(), gated(DUPLICATE)])).toEqual([
      { kind: 'stop', ref: 'twin', detail: 'retired' },
    ]);
    expect(story.asks('stop', [object(), ended('killed', DUPLICATE)])).toEqual([]);
  });
  test("is asked for a terminal job's live object, and never for a foreign one", () => {
    expect(running().cancel().asks('stop', [object(), stranger()])).toEqual([
      { kind: 'stop', ref: 'o1', detail: 'terminal' },
    ]);
    expect(
      running()
        .cancel()
        .asks('stop', [ended('killed')]),
    ).toEqual([]);
  });
  test('is asked for the canonical object once the node-loss fence has fallen', () => {
    const story = running().pass(onLostNode());
    expect(story.at(5 * MINUTE - 1).asks('stop', [onLostNode()])).toEqual([]);
    expect(story.at(5 * MINUTE).asks('stop', [onLostNode()])).toEqual([{ kind: 'stop', ref: 'o1', detail: 'fenced' }]);
  });
  test('the supervisor calls stop, and commits nothing', async () => {
    const rig = await supervisedRunning();
    rig.backend.stop.mockResolvedValue(undefined);
    rig.objects = [object(), gated(DUPLICATE)];
    await rig.poll();
    rig.backend.stop.mockClear();
    expect(await rig.poll()).toEqual([]);
    expect(rig.backend.stop).toHaveBeenCalledExactlyOnceWith('job', 'twin', expect.anything());
  });
});

describe('StepStopJob', () => {
  test('is asked for a cancelled job that has not been swept, with no fields, and once only', () => {
    expect(running().cancel().asks('stop-job', [object()])).toEqual([{ kind: 'stop-job' }]);
    expect(running().cancel().pass(object()).asks('stop-job', [object()])).toEqual([]);
  });
  test('is not asked for a job that was not cancelled', () => {
    expect(requeued().pass(ended('failed')).asks('stop-job')).toEqual([]);
  });
  test('is asked for again once every requeue call has expired since the last sweep', () => {
    expect(requeued().cancel().asks('stop-job', [object()])).toHaveLength(1);
    const story = requeued().cancel().pass(object());
    expect(story.at(EXPIRY - 1).asks('stop-job', [object()])).toEqual([]);
    expect(story.at(EXPIRY).asks('stop-job', [object()])).toHaveLength(1);
    expect(story.pass(object()).asks('stop-job', [object()])).toEqual([]);
  });
  test('the supervisor calls stopJob, then commits a stop-job decision', async () => {
    const rig = await supervisedRunning();
    await rig.operator.cancel('job');
    expect(await rig.poll()).toEqual(['observe', 'stopJob()', 'stop-job', 'settled']);
  });
});
