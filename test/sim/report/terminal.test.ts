import { execFileSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { createHarness } from '../../../sim/drivers/setup/setup.js';
import { shellWord } from '../../../sim/report/layout.js';
import { reportEvents, reportFailure, reportMoment, reportStory } from '../../../sim/report/terminal.js';
import { runSeed } from '../../../sim/search/fuzz/seed.js';
import { simulate } from '../../../sim/story/simulate.js';
import { DispatchError } from '../../../src/core/errors.js';
import { longRace, played, RACE, tooLate, UNMET } from './runs.js';

const race = played(RACE);
const linesWith = (report: string, text: string) => report.split('\n').filter((line) => line.includes(text));

describe('a violation', () => {
  test('calls disturbances needed only after shrinking', () => {
    expect(reportFailure(race.run, race)).not.toContain('needed');
    expect(linesWith(reportFailure(race.run, { ...race, shrunkFrom: 3 }), '← needed')).toEqual([
      expect.stringContaining('asks for a requeue'),
      expect.stringContaining('delayed 45s'),
    ]);
  });

  test('of a 10,000-event run fits on a screen, and keeps what led to it', () => {
    const { run, scenario } = longRace(130);
    const report = reportFailure(run, { scenario });
    expect(run.events).toBeGreaterThan(10_000);
    expect(report.split('\n').length).toBeLessThan(35);
    expect(report).toMatch(/⋮ \d+ more.*crashes.*asks for a requeue.*delayed 45s.*← here\n +A restore of object 131/s);
  });

  test('keeps an early disturbance however much follows it', () => {
    const ends = '  - until: { state: running }\n  - wait: 1s\n';
    const { run } = played(`job: { runs: 1m, rules: [{ on: completed, do: resubmit, times: 30 }] }
steps:\n${ends}  - crash: { for: 5s }\n  - until: { submissions: 25 }\n  - until: { lands: start }\n  - admin-open\n`);
    expect(reportFailure(run)).toMatch(/crashes.*⋮.*opens the gate +← here/s);
  });

  test('names the assumption that the run broke', () => {
    const { run } = played('steps:\n  - until: { lands: start }\n  - admin-open\n');
    expect(reportFailure(run)).toMatch(/^✗ only-canonical-runs.*note .*an administrator's release opened a gate/s);
  });

  test('that is a crash of the core marks the last event before it', () => {
    const next = () => {
      throw new Error('boom');
    };
    expect(reportFailure(simulate({ steps: [] }, { trace: true, setup: { next } }))).toMatch(/find.*← here\n.*boom/);
  });

  test('is marked exactly once, whichever seed and mutant it comes from', () => {
    const mutants = ['never-release', 'call-before-commit', 'wake-misses-fence', 'cleanup-ignores-requeue'];
    const runs = mutants.flatMap((mutant) => {
      const harness = createHarness({ mutant });
      return Array.from({ length: 60 }, (_, seed) => runSeed(seed, harness, { trace: true })).filter(
        (run) => run.violation,
      );
    });
    expect(runs.length).toBeGreaterThan(60);
    for (const run of runs) {
      const report = reportFailure(run);
      expect(linesWith(report, '← here')).toHaveLength(1);
      expect(report + reportEvents(run)).not.toMatch(/undefined|NaN|\[object/);
    }
  });

  test('that no event caused has a line of its own, at its own time', () => {
    const { run } = tooLate();
    expect(reportFailure(run)).toMatch(/ 11:00.2 +judge +finds in-time broken +← here\n +Too late/);
    expect(linesWith(reportEvents(run), '← here')).toEqual([expect.stringMatching(/^ +11:00.2 +judge/)]);
  });

  test('keeps the Find that the decision rests on, however much comes between', () => {
    const story = played(`job: { runs: 1h }
steps:
  - until: { state: running }
  - fault: { call: stop, is: request-late, by: 80s }
  - fault: { call: stop-job, is: refused, times: 99 }
  - cancel
  - until: { call: stop }
  - crash
${'  - admin-hold\n  - admin-release\n'.repeat(12)}  - wait: 2m`);
    const run = simulate(story.scenario, {
      trace: true,
      setup: { invariants: { late: { lands: { stop: () => 'No.' } } } },
    });
    expect(reportFailure(run)).toMatch(
      /find: lists the objects +object 1 running.*⋮.*stops object 1 +lands, late +← here/s,
    );
  });

  test('is told with those that the story went past', () => {
    const invariants = {
      early: ({ now }: { now: number }) => now < 100,
      later: ({ now }: { now: number }) => now < 200,
    };
    const run = simulate({ steps: [], violates: 'later' }, { trace: true, setup: { invariants } });
    expect(reportStory(run)).toMatch(/also +early, at 00:00.1: /);
    expect(linesWith(reportEvents(run), '← here')).toHaveLength(2);
  });

  test('reads the same in colour', () => {
    const coloured = reportFailure(race.run, { ...race, color: true });
    expect(coloured).toContain('\u001b[31m');
    expect(stripVTControlCharacters(coloured)).toBe(reportFailure(race.run, race));
  });
});

describe('a story that goes otherwise', () => {
  test('shows the line of each unmet key, expected against actual, and no event of a later step', () => {
    const story = played(
      'steps:\n  - until: { state: running }\n  - expect:\n      live: 1\n      state: held\n  - cancel\n',
    );
    const report = reportFailure(story.run, story);
    expect(report).toMatch(/story.yaml:5 +state: held\n.*\n +state +expected held +got running\n/);
    expect(report).toMatch(/object 1 begins.*\n\n +replay +dispatch-sim replay story.yaml --html timeline.html$/);
    expect(report).not.toMatch(/story.yaml:4|cancel/);
  });

  test.each([
    [
      'steps:\n  - until: { state: held }\n',
      /story.yaml:2 .*\n +never reached.*\n +state +expected held +got succeeded/,
    ],
    ['steps:\n  - restore-node\n', /story.yaml:2 .*restore-node\n.*no node is lost/],
    ['violates: hold-order\nsteps: []\n', /story.yaml:1 +violates: hold-order\n.*which held/],
    ['steps: []\nexpect: { executions: 2 }\n', /story.yaml:2 .*expected 2 +got 1/s],
  ])('points at its line: %j', (text, expected) => {
    const story = played(text);
    expect(reportFailure(story.run, story)).toMatch(expected);
  });

  test('names the step when there is no file', () => {
    const { run, scenario } = played('steps:\n  - wait: 1s\n  - restore-node\n');
    expect(reportFailure(run, { scenario })).toMatch(/step 2 +restore-node/);
  });
});

describe('a run that passed', () => {
  test('tells a late call when it is sent and when it lands', () => {
    const story = played(RACE.replace(/^mutant.*/, ''));
    expect(reportStory(story.run, story)).toMatch(
      /01:00.8 .*delayed 45s.*01:45.8 [^\n]*lands, late.*Every invariant held/s,
    );
  });

  test('folds the polls that an outage fails into one line', () => {
    const { run } = played(
      'job: { runs: 1h }\nsteps:\n  - until: { state: running }\n  - outage: { of: scheduler, for: 20m }\n',
    );
    expect(linesWith(reportStory(run), 'lost in the outage')).toEqual([expect.stringMatching(/×\d\d$/)]);
  });
});

test('every event has a number, and the violation its mark', () => {
  const log = reportEvents(race.run);
  expect(log.match(/^ +#\d+/gm)).toHaveLength(race.run.events);
  expect(linesWith(log, '← here')).toEqual([expect.stringContaining(`#${race.run.violation?.event} `)]);
});

test('every unmet expectation stands among the events, at its own time and with no number', () => {
  const story = played(UNMET);
  const log = reportEvents(story.run, story);
  expect(linesWith(log, '← here').map((line) => line.trim().split(/ +/).slice(0, 4).join(' '))).toEqual([
    '00:00.0 story fails (story.yaml:3)',
    '01:00.2 story fails (story.yaml:5)',
    '1:01:00.2 story fails (story.yaml:7)',
    '2:06:00.2 story fails (story.yaml:8)',
  ]);
  expect(log.match(/^ +#\d+/gm)?.map((number) => Number(number.trim().slice(1)))).toEqual([...story.run.trace.keys()]);
});

describe('a moment', () => {
  test('is the same by its number and by its printed time', () => {
    const last = race.run.events - 1;
    const moment = reportMoment(race.run, `#${last}`);
    expect(reportMoment(race.run, ` ${last}`)).toBe(moment);
    expect(reportMoment(race.run, '01:20.9')).toBe(moment);
    expect(moment).toMatch(/restore-call.*could land until 02:30.7.*requeue bit set.*The last Find.*restore-requeue/s);
  });

  test('shows no later fact, and where the record is behind the truth', () => {
    const moment = reportMoment(race.run, '1m0.5s');
    expect(moment).toMatch(/object 1 +queued +running on n1 +← differs/);
    expect(moment).toMatch(/state +running\n +by the record alone +pending/);
    expect(moment).not.toContain('requeue-call');
  });

  test('shows a fact that the store later forgot', () => {
    const { run } = played('steps:\n  - until: { commit: opening }\n  - forget-commit\n');
    const forgets = run.trace.findIndex(({ kind }) => kind === 'disturbance');
    expect(reportMoment(run, `${forgets - 1}`)).toMatch(/6 +\S+ +opening/);
    expect(reportMoment(run, `${forgets}`)).not.toMatch(/6 +\S+ +opening/);
  });

  test.each([
    ['99999', /no event #99999; the run's events are #0 to #\d+/],
    ['2h', /after the end of the run, at 01:20.9/],
    ['soon', /takes a time .* or an event number.*soon/],
    ['-5s', /negative/],
    ['', /takes a time/],
  ])('is refused for %j', (at, cause) => {
    expect(() => reportMoment(race.run, at)).toThrow(DispatchError);
    expect(() => reportMoment(race.run, at)).toThrow(cause);
  });
});

describe("a user's text", () => {
  const nasty = '\u001b]0;owned\u0007\u009b2J\u202e\nnext';

  test('cannot steer the terminal', () => {
    const setup = { invariants: { [nasty]: () => nasty } };
    const options = { scenario: { name: nasty, mutant: nasty, steps: [] }, file: nasty, saved: nasty };
    const broken = simulate({ steps: [] }, { trace: true, setup });
    const unmet = simulate({ steps: [{ kind: 'restore-node' }] }, { trace: true });
    for (const report of [reportFailure, reportStory, reportEvents])
      for (const run of [broken, unmet])
        expect(report(run, options).replaceAll('\n', '')).not.toMatch(/\p{Cc}|\u202e/u);
  });

  test.each(['plain.yaml', "it's a $(file) `x`.yaml", '', '~/*', nasty])('is one word to a shell: %j', (word) => {
    expect(execFileSync('bash', ['-c', `printf '%s|' ${shellWord(word)}`], { encoding: 'utf8' })).toBe(`${word}|`);
  });
});

test('an event that never comes is named in a whole sentence', () => {
  const story = played('steps: [until: { commit: requeue-call }]');
  expect(reportFailure(story.run, story)).toMatch(
    /never reached: by \S+ nothing .*, and no further commit: requeue-call came/,
  );
});
