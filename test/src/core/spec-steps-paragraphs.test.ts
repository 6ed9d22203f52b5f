import { describe, expect, test, vi } from 'vitest';
import { CALL_DEADLINE, DisplacedError, HOUR, isDecision, MINUTE, next, STEP_KINDS } from '../../../src/index.js';
import { supervised, supervisedRunning, tick, useFakeClock, watchStream, withJob } from '../runtime/rig.js';
import {
  attempted,
  DUPLICATE,
  EXPIRY,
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
  Story,
  SUCCESSOR,
  stranger,
} from './story.js';

// The paragraphs that follow the table of steps.

useFakeClock();

describe('Next', () => {
  const crowd = [object({ requeueBit: true }), gated(DUPLICATE), stranger()];
  test('returns steps in the order they are to be carried out, and ends with one wait', () => {
    expect(running().cancel().kinds(crowd).join(' ')).toBe(
      'observe observe observe retire stop stop stop-job restore-requeue escalate wait',
    );
  });
  test('a settled job gets no steps at all', () => {
    expect(running().pass(ended('completed')).steps(crowd)).toEqual([]);
  });
  test('is pure: it reads only its arguments, and leaves them as they were', () => {
    const given = [running().person('hold').job, { objects: crowd, findAt: 5 }, 6];
    const copy = structuredClone(given);
    const steps = next(...given);
    vi.setSystemTime(HOUR);
    expect(given).toEqual(copy);
    expect(next(...copy)).toEqual(steps);
  });
});

describe('Decisions and evidence', () => {
  /** A person's commit gets in just before the supervisor's next one of that kind. */
  const interrupt = (rig, kind, operation) =>
    rig.onCommit(kind, async (commit) => {
      await rig.operator[operation]('job');
      await commit();
    });

  test('a decision is committed against the revision that the pass read, carrying the lease', async () => {
    const rig = await supervised();
    const lease = { holder: 'first', epoch: 1 };
    expect(rig.store.commit.mock.calls.slice(0, 2)).toMatchObject([
      ['job', 0, { kind: 'authorize' }, lease],
      ['job', 1, { kind: 'attempt' }, lease],
    ]);
  });
  test('a store with no Owner gets no lease', async () => {
    const rig = await supervised({}, { without: ['Owner'] });
    await rig.sees(ended('completed'));
    expect(new Set(rig.store.commit.mock.calls.map((call) => call[3]))).toEqual(new Set([undefined]));
    expect(rig.exit).toBe('settled');
  });
  test('if the revision has moved, the supervisor stops the pass and reads again', async () => {
    const rig = await withJob();
    interrupt(rig, 'opening', 'cancel');
    await rig.supervise();
    expect(rig.log).not.toContain('opening');
    expect(rig.backend.open).not.toHaveBeenCalled();
    expect(rig.exit).toBe('settled');
  });
  test('if ownership was lost, the commit fails and run ends with DisplacedError', async () => {
    const rig = await withJob();
    rig.onCommit('attempt', (commit) => rig.takeOver().then(commit));
    await rig.supervise();
    expect(rig.exit).toBeInstanceOf(DisplacedError);
    expect(rig.log).toEqual(['authorize']);
  });
  test.each([
    ['observe', {}, (rig) => rig.change('o1', { state: 'stopping' })],
    ['reply', {}, (rig) => rig.change('o1', { requeueBit: true })],
    ['hold-refused', {}, (rig) => rig.operator.hold('job')],
    ['cessation', SHARED, (rig) => rig.change('o1', ended('node-loss'))],
    ['delivered', {}, (rig) => rig.change('o1', { adminHold: true })],
  ])('on a conflict, %s evidence is re-committed against the new revision', async (kind, spec, provoke) => {
    const rig = await supervisedRunning(spec, { notifier: { notify: async () => {} } });
    await provoke(rig);
    interrupt(rig, kind, 'cancel');
    const log = await rig.poll();
    expect(log.slice(log.indexOf('cancel')).slice(0, 3)).toEqual(['cancel', 'stopJob()', kind]);
    const [first, second] = rig.store.commit.mock.calls.filter((call) => call[2].kind === kind && call[2].at > 10_000);
    expect(second.slice(1, 3)).toEqual([first[1] + 1, first[2]]);
  });
  test('after evidence is re-committed, the pass ends and starts again', async () => {
    const rig = await withJob();
    interrupt(rig, 'observe', 'abandon');
    await rig.supervise();
    expect(await rig.facts('canonical')).toMatchObject([{ submission: 2 }]);
  });
  test('isDecision is true for the thirteen kinds that commit a decision, and for no other', () => {
    expect(STEP_KINDS).toHaveLength(18);
    expect(STEP_KINDS.filter((kind) => isDecision({ kind })).sort()).toEqual(
      'authorize canonical open retire place-hold release-hold requeue restore-requeue verified-stopped outcome escalate settle stop-job'
        .split(' ')
        .sort(),
    );
  });
});

