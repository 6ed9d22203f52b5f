import { expect } from 'vitest';
import { auditRecord, traceOfRecord } from '../../sim/search/audit/index.js';
import { simulate } from '../../sim/story/simulate.js';
import { longRace, played, RACE } from '../sim/report/runs.js';
import { realRecord } from '../sim/search/audit/records.js';
import { chosen, lanes, open, page, press, test } from './viewing.js';

const race = played(RACE);

test('it opens on the violation, with a lane for each actor, the store and each object', async () => {
  await open(race.run, { ...race, shrunkFrom: 11 });
  expect(await chosen()).toMatch(/decides to restore the bit on object 1.*here/s);
  expect(await lanes()).toEqual(['person', 'supervisor 1', 'store', 'scheduler', 'object 1']);
  expect(await page.locator('.tag:text-is("needed")').count()).toBe(2);
  expect(await page.locator('.fold').first().innerText()).toMatch(/1m later, \d+ events folded/);
});

test('a call goes from its sender to its object and back, and a late one is still on its way', async () => {
  await open(race.run);
  await press('p', 'ArrowUp');
  expect(await chosen()).toContain('requeue 1/3');
  const ends = (selector: string) =>
    page
      .locator(selector)
      .evaluateAll((lines) => lines.map((line) => ['x1', 'x2'].map((name) => Number(line.getAttribute(name)))));
  const [, [supervisor], , , [object]] = await ends('.lane');
  const near = (x: number) => expect.closeTo(x, -1.2);
  expect(await ends('.entry.chosen line')).toEqual([
    [near(supervisor), near(object)],
    [near(object), near(supervisor)],
  ]);
  expect(await page.locator('.pending').count()).toBe(1);
  expect(await page.locator('.expiry').allTextContents()).toContain('requeue expires 02:30.7');
});

test('keys step through the run, and show belief beside truth', async () => {
  await open(race.run);
  await press('Home');
  expect(await chosen()).toContain('authorizes submission 1');
  await press('n');
  expect(await chosen()).toContain('asks for a requeue');
  expect(await page.locator('.differs td').allInnerTexts()).toEqual(['queued', 'running on n1']);
  await press('3', 'Home', 'ArrowDown', 'ArrowRight', 'j', 'k');
  expect(await page.locator('#panel time').innerText()).toContain('event #2 ');
  await press('1', 'v');
  expect(await chosen()).toContain('here');
  await page.getByText('opens the gate').click();
  expect(await page.locator('.now').innerText()).toBe('open: opens the gate of object 1');
});

test('an address that ends in an event number opens on that event', async () => {
  await open(race.run, {}, '#4');
  expect(await page.locator('#panel').innerText()).toMatch(/event #4 .*reads the record/s);
});

test('names stay text', async () => {
  const name = '</script><img src=x onerror="console.log(1)"><!--';
  const { header, facts } = realRecord(race.run);
  const renamed = JSON.parse(JSON.stringify(facts), (key, value) => (key === 'ref' ? name : value));
  const violation = { invariant: name, message: name, at: 0, event: facts.length - 1 };
  await open({ trace: traceOfRecord(header, renamed), violation }, { title: name, about: name });
  for (const part of ['h1', '.about', '.verdict', '#heads', '#rows', '#panel'])
    expect(await page.locator(part).textContent()).toContain(name);
  expect(await page.locator('img').count()).toBe(0);
});

test("a file's name and its lines stay text", async () => {
  const name = '<img src=x onerror=console.log(1)>';
  const story = played(`steps:\n  - expect: { told: ['${name}'] }\n`, `${name}\u202e.yaml`);
  await open(story.run, story);
  for (const part of ['.verdict', '.row.chosen', '#panel'])
    expect(await page.locator(part).textContent()).toContain(`${name}\\u202e.yaml:2`);
  expect(await page.locator('#panel .command').textContent()).toContain(`told: ['${name}']`);
  expect(await page.locator('img').count()).toBe(0);
});

test('of 100,000 events and over 1,000 objects only what is in view is drawn', async () => {
  const { run } = longRace(1400);
  expect(run.events).toBeGreaterThan(100_000);
  await open(run);
  await press('3');
  expect(await chosen()).toContain('here');
  expect(await lanes()).toContain('object 1401');
  await page.locator('#scroller').evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight / 2));
  await page.waitForSelector('#heads [title="object 700"]', { state: 'attached' });
  expect(await page.locator('*').count()).toBeLessThan(1500);
});

test("a real job's record is drawn with no claim to the truth", async () => {
  const { header, facts } = realRecord(race.run);
  await open({
    trace: traceOfRecord(header, facts),
    violation: auditRecord(header, facts).violations[0],
    isRecord: true,
  });
  expect(await chosen()).toMatch(/12:01:20.9Z.*restore the bit on object 4801@/s);
  expect(await page.locator('#panel').innerText()).not.toContain('In truth');
});

test('a run that ends at its first event is drawn', async () => {
  await open(simulate({ steps: [] }, { trace: true, setup: { invariants: { never: () => false } } }));
  expect(await chosen()).toMatch(/asks for the lease.*here/s);
});

test('a run with no events gives its verdict', async () => {
  await open(played('steps: [restore-node]').run);
  await press('ArrowDown', 'n', '2');
  expect(await page.locator('.verdict').innerText()).toContain('no node is lost');
});
