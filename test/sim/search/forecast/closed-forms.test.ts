import { expect, test } from 'vitest';
import { forecast } from '../../../../dist/sim/index.js';
import { changeOfShare, meanOf, proportionOf } from '../../../../dist/sim/search/forecast/statistics.js';
import { HOUR, MINUTE, SECOND } from '../../../../dist/src/core/time.js';

const resubmit = (on, times = 10_000) => [{ on, do: 'resubmit', times }];
const play = (plans, runs) => forecast(plans, { seed: 1, runs, workers: 1 });

function expectWithin({ low, high }, value) {
  expect(low).toBeLessThan(value);
  expect(high).toBeGreaterThan(value);
}

test('a job that never saves needs a geometric number of tries', async () => {
  const plan = (times) => ({ job: { runs: HOUR, rules: resubmit('preempted', times) }, every: { preempted: HOUR } });
  const [endless, three] = (await play([plan(10_000), plan(2)], 1500)).plans;
  expectWithin(endless.submissions, Math.E);
  expectWithin(three.states.succeeded, 1 - (1 - 1 / Math.E) ** 3);
  expect(three.submissions.max).toBe(3);
});

test('a budget meets a Poisson number of failures, at the rate of all the nodes', async () => {
  const job = { runs: 10 * HOUR, nodes: 128, savesEvery: SECOND, rules: resubmit('node-loss', 2) };
  const { states, causes } = await play({ job, every: { 'node-loss': 128 * 5 * HOUR } }, 1500);
  const mean = 2;
  const atMostTwo = Math.exp(-mean) * (1 + mean + mean ** 2 / 2);
  expectWithin(states.succeeded, atMostTwo);
  expectWithin(causes['node-loss'], 1 - atMostTwo);
});

const [WORK, MEAN, SAVE, RESTART, QUEUE] = [24 * HOUR, 5 * HOUR, 6 * MINUTE, 15 * MINUTE, 20 * MINUTE];
const saving = (savesEvery) => ({
  job: { runs: WORK, savesEvery, saveTakes: SAVE, restartTakes: RESTART, rules: resubmit('preempted') },
  world: { queueWait: QUEUE },
  every: { preempted: MEAN },
});

/** Daly's, for stretches that each end in a save but the last. A supervisor sees an end after half a poll. */
function expectedTime(savesEvery) {
  const stretch = (length) => Math.exp(RESTART / MEAN) * (MEAN + QUEUE + 5 * SECOND) * Math.expm1(length / MEAN);
  return QUEUE + (WORK / savesEvery - 1) * stretch(savesEvery + SAVE) + stretch(savesEvery);
}

test("the time with saves and restarts is Daly's, and least at the interval of Young and Daly", async () => {
  const intervals = [60, 20, 40, 90, 180].map((minutes) => minutes * MINUTE);
  expect(Math.sqrt(2 * SAVE * MEAN)).toBe(intervals[0]);
  const { plans } = await play(intervals.map(saving), 600);
  for (const [index, { duration, againstFirst }] of plans.entries()) {
    expectWithin(duration, expectedTime(intervals[index]));
    if (index > 0) expect(againstFirst.timeToSuccess.low).toBeGreaterThan(0);
  }
  expectWithin(plans[0].useful, WORK / expectedTime(intervals[0]));
});

test.each(['crash', 'outage', 'store-outage'])('an end is lost if it is purged during the %s', async (trouble) => {
  const plan = { job: { runs: 6 * HOUR }, every: { [trouble]: HOUR }, lasts: { [trouble]: 20 * MINUTE } };
  const { escalations, states } = await play({ ...plan, world: { poll: MINUTE, purgeAfter: 10 * MINUTE } }, 300);
  // In minutes. The last look is half a poll before it. After an outage, the next is half a poll and half a timeout later.
  const blind = 20 + 1 / 2 + (trouble === 'crash' ? 0 : (1 + 1 / 6) / 2);
  expectWithin(escalations.lost, (blind - 10) / (60 + 20));
  expect(states.succeeded.share).toBe(1);
});

test('the intervals have the values of the textbooks', () => {
  const near = (low, high) => ({ low: expect.closeTo(low, 3), high: expect.closeTo(high, 3) });
  expect(proportionOf(81, 263)).toMatchObject(near(0.2553, 0.3662));
  expect(proportionOf(0, 20)).toMatchObject(near(0, 0.1611));
  // Student's t is 2.776 for four degrees of freedom.
  expect(meanOf([1, 2, 3, 4, 5]).high).toBeCloseTo(3 + 2.776 * Math.sqrt(0.5), 2);
  expect(changeOfShare(30, 10, 100)).toMatchObject({ share: 0.2, ...near(0.0791, 0.3131) });
});
