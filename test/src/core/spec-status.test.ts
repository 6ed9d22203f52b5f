import { describe, expect, test } from 'vitest';
import { HOUR, identityWeakened, Observer, project } from '../../../src/index.js';
import { supervised, tick, useFakeClock, withJob } from '../runtime/rig.js';
import {
  attempted,
  DUPLICATE,
  ended,
  gated,
  held,
  holdOn,
  object,
  onLostNode,
  opened,
  queued,
  resubmitOn,
  running,
  Story,
  SUCCESSOR,
  stranger,
  submitted,
} from './story.js';

useFakeClock();
const recovering = () => running(resubmitOn('failed', { times: 3 })).pass(ended('failed'));
const recoveryHeld = () => running(holdOn('timeout')).at(5).pass(ended('timeout'));

describe('Status', () => {
  test('Observer.get computes it from the folded record and a fresh Find', async () => {
    const rig = await supervised();
    expect((await rig.observer.get('job')).state).toBe('pending');
    rig.change('o1', { state: 'running' });
    expect(await rig.observer.get('job')).toMatchObject({ state: 'running', submissions: [{ canonical: 'o1' }] });
  });
  test("Job is the job's id", () => {
    expect(submitted({ id: 'train-7' }).status().job).toBe('train-7');
  });
  test("Name is the spec's name", () => {
    expect(submitted({ name: 'Nightly run' }).status().name).toBe('Nightly run');
    expect(submitted().status().name).toBe('');
  });
  test('Level is job with a store, and object-only without one', () => {
    expect(submitted().status().level).toBe('job');
    expect(project('job', [], { now: 0 }).level).toBe('object-only');
  });
  test.each([
    ['pending', 'before any submission', () => submitted().status()],
    ['pending', 'while its object is queued', () => opened().status([queued()])],
    [
      'pending',
      'when only a duplicate or a stranger runs',
      () => opened().status([queued(), object(DUPLICATE), stranger()]),
    ],
    ['pending', 'after a release', () => held().person('release').status([queued()])],
    ['held', "under a person's hold", () => held().status([queued()])],
    ['held', 'under a recovery hold', () => recoveryHeld().status()],
    ['running', 'while its canonical object runs', () => opened().status([object()])],
    ['running', 'while its canonical object is stopping', () => opened().status([object({ state: 'stopping' })])],
    [
      'running',
      'once a later submission runs',
      () =>
        recovering()
          .pass(gated(SUCCESSOR))
          .status([object(SUCCESSOR)]),
    ],
    ['recovering', 'until a later submission runs', () => recovering().status()],
    ['recovering', 'once a person has resubmitted', () => recoveryHeld().person('resubmit').status()],
    [
      'recovering',
      "after a later submission's hold is released",
      () => recovering().person('hold').person('release').status(),
    ],
    ['succeeded', 'by its outcome', () => running().pass(ended('completed')).status()],
    ['failed', 'by its outcome', () => running().pass(ended('timeout')).status()],
    ['cancelled', 'from the cancel on, whatever runs', () => running().cancel().status([object()])],
  ])('State is %s %s', (state, _when, status) => {
    expect(status().state).toBe(state);
  });
  test("Cause is the outcome's cause", () => {
    expect(running().pass(ended('timeout')).status().cause).toBe('timeout');
    expect(running().cancel().status().cause).toBe('cancelled');
  });
  test("Cause is the hold's", () => {
    expect(recoveryHeld().status().cause).toBe('timeout');
  });
  test('Cause is otherwise what the canonical object shows', () => {
    expect(running().status([onLostNode()]).cause).toBe('node-loss');
    expect(running().status([ended('preempted')]).cause).toBe('preempted');
    expect(running().status([object(), ended('killed', DUPLICATE)]).cause).toBeUndefined();
  });
  test('Unattended is true when a rule is in force, the job is not terminal, and nobody owns it', async () => {
    const rig = await withJob(resubmitOn('failed'));
    expect((await rig.observer.get('job')).unattended).toBe(true);
    await rig.supervise();
    expect((await rig.observer.get('job')).unattended).toBe(false);
    expect(running().status([], false).unattended).toBe(false);
    expect(recovering().cancel().status([], false).unattended).toBe(false);
  });
  test('Unattended is true once a lease has run out', async () => {
    const rig = await withJob(resubmitOn('failed'));
    await rig.store.acquire('job', 'crashed', 100);
    await tick(100);
    expect((await rig.observer.get('job')).unattended).toBe(true);
  });
  test('Unattended is set only where the store implements Owner', async () => {
    const rig = await withJob(resubmitOn('failed'), { without: ['Owner'] });
    expect((await rig.observer.get('job')).unattended).toBe(false);
  });
  test('Cleanup is pending from a cancel until the record settles, then clear', () => {
    const story = running().cancel();
    expect(story.status([ended('killed')]).cleanup).toBe('pending');
    expect(story.pass(ended('killed')).status().cleanup).toBe('clear');
  });
  test('Cleanup is clear for a job never cancelled', () => {
    expect(
      running()
        .pass(ended('failed'), gated(DUPLICATE))
        .status([gated(DUPLICATE)]).cleanup,
    ).toBe('clear');
  });
  test('the core does not set Cleanup to blocked, even when the clean-up is overdue', () => {
    expect(running().cancel().at(HOUR).pass(onLostNode()).status([onLostNode()]).cleanup).toBe('pending');
  });
  test('Hold is the hold in force, or nothing', () => {
    expect(held().status().hold).toBeDefined();
    expect(held().person('release').status().hold).toBeUndefined();
    expect(held().cancel().status().hold).toBeUndefined();
  });
  test('Submissions has one for each submission, in order', () => {
    expect(submitted().status().submissions).toEqual([]);
    expect(recovering().person('abandon').pass().status().submissions).toMatchObject([{ n: 1 }, { n: 2 }, { n: 3 }]);
  });
  test('History has the committed transitions, in order', () => {
    expect(
      recovering()
        .person('hold')
        .cancel()
        .status()
        .history.map(({ to }) => to),
    ).toEqual(['recovering', 'held', 'cancelled']);
  });
  test("Plan is the plan as recorded at submit, with each rule's Firings", () => {
    const rules = [...holdOn('timeout').rules, ...resubmitOn('failed', { times: 3 }).rules];
    expect(running({ rules }).pass(ended('failed')).status().plan.rules).toMatchObject([
      { on: ['timeout'], do: 'hold', times: 1, firings: 0 },
      { on: ['failed'], do: 'resubmit', times: 3, firings: 1 },
    ]);
    expect(recoveryHeld().person('resubmit').pass().status().plan.rules).toMatchObject([{ firings: 1 }]);
  });
  test('Supersedes is the job that this one supersedes, and empty for an original job', () => {
    expect(submitted({ supersedes: 'old' }).status().supersedes).toBe('old');
    expect(submitted().status().supersedes).toBe('');
  });
  test("identityWeakened returns the plan's, or '' when there is no plan", () => {
    expect(identityWeakened(new Story({}, { identityWeakened: 'forced requeues' }).status())).toBe('forced requeues');
    expect(identityWeakened(submitted().status())).toBe('');
    expect(identityWeakened(project('job', [], { now: 0 }))).toBe('');
  });
});

