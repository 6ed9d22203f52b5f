import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { sampleFacts, sampleHeader } from '../../../../src/adapters/conformance/store-sample.js';
import { SqliteStore } from '../../../../src/adapters/sqlite/index.js';
import { DamagedStoreError, FACT_KINDS, foldRecord, project, RefusedError } from '../../../../src/index.js';
import { openStore, runSql, scratchPath } from './scratch.js';

/** A store as the first release wrote it. Never regenerate it: every later release must open it. */
function formatOne() {
  const path = scratchPath();
  runSql(path, readFileSync(new URL('format-1.sql', import.meta.url), 'utf8'));
  return path;
}

function folderOf(path) {
  return readdirSync(dirname(path)).map((name) => [name, readFileSync(join(dirname(path), name)).toString('hex')]);
}

async function expectRefusedUntouched(path, cause) {
  const before = folderOf(path);
  await expect(SqliteStore.open(path)).rejects.toThrow(cause);
  expect(folderOf(path)).toEqual(before);
}

test('a store of format 1 opens whole, with every kind of fact', async () => {
  const store = await openStore(formatOne(), { now: () => Date.UTC(2026, 0, 1) });
  expect(store.id).toBe('6f1c2a9e-3b7d-4e58-9a10-5d2c8e7f4b63');
  expect(await store.list()).toEqual(['finished', 'begun']);
  expect(await store.list({ withoutLabel: 'settled' })).toEqual(['begun']);
  const { header, facts, labels } = await store.read('finished');
  expect(header).toEqual(sampleHeader('finished'));
  expect(facts).toEqual(sampleFacts());
  expect(new Set(facts.map(({ kind }) => kind))).toEqual(new Set(FACT_KINDS.filter((kind) => kind !== 'conclude')));
  expect(labels).toEqual({ settled: 'true', state: 'failed' });
  expect(project(foldRecord(header, facts), [], { now: 0 })).toMatchObject({
    state: 'failed',
    cause: 'submit-refused',
    cleanup: 'clear',
    submissions: [{ abandoned: true }, { canonical: '2' }, { n: 3 }],
  });
  expect(await store.owner('begun')).toBe('supervisor');
  await store.commit('begun', 2, sampleFacts()[2], { holder: 'supervisor', epoch: 1 });
  expect((await store.read('begun')).facts).toEqual(sampleFacts().slice(0, 3));
});

test('a store of format 1 is read as it is, and its first write upgrades it with every record kept', async () => {
  const path = formatOne();
  const before = folderOf(path);
  const store = await openStore(path);
  const records = () => Promise.all(['finished', 'begun'].map((job) => store.read(job)));
  const kept = await records();
  expect(await store.secretOf('begun')).toBeUndefined();
  expect(folderOf(path)).toEqual(before);
  await store.createAll([{ header: sampleHeader('new'), secret: { TOKEN: 'x' } }]);
  // The release of format 1 refuses any higher version here, so it never starts a job without its secret.
  expect(readFileSync(path).readUInt32BE(60)).toBe(2);
  expect(await records()).toEqual(kept);
  expect(await (await openStore(path)).secretOf('new')).toEqual({ TOKEN: 'x' });
});

test('a newer format is refused and left untouched', async () => {
  const path = formatOne();
  runSql(path, 'PRAGMA user_version = 3');
  await expectRefusedUntouched(path, /has format 3, and this release reads up to 2/);
});

test('a store that a newer release upgrades while it is open takes no more calls', async () => {
  const path = formatOne();
  const store = await openStore(path);
  runSql(path, 'PRAGMA user_version = 3');
  await expect(store.create(sampleHeader('late'))).rejects.toThrow(/has format 3/);
  await expect(store.read('begun')).rejects.toThrow(/has format 3/);
});

test("another program's database is refused and left untouched, its write-ahead log too", async () => {
  const live = scratchPath();
  const database = new Database(live);
  database.exec('PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES (1)');
  const path = scratchPath();
  for (const suffix of ['', '-wal']) copyFileSync(live + suffix, path + suffix);
  database.close();
  await expectRefusedUntouched(path, /not a dispatch store/);
});

test.each(['id: train\nscript: train.sh\n', 'x'])(
  'a file that is no database is refused and left untouched: %j',
  async (text) => {
    const path = scratchPath();
    writeFileSync(path, text);
    await expectRefusedUntouched(path, /not a dispatch store/);
  },
);

test('a file cut short, or with a page wiped, is refused and left untouched', async () => {
  const short = formatOne();
  truncateSync(short, statSync(short).size - 4096);
  await expectRefusedUntouched(short, DamagedStoreError);
  const wiped = formatOne();
  writeFileSync(wiped, readFileSync(wiped).fill(0, 4 * 4096, 5 * 4096));
  await expectRefusedUntouched(wiped, DamagedStoreError);
});

