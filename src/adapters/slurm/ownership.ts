import type { JobId, Ref } from '../../core/objects.js';
import { jobOf, type Mark, markOfRow, refOf } from './marks.js';
import type { Row } from './rows.js';

/** Whose objects are ours. With no space, any that dispatch made for the user. */
export interface Identity {
  readonly user: number;
  readonly space: string | undefined;
}

/** The mark of a row that is one of the job's own objects. One made by version 0.1 names its job only in its name. */
export function ownMarkOf(row: Row, job: JobId, identity: Identity, recorded: readonly Ref[] = []): Mark | undefined {
  const mark = markOfRow(row);
  if (!mark || Number(row.UserID) !== identity.user || mark.space !== (identity.space ?? mark.space)) return undefined;
  return jobOf(row) === job || recorded.includes(refOf(row.JobID, mark)) ? mark : undefined;
}
