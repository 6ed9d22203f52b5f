import { threadId } from 'node:worker_threads';
import { Connection, type SqlConnection } from '../../../src/adapters/sqlite/connection.js';
import type { Duration, Instant } from '../../../src/core/time.js';
import { SECOND } from '../../../src/core/time.js';
import type { Fault } from '../../world/disturbance-types.js';
import { breakOffs, type SimulatedProcess } from './process.js';

/** What the disk needs of its run. */
export interface DiskHost {
  readonly now: Instant;
  takeFault(command: string): Fault | undefined;
}

const SQLITE_BUSY = 5;
const SQLITE_IOERR = 10;
/** A store waits longer than this for a lock before it gives up. */
const LEAST_PATIENCE: Duration = 5 * SECOND;

/** One real database in memory serves all the runs of a thread, since making one costs as much as a run. */
let database: Connection | undefined;
let connect: () => Connection;
let breakOffsSeen = 0;
let isBlank = true;
/** The last run may have left it in a state of its own. */
let isWorn = false;

/** What a stack's site may have as its `store`: a file that has been in use, a new one, one of format 1, or `MemoryStore`. */
export const STORE_KINDS = ['sqlite', 'new', 'format-1', 'memory'] as const;

/** The next run gets a new file. */
export function discardDatabase(): void {
  isWorn = true;
}

export async function openDatabase(): Promise<void> {
  connect ??= await Connection.connector(`/simulated-${threadId}`, 'mode=memory');
}

/** A run that was broken off may have left a statement half done, whose lock nothing can undo. */
function soundDatabase(): Connection {
  if (database && breakOffsSeen === breakOffs) return database;
  database = connect();
  database.attach();
  isBlank = true;
  breakOffsSeen = breakOffs;
  return database;
}

/**
 * The file that a run's processes share. A transaction never outlasts a turn, so they share one connection too.
 * A fault on the command `sqlite` takes the next transaction that writes.
 */
export class Disk {
  /** How many statements have been made to fail. */
  troubles = 0;
  /** The latest COMMIT was reported to have failed, and lasted. */
  hasUnconfirmedCommit = false;
  isInUse = false;
  /** While it is set, every statement fails with it. */
  errorCode: number | undefined;
  private readonly real = soundDatabase();
  private lockedUntil: Instant = 0;
  private fault: Fault | undefined;
  private statementsLeft = 0;

  constructor(
    private readonly host: DiskHost,
    isNew: boolean,
  ) {
    this.real.rollBack();
    if (isWorn || isNew) this.real.execute("DETACH file; ATTACH ':memory:' AS file");
    isBlank ||= isWorn || isNew;
    isWorn = false;
    if (!isBlank) this.real.execute('DELETE FROM jobs; DELETE FROM states; DELETE FROM facts; DELETE FROM secrets');
  }

  /** Changes the file behind the store's back. */
  tamper(sql: string): void {
    discardDatabase();
    this.real.execute(sql);
  }

  wasLockedThrough(from: Instant, to: Instant): boolean {
    return to - from >= LEAST_PATIENCE && this.lockedUntil >= to;
  }

  connectionFor(process: SimulatedProcess, onKill: () => void): SqlConnection {
    const { real } = this;
    this.isInUse = true;
    const guarded = <Value>(sql: string, run: () => Value): Value => {
      if (process.isDead) throw failure(SQLITE_IOERR, 'the process is dead');
      if (this.errorCode !== undefined) throw failure(this.errorCode, 'the file cannot be read');
      return process.isInstant ? run() : this.despiteFaults(sql, run, onKill);
    };
    return {
      path: 'jobs.db',
      isEmpty: () => isBlank,
      attach() {},
      close() {},
      rollBack: () => real.rollBack(),
      execute(sql) {
        guarded(sql, () => real.execute(sql));
        isBlank &&= !sql.includes('CREATE TABLE');
      },
      run: (sql, ...values) => guarded(sql, () => real.run(sql, ...values)),
      row: (sql, ...values) => guarded(sql, () => real.row(sql, ...values)),
      rows: (sql, ...values) => guarded(sql, () => real.rows(sql, ...values)),
    };
  }

  private despiteFaults<Value>(sql: string, run: () => Value, onKill: () => void): Value {
    if (sql.startsWith('BEGIN')) this.begin(sql);
    const { fault } = this;
    if (!fault) return run();
    const isCommit = sql === 'COMMIT';
    const isForCommit = fault.is === 'request-lost' || fault.is === 'reply-lost';
    if (!isCommit && (isForCommit || this.statementsLeft-- > 0)) return run();
    this.fault = undefined;
    this.troubles++;
    this.hasUnconfirmedCommit = fault.is === 'reply-lost';
    if (this.hasUnconfirmedCommit) run();
    if (fault.is === 'kills') {
      this.real.rollBack();
      onKill();
    }
    throw failure(SQLITE_IOERR, 'disk I/O error');
  }

  private begin(sql: string): void {
    const { now } = this.host;
    this.hasUnconfirmedCommit = false;
    this.fault = /EXCLUSIVE|IMMEDIATE/.test(sql) && now >= this.lockedUntil ? this.host.takeFault('sqlite') : undefined;
    this.statementsLeft = this.fault?.statement ?? 1;
    if (this.fault?.by !== undefined) this.lockedUntil = now + this.fault.by;
    if (now >= this.lockedUntil) return;
    this.fault = undefined;
    throw failure(SQLITE_BUSY, 'database is locked');
  }
}

function failure(rawCode: number, message: string): Error {
  return Object.assign(new Error(message), { rawCode });
}
