import { DispatchError, RefusedError } from '../../core/errors.js';
import type { Duration } from '../../core/time.js';
import { type RuntimeEnvironment, sleep } from '../../runtime/environment.js';
import type { SqlConnection } from './connection.js';
import { doubtOf, hasCode, refusalOf } from './errors.js';

export type Access = 'read' | 'write';

interface Task {
  readonly access: Access;
  readonly work: () => unknown;
  readonly giveUpAt: number;
  readonly resolve: (value: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** SQLite blocks the thread while it waits for a lock, so it waits only this long at a time. */
const BLOCKING_WAIT: Duration = 50;

// WAL needs memory that all processes share, which a network file system cannot give, so the journal stays
// SQLite's default. Deleting that journal is what commits, and only EXTRA syncs the deletion.
const SETTINGS = 'PRAGMA file.synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA file.secure_delete = ON';

// Each takes all the locks that it will need, so nothing after it can be busy. They are not prepared statements, since
// libsql leaves one that was busy running, and the connection then keeps its lock after each commit.
const BEGIN: Readonly<Record<Access, string>> = {
  read: 'BEGIN; PRAGMA file.schema_version',
  write: 'BEGIN EXCLUSIVE',
};

/** Runs the work of one turn of the event loop, in order, in one transaction: many writers share its syncs. */
export class Transactions {
  private waiting: Task[] = [];
  private draining: Promise<void> | undefined;
  private configured = false;
  private closing: Promise<void> | undefined;

  constructor(
    private readonly connection: SqlConnection,
    private readonly runtime: RuntimeEnvironment,
    private readonly busyTimeout: Duration,
    /** Runs at the start of each transaction, and refuses all of it by throwing. */
    private readonly admit: (access: Access) => void,
  ) {}

  /** Settles once the transaction is on disk. `work` may throw a `DispatchError` only before it has written. */
  run<Value>(access: Access, work: () => Value): Promise<Value> {
    if (this.closing) return Promise.reject(new RefusedError(`the store ${this.connection.path} is closed`));
    return new Promise<unknown>((resolve, reject) => {
      this.waiting.push({ access, work, giveUpAt: this.runtime.elapsed() + this.busyTimeout, resolve, reject });
      this.draining ??= this.drain();
    }) as Promise<Value>;
  }

  close(): Promise<void> {
    this.closing ??= Promise.resolve(this.draining).then(() => this.connection.close());
    return this.closing;
  }

  private async drain(): Promise<void> {
    await sleep(this.runtime, 0);
    while (this.waiting.length > 0) {
      const tasks = this.waiting.splice(0);
      const access = tasks.some((task) => task.access === 'write') ? 'write' : 'read';
      try {
        this.begin(access);
      } catch (error) {
        this.putBack(tasks, error, (task) => hasCode(error, 'busy') && this.runtime.elapsed() < task.giveUpAt);
        // At random, so that processes which met here do not meet again.
        await sleep(this.runtime, this.runtime.random() * BLOCKING_WAIT);
        continue;
      }
      this.complete(tasks);
    }
    this.draining = undefined;
  }

  private begin(access: Access): void {
    if (!this.configured) {
      this.connection.execute(`PRAGMA busy_timeout = ${BLOCKING_WAIT}`);
      this.connection.attach();
      this.connection.execute(SETTINGS);
      this.configured = true;
    }
    this.connection.execute(BEGIN[access]);
    this.admit(access);
  }

  private complete(tasks: readonly Task[]): void {
    // An answer may rest on an earlier task's write, so none is given before the commit.
    const answers: (() => void)[] = [];
    for (const task of tasks) {
      try {
        const value = task.work();
        answers.push(() => task.resolve(value));
      } catch (error) {
        if (!(error instanceof DispatchError)) {
          this.putBack(tasks, error, (other) => other !== task);
          return;
        }
        answers.push(() => task.reject(error));
      }
    }
    try {
      this.connection.execute('COMMIT');
    } catch (error) {
      this.rollBack();
      for (const task of tasks) task.reject(doubtOf(this.connection.path, error));
      return;
    }
    for (const answer of answers) answer();
  }

  /** Undoes the transaction, and refuses the tasks that are not to be tried again. */
  private putBack(tasks: readonly Task[], error: unknown, again: (task: Task) => boolean): void {
    this.rollBack();
    for (const task of tasks) {
      if (again(task)) this.waiting.push(task);
      else task.reject(refusalOf(this.connection.path, error));
    }
  }

  private rollBack(): void {
    try {
      this.connection.rollBack();
    } catch {
      // The journal remains, and whoever opens the file next rolls it back.
    }
  }
}
