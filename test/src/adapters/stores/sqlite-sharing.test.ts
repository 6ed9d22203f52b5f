import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import Database from 'libsql';
import { expect, test, vi } from 'vitest';
import { sampleHeader } from '../../../../src/adapters/conformance/store-sample.js';
import { Connection } from '../../../../src/adapters/sqlite/connection.js';
import { RefusedError, UnavailableError } from '../../../../src/index.js';
import { openStore, runSql, scratchPath } from './scratch.js';

const WRITER = fileURLToPath(new URL('sqlite-writer.mjs', import.meta.url));
const FACT = { kind: 'stop-job', at: 1 };
const timesIn = async (path) => (await (await openStore(path)).read('job')).facts.map(({ at }) => at);

async function storeWith(ids, options = {}) {
  const path = scratchPath();
  const store = await openStore(path, options);
  await Promise.all(ids.map((id) => store.create(sampleHeader(id))));
  return { path, store };
}

test('processes that race to create one file, and then to commit, lose nothing', async () => {
  const path = scratchPath();
  const firsts = [100, 200, 300, 400];
  await Promise.all(firsts.map((first) => promisify(execFile)(process.execPath, [WRITER, path, `${first}`, '5'])));
  expect((await timesIn(path)).sort()).toEqual(firsts.flatMap((first) => [0, 1, 2, 3, 4].map((each) => first + each)));
});

test.for(['read', 'write'])('a %s that met a lock leaves none of its own behind', async (access) => {
  const { path, store } = await storeWith(['job'], { busyTimeout: 0 });
  const other = await Connection.to(path);
  other.attach();
  const call = () => (access === 'read' ? store.read('job') : store.setLabels('job', { note: 'x' }));
  for (const _ of [1, 2]) {
    other.execute('BEGIN EXCLUSIVE');
    await expect(call()).rejects.toThrow(RefusedError);
    other.execute('COMMIT');
    await call();
  }
  other.execute('BEGIN EXCLUSIVE; COMMIT');
  other.close();
});

test('a commit that returned survives SIGKILL, and one cut short does no harm', async () => {
  const path = scratchPath();
  const acknowledged = [];
  for (const round of [1, 2, 3]) {
    const writer = spawn(process.execPath, [WRITER, path, `${round * 1000}`, '1000']);
    writer.stdout.on('data', (data) => acknowledged.push(...`${data}`.trim().split('\n').map(Number)));
    await once(writer.stdout, 'data');
    await setTimeout(round * 7);
    writer.kill('SIGKILL');
    await once(writer, 'close');
  }
  expect(await timesIn(path)).toEqual(expect.arrayContaining(acknowledged));
});

test('commits are synced in full, through a journal that a network file system can hold', async () => {
  const { store } = await storeWith([]);
  const pragma = (name) => store.tables.connection.row(`PRAGMA file.${name}`)[0];
  expect([pragma('journal_mode'), pragma('synchronous')]).toEqual(['delete', 3]);
});

test('a thousand renewals in one turn are one transaction', async () => {
  const ids = Array.from({ length: 1000 }, (_, index) => `job-${index}`);
  const { path, store } = await storeWith(ids);
  // SQLite counts transactions in the file's header.
  const transactions = () => readFileSync(path).readUInt32BE(24);
  const before = transactions();
  const leases = await Promise.all(ids.map((id) => store.acquire(id, 'a', 60_000)));
  expect(leases).toEqual(ids.map(() => ({ holder: 'a', epoch: 1 })));
  expect(transactions() - before).toBe(1);
});

test('a call waits for a lock to go, and is refused with no effect if it stays', async () => {
  const { path, store } = await storeWith(['job']);
  const impatient = await openStore(path, { busyTimeout: 1 });
  const locker = new Database(path);
  locker.exec('BEGIN EXCLUSIVE');
  const waiting = store.commit('job', 0, FACT);
  await expect(impatient.read('job')).rejects.toThrow(/keeps the store .* locked/);
  await expect(impatient.commit('job', 0, { ...FACT, at: 2 })).rejects.toThrow(RefusedError);
  locker.exec('COMMIT');
  await waiting;
  expect((await impatient.read('job')).facts).toEqual([FACT]);
});

test('a write that fails half-way is undone and refused, and the rest of its transaction is written', async () => {
  const { path, store } = await storeWith(['a', 'b', 'c']);
  runSql(path, "CREATE TRIGGER fault BEFORE INSERT ON states WHEN new.job = 2 BEGIN SELECT raise(FAIL, 'fault'); END");
  const results = await Promise.allSettled(['a', 'b', 'c'].map((job) => store.commit(job, 0, FACT)));
  expect(results.map(({ reason }) => reason)).toEqual([undefined, expect.any(RefusedError), undefined]);
  runSql(path, 'DROP TRIGGER fault');
  await store.commit('b', 0, FACT);
  for (const job of ['a', 'b', 'c']) expect((await store.read(job)).facts).toEqual([FACT]);
});

test('a COMMIT that fails leaves the result unknown, not refused', async () => {
  const { store } = await storeWith(['job']);
  const { execute } = Connection.prototype;
  const spy = vi.spyOn(Connection.prototype, 'execute').mockImplementation(function (sql) {
    execute.call(this, sql);
    if (sql === 'COMMIT') throw new Error('disk I/O error');
  });
  await expect(store.commit('job', 0, FACT)).rejects.toThrow(UnavailableError);
  spy.mockRestore();
  expect((await store.read('job')).facts).toEqual([FACT]);
});
