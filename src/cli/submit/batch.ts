import { MemoryStore } from '../../adapters/memory.js';
import type { SqliteStore } from '../../adapters/sqlite/index.js';
import { ConflictError } from '../../core/errors.js';
import type { JobId } from '../../core/objects.js';
import type { StoredRecord } from '../../core/ports.js';
import type { Header, Json } from '../../core/record/header.js';
import { headerOf } from '../job-names.js';

/** New records, kept in memory until all have been checked and can be written at once. Reads fall back on the store. */
export class Batch extends MemoryStore {
  readonly created = new Set<JobId>();

  constructor(private readonly store: SqliteStore) {
    super();
  }

  override async create(header: Header): Promise<void> {
    if (await headerOf(this.store, header.id)) throw new ConflictError(`job ${header.id} exists`);
    await super.create(header);
    this.created.add(header.id);
  }

  override read(job: JobId, afterRevision?: number): Promise<StoredRecord> {
    return this.created.has(job) ? super.read(job, afterRevision) : this.store.read(job, afterRevision);
  }

  /** Throws `ConflictError`, and writes nothing, if another submit has taken one of the ids meanwhile. */
  async save(secret: Json): Promise<void> {
    const records = await Promise.all([...this.created].map((job) => this.read(job)));
    if (records.length > 0) await this.store.createAll(records.map((record) => ({ ...record, secret })));
  }
}
