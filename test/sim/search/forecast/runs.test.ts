import { describe, expect, test } from 'vitest';
import { sharedHarness } from '../../../../dist/sim/drivers/setup/setup.js';
import { forecast, forecastPage, parseScenario, simulate } from '../../../../dist/sim/index.js';
import { playForecast } from '../../../../dist/sim/search/forecast/play.js';
import { DAY, HOUR, MINUTE } from '../../../../dist/src/core/time.js';

const ALWAYS = [{ on: ['timeout', 'preempted', 'node-loss', 'failed'], do: 'resubmit', times: 100_000 }];
const play = (plan, runs = 1, options = {}) => forecast(plan, { seed: 1, runs, workers: 1, ...options });
const about = (duration) => expect.closeTo(duration, -5.4);

describe('work', () => {
  test.each([
    ['a save at the very limit counts', { savesEvery: HOUR }, 3, 0, 0],
    ['work that ends at the very limit is complete', { runs: 8 * HOUR, savesEvery: HOUR }, 2, 0, 0],
    ['what follows the last save is lost', { savesEvery: 3 * HOUR }, 3, 2 * HOUR, 0],
    [
      'a save that is cut short is lost',
      { savesEvery: 2 * HOUR, saveTakes: MINUTE },
      5,
      8 * HOUR - 4 * MINUTE,
      4 * MINUTE,
    ],
    ['only a restart takes time to get to work', { savesEvery: HOUR, restartTakes: HOUR }, 3, 0, 2 * HOUR],
    ['a warning spares the work', { savesOn: ['timeout'], saveTakes: 10 * MINUTE }, 3, 0, 20 * MINUTE],
  ])('%s', async (_, job, submissions, lost, overhead) => {
    const plan = { job: { runs: 10 * HOUR, timeLimit: 4 * HOUR, rules: ALWAYS, ...job } };
    const result = await play(plan);
    expect(result.submissions.max).toBe(submissions);
    expect(result.timeSpent).toEqual({ useful: plan.job.runs, lost, overhead, waiting: about(submissions * MINUTE) });
  });

  test('a rule with exit codes answers the failures that have one of them', async () => {
    const job = { runs: HOUR, rules: [{ on: 'failed', exitCodes: [75], do: 'resubmit', times: 1000 }] };
    const plans = [job, { ...job, exitCode: 75 }].map((each) => ({ job: each, every: { failed: HOUR } }));
    const [usual, own] = (await play(plans, 20)).plans;
    expect(usual).toMatchObject({ submissions: { max: 1 }, notes: [expect.stringContaining('rule 1 never applies')] });
    expect(own).toMatchObject({ states: { succeeded: { share: 1 } }, notes: [] });
  });
});

describe('a dead node under a shared checkpoint', () => {
  const plan = {
    job: { runs: DAY, nodes: 4, savesEvery: MINUTE, checkpoint: 'shared', rules: ALWAYS },
    every: { 'node-loss': DAY },
  };
  const waitForEach = ({ timeSpent, ends }) => timeSpent.waiting / ends['node-loss'];

  test('holds the job until the repair, or until a person answers if that is sooner', async () => {
    const repaired = await play({ ...plan, lasts: { 'node-loss': 2 * HOUR } }, 20);
    expect(waitForEach(repaired)).toEqual(about(2 * HOUR + 2 * MINUTE));
    expect(repaired).toMatchObject({ answers: { max: 0 }, personNeeded: { share: 1 } });
    const answered = await play({ ...plan, person: { answersIn: HOUR } }, 20);
    expect(waitForEach(answered)).toEqual(about(HOUR + 11 * MINUTE));
    expect(answered.answers.mean).toBe(answered.ends['node-loss']);
  });

  test('ends the execution though it is repaired before the fence falls', async () => {
    const result = await play({ ...plan, lasts: { 'node-loss': MINUTE } }, 20);
    expect(result).toMatchObject({ ok: true, states: { succeeded: { share: 1 } } });
    expect(result.submissions.mean).toBeCloseTo(result.ends['node-loss'] + 1);
  });

  test.each([{}, { supervisors: 3 }, { leases: false }, { leases: false, supervisors: 2 }, { poll: 45_000 }])(
    'leaves the same record with nothing skipped, but for the answers in vain: %j',
    (world) => {
      const busy = {
        job: { ...plan.job, runs: 4 * HOUR },
        world,
        every: { 'node-loss': 6 * HOUR, crash: 3 * HOUR, outage: 6 * HOUR },
        lasts: { 'node-loss': 80 * MINUTE, outage: 3 * MINUTE },
      };
      for (const seed of [1, 2]) {
        const [quick, whole] = [true, false].map((skipIdlePolls) =>
          playForecast(busy, seed, sharedHarness(), { skipIdlePolls }),
        );
        const gist = ({ facts }) => facts.filter(({ kind, ceased }) => kind !== 'cessation' || ceased);
        expect([quick.failures, whole.failures]).toEqual([[], []]);
        expect(gist(quick)).toEqual(gist(whole));
        expect(quick.facts.length).toBeLessThanOrEqual(whole.facts.length);
      }
    },
  );

  test('costs no more events for a long repair than for a short one', async () => {
    const lasting = (repair) => ({ ...plan, lasts: { 'node-loss': repair }, person: { does: 'nothing' } });
    const [short, long] = (await play([2 * HOUR, 30 * DAY].map(lasting), 5)).plans;
    expect(long.events).toBeLessThan(1.1 * short.events);
  });
});

