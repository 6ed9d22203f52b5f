import { stat } from 'node:fs/promises';
import type { SqliteStore } from '../../src/adapters/sqlite/index.js';
import { openStore } from '../../src/cli/open-store.js';
import { DamagedStoreError, NotFoundError } from '../../src/core/errors.js';
import type { JobId } from '../../src/core/objects.js';
import type { StoredRecord } from '../../src/core/ports.js';
import { UsageError } from '../../src/text/program.js';
import { timelinePage } from '../report/page.js';
import { auditRecord, CHECKED, UNCHECKED } from '../search/audit/audit.js';
import { type Finding, reportAudit } from '../search/audit/report.js';
import { traceOfRecord } from '../search/audit/trace.js';
import { writeOutput } from './output.js';

export interface AuditOptions {
  /** The SQLite file. Without it, the store that the `dispatch` command would use. */
  readonly store?: string | undefined;
  /** None means all. */
  readonly jobs?: readonly JobId[] | undefined;
  /** Where to write the page of the one job named, or else of the first that breaks an invariant. */
  readonly html?: string | undefined;
  readonly color?: boolean | undefined;
}

/** Audits a store's jobs, for programs (`result`) and for people (`report`). Throws `UsageError` for bad input. */
export async function audit({ store: path, jobs = [], html, color }: AuditOptions) {
  const store = await openStore(path);
  try {
    const findings: Finding[] = [];
    for (const job of jobs.length > 0 ? new Set(jobs) : await store.list()) {
      const { header, facts } = await read(store, job);
      findings.push({ job, facts: facts.length, violations: auditRecord(header, facts).violations });
    }
    if (findings.length === 0)
      throw new UsageError(`the store ${store.path} holds no job, so there is nothing to audit`);
    const broken = findings.find(({ violations }) => violations.length > 0);
    const drawn = findings.length === 1 ? findings[0] : broken;
    if (html !== undefined) {
      if (!drawn) throw new UsageError(`--html draws one job, and none of these ${findings.length} failed; name one`);
      await draw(store, drawn, html);
    }
    const page = html === undefined ? undefined : { job: drawn?.job, file: html };
    const result = { ok: !broken, jobs: findings, checked: CHECKED, unchecked: UNCHECKED, page };
    return { result, report: reportAudit(findings, { store: path, html, color }) };
  } finally {
    await store.close();
  }
}

function read(store: SqliteStore, job: JobId): Promise<StoredRecord> {
  return store.read(job).catch((error: unknown) => {
    throw error instanceof NotFoundError || error instanceof DamagedStoreError ? new UsageError(error.message) : error;
  });
}

async function draw(store: SqliteStore, { job, facts: audited, violations }: Finding, file: string): Promise<void> {
  const [source, target] = await Promise.all([stat(store.path), stat(file).catch(() => undefined)]);
  if (source.ino === target?.ino && source.dev === target.dev)
    throw new UsageError(`--html: ${file} is the store itself`);
  const { header, facts } = await read(store, job);
  const readable = violations.find(({ invariant }) => invariant === 'no-crash')?.event ?? audited;
  // A fact that cannot be folded has no row, so its mark follows the last that has one.
  const placed = violations.map((each) =>
    each.event === readable ? { ...each, event: readable - 1, afterEvent: true as const } : each,
  );
  const record = { trace: traceOfRecord(header, facts.slice(0, readable)), violations: placed, isRecord: true };
  writeOutput(file, timelinePage(record, { title: `Job ${job}`, about: header.name }));
}
