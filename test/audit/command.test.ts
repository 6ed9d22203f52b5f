import { linkSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { type AuditOptions, audit } from '../../sim/audit/command.js';
import { SqliteStore } from '../../src/stores/sqlite/index.js';
import { played, RACE } from '../report/runs.js';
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

async function audited(options: AuditOptions) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  try {
    return { status: await audit({ store, ...options }), output: log.mock.calls.join('\n') };
  } finally {
    log.mockRestore();
  }
}

test('with no job named all are audited, and the store is left as it was', async () => {
  const before = readFileSync(store);
  const { status, output } = await audited({});
  expect(status).toBe(1);
  expect(output).toMatch(/^✗ no-restore-racing-requeue +job bad, fact \d+, 2026-03-01T12:01:20.9Z.*3 jobs/s);
  expect(output).toMatch(/dispatch-sim audit bad --store '.*my jobs.db' --html timeline.html$/);
  expect(readFileSync(store).equals(before)).toBe(true);
});

test('a sound job passes, and the JSON says what was not checked', async () => {
  const { status, output } = await audited({ jobs: ['good'], json: true });
  expect(status).toBe(0);
  expect(JSON.parse(output)).toMatchObject({
    ok: true,
    jobs: [{ job: 'good', violations: [] }],
    unchecked: expect.arrayContaining(['progress']),
  });
});

test('the page is of the job that failed', async () => {
  const html = join(folder, 'page.html');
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
  [{ html: join(folder, 'no', 'folder.html') }, /cannot write/],
])('bad input is refused with its cause: %#', async (options, cause) => {
  await expect(audited(options)).rejects.toThrow(cause);
});
