import { access, chmod, constants, stat, writeFile } from 'node:fs/promises';
import type { Duration } from '../../core/time.js';
import type { RuntimeEnvironment } from '../../runtime/environment.js';
import type { SqlConnection } from './connection.js';
import { Connection } from './connection.js';
import { refusalOf, StoreFileError } from './errors.js';
import { checkFormat, checkIntegrity, idOf, initialize } from './format.js';
import { Transactions } from './transactions.js';

/** Records hold scripts, and whoever can write one can run code as the supervisor. */
const PRIVATE = 0o600;

export interface OpenFile {
  readonly id: string;
  readonly connection: SqlConnection;
  readonly transactions: Transactions;
}

export async function openFile(
  path: string,
  create: boolean,
  busyTimeout: Duration,
  runtime: RuntimeEnvironment,
): Promise<OpenFile> {
  try {
    // First, so that no file is made where libsql is missing.
    const immutable = await Connection.to(path, 'immutable=1&mode=ro');
    await findFile(path, create);
    refuseStranger(immutable);
    return await openOver(await Connection.to(path), busyTimeout, runtime, async () => {
      if (!create) throw new StoreFileError(`there is no store in ${path}: the file is empty`);
      await chmod(path, PRIVATE);
    });
  } catch (error) {
    throw refusalOf(path, error);
  }
}

export async function openOver(
  connection: SqlConnection,
  busyTimeout: Duration,
  runtime: RuntimeEnvironment,
  beforeMaking?: () => Promise<void>,
): Promise<OpenFile> {
  // A later release may upgrade the file while it is open here.
  const transactions = new Transactions(connection, runtime, busyTimeout, (access) => checkFormat(connection, access));
  try {
    if (await transactions.run('read', () => connection.isEmpty())) {
      await beforeMaking?.();
      await transactions.run('write', () => initialize(connection, runtime.uniqueId()));
    }
    const id = await transactions.run('read', () => {
      checkIntegrity(connection);
      return idOf(connection);
    });
    return { id, connection, transactions };
  } catch (error) {
    await transactions.close();
    throw error;
  }
}

async function findFile(path: string, create: boolean): Promise<void> {
  if (create) {
    await writeFile(path, '', { flag: 'wx', mode: PRIVATE }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EEXIST') throw error;
    });
  }
  await access(path, constants.R_OK).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT' ? new StoreFileError(`there is no store at ${path}`) : error;
  });
  if (!(await stat(path)).isFile()) throw new StoreFileError(`the store ${path} is not a file`);
}

/** An ordinary connection would replay a journal into a file that is not ours. An immutable one writes nothing. */
function refuseStranger(connection: SqlConnection): void {
  try {
    connection.attach();
    if (!connection.isEmpty()) checkFormat(connection);
  } catch (error) {
    // It takes no lock either, so what looks like damage may be a commit under way. The checks that follow decide.
    if (error instanceof StoreFileError) throw error;
  } finally {
    connection.close();
  }
}
