import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codeBlocks } from '../../../docs/examples.js';
import { essenceOf, workspace } from '../../cli/workspace.js';

const PAGE = 'docs/stack.md';
const FILES = Object.fromEntries(codeBlocks(PAGE, 'ts').map((code) => [/^\/\/ (\S+)/.exec(code)[1], code]));

test("the harness finds the pod backend's stale cache, and the mended one is clean", async () => {
  const { shell, json, write, path } = workspace(FILES);
  const { status, stdout } = await shell(codeBlocks(PAGE, 'sh')[1].replace('npx ', ''));
  expect(stdout).toContain(codeBlocks(PAGE, 'text')[0]);
  expect(status).toBe(1);

  const [before, after] = codeBlocks(PAGE, 'diff')[0]
    .split('\n')
    .map((line) => line.slice(1));
  write('pods.ts', FILES['pods.ts'].replace(before, after));
  expect(await json('fuzz --setup setup.ts --seed 1 --runs 40 --regressions failures')).toMatchObject({
    status: 0,
    runs: 40,
  });
  for (const name of ['vitest', 'fast-check'])
    symlinkSync(`dispatch-sim/node_modules/${name}`, path(`node_modules/${name}`));
  expect(await shell('"$NODE" node_modules/vitest/vitest.mjs run')).toMatchObject({ status: 0 });
});

test('the shards of a campaign on the Slurm stack add up to the whole, and check refuses its stories', async () => {
  const { shell, json, sim } = workspace({ 'story.yaml': codeBlocks(PAGE, 'yaml')[0] });
  const campaign = 'fuzz --stack slurm --seed 1 --runs 6';
  await shell(`for i in 1 2; do dispatch-sim ${campaign} --shard $i/2 --json > $i.json; done`);
  expect(essenceOf(await json('merge 1.json 2.json'))).toEqual(essenceOf(await json(campaign)));
  expect(await sim('check story.yaml')).toMatchObject({ status: 2, stderr: expect.stringContaining('stack') });
});