describe('Status without a store', () => {
  const get = (...objects) => new Observer({ backend: { find: async () => objects } }).get('job');
  test('is object-only, and every other field but Job and State is zero', async () => {
    expect(await get(onLostNode({ holdInstance: 1 }))).toEqual({
      job: 'job',
      name: '',
      level: 'object-only',
      state: 'running',
      unattended: false,
      cleanup: 'clear',
      submissions: [],
      history: [],
      supersedes: '',
      reason: '',
      cluster: '',
      escalations: [],
    });
  });
  test('State is running if any object of the job is alive, and pending otherwise', async () => {
    expect((await get(ended('failed'), gated(SUCCESSOR))).state).toBe('running');
    expect((await get()).state).toBe('pending');
    expect((await get(stranger())).state).toBe('pending');
  });
  test('a job is never reported terminal', async () => {
    expect((await get(ended('completed'))).state).toBe('pending');
  });
});

describe('Hold', () => {
  async function placed() {
    const rig = await withJob();
    await tick(5);
    await rig.operator.hold('job', { by: 'on-call', for: 100, reason: 'maintenance' });
    return (await rig.observer.get('job')).hold;
  }
  test("Kind is backend for a person's hold, and recovery for a hold rule's", async () => {
    expect((await placed()).kind).toBe('backend');
    expect(recoveryHeld().status().hold.kind).toBe('recovery');
  });
  test('By is the actor who placed it', async () => {
    expect((await placed()).by).toBe('on-call');
    expect(recoveryHeld().status().hold.by).toBe('supervisor');
  });
  test('Since and Until are when it was placed, and its deadline', async () => {
    expect(await placed()).toMatchObject({ since: 5, until: 105 });
    expect(recoveryHeld().status().hold).toMatchObject({ since: 5, until: 5 + HOUR });
  });
  test('Reason says why', async () => {
    expect((await placed()).reason).toBe('maintenance');
    expect(recoveryHeld().status().hold.reason).toContain('timeout');
  });
  test('Overdue is true once the deadline has passed; the hold stays, and escalates', () => {
    const shown = queued({ holdInstance: 1 });
    expect(
      held()
        .at(HOUR - 1)
        .status().hold.overdue,
    ).toBe(false);
    expect(held().at(HOUR).escalations([shown])).toEqual(['hold-overdue']);
    expect(held().at(HOUR).pass(shown).status()).toMatchObject({ state: 'held', hold: { overdue: true } });
  });
});

