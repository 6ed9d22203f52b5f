import { pathToFileURL } from 'node:url';
import Database from 'libsql';

type Value = string | number;

/**
 * One SQLite connection. Queries cast text to BLOB, because libsql aborts the process on text that is not UTF-8,
 * which a damaged file can hold.
 */
export class Connection {
  private readonly database: Database.Database;
  private readonly statements = new Map<string, Database.Statement>();

  /** Never creates the file. As a URI, no path can be taken for a server's address or for `:memory:`. */
  constructor(
    readonly path: string,
    parameters: 'mode=rw' | 'immutable=1&mode=ro' = 'mode=rw',
  ) {
    this.database = new Database(`${pathToFileURL(path)}?${parameters}`);
  }

  execute(sql: string): void {
    this.database.exec(sql);
  }

  run(sql: string, ...values: Value[]): void {
    this.use(sql, (statement) => statement.run(values));
  }

  row<Row extends unknown[]>(sql: string, ...values: Value[]): Row | undefined {
    return this.use(sql, (statement) => statement.raw().get(values) as Row | undefined);
  }

  rows<Row extends unknown[]>(sql: string, ...values: Value[]): Row[] {
    return this.use(sql, (statement) => statement.raw().all(values) as Row[]);
  }

  rollBack(): void {
    if (this.database.inTransaction) this.execute('ROLLBACK');
  }

  close(): void {
    this.statements.clear();
    this.database.close();
  }

  private use<Result>(sql: string, call: (statement: Database.Statement) => Result): Result {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    // libsql does not reset a statement that failed, and would run it next time with the old values.
    this.statements.delete(sql);
    const result = call(statement);
    this.statements.set(sql, statement);
    return result;
  }
}