test.each(['1m', '1h'])(
  'in a story too, a node that is dead for %s leaves no zombie and completes nothing',
  (length) => {
    const story = `job: { runs: 30s }
steps: [until: { state: running }, lose-node: { dead: true }, wait: ${length}, expect: { zombies: 0 }, restore-node]
expect: { state: failed, cause: node-loss }`;
    expect(simulate(parseScenario(story)).failures).toEqual([]);
  },
);

test("the copy of a long run's ledger has its notes and escalations, and goes its own way", () => {
  const job = {
    runs: 150 * HOUR,
    savesEvery: HOUR,
    timeLimit: HOUR,
    rules: [{ on: 'timeout', do: 'hold', times: 200 }],
  };
  const { ledger } = playForecast({ job }, 1, sharedHarness()).world;
  const [copy, last] = [ledger.copy(), ['recovery-hold', 'submission 149']];
  ledger.noteTold({ kind: 'lost', subject: 'submission 150' });
  ledger.notesOn('3').retired = true;
  expect(copy.notesOn('3')).toMatchObject({ chosenFor: 3, retired: false });
  expect([ledger, copy].map((each) => each.hasTold(...last))).toEqual([true, true]);
  expect([ledger, copy].map((each) => each.hasTold('lost', 'submission 150'))).toEqual([true, false]);
});

describe('a held job', () => {
  const plan = { job: { runs: DAY, rules: [{ on: 'failed', do: 'hold' }] }, every: { failed: HOUR, crash: DAY } };

  test.each([
    [{ person: { does: 'resubmit' } }, 'failed', 1],
    [{ person: { does: 'cancel' } }, 'cancelled', 1],
    [{ person: { does: 'nothing' } }, 'held', 0],
    [{ world: { notifier: false } }, 'held', 0],
  ])('with %j is %s in the end', async (more, state, answers) => {
    const result = await play({ ...plan, ...more }, 5);
    expect(result).toMatchObject({ ok: true, states: { [state]: { share: 1 } }, answers: { mean: answers } });
    expect(result.duration === null).toBe(state === 'held');
  });
});

test('a run that never ends is unfinished, and has no time to outcome', async () => {
  const result = await play({ job: { runs: 30 * DAY, timeLimit: 10 * DAY, rules: ALWAYS } }, 3);
  expect(result).toMatchObject({
    states: { succeeded: { share: 0, seed: null }, unfinished: { share: 1 } },
    causes: { 'give-up': { runs: 3 } },
    duration: null,
    submissions: { max: 365 },
    notes: expect.arrayContaining([expect.stringContaining('before it can save')]),
  });
});

test('the share that has succeeded when it is given up is the share that is that quick', async () => {
  const plan = { job: { runs: HOUR, rules: ALWAYS }, every: { preempted: HOUR } };
  const [free, bound] = (await play([plan, { ...plan, giveUpAfter: 2 * HOUR }], 100)).plans;
  const quick = free.samples.filter(({ duration }) => duration <= 2 * HOUR);
  expect([bound.states.succeeded.runs, bound.states.unfinished.runs]).toEqual([quick.length, 100 - quick.length]);
});

test('every invariant holds over hundreds of submissions and every trouble, and a late mistake is still found', async () => {
  const plan = {
    job: { runs: 10 * DAY, nodes: 4096, savesEvery: 10 * MINUTE, checkpoint: 'shared', rules: ALWAYS },
    world: { supervisors: 2 },
    every: { 'node-loss': 300 * DAY, preempted: 2 * HOUR, lost: DAY, crash: DAY, outage: DAY, 'store-outage': DAY },
  };
  const result = await play(plan, 2);
  expect(result).toMatchObject({ ok: true, states: { succeeded: { share: 1 } } });
  expect(result.submissions.min).toBeGreaterThan(200);

  const { nextWith, stepRules } = await import('../../../../dist/src/index.js');
  const next = nextWith({ escalate: (turn) => turn.job.latest?.number < 200 && stepRules.escalate(turn) });
  const silent = await play({ ...plan, every: { ...plan.every, lost: 5 * HOUR } }, 1, { setup: { next } });
  expect(silent).toMatchObject({ ok: false, violations: { progress: 1 } });
});

test('a malformed plan or option is refused', async () => {
  await expect(play({ job: { runs: '30d' } })).rejects.toThrow("plan.job.runs: expected 2592000000, not '30d'");
  await expect(play({ job: {} })).rejects.toThrow('needs runs');
  await expect(play({ job: { runs: 1 }, steps: [] })).rejects.toThrow('"steps" is for stories');
  await expect(play({ job: { runs: 1 } }, 0)).rejects.toThrow('runs must be');
  await expect(play({ job: { runs: 1 } }, 1, { run: 1 })).rejects.toThrow('unknown option "run"');
  await expect(play([])).rejects.toThrow('no plan');
});

test("the page keeps users' text as text, and draws whatever the runs came to", async () => {
  const markup = '<img src=x onerror="alert(1)">';
  const plans = [
    { name: markup, about: `</p>${markup}`, job: { runs: HOUR } },
    { job: { runs: HOUR, timeLimit: MINUTE } },
  ];
  const result = await play(plans, 2);
  for (const page of [result, ...result.plans].map(forecastPage))
    expect(page).not.toMatch(/<img|NaN|Infinity|undefined/);
  expect(forecastPage(result)).toContain('&#60;img');
  expect(forecastPage(result).match(/<polyline/g)).toHaveLength(8);
});
