import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import type { PageData } from '../../../sim/report/page/data.js';
import { timelinePage } from '../../../sim/report/page.js';
import { longRace, played, RACE } from './runs.js';

function dataOf(page: string): PageData {
  return JSON.parse(gunzipSync(Buffer.from(/id="data">([^<]*)/.exec(page)?.[1] ?? '', 'base64')).toString());
}

const { run } = played(RACE);

test('the page names the violation, and refers to nothing outside itself', () => {
  const page = timelinePage(run, { title: 'A race' });
  expect(page).toContain(run.violation?.message);
  expect(page).not.toMatch(/\b(src|href)=|url\(|^import /m);
  expect(dataOf(page).marked).toBe(run.violation?.event);
});

test("a call's window runs from its commit until it expires, and changes at its reply", () => {
  const { spans, events } = dataOf(timelinePage(played(RACE.replace(/^mutant.*/, '')).run, { title: '' }));
  const requeue = spans.find(({ label }) => label === 'requeue expires 02:30.7');
  expect(requeue).toMatchObject({ lane: 'object 1', look: 'window' });
  expect(events[requeue?.to ?? -1]?.at).toBeGreaterThanOrEqual(150_700);
  expect(events[(requeue?.to ?? 0) - 1]?.at).toBeLessThan(150_800);
  expect(spans.filter(({ lane }) => lane === 'scheduler').map(({ look }) => look)).toEqual(['window', 'answered']);
});

test('an unmet expectation is marked at its own moment', () => {
  const story = played('steps:\n  - until: { state: running }\n  - expect: { state: held }\n');
  const { events, entries, marked = -1 } = dataOf(timelinePage(story.run, story));
  expect([marked - 1, marked].map((index) => entries[events[index]?.entry ?? -1]?.what)).toEqual([
    expect.stringMatching(/object 1 begins/),
    'fails (story.yaml:3)',
  ]);
});

test('a title is never markup', () => {
  expect(timelinePage(run, { title: '</title><img>', about: '</p><img>' })).not.toContain('<img');
});

test('10,000 events take under 400 kB', () => {
  const page = timelinePage(longRace(130).run, { title: '' });
  expect(dataOf(page).events.length).toBeGreaterThan(10_000);
  expect(page.length).toBeLessThan(400_000);
});
