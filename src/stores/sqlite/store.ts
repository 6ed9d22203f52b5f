import { resolve } from 'node:path';
import type { JobId } from '../../objects.js';
import type { Labels, Lease, Owner, Records, StoredRecord } from '../../ports.js';
import type { Fact } from '../../record/facts.js';
import type { Header } from '../../record/header.js';
import { type Duration, type Instant, SECOND } from '../../time.js';
import { acquired, admitCommit, ownerAt, released } from '../lease.js';
import { type OpenFile, openFile } from './open.js';
import { type Entry, Tables } from './tables.js';
import type { Access, Transactions } from './transactions.js';

export interface SqliteOptions {
  /** Whether a store is made where there is none. True by default. */
  readonly create?: boolean;
  /** How long a call waits for another process's lock before it is refused. */
  readonly busyTimeout?: Duration;
  readonly now?: () => Instant;
}

/** Under the driver's reply timeout, so that a locked file gives a definite answer. */
const BUSY_TIMEOUT: Duration = 8 * SECOND;

/** Records in one SQLite file, which several processes may share. A write is on disk when it returns. */
export class SqliteStore implements Records, Owner {
  /** Drawn when the file was made. It tells this store's objects in a scheduler from another store's. */
  readonly id: string;
  readonly path: string;
  private readonly tables: Tables;
  private readonly transactions: Transactions;

  private constructor(
    { id, connection, transactions }: OpenFile,
    private readonly now: () => Instant,
  ) {
    this.id = id;
    this.path = connection.path;
    this.tables = new Tables(connection);
    this.transactions = transactions;
  }

  /** Throws `StoreFileError` or `DamagedStoreError`, and leaves the file as it was, unless it is a sound store. */
  static async open(path: string, options: SqliteOptions = {}): Promise<SqliteStore> {
    const { create = true, busyTimeout = BUSY_TIMEOUT, now = () => Date.now() } = options;
    return new SqliteStore(await openFile(resolve(path), create, busyTimeout), now);
  }

  /** Finishes the calls under way. */
  close(): Promise<void> {
    return this.transactions.close();
  }

  async create(header: Header): Promise<void> {
    const { id } = header;
    const json = JSON.stringify(header);
    await this.transactions.run('write', () => this.tables.insert(id, json));
  }

  read(job: JobId, afterRevision = 0): Promise<StoredRecord> {
    return this.withEntry('read', job, (entry) => ({
      header: this.tables.header(entry),
      facts: this.tables.facts(entry, afterRevision),
      labels: entry.labels,
    }));
  }

  async commit(job: JobId, expectedRevision: number, fact: Fact, lease?: Lease): Promise<void> {
    const json = JSON.stringify(fact);
    await this.withEntry('write', job, (entry) => {
      admitCommit(entry.ownership, lease, entry.revision, expectedRevision);
      this.tables.append(entry, json);
    });
  }

  list({ withoutLabel }: { readonly withoutLabel?: string } = {}): Promise<JobId[]> {
    return this.transactions.run('read', () => this.tables.ids(withoutLabel));
  }

  setLabels(job: JobId, labels: Labels): Promise<void> {
    return this.withEntry('write', job, (entry) =>
      this.tables.update({ ...entry, labels: { ...entry.labels, ...labels } }),
    );
  }

  acquire(job: JobId, holder: string, duration: Duration): Promise<Lease | undefined> {
    return this.withEntry('write', job, (entry) => {
      const ownership = acquired(entry.ownership, holder, duration, this.now());
      if (!ownership) return undefined;
      this.tables.update({ ...entry, ownership });
      return { holder, epoch: ownership.epoch };
    });
  }

  release(job: JobId, lease: Lease): Promise<void> {
    return this.withEntry('write', job, (entry) =>
      this.tables.update({ ...entry, ownership: released(entry.ownership, lease) }),
    );
  }

  owner(job: JobId): Promise<string | undefined> {
    return this.withEntry('read', job, ({ ownership }) => ownerAt(ownership, this.now()));
  }

  private withEntry<Value>(access: Access, job: JobId, work: (entry: Entry) => Value): Promise<Value> {
    return this.transactions.run(access, () => work(this.tables.entry(job)));
  }
}
