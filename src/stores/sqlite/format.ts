import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { Connection } from './connection.js';
import { damaged, StoreFileError } from './errors.js';

export const FORMAT_VERSION = 1;
/** "DSPT" */
const APPLICATION_ID = 0x44535054;

// A job's state is apart from its header, so that renewing a lease does not rewrite a script.
const SCHEMA = `
CREATE TABLE store (id TEXT NOT NULL, checksum INTEGER NOT NULL) STRICT;
CREATE TABLE jobs (
  number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, header TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
CREATE TABLE states (
  job INTEGER PRIMARY KEY, state TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
CREATE TABLE facts (
  job INTEGER NOT NULL, revision INTEGER NOT NULL, fact TEXT NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (job, revision)
) STRICT, WITHOUT ROWID;
PRAGMA application_id = ${APPLICATION_ID};
PRAGMA user_version = ${FORMAT_VERSION};`;

/** Another process may have been first. */
export function initialize(connection: Connection): void {
  if (!isEmpty(connection)) return;
  const id = randomUUID();
  connection.execute(SCHEMA);
  connection.run('INSERT INTO store VALUES (?, ?)', id, crc32(id));
}

export function idOf(connection: Connection): string {
  const [id, checksum] = connection.row<[Buffer, number]>('SELECT CAST(id AS BLOB), checksum FROM store') ?? [];
  if (!id || checksum !== crc32(id)) throw damaged(connection.path, 'its id fails its checksum');
  return id.toString();
}

/** By the size of the file, since SQLite takes one of a single byte for empty too, and would write over it. */
export function isEmpty({ path }: Connection): boolean {
  return statSync(path).size === 0;
}

/** An empty file passes: it is a store about to be made. */
export function checkFormat(connection: Connection): void {
  const { path } = connection;
  if (pragma(connection, 'application_id') !== APPLICATION_ID) {
    if (isEmpty(connection)) return;
    throw new StoreFileError(`${path} is not a dispatch store`);
  }
  const version = pragma(connection, 'user_version');
  if (version > FORMAT_VERSION) {
    throw new StoreFileError(
      `the store ${path} has format ${version}, and this release reads up to ${FORMAT_VERSION}: upgrade dispatch-sim`,
    );
  }
  if (version < 1) throw damaged(path, `its format version is ${version}`);
}

export function checkIntegrity(connection: Connection): void {
  const verdict = String(connection.row('SELECT CAST(integrity_check AS BLOB) FROM pragma_integrity_check(1)'));
  if (verdict !== 'ok') throw damaged(connection.path, verdict.replace(/^\*.*\n/, ''));
}

/** The CRC-32 of a value's JSON, which starts from its place, so that a value in the wrong place fails too. */
export function checksumOf(json: string | Uint8Array, job: string, revision = 0): number {
  return crc32(json, (crc32(job) + revision) >>> 0);
}

function pragma(connection: Connection, name: string): number {
  return Number(connection.row(`PRAGMA ${name}`));
}
