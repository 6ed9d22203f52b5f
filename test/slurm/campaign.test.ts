import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { essenceOf, workspace } from '../sim/cli/workspace.js';
import { scratchFolder, slurm } from './cluster.js';

test('a campaign spread over the cluster gives the digest of the same campaign on one machine', async () => {
  // The first shard to start dies, so that its rule has to resubmit it.
  const setup = `import { mkdirSync } from 'node:fs';
    export const probes = { always: () => true };
    if (process.env.SLURM_JOB_ID) try { mkdirSync('died'); process.kill(process.pid, 'SIGKILL'); } catch {}`;
  const { json, path } = workspace({ 'setup.mjs': setup }, scratchFolder());
  const campaign = 'fuzz --seed 11 --runs 3000 --outcomes --setup setup.mjs';
  const [spread, local] = await Promise.all([json(`${campaign} --slurm 3 --sbatch=--time=5`), json(campaign)]);
  expect(spread).toMatchObject({ status: 0, shards: 3, runs: 3000 });
  expect(essenceOf(spread)).toEqual(essenceOf(local));
  expect([readdirSync(path('died')), readdirSync(path('failures'))]).toEqual([[], []]);
});

test('a failure on the cluster is the one that one machine finds, and is saved', async () => {
  const { json, read } = workspace({}, scratchFolder());
  const campaign = 'fuzz --seed 1 --runs 2000 --mutant budget-off-by-one';
  const [spread, local] = await Promise.all([json(`${campaign} --slurm 2`), json(`${campaign} --out here`)]);
  expect(spread.status).toBe(1);
  expect(essenceOf(spread)).toEqual(essenceOf(local));
  expect(read(spread.failures[0].scenario)).toBe(read(local.failures[0].scenario));
});

test('a check spread over the cluster gives the verdict of one machine', async () => {
  const { json } = workspace({}, scratchFolder());
  const check = 'check --delays all --only end,pause --configurations resubmit --slurm 2';
  const [clean, broken] = await Promise.all([json(check), json(`${check} --mutant budget-off-by-one`)]);
  expect(clean).toMatchObject({ status: 0, complete: true, depth: 2, shards: 2, campaign: { delays: 'all' } });
  expect(broken).toMatchObject({ status: 1, depth: 1, failures: [{ invariant: 'budget-respected' }] });
});

test('Ctrl-C leaves no shard on the cluster', async () => {
  const { launch, path } = workspace({}, scratchFolder());
  const { child, ended } = launch('fuzz --time 1h --slurm 1');
  const ours = async () => {
    const rows = (await slurm('squeue', ['--noheader', '--format=%T %Z'])).split('\n');
    return rows.filter((row) => row.endsWith(path('.'))).map((row) => row.split(' ')[0]);
  };
  await vi.waitFor(async () => expect(await ours()).toEqual(['RUNNING']), { timeout: 60_000, interval: 500 });
  child.kill('SIGINT');
  await ended;
  expect(await ours()).toEqual([]);
});
