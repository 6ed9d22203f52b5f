import { DamagedStoreError, messageOf } from '../core/errors.js';
import type { JobId } from '../core/objects.js';
import type { Records } from '../core/ports.js';
import { fold } from '../core/record/fold.js';
import type { Job } from '../core/record/job.js';
import { newJob } from '../core/record/job.js';

/** Reads records, and folds only what is new in the one that it read last. */
export class RecordReader {
  /** The record as it was last read. */
  last: Job | undefined;

  constructor(private readonly store: Records) {}

  async read(id: JobId): Promise<Job> {
    const known = this.last?.header.id === id ? this.last : undefined;
    const { header, facts } = await this.store.read(id, known?.revision);
    try {
      this.last = facts.reduce(fold, known ?? newJob(header));
      return this.last;
    } catch (cause) {
      throw new DamagedStoreError(`the record of job ${id} cannot be read: ${messageOf(cause)}`, { cause });
    }
  }
}