describe('Submission', () => {
  test('N is its number, from 1', () => {
    expect(attempted().status().submissions).toMatchObject([{ n: 1 }]);
  });
  test('Canonical is the object chosen to run, or nothing before one is chosen', () => {
    expect(recovering().status([gated(SUCCESSOR)]).submissions).toMatchObject([
      { canonical: 'o1' },
      { canonical: undefined },
    ]);
  });
  test("Executions is the canonical object's current execution as this Find shows it, or empty", () => {
    const current = object({ restarts: 2, nodes: ['n1'] });
    expect(running().status([gated(DUPLICATE), current]).submissions[0].executions).toEqual([current]);
    expect(running().status([gated(DUPLICATE)]).submissions[0].executions).toEqual([]);
  });
  test('Abandoned is true when a person closed the submission', () => {
    expect(attempted().person('abandon').pass().status().submissions).toMatchObject([
      { abandoned: true },
      { abandoned: false },
    ]);
  });
});

describe('Event', () => {
  const history = () =>
    recoveryHeld()
      .at(7)
      .person('resubmit')
      .at(8)
      .pass()
      .pass(gated(SUCCESSOR))
      .at(9)
      .pass(ended('completed', SUCCESSOR))
      .status().history;
  test.each([
    ['From is the state before', 'from', ['pending', 'held', 'recovering']],
    ['To is the state after', 'to', ['held', 'recovering', 'succeeded']],
    ['Cause is the cause that came with it', 'cause', ['timeout', 'timeout', 'completed']],
    ['Submission is the one it concerns', 'submission', [1, 2, 2]],
    ['Level is job for an event from the record', 'level', ['job', 'job', 'job']],
    ['At is when it was committed', 'at', [5, 8, 9]],
  ])('%s', (_name, field, values) => {
    expect(history().map((event) => event[field])).toEqual(values);
  });
  test('the record commits no transition for the first submission, and running is never one', () => {
    expect(running().status([object()]).history).toEqual([]);
    expect(submitted().cancel().status().history).toMatchObject([{ from: 'pending', to: 'cancelled', submission: 0 }]);
  });
  test('a watch receives transitions as they happen, after those it missed, up to the terminal one', async () => {
    const rig = await supervised(resubmitOn('killed'));
    await rig.sees(ended('killed'));
    const seen = [];
    const watching = (async () => {
      for await (const { to } of rig.observer.watch('job')) seen.push(to);
    })();
    await rig.poll();
    expect(seen).toEqual(['recovering']);
    await rig.operator.hold('job');
    await rig.operator.cancel('job');
    await rig.poll();
    await watching;
    expect(seen).toEqual(['recovering', 'held', 'cancelled']);
  });
});