describe('Calls that carry a deadline', () => {
  test.each([
    ['place-hold', (story) => story.person('hold'), queued()],
    ['release-hold', (story) => story, queued({ holdInstance: 1 })],
    ['requeue', (story) => story.person('requeue'), object()],
    ['restore-requeue', (story) => story, object({ requeueBit: true })],
  ])("%s has a Deadline 30 s after now, and expires the header's call bound later", (kind, prepare, shown) => {
    const story = prepare(new Story({}, { callBound: 7 }).pass().pass(gated())).at(1000);
    expect(CALL_DEADLINE).toBe(30_000);
    expect(story.asks(kind, [shown], 500)).toMatchObject([{ deadline: 31_000, expires: 31_007 }]);
  });
  test('both are committed before the call is sent, with the bound recorded at submit', async () => {
    const rig = await supervised();
    let recorded = [];
    rig.backend.callBound = 1;
    rig.backend.hold.mockImplementationOnce(async () => {
      recorded = await rig.facts('hold-call');
    });
    await rig.operator.hold('job');
    await rig.poll();
    expect(recorded).toMatchObject([{ deadline: 40_000, expires: 100_000 }]);
  });
  test.each([
    ['hold', () => opened().person('hold').pass(queued()).person('release')],
    [
      'release',
      () =>
        held()
          .person('release')
          .pass(queued({ holdInstance: 1 })),
    ],
  ])('no new hold instance is placed while an earlier-instance %s could still land', (_name, prepare) => {
    const story = prepare().person('hold').at(EXPIRY);
    expect(story.asks('place-hold', [queued()], EXPIRY - 1)).toEqual([]);
    expect(story.asks('place-hold', [queued()], EXPIRY)).toMatchObject([{ instance: 2 }]);
  });
  test('a call of the same instance, or a requeue, does not hold a hold back', () => {
    expect(opened().person('hold').pass(queued()).asks('place-hold', [queued()])).toMatchObject([{ instance: 1 }]);
    expect(requeued().person('hold').asks('place-hold', [queued()])).toHaveLength(1);
  });
  test('a restore waits out a requeue in flight, even once the restart count has risen', () => {
    expect(requeued().asks('restore-requeue', [queued({ requeueBit: true, restarts: 1 })])).toEqual([]);
  });
  test('a requeue waits out a restore in flight, and keeps its intent', () => {
    const story = running()
      .pass(object({ requeueBit: true }))
      .person('requeue')
      .pass(object())
      .at(EXPIRY);
    expect(story.asks('requeue', [object()], EXPIRY - 1)).toEqual([]);
    expect(story.asks('requeue', [object()], EXPIRY)).toHaveLength(1);
  });
  test("restore calls don't hold up settlement or the next submission's gate", () => {
    const restoring = () => running(resubmitOn('failed')).pass(object({ requeueBit: true }));
    expect(restoring().asks('settle', [ended('completed')])).toHaveLength(1);
    expect(
      restoring()
        .pass(ended('failed'))
        .asks('open', [gated(SUCCESSOR)]),
    ).toHaveLength(1);
  });
  test('a supervisor with no Holder commits hold-refused instead of calling', async () => {
    const rig = await supervised({}, { without: ['hold', 'release'] });
    await rig.operator.hold('job');
    expect(await rig.poll()).toEqual(['hold-refused', 'escalate']);
  });
  test('a supervisor with no Requeuer does nothing for a requeue or a restore', async () => {
    const rig = await supervisedRunning({}, { without: ['requeue', 'restoreRequeueBit'] });
    expect(await rig.sees({ requeueBit: true })).toEqual(['observe']);
    await rig.operator.requeue('job');
    expect(await rig.poll()).toEqual([]);
  });
});

