import { expect } from 'vitest';
import { createHarness } from '../../sim/drivers/setup/setup.js';
import { playing } from '../../sim/drivers/worlds.js';
import { reportEvents } from '../../sim/report/terminal.js';
import { runSeed } from '../../sim/search/fuzz/seed.js';
import { longRace, played, RACE } from '../sim/report/runs.js';
import { chosen, middlesOf, open, page, press, screens, squeezed, test, textOf, textsOf, visit } from './viewing.js';

const race = played(RACE).run;
const numberIn = (row: string) => Number(/^#(\d+)/.exec(row)?.[1]);
const isOn = (number: number) => page.waitForSelector(`.row.chosen .number:text-is("#${number}")`);

test.for([
  ['a poll', 4],
  ['the sending of a request that Story shows', 15],
  ['its reply', 17],
] as const)('the chosen event stays chosen in every view: %s', async ([, number]) => {
  await open(race, {}, `#${number}`);
  const row = await chosen();
  expect(numberIn(row)).toBe(number);
  for (const view of ['Story', 'Every event', 'Steps', 'Story']) {
    await page.getByRole('button', { name: view, exact: true }).click();
    expect([await textOf('[aria-pressed=true]'), await chosen()]).toEqual([view, row]);
    expect(await textOf('#panel time')).toContain(`event #${number} `);
  }
});

test('the address follows the chosen event, through a reload, Back and Forward', async () => {
  await open(race);
  const first = numberIn(await chosen());
  await press('ArrowUp');
  const second = numberIn(await chosen());
  await page.getByText('opens the gate').click();
  const third = numberIn(await chosen());
  const address = page.url();
  expect(address).toMatch(new RegExp(`#${third}$`));
  await press('2');
  await page.reload();
  await isOn(third);
  expect(await textOf('[aria-pressed=true]')).toBe('Steps');
  for (const number of [second, first]) {
    await page.goBack();
    await isOn(number);
  }
  await page.goForward();
  await isOn(second);
  await page.goto('about:blank');
  await visit(address);
  await isOn(third);
});

test('the events that a held key passes are not in the history, and the address ends on its last', async () => {
  await open(race, {}, '#0');
  for (let times = 0; times < 10; times++) await page.keyboard.down('ArrowDown');
  await page.keyboard.up('ArrowDown');
  expect(await page.evaluate(() => location.hash)).toBe('#10');
  await page.goBack();
  await isOn(1);
});

test('an address that names no event is said to, until the reader moves on', async () => {
  await open(race, {}, '#9999');
  expect(await textOf('#notice')).toBe(`This page has no event #9999. Its events are #0 to #${race.events - 1}.`);
  expect(await chosen()).toContain('here');
  await press('Home');
  const row = await chosen();
  expect(await page.locator('#notice').isVisible()).toBe(false);
  for (const hash of ['#-1', '#five', '#failure-9']) {
    await page.evaluate((to) => location.assign(to), hash);
    await page.waitForSelector(`#notice:has-text("${hash}")`);
    expect(await chosen()).toBe(row);
  }
});

test.for([1280, 390])('each tick of the strip leads to its disturbance, at %i px', async (width) => {
  await page.setViewportSize({ width, height: 800 });
  await open(longRace(4).run);
  await press('Home');
  const ticks = await middlesOf('#overview line:not([class])');
  expect(ticks).toHaveLength(14);
  const disturbances = [];
  for (const _ of ticks) {
    await press('n');
    disturbances.push(await chosen());
  }
  expect(new Set(disturbances).size).toBe(14);
  for (const [index, { x, y }] of ticks.entries()) {
    await page.mouse.click(x, y);
    expect(await textOf('.row.chosen.disturbed')).toBe(disturbances[index]);
  }
});

test('a click between the ticks leads to the nearest row, before or after', async () => {
  const { run } = played('steps: []');
  await open(run);
  const numbers = (await textsOf('.row .number')).map(numberIn);
  const { width } = (await page.locator('#overview').boundingBox()) as { width: number };
  for (const share of [0.1, 0.25, 0.4, 0.55, 0.7, 0.85]) {
    await page.locator('#overview').click({ position: { x: share * width, y: 10 } });
    const distance = (number: number) => Math.abs(number - share * (run.events - 1));
    expect(distance(numberIn(await chosen()))).toBeLessThan(Math.min(...numbers.map(distance)) + 1);
  }
});

test("a click on an object's bar chooses the row there, or in a fold the bar's first", async () => {
  await open(race);
  const [{ x }] = await middlesOf('.span.running');
  await page.mouse.click(x, (await middlesOf('.row:has-text("asks for a requeue")'))[0].y);
  expect(await chosen()).toContain('asks for a requeue');
  await page.mouse.click(x, (await middlesOf('.fold'))[0].y);
  expect(await chosen()).toContain('opens the gate of object 1');
});

test('the panel takes the focus, and then scrolls by the keys that otherwise step', async () => {
  await page.setViewportSize({ width: 1280, height: 500 });
  await open(race);
  const row = await chosen();
  await press('Tab', 'End');
  const panel = await page.locator('#panel').elementHandle();
  await page.waitForFunction((it) => it.scrollTop > 0 && it.scrollTop + it.clientHeight >= it.scrollHeight - 1, panel);
  await press('Home');
  await page.waitForFunction((it) => it.scrollTop === 0, panel);
  expect(await chosen()).toBe(row);
  await press('Escape', 'ArrowUp');
  expect(await chosen()).not.toBe(row);
});

const FAULTS = `job: { runs: 1h }
world: { supervisors: 2 }
steps:
  - fault: { call: start, is: reply-lost }
  - fault: { call: open, is: request-late, by: 2s }
  - until: { state: running }
  - fault: { call: find, is: refused }
  - outage: { of: store, for: 15s }
  - wait: 1m
  - expect: { live: 0 }
  - cancel`;

test.for([
  ['a story', async () => played(FAULTS).run],
  ['a seed', async () => runSeed(3, createHarness({ mutant: 'never-release' }), { trace: true })],
  ['a stack', () => playing('slurm', () => runSeed(7, createHarness({}), { trace: true, stack: 'slurm' }))],
] as const)('in each view, every row is a line of --verbose: %s', async ([, play]) => {
  const run = await play();
  const lines = new Set(reportEvents(run).replaceAll('← here', '').split('\n').map(squeezed));
  await open(run);
  for (const view of ['1', '2', '3']) {
    await press(view);
    const rows = new Set((await screens()).flatMap(({ rows }) => rows));
    expect([...rows].filter((row) => !lines.has(row))).toEqual([]);
    expect([...rows].filter((row) => row.startsWith('#')).length).toBeGreaterThan(view === '3' ? run.events - 1 : 3);
  }
});
