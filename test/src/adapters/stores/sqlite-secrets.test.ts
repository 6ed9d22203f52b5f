import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { sampleHeader } from '../../../../src/adapters/conformance/store-sample.js';
import { ConflictError, DamagedStoreError } from '../../../../src/index.js';
import { openStore, runSql, scratchPath } from './scratch.js';

const FINAL = [
  { kind: 'settled', at: 1 },
  { kind: 'outcome', outcome: 'failed', cause: 'failed', at: 1 },
  { kind: 'cancel', by: 'someone', operation: '1', at: 1 },
];
const ENDER = fileURLToPath(new URL('sqlite-ender.mjs', import.meta.url));
const recordOf = (id, secret = { TOKEN: `<${id}>` }) => ({ header: sampleHeader(id), secret });

test('the commit that ends a job leaves no byte of its secret in the file, and the others stay', async () => {
  const path = scratchPath();
  const store = await openStore(path);
  // Uneven sizes, ended out of order, make SQLite merge pages, which can leave copies of rows behind.
  const ids = Array.from({ length: 600 }, (_, index) => `job${index}`);
  await store.createAll(ids.map((id, index) => recordOf(id, { TOKEN: `<${id}>`.repeat(1 + ((index * 37) % 300)) })));
  const left = new Set(ids);
  for (const step of [7, 5, 3, 2, 1]) {
    const ending = ids.filter((id, index) => index % step === 0 && left.delete(id));
    await Promise.all(ending.map((id, index) => store.commit(id, 0, FINAL[index % 3])));
    const inFile = readFileSync(path, 'latin1').matchAll(/<(job\d+)>/g);
    expect(new Set([...inFile].map(([, id]) => id))).toEqual(left);
  }
  expect(await store.secretOf('job0')).toBeUndefined();
  expect(readdirSync(dirname(path))).toEqual(['jobs.db']);
});

test('a secret is no part of the record, and outlasts other writes and a commit that is refused', async () => {
  const store = await openStore(scratchPath());
  await store.createAll([recordOf('job')]);
  await store.acquire('job', 'supervisor', 1000);
  await store.setLabels('job', { note: 'x' });
  await store.commit('job', 0, { kind: 'stop-job', at: 1 });
  await expect(store.commit('job', 0, FINAL[0])).rejects.toThrow(ConflictError);
  expect(JSON.stringify(await store.read('job'))).not.toContain('<job>');
  expect(await store.secretOf('job')).toEqual({ TOKEN: '<job>' });
});

test('a job is ended and its secret erased together, or neither', async () => {
  const path = scratchPath();
  const store = await openStore(path);
  await store.createAll([recordOf('job')]);
  runSql(path, "CREATE TRIGGER fault BEFORE DELETE ON secrets BEGIN SELECT raise(FAIL, 'fault'); END");
  await expect(store.commit('job', 0, FINAL[0])).rejects.toThrow(/fault/);
  expect((await store.read('job')).facts).toEqual([]);
  runSql(
    path,
    "DROP TRIGGER fault; CREATE TRIGGER fault BEFORE INSERT ON facts BEGIN SELECT raise(FAIL, 'fault'); END",
  );
  await expect(store.commit('job', 0, FINAL[0])).rejects.toThrow(/fault/);
  expect(await store.secretOf('job')).toEqual({ TOKEN: '<job>' });
});

test('after SIGKILL in the midst of ending jobs, just those that have not ended have a secret, in any file', async () => {
  const path = scratchPath();
  const folder = dirname(path);
  const store = await openStore(path);
  const ids = Array.from({ length: 200 }, (_, index) => `job${index}`);
  await store.createAll(ids.map((id) => recordOf(id)));
  for (const target of ['jobs.db-journal', 'jobs.db', 'jobs.db-journal', 'jobs.db']) {
    const ender = spawn(process.execPath, [ENDER, path]);
    const closed = once(ender, 'close');
    await Promise.race([once(ender.stdout, 'data'), closed]);
    // A commit writes the journal, and then the file.
    const watcher = watch(folder, (_, name) => name === target && ender.kill('SIGKILL'));
    await closed;
    watcher.close();
    const records = await Promise.all(ids.map((id) => store.read(id)));
    const left = ids.filter((_, index) => records[index].facts.length === 0);
    expect(left.length).toBeLessThan(ids.length);
    expect(await Promise.all(left.map((id) => store.secretOf(id)))).toEqual(left.map((id) => recordOf(id).secret));
    const bytes = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'));
    expect(new Set([...bytes.join().matchAll(/<(job\d+)>/g)].map(([, id]) => id))).toEqual(new Set(left));
  }
});

test.each(['DELETE FROM secrets', "UPDATE secrets SET secret = replace(secret, 'TOKEN', 'OTHER')"])(
  'a damaged secret is not taken for none, and is not shown: %s',
  async (sql) => {
    const path = scratchPath();
    const store = await openStore(path);
    await store.createAll([recordOf('job')]);
    runSql(path, sql);
    const error = await store.secretOf('job').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(DamagedStoreError);
    expect(error.message).not.toContain('<job>');
  },
);

test('records are created all together, with their facts and labels, or not at all', async () => {
  const store = await openStore(scratchPath());
  const first = { header: sampleHeader('a'), facts: [{ kind: 'stop-job', at: 1 }], labels: { note: 'x' } };
  await store.createAll([first]);
  expect(await store.read('a')).toEqual(first);
  await expect(store.createAll([recordOf('b'), recordOf('a')])).rejects.toThrow(ConflictError);
  await expect(store.createAll([recordOf('b'), recordOf('b')])).rejects.toThrow(ConflictError);
  expect(await store.list()).toEqual(['a']);
});
