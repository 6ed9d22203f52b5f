import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadSetup } from '../../../dist/sim/drivers/setup/load.js';
import { readShard } from '../../../dist/sim/search/campaign/merge.js';
import { bytes, shard, whole } from '../../../sim/cli/flags.js';
import { workspace } from './workspace.js';

test('bad input ends with status 2 and its cause, on standard error and as JSON', async () => {
  const { sim } = workspace();
  const cases = {
    fuz: 'did you mean "fuzz"',
    'fuzz --time 30': 'has no unit',
    'fuzz --mutant never-retir': 'did you mean "never-retire"',
    'run --junit a.yaml b.yaml': 'would overwrite',
    'replay 1 --at soon': '--at',
    'audit --store absent.db': 'absent.db',
  };
  await Promise.all(
    Object.entries(cases).map(async ([words, cause]) => {
      const { status, stdout, stderr } = await sim(`${words} --json`);
      expect([status, JSON.parse(stdout).error], words).toEqual([2, expect.stringContaining(cause)]);
      expect(stderr).toContain(cause);
      expect(stderr).not.toMatch(/^\s+at /m);
    }),
  );
});

test('numbers, shards and sizes are read as people write them', () => {
  expect(['100000', '100_000', '100,000', '1e5'].map(whole(1))).toEqual(Array(4).fill(100_000));
  for (const bad of ['0', '-1', '1.5', '1,5', '0x10', '1e99', 'many']) expect(() => whole(1)(bad)).toThrow(bad);
  expect(shard('2/4')).toEqual({ index: 2, of: 4 });
  for (const bad of ['0/2', '3/2', '2']) expect(() => shard(bad)).toThrow('is not i/n');
  expect(['512MB', '0.5g', '512 MiB'].map(bytes)).toEqual(Array(3).fill(2 ** 29));
  expect(() => bytes('512')).toThrow('with a unit');
});

test.each([
  ['export const = 1', 'could not be loaded'],
  ['export const invariant = {}', 'unknown export "invariant"; did you mean "invariants"'],
  ['export default { probs: {} }', 'did you mean "probes"'],
  ['export default () => {}', 'must be an object'],
  ['export const next = 1', 'next that is not a function'],
  ['export const invariants = [() => true]', 'a plain object of named functions'],
  ['export const invariants = { mine: { comit: {} } }', 'did you mean "commit"'],
  ['export const invariants = { mine: { commit: { outcom() {} } } }', 'did you mean "outcome"'],
])('the setup module `%s` is refused', async (text, cause) => {
  await expect(loadSetup(workspace({ 'setup.mjs': text }).path('setup.mjs'))).rejects.toThrow(cause);
});

test.each([
  ['', 'it is empty'],
  ['{"runs": 3}', 'is not what fuzz --json prints: ok'],
  ['{"error": "no such mutant"}', 'did not run: no such mutant'],
])('the shard `%s` is refused', (text, cause) => {
  expect(() => readShard(workspace({ 'shard.json': text }).path('shard.json'))).toThrow(cause);
});

test('a path after -- is played, and a flag there is refused', async () => {
  const { sim } = workspace({ 'bad.yaml': 'expect: { state: failed }' });
  const [played, refused] = await Promise.all([sim('run -- bad.yaml'), sim('run -- bad.yaml --json')]);
  expect(played).toMatchObject({ status: 1, stdout: expect.stringContaining('0 passed, 1 failed') });
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('--json cannot follow --') });
});

test('a folder in place of a file, and a file in place of a folder, are named as such', async () => {
  const { json } = workspace({ notes: '' });
  const [folder, file] = await Promise.all([json('replay node_modules'), json('replay 1 --html notes/page.html')]);
  expect(folder.error).toBe('node_modules: is a folder, not a file');
  expect(file.error).toBe('notes: is a file that already exists');
});

test('a link that loops does not stop a folder from being played', async () => {
  const { json, path } = workspace({ 'tour/a.yaml': 'steps: [cancel]' });
  symlinkSync('loop', path('tour/loop'));
  expect(await json('run tour')).toMatchObject({ status: 0, passed: 1 });
});

test('a setup module that writes to standard output and leaves a timer spoils neither the JSON nor the exit', async () => {
  const setup =
    "process.stdout.write('noise'); setInterval(() => {}, 1000); export const probes = { always: () => true };";
  expect(await workspace({ 'setup.mjs': setup }).json('fuzz --runs 1 --setup setup.mjs')).toMatchObject({ status: 0 });
});
