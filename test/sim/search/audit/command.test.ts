import { linkSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type AuditOptions, audit } from '../../../../sim/cli/audit-store.js';
import { SqliteStore } from '../../../../src/adapters/sqlite/index.js';
import { played, RACE } from '../../report/runs.js';
import { realRecord } from './records.js';

const folder = mkdtempSync(join(tmpdir(), 'audit-'));
const store = join(folder, 'my jobs.db');

beforeAll(async () => {
  const records = await SqliteStore.open(store);
  for (const [id, text] of Object.entries({ good: 'steps: []', fine: 'steps: [cancel]', bad: RACE })) {
    const { header, facts } = realRecord(played(text).run);
    await records.create({ ...header, id });
    for (const [revision, fact] of facts.entries()) await records.commit(id, revision, fact);
  }
  await records.close();
});
afterAll(() => rmSync(folder, { recursive: true }));

function audited(options: AuditOptions) {
  return audit({ store, ...options });
}

test('with no job named all are audited, and the store is left as it was', async () => {
  const before = readFileSync(store);
  const { result, report } = await audited({});
  expect(result.ok).toBe(false);
  expect(report).toMatch(/^✗ no-restore-racing-requeue +job bad, fact \d+, 2026-03-01T12:01:20.9Z.*3 jobs/s);
  expect(report).toMatch(/dispatch-sim audit bad --store '.*my jobs.db' --html timeline.html$/);
  expect(readFileSync(store).equals(before)).toBe(true);
});

test('a sound job passes, and the JSON says what was not checked', async () => {
  const { result } = await audited({ jobs: ['good'] });
  expect(result).toMatchObject({
    ok: true,
    jobs: [{ job: 'good', violations: [] }],
    unchecked: expect.arrayContaining(['progress']),
  });
});

test('the page is of the job that failed', async () => {
  const html = join(folder, 'new', 'page.html');
  await audited({ html });
  expect(readFileSync(html, 'utf8')).toMatch(/<title>Job bad<.*no-restore-racing-requeue/s);
});

test('the page never takes the place of the store', async () => {
  const html = join(folder, 'other name');
  linkSync(store, html);
  await expect(audited({ html })).rejects.toThrow(/is the store itself/);
});

test.each([
  [{ jobs: ['nobody'] }, /nobody/],
  [{ store: join(folder, 'missing.db') }, /there is no store at/],
  [{ jobs: ['good', 'fine'], html: join(folder, 'two.html') }, /--html draws one job/],
  [{ html: folder }, /is a folder/],
])('bad input is refused with its cause: %#', async (options, cause) => {
  await expect(audited(options)).rejects.toThrow(cause);
});
