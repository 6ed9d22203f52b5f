import { resolve } from 'node:path';
import { acquired, admitCommit, ownerAt, released } from '../../core/lease.js';
import type { JobId } from '../../core/objects.js';
import type { Labels, Lease, Owner, Records, Secrets, StoredRecord } from '../../core/ports.js';
import type { Fact, FactKind } from '../../core/record/facts.js';
import type { Header, Json } from '../../core/record/header.js';
import { type Duration, type Instant, SECOND } from '../../core/time.js';
import { type RuntimeOptions, runtimeOf } from '../../runtime/environment.js';
import type { SqlConnection } from './connection.js';
import { type OpenFile, openFile, openOver } from './open.js';
import { type Entry, Tables } from './tables.js';
import type { Access, Transactions } from './transactions.js';

export interface SqliteOptions extends RuntimeOptions {
  /** Whether a store is made where there is none. True by default. */
  readonly create?: boolean;
  /** How long a call waits for another process's lock before it is refused. */
  readonly busyTimeout?: Duration;
}

export interface NewRecord extends Partial<StoredRecord> {
  readonly header: Header;
  /** Given to the backend's `start` alone, and erased from the file once the job is terminal. */
  readonly secret?: Json;
}

/** After one of these, no object of the job is opened again. */
const FINAL_FACTS: readonly FactKind[] = ['outcome', 'conclude', 'cancel', 'settled'];

/** Under the driver's reply timeout, so that a locked file gives a definite answer. */
const BUSY_TIMEOUT: Duration = 8 * SECOND;

/** Records in one SQLite file, which several processes may share. A write is on disk when it returns. */
export class SqliteStore implements Records, Owner, Secrets {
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
    const { create = true, busyTimeout = BUSY_TIMEOUT } = options;
    const runtime = runtimeOf(options);
    return new SqliteStore(await openFile(resolve(path), create, busyTimeout, runtime), () => runtime.now());
  }

  /** On a database that the caller has reached in a way of its own. */
  static async over(connection: SqlConnection, options: Omit<SqliteOptions, 'create'> = {}): Promise<SqliteStore> {
    const runtime = runtimeOf(options);
    return new SqliteStore(await openOver(connection, options.busyTimeout ?? BUSY_TIMEOUT, runtime), () =>
      runtime.now(),
    );
  }

  /** Finishes the calls under way. */
  close(): Promise<void> {
    return this.transactions.close();
  }

  create(header: Header): Promise<void> {
    return this.createAll([{ header }]);
  }

  /** Creates all or none. Throws `ConflictError` if any id exists. */
  async createAll(records: readonly NewRecord[]): Promise<void> {
    const rows = records.map(({ header, facts = [], labels = {}, secret }) => ({
      id: header.id,
      header: JSON.stringify(header),
      facts: facts.map((fact) => JSON.stringify(fact)),
      labels: { ...labels },
      secret: secret === undefined ? undefined : JSON.stringify(secret),
    }));
    await this.transactions.run('write', () => {
      this.tables.refuseTaken(rows.map(({ id }) => id));
      for (const each of rows) this.tables.insert(each);
    });
  }

  secretOf(job: JobId): Promise<Json | undefined> {
    return this.withEntry('read', job, (entry) => this.tables.secret(entry));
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
    const isFinal = FINAL_FACTS.includes(fact.kind);
    await this.withEntry('write', job, (entry) => {
      admitCommit(entry.ownership, lease, entry.revision, expectedRevision);
      this.tables.append(isFinal ? this.tables.eraseSecret(entry) : entry, json);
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
