import { access, chmod, constants, stat, writeFile } from 'node:fs/promises';
import type { Duration } from '../../time.js';
import { Connection } from './connection.js';
import { refusalOf, StoreFileError } from './errors.js';
import { checkFormat, checkIntegrity, idOf, initialize, isEmpty } from './format.js';
import { Transactions } from './transactions.js';

/** Records hold scripts, and whoever can write one can run code as the supervisor. */
const PRIVATE = 0o600;

export interface OpenFile {
  readonly id: string;
  readonly connection: Connection;
  readonly transactions: Transactions;
}

export async function openFile(path: string, create: boolean, busyTimeout: Duration): Promise<OpenFile> {
  let transactions: Transactions | undefined;
  try {
    await findFile(path, create);
    refuseStranger(path);
    const connection = new Connection(path);
    // A later release may upgrade the file while it is open here.
    transactions = new Transactions(connection, busyTimeout, () => checkFormat(connection));
    if (await transactions.run('read', () => isEmpty(connection))) {
      if (!create) throw new StoreFileError(`there is no store in ${path}: the file is empty`);
      await chmod(path, PRIVATE);
      await transactions.run('write', () => initialize(connection));
    }
    const id = await transactions.run('read', () => {
      checkIntegrity(connection);
      return idOf(connection);
    });
    return { id, connection, transactions };
  } catch (error) {
    await transactions?.close();
    throw refusalOf(path, error);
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
function refuseStranger(path: string): void {
  const connection = new Connection(path, 'immutable=1&mode=ro');
  try {
    if (!isEmpty(connection)) checkFormat(connection);
  } catch (error) {
    // It takes no lock either, so what looks like damage may be a commit under way. The checks that follow decide.
    if (error instanceof StoreFileError) throw error;
  } finally {
    connection.close();
  }
}
