import { describe, expect, test } from 'vitest';
import { BusyError, foldRecord, HOUR, MINUTE, RefusedError } from '../../../src/index.js';
import { supervised, TIMEOUT, tick, useFakeClock } from '../runtime/rig.js';
import {
  attempted,
  EXPIRY,
  ended,
  gated,
  object,
  opened,
  queued,
  requeued,
  resubmitOn,
  running,
  SUCCESSOR,
  stranger,
  submitted,
} from './story.js';

useFakeClock();
const startFails = (error) => ({ backend: { start: () => Promise.reject(error) } });
const secondsOf = (facts) => facts.map(({ at }) => at / 1000);

describe('attempts', () => {
  test('a submission makes at most three attempts, one a pass, then escalates and waits for its object', async () => {
    const rig = await supervised({}, startFails(TIMEOUT));
    await tick(HOUR);
    expect(secondsOf(await rig.facts('attempt'))).toEqual([0, 10, 20]);
    expect(await rig.facts('escalate')).toMatchObject([
      { at: 10 * MINUTE, escalation: { kind: 'unresolved-submission' } },
    ]);
    rig.objects = [gated({ attempt: 2 })];
    expect(await rig.poll()).toContain('open()');
  });
  test('a refused start fails the job at once', async () => {
    const rig = await supervised({}, startFails(new RefusedError('no such partition')));
    expect(await rig.observer.get('job')).toMatchObject({ state: 'failed', cause: 'submit-refused' });
    expect(rig.exit).toBe('settled');
  });
  test('an object that a reply named and no Find shows escalates at the unresolved age', () => {
    const story = attempted().startReply(1, 'done');
    expect(story.at(10 * MINUTE - 1).kinds()).toEqual(['wait']);
    expect(story.at(10 * MINUTE).escalations()).toEqual(['unresolved-submission']);
  });
  test('an abandoned submission never gets a canonical object', () => {
    expect(attempted().person('abandon').asks('canonical', [gated()])).toEqual([]);
    expect(attempted().person('abandon').cancel().asks('canonical', [gated()])).toEqual([]);
  });
  test("a late refusal of an earlier submission's attempt does not count against the latest", () => {
    expect(attempted().person('abandon').pass().startReply(1, 'refused', 1).kinds()).toEqual(['start', 'wait']);
  });
});

describe('a busy start', () => {
  test('is tried again after 10 s, doubling up to 5 min, and goes on past the escalation', async () => {
    const rig = await supervised({}, startFails(new BusyError('submit limit')));
    await tick(1000_000);
    expect(secondsOf(await rig.facts('attempt'))).toEqual([0, 10, 30, 70, 150, 310, 610, 910]);
    expect(secondsOf(await rig.facts('escalate'))).toEqual([600]);
    expect((await rig.observer.get('job')).state).toBe('pending');
  });
  test('wakes the supervisor when its back-off ends', () => {
    expect(attempted().at(3).startReply(1, 'busy').wake()).toBe(10_003);
  });
  test('is left out of the retry count', () => {
    const story = attempted().startReply(1, 'busy').at(10_000).pass().pass();
    expect(story.asks('start')).toMatchObject([{ attempt: 4 }]);
    expect(story.pass().asks('start')).toEqual([]);
  });
  test('is left out of "every attempt was refused"', () => {
    const story = attempted().startReply(1, 'busy').at(10_000);
    expect(story.asks('outcome')).toEqual([]);
    expect(story.pass().startReply(2, 'refused').asks('outcome')).toMatchObject([{ cause: 'submit-refused' }]);
  });
});

describe('the settled predicate', () => {
  test('needs a Find taken after every requeue call expired, even one that landed', () => {
    const story = requeued().callReply().pass(ended('failed')).at(EXPIRY);
    expect(story.asks('settle', [ended('failed')], EXPIRY - 1)).toEqual([]);
    expect(story.asks('settle', [ended('failed')], EXPIRY)).toHaveLength(1);
  });
  test('needs nothing of ours alive, whatever a stranger does', () => {
    expect(running().asks('settle', [ended('failed'), gated(SUCCESSOR)])).toEqual([]);
    expect(running().asks('settle', [ended('failed'), stranger()])).toHaveLength(1);
  });
  test('has every recorded object verified stopped, and a cancelled job swept, first', () => {
    expect(running().cancel().kinds()).toEqual(['stop-job', 'verified-stopped', 'settle', 'wait']);
  });
  test('needs every attempt resolved, or older than the unresolved age when the Find was taken', () => {
    const story = attempted()
      .cancel()
      .at(10 * MINUTE);
    expect(story.asks('settle', [], 10 * MINUTE - 1)).toEqual([]);
    expect(story.asks('settle', [], 10 * MINUTE)).toHaveLength(1);
    expect(
      attempted()
        .cancel()
        .asks('settle', [ended('killed')]),
    ).toHaveLength(1);
    expect(attempted().startReply(1, 'busy').cancel().asks('settle')).toHaveLength(1);
  });
  test('needs a sweep since the last requeue call expired', () => {
    expect(requeued().cancel().pass().at(EXPIRY).kinds()).toEqual(['stop-job', 'settle', 'wait']);
  });
  test('a job cancelled before its first pass settles with no submission', () => {
    expect(submitted().cancel().kinds()).toEqual(['stop-job', 'settle', 'wait']);
  });
});