test.each([
  ['an altered fact', "UPDATE facts SET fact = replace(fact, 'failed', 'succeeded')", /fact 32 of job finished fails/],
  ['bytes that are not text', "UPDATE facts SET fact = CAST(x'ff80' AS TEXT) WHERE revision = 5", /fact 5 of/],
  ['a missing fact', 'DELETE FROM facts WHERE revision = 7', /has 36 facts where 37 were written/],
  ['a missing last fact', 'DELETE FROM facts WHERE revision = 37', /has 36 facts where 37 were written/],
  ['facts out of order', 'UPDATE facts SET revision = 99 WHERE revision = 7', /fact 7 of/],
  [
    'an altered header',
    "UPDATE jobs SET header = replace(header, '/bin/sh', '/bin/rm') WHERE number = 1",
    /the header/,
  ],
  ['an altered state', "UPDATE states SET state = '{' WHERE job = 1", /the state of job finished fails/],
  ['a missing state', 'DELETE FROM states WHERE job = 1', /the state of job finished is missing/],
])('%s is detected, and other records stay in use', async (_, sql, cause) => {
  const path = formatOne();
  runSql(path, sql);
  const store = await openStore(path);
  const [damaged, sound] = await Promise.allSettled([store.read('finished'), store.read('begun')]);
  expect(damaged.reason).toBeInstanceOf(DamagedStoreError);
  expect(damaged.reason.message).toMatch(cause);
  expect(sound.value.facts).toHaveLength(2);
  expect(await store.list({ withoutLabel: 'settled' })).toContain('begun');
});

test('without `create`, a missing or empty file is refused and nothing is made', async () => {
  const path = scratchPath();
  await expect(SqliteStore.open(path, { create: false })).rejects.toThrow(/there is no store at/);
  expect(existsSync(path)).toBe(false);
  writeFileSync(path, '');
  await expect(SqliteStore.open(path, { create: false })).rejects.toThrow(/the file is empty/);
  expect(statSync(path).size).toBe(0);
});

test('a folder, or a path in a missing folder, is refused', async () => {
  const path = scratchPath();
  await expect(SqliteStore.open(join(path, 'jobs.db'))).rejects.toThrow(/no such file or directory/);
  mkdirSync(path);
  await expect(SqliteStore.open(path)).rejects.toThrow(/is not a file/);
});

test('a new store is private, even in an empty file that was not', async () => {
  const [fresh, touched] = [scratchPath(), scratchPath()];
  writeFileSync(touched, '', { mode: 0o644 });
  for (const path of [fresh, touched]) {
    await openStore(path);
    expect(statSync(path).mode & 0o777).toBe(0o600);
  }
});

test('all who share a file see one id, which no other store has', async () => {
  const path = scratchPath();
  const [first, second, apart] = await Promise.all([path, path, scratchPath()].map((each) => openStore(each)));
  expect(second.id).toBe(first.id);
  expect(apart.id).not.toBe(first.id);
});

test('a path is a path, whatever it holds', async () => {
  const path = scratchPath('my jobs?mode=memory#1 100% é.db');
  await (await openStore(path)).create(sampleHeader('job'));
  expect(readdirSync(dirname(path))).toEqual(['my jobs?mode=memory#1 100% é.db']);
  expect(await (await openStore(path)).list()).toEqual(['job']);
});

test('closing finishes the calls under way, and refuses later ones', async () => {
  const path = scratchPath();
  const store = await openStore(path);
  await Promise.all([store.create(sampleHeader('job')), store.close()]);
  await expect(store.list()).rejects.toThrow(RefusedError);
  expect(await (await openStore(path)).list()).toEqual(['job']);
});

test.runIf(process.platform === 'linux')('no descriptor is left open by closing, or by a refusal to open', async () => {
  const descriptorsOn = (path) =>
    readdirSync('/proc/self/fd')
      .map((number) => `/proc/self/fd/${number}`)
      .filter((link) => existsSync(link) && readlinkSync(link) === path).length;
  const [path, newer] = [scratchPath(), scratchPath()];
  const store = await openStore(path);
  await store.create(sampleHeader('job'));
  await expect(store.read('missing')).rejects.toThrow(/no job/);
  expect(descriptorsOn(path)).toBe(1);
  await store.close();
  expect(descriptorsOn(path)).toBe(0);
  writeFileSync(newer, readFileSync(path).fill(9, 63, 64));
  await expect(SqliteStore.open(newer)).rejects.toThrow(/has format 9/);
  expect(descriptorsOn(newer)).toBe(0);
});
