import { ConflictError, type DamagedStoreError, NotFoundError } from '../../errors.js';
import type { JobId } from '../../objects.js';
import type { Labels } from '../../ports.js';
import type { Fact } from '../../record/facts.js';
import type { Header } from '../../record/header.js';
import { type Ownership, UNOWNED } from '../lease.js';
import type { Connection } from './connection.js';
import { damaged } from './errors.js';
import { checksumOf } from './format.js';

/** All that changes in a record, but for its facts. */
export interface RecordState {
  readonly revision: number;
  readonly labels: Labels;
  readonly ownership: Ownership;
}

export interface Entry extends RecordState {
  readonly id: JobId;
  readonly number: number;
}

type Sealed = [json: Buffer | null, checksum: number];

/** Rows in and out, inside a transaction. Nothing comes out that fails its checksum. */
export class Tables {
  constructor(private readonly connection: Connection) {}

  insert(id: JobId, header: string): void {
    if (this.connection.row('SELECT 1 FROM jobs WHERE id = ?', id)) throw new ConflictError(`job ${id} exists`);
    // Facts or a state whose job's row was lost must not pass to a new job.
    const number = Number(
      this.connection.row(
        'SELECT 1 + max(ifnull((SELECT max(number) FROM jobs), 0), ifnull((SELECT max(job) FROM states), 0))',
      ),
    );
    this.connection.run('INSERT INTO jobs VALUES (?, ?, ?, ?)', number, id, header, checksumOf(header, id));
    this.update({ id, number, revision: 0, labels: {}, ownership: UNOWNED });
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

  update({ id, number, revision, labels, ownership }: Entry): void {
    const state = JSON.stringify({ revision, labels, ownership });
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