describe('escalations', () => {
  const refused = () => running().person('hold').commit({ kind: 'hold-refused', instance: 1, reason: 'it runs' });
  test.each([
    ['unresolved-submission', () => attempted().at(10 * MINUTE), []],
    ['hold-refused', refused, [object()]],
    ['hold-overdue', () => opened().person('hold').at(HOUR), [queued({ holdInstance: 1 })]],
    ['admin-hold', opened, [queued({ adminHold: true })]],
    ['foreign-object', running, [object(), stranger()]],
    ['lost', running, []],
    ['recovery-hold', () => running({ rules: [{ on: 'failed', do: 'hold' }] }), [ended('failed')]],
    ['unexpected-restart', running, [object({ restarts: 1 })]],
    [
      'cleanup-overdue',
      () =>
        running()
          .cancel()
          .at(30 * MINUTE),
      [object()],
    ],
  ])("%s is raised once for its subject, and does not change the job's state", (kind, prepare, objects) => {
    const story = prepare();
    expect(story.escalations(objects)).toEqual([kind]);
    expect(story.pass(...objects).escalations(objects)).toEqual([]);
    const otherFacts = story.facts.filter((fact) => fact.kind !== 'escalate');
    expect(story.job.state).toBe(foldRecord(story.job.header, otherFacts).state);
  });
  test('a new subject is raised anew', () => {
    const story = running().pass(object({ restarts: 1 }), stranger());
    expect(story.escalations([object({ restarts: 2 }), stranger({ ref: 'y' })])).toEqual([
      'unexpected-restart',
      'foreign-object',
    ]);
  });
  test('an overdue recovery hold escalates, and stays', () => {
    expect(running().pass().at(HOUR).escalations()).toEqual(['hold-overdue']);
    expect(running().pass().at(HOUR).pass().status().state).toBe('held');
  });
  test('a requeue call explains one restart, even one first seen after it expired', () => {
    expect(
      requeued()
        .at(HOUR)
        .escalations([object({ restarts: 1 })]),
    ).toEqual([]);
    expect(requeued().escalations([object({ restarts: 2 })])).toEqual(['unexpected-restart']);
    expect(
      requeued()
        .pass(queued({ restarts: 1 }))
        .escalations([object({ restarts: 2 })]),
    ).toEqual(['unexpected-restart']);
  });
  test('an admin hold on an object that is being stopped needs nobody', () => {
    expect(
      opened()
        .cancel()
        .escalations([queued({ adminHold: true })]),
    ).toEqual([]);
    expect(running().escalations([object(), gated({ ...SUCCESSOR, adminHold: true })])).toEqual([]);
  });
  test('a clean-up is not overdue before its deadline, nor in the pass that settles it', () => {
    const story = running().cancel().pass(object());
    expect(story.at(30 * MINUTE - 1).escalations([object()])).toEqual([]);
    expect(story.at(HOUR).kinds([ended('killed')])).toEqual(['observe', 'settle', 'wait']);
  });
  test('a clean-up whose sweeps keep failing is overdue', async () => {
    const rig = await supervised({ cleanupDeadline: MINUTE }, { backend: { stopJob: () => Promise.reject(TIMEOUT) } });
    await expect(rig.operator.cancel('job')).rejects.toThrow('timed out');
    await tick(MINUTE);
    expect(await rig.facts('escalate')).toMatchObject([{ escalation: { kind: 'cleanup-overdue' } }]);
    expect(rig.log.filter((entry) => entry === 'stop-job' || entry === 'settled')).toEqual([]);
  });
  test('a foreign object is observed and escalated, and never touched', () => {
    const story = running(resubmitOn('failed'));
    expect(story.kinds([object(), stranger({ requeueBit: true, holdInstance: 3 })])).toEqual([
      'observe',
      'escalate',
      'wait',
    ]);
  });
});
