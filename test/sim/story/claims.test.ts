import { describe, expect, it } from 'vitest';
import { sharedHarness, vocabularyOf } from '../../../sim/drivers/setup/setup.js';
import { playing } from '../../../sim/drivers/worlds.js';
import { scenarioOfSeed } from '../../../sim/search/fuzz/seed.js';
import { printScenario } from '../../../sim/story/format/print.js';
import { parseScenario } from '../../../sim/story/format/read.js';
import { simulate } from '../../../sim/story/simulate.js';

const read = (text) => parseScenario(text, 'story.yaml', vocabularyOf()).scenario;
const play = (text, options?) => simulate(read(text), options);
const RULES = 'job: { runs: 1h, rules: [{ on: preempted, do: resubmit }] }\n';
/** With no latency, the cancel is at 1m and its object has stopped 5s later. */
const CANCEL = 'world: { latency: 0s }\nsteps: [until: { state: running }, cancel]\n';
const stopsWithin = (time) => `within: { of: { state: cancelled }, for: ${time}, expect: { live: 0 } }`;

it.each([
  [`${CANCEL}always: { executions: 0 }`, 'always', 60_000, 'executions: expected 0, got 1'],
  [`${CANCEL}never: [{ state: failed }, { state: cancelled, live: 1 }]`, 'never-2', 60_000, 'all of that is so'],
  ['never: { state: pending }', 'never', 0, 'at 00:00.0'],
  [
    `${CANCEL}finally: { state: [succeeded, failed] }`,
    'finally',
    undefined,
    'expected succeeded or failed, got cancelled',
  ],
  [`${CANCEL}${stopsWithin('4999ms')}`, 'within', 64_999, 'became so at 01:00.0'],
  [`${CANCEL}${stopsWithin('4s')}`, 'within', 64_000, 'and 4s has passed: live: expected 0, got 1'],
  [
    `${CANCEL}within: { of: { state: running }, for: 1d, expect: { state: succeeded } }`,
    'within',
    undefined,
    'nothing more will happen',
  ],
  ['world: { submitted: false }\nfinally: { settled: true }', 'finally', undefined, 'at rest'],
])('finds that this is broken: %s', (text, invariant, at, words) => {
  const { ok, violation } = play(text);
  expect(ok).toBe(false);
  expect(violation).toMatchObject({
    invariant,
    message: expect.stringContaining(words),
    ...(at !== undefined && { at }),
  });
});

it('lets a within take all of its time, and says how long that was', () => {
  expect(play(CANCEL + stopsWithin('5s'))).toMatchObject({
    ok: true,
    worstCases: [{ claim: 'within', longest: 5000 }],
  });
});

it('starts the clock each time that its of becomes so, and keeps the longest', () => {
  const steps = '[until: { state: running }, end: preempted, until: { executions: 2 }]';
  const claim = 'within: { of: { state: running }, for: 2h, expect: { live: 0 } }';
  expect(play(`${RULES}steps: ${steps}\n${claim}`).worstCases[0].longest).toBe(3_600_000);
});

it('says that a within checked nothing', () => {
  const run = play(stopsWithin('1m'));
  expect(run.worstCases[0].longest).toBeNull();
  expect(run.remarks).toMatchObject([{ claim: 'within', message: expect.stringContaining('never came about') }]);
});

