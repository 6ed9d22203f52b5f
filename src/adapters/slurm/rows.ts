import { UnavailableError } from '../../core/errors.js';
import { DAY, type Duration, HOUR, type Instant, MINUTE, SECOND } from '../../core/time.js';

const FIELDS = [
  'JobID',
  'UserID',
  'State',
  'Reason',
  'Requeue',
  'RestartCnt',
  'PriorityLong',
  'NodeList',
  'exit_code',
  'EligibleTime',
  'SubmitTime',
  'StartTime',
  'EndTime',
  'PreemptTime',
  'TimeUsed',
  'Partition',
  'Name',
  'Comment',
  'Command',
  'WorkDir',
  'STDOUT',
  'STDERR',
] as const;

/** One job of a listing, in squeue's own words. */
export type Row = Readonly<Record<(typeof FIELDS)[number], string>>;

/** squeue escapes nothing, so each field ends with a separator that no stranger can know. */
export function formatFor(separator: string): string {
  return FIELDS.map((field) => `${field}:${separator}`).join(',');
}

export function parseRows(listing: string, separator: string): Row[] {
  const values = listing.split(separator);
  if (values.pop()?.trim() !== '' || values.length % FIELDS.length !== 0) throw unreadable();
  const rows: Row[] = [];
  for (let at = 0; at < values.length; at += FIELDS.length) {
    const row = Object.fromEntries(FIELDS.map((field, index) => [field, values[at + index]])) as Row;
    const JobID = row.JobID.trim();
    if (![JobID, row.UserID, row.RestartCnt].every((value) => /^\d+$/.test(value))) throw unreadable();
    rows.push({ ...row, JobID });
  }
  return rows;
}

/** Slurm has several words for no time. */
export function instantOf(seconds: string | undefined): Instant | undefined {
  return /^\d+$/.test(seconds ?? '') ? Number(seconds) * SECOND : undefined;
}

/** Reads `[[days-]hours:]minutes:seconds`. */
export function durationOf(text: string): Duration | undefined {
  const match = /^(?:(?:(\d+)-)?(\d+):)?(\d+):(\d+)$/.exec(text);
  return match
    ? [DAY, HOUR, MINUTE, SECOND].reduce((sum, unit, at) => sum + unit * Number(match[at + 1] ?? 0), 0)
    : undefined;
}

/** Leaving a row out would say that its object is gone. */
function unreadable(): UnavailableError {
  return new UnavailableError('squeue printed a listing that is not in the format asked for');
}
