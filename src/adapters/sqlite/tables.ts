import { ConflictError, type DamagedStoreError, NotFoundError } from '../../core/errors.js';
import { type Ownership, UNOWNED } from '../../core/lease.js';
import type { JobId } from '../../core/objects.js';
import type { Labels } from '../../core/ports.js';
import type { Fact } from '../../core/record/facts.js';
import type { Header, Json } from '../../core/record/header.js';
import type { SqlConnection } from './connection.js';
import { damaged } from './errors.js';
import { checksumOf } from './format.js';

/** All that changes in a record, but for its facts. */
export interface RecordState {
  readonly revision: number;
  readonly labels: Labels;
  readonly ownership: Ownership;
  readonly hasSecret?: true;
}

export interface Entry extends RecordState {
  readonly id: JobId;
  readonly number: number;
}

/** A new record, with its values as JSON. */
export interface NewRows {
  readonly id: JobId;
  readonly header: string;
  readonly facts: readonly string[];
  readonly labels: Labels;
  readonly secret: string | undefined;
}

type Sealed = [json: Buffer | null, checksum: number];

/** Rows in and out, inside a transaction. Nothing comes out that fails its checksum. */
export class Tables {
  constructor(private readonly connection: SqlConnection) {}

  refuseTaken(ids: readonly JobId[]): void {
    const seen = new Set<JobId>();
    for (const id of ids) {
      if (seen.has(id) || this.connection.row('SELECT 1 FROM jobs WHERE id = ?', id)) {
        throw new ConflictError(`job ${id} exists`);
      }
      seen.add(id);
    }
  }

  insert({ id, header, facts, labels, secret }: NewRows): void {
    // Facts or a state whose job's row was lost must not pass to a new job.
    const number = Number(
      this.connection.row(
        'SELECT 1 + max(ifnull((SELECT max(number) FROM jobs), 0), ifnull((SELECT max(job) FROM states), 0))',
      ),
    );
    this.connection.run('INSERT INTO jobs VALUES (?, ?, ?, ?)', number, id, header, checksumOf(header, id));
    const entry: Entry = { id, number, revision: 0, labels, ownership: UNOWNED, hasSecret: secret ? true : undefined };
    this.update(entry);
    for (const [revision, fact] of facts.entries()) this.append({ ...entry, revision }, fact);
    if (secret === undefined) return;
    // SQLite can leave copies of a row's first bytes behind as it moves rows about, even with secure_delete. A page of
    // padding puts the whole secret on overflow pages, which never move and are zeroed when they are freed.
    const padding = Number(this.connection.row('PRAGMA file.page_size'));
    const checksum = checksumOf(secret, id);
    this.connection.run('REPLACE INTO secrets VALUES (?, zeroblob(?), ?, ?)', number, padding, secret, checksum);
  }

  secret({ id, number, hasSecret }: Entry): Json | undefined {
    if (!hasSecret) return undefined;
    const row = this.connection.row<Sealed>('SELECT CAST(secret AS BLOB), checksum FROM secrets WHERE job = ?', number);
    return this.unseal(row, id, 'the secret');
  }

  /** The entry that is left, for the caller to write. */
  eraseSecret(entry: Entry): Entry {
    if (entry.hasSecret) this.connection.run('DELETE FROM secrets WHERE job = ?', entry.number);
    return { ...entry, hasSecret: undefined };
  }

  entry(id: JobId): Entry {
    const row = this.connection.row<[number, ...Sealed]>(
      'SELECT number, CAST(state AS BLOB), states.checksum FROM jobs LEFT JOIN states ON job = number WHERE id = ?',
      id,
    );
    if (!row) throw new NotFoundError(`there is no job ${id}`);
    const [number, ...sealed] = row;
    return { ...this.unseal<RecordState>(sealed, id, 'the state'), id, number };
  }

  update({ id, number, revision, labels, ownership, hasSecret }: Entry): void {
    const state = JSON.stringify({ revision, labels, ownership, hasSecret });
    this.connection.run('REPLACE INTO states VALUES (?, ?, ?)', number, state, checksumOf(state, id));
  }

  header({ id, number }: Entry): Header {
    const row = this.connection.row<Sealed>('SELECT CAST(header AS BLOB), checksum FROM jobs WHERE number = ?', number);
    return this.unseal(row, id, 'the header');
  }

  facts({ id, number, revision }: Entry, after: number): Fact[] {
    if (after >= revision) return [];
    const rows = this.connection.rows<Sealed>(
      'SELECT CAST(fact AS BLOB), checksum FROM facts WHERE job = ? AND revision > ? ORDER BY revision',
      number,
      after,
    );
    if (after + rows.length !== revision) {
      throw this.damage(id, 'the record', `has ${after + rows.length} facts where ${revision} were written`);
    }
    return rows.map((row, index) => this.unseal(row, id, 'fact', after + index + 1));
  }

  append(entry: Entry, fact: string): void {
    const revision = entry.revision + 1;
    const checksum = checksumOf(fact, entry.id, revision);
    this.connection.run('INSERT INTO facts VALUES (?, ?, ?, ?)', entry.number, revision, fact, checksum);
    this.update({ ...entry, revision });
  }

  /** A job whose state cannot be read is listed, so that its damage comes to light. */
  ids(withoutLabel: string | undefined): JobId[] {
    const rows =
      withoutLabel === undefined
        ? this.connection.rows('SELECT CAST(id AS BLOB) FROM jobs ORDER BY number')
        : this.connection.rows(
            `SELECT CAST(jobs.id AS BLOB) FROM jobs LEFT JOIN states ON job = number
             WHERE NOT EXISTS (SELECT 1 FROM json_each(iif(json_valid(state), state, '{}'), '$.labels') WHERE key = ?)
             ORDER BY number`,
            withoutLabel,
          );
    return rows.map(String);
  }

  private unseal<Value>(sealed: Sealed | undefined, id: JobId, part: string, revision?: number): Value {
    const [json, checksum] = sealed ?? [];
    if (json && checksum === checksumOf(json, id, revision)) return JSON.parse(json.toString());
    throw this.damage(id, revision ? `${part} ${revision}` : part, json ? 'fails its checksum' : 'is missing');
  }

  private damage(id: JobId, part: string, fault: string): DamagedStoreError {
    return damaged(this.connection.path, `${part} of job ${id} ${fault}`);
  }
}