describe('what changes with no event', () => {
  it('is seen at its own moment, while nobody supervises', () => {
    const story = `${RULES}world: { latency: 0s }\nsteps: [until: { state: running }, crash: { for: 10m }]\n`;
    const { violation } = play(`${story}never: { state: running, unattended: true }`);
    // The last renewal was at 50s, and lasted a minute.
    expect(violation.at).toBe(110_000);
    const claim = 'within: { of: { unattended: true }, for: 1h, expect: { unattended: false } }';
    expect(play(story + claim).worstCases[0].longest).toBe(550_000);
  });

  it('is seen after a supervisor whose clock is ahead has come to rest', () => {
    const { violation } = play('world: { latency: 0s, skew: [40s] }\nsteps: [hold: 5m]\nnever: { overdue: true }');
    expect(violation.at).toBe(300_000);
  });

  it('is seen between polls that are too slow for the lease', () => {
    const world = 'world: { latency: 1s, poll: 1m, lease: 1m5s }\n';
    const story = `${RULES}${world}within: { of: { unattended: true, state: running }, for: 1h, expect: { unattended: false } }`;
    expect(play(story).worstCases).toEqual(play(story, { skipIdlePolls: false }).worstCases);
    expect(play(story).worstCases[0].longest).toBeGreaterThan(0);
  });

  it('gives the same times whether or not idle polls are skipped', () => {
    const { within } = read(`within:
  - { of: { unattended: true }, for: 100d, expect: { unattended: false } }
  - { of: { hold: [backend, recovery] }, for: 100d, expect: { overdue: true } }`);
    const found = Array.from({ length: 25 }, (_, seed) => scenarioOfSeed(seed, sharedHarness())).flatMap((story) =>
      within.map((claim) => {
        // A story that waits for the nth poll is another story when none is skipped.
        const steps = story.steps.map((step) => (step.kind === 'until' ? { kind: 'wait', for: 41_000 } : step));
        const [skipping, whole] = [true, false].map((skipIdlePolls) =>
          simulate({ ...story, steps, within: claim }, { skipIdlePolls }),
        );
        expect([skipping.worstCases, skipping.ok]).toEqual([whole.worstCases, whole.ok]);
        return skipping.worstCases[0].longest;
      }),
    );
    expect(new Set(found).size).toBeGreaterThan(8);
  });
});

it('judges the claims of a story that is to break something else', () => {
  const story = 'violates: only-canonical-runs\nsteps: [until: { lands: start }, admin-open]\n';
  expect(play(`${story}finally: { state: succeeded }`).ok).toBe(true);
  expect(play(`${story}finally: { state: failed }`).failures).toMatchObject([
    { message: expect.stringMatching(/^finally: /) },
  ]);
  expect(play('violates: Never\nnever: { state: running }').ok).toBe(true);
});

it('speaks of the first job on a stack, whichever the story has turned to', async () => {
  const story = 'world: { stack: slurm, others: { b: {} } }\nsteps: [turn-to: b, until: { state: running }, cancel]\n';
  const claims = ['never: { state: cancelled }', 'never: { state: succeeded }', 'finally: { state: cancelled }'];
  const timed = (time) => `within: { of: { state: running }, for: ${time}, expect: { live: 0 } }`;
  const runs = await playing(true, () => [...claims, timed('9m'), timed('10m')].map((claim) => play(story + claim)));
  expect(runs.map(({ violation }) => violation?.invariant)).toEqual([
    undefined,
    'never',
    'finally',
    'within',
    undefined,
  ]);
  expect(runs[4].worstCases[0].longest).toBe(600_000);
});

it('prints claims as they were read', () => {
  const many = Array(4).fill('{ of: { state: [held, failed] }, for: 90s, expect: { live: { atMost: 2 } } }').join();
  const story = read(
    `always: { live: { atMost: 3 } }\nnever: [{ zombies: 2 }]\nfinally: { settled: yes }\nwithin: [${many}]`,
  );
  expect(read(printScenario(story))).toEqual(story);
});

it.each([
  ['always:', 'names nothing to check'],
  ['never: []', 'is an empty list'],
  ['never: [{ state: running }, {}]', '1:29: never: names nothing to check'],
  ['finally: succeeded', 'expected a mapping'],
  ['within: { of: { state: cancelled }, expect: { live: 0 } }', 'within.for: is missing'],
  ['within: { for: 1m, expect: { live: 0 } }', 'within.of: is missing'],
  ['within: { of: { commit: cancel }, for: 1m, expect: { live: 0 } }', 'unknown key "commit"'],
  ['within: { of: { state: cancelled }, for: 10, expect: { live: 0 } }', 'has no unit'],
  ['violates: never\nnever: [{ live: 2 }, { live: 3 }]', 'the story has no claim never; it has never-1, never-2'],
])('refuses %s', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