describe('When Wait wakes', () => {
  test("at an active hold's deadline", () => {
    expect(held().wake([queued({ holdInstance: 1 })])).toBe(HOUR);
    expect(running(holdOn('failed', { for: 77 })).wake([ended('failed')])).toBe(77);
    expect(held().person('release').wake([queued()])).toBe(0);
  });
  test("at a recorded call's expiry", () => {
    expect(requeued().wake([object()])).toBe(EXPIRY);
    expect(requeued().callReply().wake([object()])).toBe(EXPIRY);
    expect(opened().person('hold').wake([queued()])).toBe(EXPIRY);
    expect(running().wake([object({ requeueBit: true })])).toBe(EXPIRY);
  });
  test('when a node-loss window ends', () => {
    expect(running().at(7).wake([onLostNode()])).toBe(7 + 5 * MINUTE);
  });
  test('when an attempt of the latest submission reaches the unresolved age, 10 minutes unless set at submit', () => {
    expect(attempted().wake()).toBe(10 * MINUTE);
    expect(attempted({ unresolvedAge: 2 * MINUTE }).wake()).toBe(2 * MINUTE);
    expect(
      attempted()
        .at(5)
        .pass()
        .pass()
        .at(10 * MINUTE)
        .wake(),
    ).toBe(10 * MINUTE + 5);
  });
  test("not for an earlier submission's attempt", () => {
    expect(attempted().person('abandon').at(5).wake()).toBe(10 * MINUTE + 5);
  });
  test('when the clean-up deadline passes, 30 minutes unless set at submit, counted from the cancel', () => {
    expect(running().at(5).cancel().at(9).wake([object()])).toBe(5 + 30 * MINUTE);
    expect(running({ cleanupDeadline: 100 }).at(5).cancel().wake([object()])).toBe(105);
  });
  test('or, with no cancel, counted from the outcome', () => {
    const objects = [ended('failed'), gated(DUPLICATE)];
    const story = running()
      .at(5)
      .pass(...objects)
      .at(9);
    expect(story.wake(objects)).toBe(5 + 30 * MINUTE);
    expect(story.cancel().wake(objects)).toBe(9 + 30 * MINUTE);
  });
  test('at the earliest of them that is in the future, and at zero when nothing is due', () => {
    const story = requeued().pass(onLostNode());
    expect(story.wake([onLostNode()])).toBe(EXPIRY);
    expect(story.at(EXPIRY).wake([onLostNode()])).toBe(5 * MINUTE);
    expect(story.wake([object()])).toBe(0);
  });
  test('the supervisor sleeps until its poll interval, if that comes first', async () => {
    const rig = await supervised({}, { poll: 3000 });
    await rig.operator.hold('job');
    await tick(3000);
    rig.backend.find.mockClear();
    await tick(2999);
    expect(rig.backend.find).not.toHaveBeenCalled();
    await tick(1);
    expect(rig.backend.find).toHaveBeenCalledOnce();
  });
  test("the supervisor sleeps until the adapter's watch stream sends something, if that comes first", async () => {
    const stream = watchStream();
    const rig = await supervised({}, { backend: { watch: stream.watch } });
    rig.change('o1', ended('completed'));
    await tick(1);
    expect(rig.exit).toBeUndefined();
    stream.send();
    await tick();
    expect(rig.exit).toBe('settled');
    expect(stream.signal.aborted).toBe(true);
  });
});
