import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type Database from 'libsql';
import { messageOf } from '../../core/errors.js';
import { StoreFileError } from './errors.js';

type Value = string | number;
type Access = 'mode=rw' | 'immutable=1&mode=ro' | 'mode=memory';

/** libsql is an optional dependency: npm leaves it out on a platform for which it has no build. */
async function loadLibsql(): Promise<typeof Database> {
  try {
    return (await import('libsql')).default;
  } catch (cause) {
    throw new StoreFileError(
      `the SQLite store needs the optional package libsql, which did not load on ${process.platform} ${process.arch}. ` +
        'It has builds for x64 and ARM: on those, install again with `npm install --include=optional`. ' +
        `The cause: ${messageOf(cause).split('\n')[0]}`,
      { cause },
    );
  }
}

/** The store's only way to SQLite. */
export type SqlConnection = Pick<Connection, keyof Connection>;

/**
 * One SQLite connection. Queries cast text to BLOB, because libsql aborts the process on text that is not UTF-8,
 * which a damaged file can hold.
 *
 * The file is attached, as the schema `file`, to an empty database in memory. libsql closes a main database only once
 * all its statements have been collected as garbage, whereas DETACH closes a file at once.
 */
export class Connection {
  private readonly statements = new Map<string, Database.Statement>();
  private isAttached = false;

  private constructor(
    readonly path: string,
    private readonly uri: string,
    private readonly database: Database.Database,
  ) {}

  /** Never creates the file. As a URI, no path can be taken for `:memory:`. */
  static async to(path: string, access: Access = 'mode=rw'): Promise<Connection> {
    return (await Connection.connector(path, access))();
  }

  /** Once libsql has loaded, connecting takes no wait. */
  static async connector(path: string, access: Access): Promise<() => Connection> {
    const Libsql = await loadLibsql();
    return () => new Connection(path, `${pathToFileURL(path)}?${access}`, new Libsql(':memory:'));
  }

  /** By the size of the file, since SQLite takes one of a single byte for empty too, and would write over it. */
  isEmpty(): boolean {
    return statSync(this.path).size === 0;
  }

  /** Reads the file's schema, so it can meet another process's lock. */
  attach(): void {
    if (!this.isAttached) this.run('ATTACH ? AS file', this.uri);
    this.isAttached = true;
  }

  execute(sql: string): void {
    this.database.exec(sql);
  }

  run(sql: string, ...values: Value[]): void {
    this.use(sql, (statement) => statement.run(values));
  }

  row<Row extends unknown[]>(sql: string, ...values: Value[]): Row | undefined {
    return this.use(sql, (statement) => statement.get(values) as Row | undefined);
  }

  rows<Row extends unknown[]>(sql: string, ...values: Value[]): Row[] {
    return this.use(sql, (statement) => statement.all(values) as Row[]);
  }

  rollBack(): void {
    if (this.database.inTransaction) this.execute('ROLLBACK');
  }

  close(): void {
    this.statements.clear();
    if (this.isAttached) this.execute('DETACH file');
    this.database.close();
  }

  private prepare(sql: string): Database.Statement {
    const statement = this.database.prepare(sql);
    // Only a statement that gives rows can give them as lists.
    return /^(SELECT|PRAGMA)/.test(sql) ? statement.raw() : statement;
  }

  private use<Result>(sql: string, call: (statement: Database.Statement) => Result): Result {
    const statement = this.statements.get(sql) ?? this.prepare(sql);
    // libsql does not reset a statement that failed, and would run it next time with the old values.
    this.statements.delete(sql);
    const result = call(statement);
    this.statements.set(sql, statement);
    return result;
  }
}
