import { crc32 } from 'node:zlib';
import type { SqlConnection } from './connection.js';
import { damaged, StoreFileError } from './errors.js';
import type { Access } from './transactions.js';

export const FORMAT_VERSION = 2;
/** "DSPT" */
const APPLICATION_ID = 0x44535054;

// A job's state is apart from its header, so that renewing a lease does not rewrite a script.
const FORMAT_1 = `
CREATE TABLE file.store (id TEXT NOT NULL, checksum INTEGER NOT NULL) STRICT;
CREATE TABLE file.jobs (
  number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, header TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
CREATE TABLE file.states (
  job INTEGER PRIMARY KEY, state TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
CREATE TABLE file.facts (
  job INTEGER NOT NULL, revision INTEGER NOT NULL, fact TEXT NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (job, revision)
) STRICT, WITHOUT ROWID;
PRAGMA file.application_id = ${APPLICATION_ID};
PRAGMA file.user_version = 1;`;

const FORMAT_2 = `
CREATE TABLE file.secrets (
  job INTEGER PRIMARY KEY, padding BLOB NOT NULL, secret TEXT NOT NULL, checksum INTEGER NOT NULL
) STRICT;
PRAGMA file.user_version = 2;`;

/** Another process may have been first. */
export function initialize(connection: SqlConnection, id: string): void {
  if (!connection.isEmpty()) return;
  connection.execute(FORMAT_1 + FORMAT_2);
  connection.run('INSERT INTO store VALUES (?, ?)', id, crc32(id));
}

export function idOf(connection: SqlConnection): string {
  const [id, checksum] = connection.row<[Buffer, number]>('SELECT CAST(id AS BLOB), checksum FROM store') ?? [];
  if (!id || checksum !== crc32(id)) throw damaged(connection.path, 'its id fails its checksum');
  return id.toString();
}

/**
 * An empty file passes: it is a store about to be made. An older format is read as it is, and upgraded in the
 * transaction of its first write, after which an older release refuses the file.
 */
export function checkFormat(connection: SqlConnection, access: Access = 'read'): void {
  const { path } = connection;
  if (pragma(connection, 'application_id') !== APPLICATION_ID) {
    if (connection.isEmpty()) return;
    throw new StoreFileError(`${path} is not a dispatch store`);
  }
  const version = pragma(connection, 'user_version');
  if (version > FORMAT_VERSION) {
    throw new StoreFileError(
      `the store ${path} has format ${version}, and this release reads up to ${FORMAT_VERSION}: upgrade dispatch-sim`,
    );
  }
  if (version < 1) throw damaged(path, `its format version is ${version}`);
  if (version === 1 && access === 'write') connection.execute(FORMAT_2);
}

export function checkIntegrity(connection: SqlConnection): void {
  const verdict = String(connection.row('SELECT CAST(integrity_check AS BLOB) FROM pragma_integrity_check(1)'));
  if (verdict !== 'ok') throw damaged(connection.path, verdict.replace(/^\*.*\n/, ''));
}

/** The CRC-32 of a value's JSON, which starts from its place, so that a value in the wrong place fails too. */
export function checksumOf(json: string | Uint8Array, job: string, revision = 0): number {
  return crc32(json, (crc32(job) + revision) >>> 0);
}

function pragma(connection: SqlConnection, name: string): number {
  return Number(connection.row(`PRAGMA file.${name}`));
}
