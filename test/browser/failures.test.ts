import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { audit } from '../../sim/cli/audit-store.js';
import { playing } from '../../sim/drivers/worlds.js';
import { reportFailure } from '../../sim/report/terminal.js';
import { parseScenario } from '../../sim/story/format/read.js';
import { simulate } from '../../sim/story/simulate.js';
import { SqliteStore } from '../../src/adapters/sqlite/index.js';
import { played, RACE, tooLate, UNMET } from '../sim/report/runs.js';
import { realRecord } from '../sim/search/audit/records.js';
import { chosen, folder, open, page, press, test, textOf, textsOf, visit } from './viewing.js';

const unmet = played(UNMET, 'stories/story.yaml');

test('each unmet expectation has a row at its own time, with its file and line, and no event is blamed', async () => {
  await open(unmet.run, unmet);
  const rows = [
    '00:00.0 story fails (story.yaml:3) state: expected running, got pending here',
    '01:00.2 story fails (story.yaml:5) state: expected pending, got running here',
    '1:01:00.2 story fails (story.yaml:7) state: expected held, got running here',
    '2:06:00.2 story fails (story.yaml:8) state: expected failed, got succeeded here',
  ];
  for (const row of [...rows, rows[0]]) {
    expect(await chosen()).toBe(row);
    expect(rows).toEqual(expect.arrayContaining(await textsOf('.row.marked')));
    await press('v');
  }
});

test('each unmet expectation has a banner, which leads to its row', async () => {
  await open(unmet.run, unmet);
  expect(await textsOf('.verdict code')).toEqual([3, 5, 7, 8].map((line) => `stories/story.yaml:${line}`));
  await page.locator('.verdict').nth(2).click();
  expect(await textOf('#panel')).toMatch(/^after event #\d+ · 1:01:00.2 .* stories\/story.yaml:7 state: held /);
  expect(page.url()).toMatch(/#failure-3$/);
});

test('the panel gives the state that the banner got, and says that the record lags', async () => {
  await open(unmet.run, unmet, '#failure-2');
  expect(await textOf('.verdict.chosen')).toContain('got running');
  expect(await textOf('#panel')).toMatch(/ state running by the record alone pending: it has yet to see/);
});

test.for([', expect: { live: 0 }]', ']\nwithin: { of: { state: running }, for: 3m, expect: { live: 0 } }'])(
  'the panel of a failure shows no lease that has lapsed since the last event: %#',
  async (rest) => {
    const story = played(`job: { runs: 1h }\nsteps: [until: { state: running }, crash, wait: 5m${rest}`);
    await open(story.run, story);
    expect(await textOf('#panel')).not.toContain('lease');
    await press('ArrowUp');
    expect(await textOf('#panel')).toContain('lease supervisor 1');
  },
);

test('an invariant that time alone breaks has a row at that time', async () => {
  await open(tooLate().run);
  expect(await chosen()).toBe('11:00.2 judge finds in-time broken here');
});

test.for([
  ['always: { state: running }', '00:00.0 judge finds the claim "always" broken (story.yaml:3) here'],
  ['never: { state: running }', '#63 01:00.2 scheduler object 1 begins: running on n1 here'],
  ['finally: { state: failed }', '1:06:00.2 judge finds the claim "finally" broken (story.yaml:3) here'],
  [
    'within: { of: { state: running }, for: 10m, expect: { live: 0 } }',
    '11:00.2 judge finds the claim "within" broken (story.yaml:3) here',
  ],
])('a broken claim is marked at its moment, with its file and line: %s', async ([claim, row]) => {
  const story = played(`job: { runs: 1h }\nsteps: []\n${claim}`);
  await open(story.run, story);
  expect(await chosen()).toBe(row);
  expect(await textOf('.verdict code')).toBe('story.yaml:3');
});

test('the page of a run that passed says what was not judged, and how long a within took', async () => {
  const { scenario } = played('steps: []\nwithin: { of: { state: running }, for: 1h, expect: { live: 0 } }');
  await open(simulate(scenario, { trace: true, setup: { waives: ['progress'] } }));
  expect(await textOf('header')).toMatch(/Every invariant and claim that was judged held.*progress.*took 10m/);
});

test('Story keeps the Find on which the faulty decision rests, and no other', async () => {
  await open(played(RACE).run);
  expect(await textsOf('.row:has-text("find:")')).toEqual([expect.stringMatching(/01:20.8 .* requeue bit set$/)]);
  await press('ArrowUp');
  expect(await textOf('#panel')).toMatch(/sent by supervisor 1, at 01:20.8 .* restore-requeue/);
});

test("an audit's page has every invariant that the record breaks, under the report's numbers", async () => {
  const { header, facts } = realRecord(played(RACE).run);
  const settled = { kind: 'settled', at: facts.at(-1)?.at } as const;
  const [store, html] = ['jobs.db', 'audit.html'].map((name) => join(folder, name));
  const file = await SqliteStore.open(store);
  await file.create(header);
  for (const [revision, fact] of [...facts, settled].entries()) await file.commit(header.id, revision, fact);
  await file.close();
  const { violations } = (await audit({ store, html })).result.jobs[0];
  expect(new Set(violations.map(({ event }) => event)).size).toBe(2);
  await visit(pathToFileURL(html).href);
  expect(await textsOf('.verdict b')).toEqual(violations.map(({ invariant }) => `✗ ${invariant}`));
  for (const [index, { event }] of violations.entries()) {
    await page.locator('.verdict').nth(index).click();
    expect(await chosen()).toMatch(new RegExp(`^#${event + 1} .* here$`));
  }
});

test('on a stack, the page is of the job whose expectation failed first, and names the job of any other', async () => {
  const story = parseScenario(
    `world: { stack: slurm, others: { b: { runs: 1h } } }
steps:
  - turn-to: b
  - wait: 30m
  - expect: { state: held }
  - turn-to: job
expect: { state: failed }`,
    'story.yaml',
  );
  const run = await playing('slurm', () => simulate(story.scenario, { trace: true }));
  await open(run, story);
  expect(await textOf('h1')).toContain('job b');
  expect(await chosen()).toMatch(/^30:00.0 story fails \(story.yaml:5\) .* got running/);
  expect(await textOf('#panel')).toContain('state running');
  await press('v');
  expect(await chosen()).toContain('job job: state: expected failed');
  expect(reportFailure(run, story).split('story.yaml:7')[0]).not.toContain('succeeded');
});
