import { expect } from 'vitest';
import { traceOfRecord } from '../../sim/search/audit/index.js';
import { played } from '../sim/report/runs.js';
import { realRecord } from '../sim/search/audit/records.js';
import { lanes, middlesOf, open, page, press, screens, test, textsOf } from './viewing.js';

const preemptions = Array.from({ length: 8 }, (_, n) => `  - end: preempted\n  - until: { executions: ${n + 3} }\n`);
const { run } = played(`job: { runs: 10h, rules: [{ on: [node-loss, preempted], do: resubmit, times: 20 }] }
world: { supervisors: 3, purgeAfter: 1h }
steps:
  - until: { state: running }
  - lose-node
  - until: { executions: 2 }
${preemptions.join('')}  - cancel
  - expect: { zombies: 0 }`);

test.for([1280, 390])("a zombie's bar is drawn for as long as it runs, among many objects, at %i px", async (width) => {
  await page.setViewportSize({ width, height: 800 });
  await open(run);
  const hasZombie = (row: string) => run.trace[Number(/^#(\d+)/.exec(row)?.[1])]?.snapshot.zombies.length === 1;
  for (const view of ['1', '2']) {
    await press(view);
    const haunted = (await screens()).filter(({ rows }) => rows.filter(hasZombie).length > 2);
    expect(haunted.length).toBeGreaterThan(3);
    expect(haunted.filter(({ zombies }) => zombies !== 1)).toEqual([]);
  }
});

test.for([1280, 800, 390])('with three supervisors, each lane has its whole name in view, at %i px', async (width) => {
  await page.setViewportSize({ width, height: 800 });
  await open(run);
  const names = await lanes();
  expect(names.slice(0, 6)).toEqual(['person', 'supervisor 1', 'supervisor 2', 'supervisor 3', 'store', 'scheduler']);
  expect(await textsOf('#heads span')).toEqual(names);
  // No other name, and no edge, hides any part of a name.
  const hidden = await page.evaluate(() =>
    [...document.querySelectorAll('#heads span')].flatMap((name) => {
      const { left, bottom, width, height } = name.getBoundingClientRect();
      const tops = [0.2, 0.5, 0.8].map((part) =>
        document.elementFromPoint(left + part * width, bottom - part * height),
      );
      return tops.every((top) => name.contains(top)) ? [] : [name.textContent];
    }),
  );
  expect(hidden).toEqual([]);
  const xs = (await middlesOf('.lane')).map(({ x }) => x);
  expect(Math.min(...xs.slice(1).map((x, index) => x - xs[index]))).toBeGreaterThan(16);
  expect((await page.locator('.row.chosen .words').boundingBox())?.width).toBeGreaterThan(150);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

test.for([
  ['at the start', (ref: string) => `123${ref}`, /^object 12348\d\d$/],
  ['at the end', (ref: string) => `a-pod-with-a-long-name-${ref.slice(0, 4)}`, /^object -name-48\d\d$/],
] as const)('long refs that differ %s are cut to the part that tells them apart', async ([, rename, shape]) => {
  const { header, facts } = realRecord(run);
  const renamed = JSON.parse(JSON.stringify(facts), (key, value) => (key === 'ref' ? rename(value) : value));
  await open({ trace: traceOfRecord(header, renamed), isRecord: true });
  await press('PageDown');
  const names = await textsOf('#heads [title^=object]');
  expect(names.length).toBeGreaterThan(1);
  expect(new Set(names).size).toBe(names.length);
  for (const name of names) expect(name).toMatch(shape);
});

test('the legend is in view in a wide window, and a button away in a narrow one', async () => {
  await open(run);
  const zombie = page.locator('.legend').getByText('zombie');
  expect(await zombie.isVisible()).toBe(true);
  await page.setViewportSize({ width: 390, height: 800 });
  await page.waitForSelector('#sheet.narrow');
  expect(await zombie.isVisible()).toBe(false);
  await page.getByRole('button', { name: 'Legend' }).click();
  expect(await zombie.isVisible()).toBe(true);
});
