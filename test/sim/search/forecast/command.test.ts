import { expect, test } from 'vitest';
import { codeBlocks, runExample } from '../../../docs/examples.js';
import { workspace } from '../../cli/workspace.js';

const PAGE = 'docs/forecast.md';
const PLAN = `job: { runs: 1d, nodes: 16, savesEvery: 1h, checkpoint: shared, rules: { on: node-loss, do: resubmit, times: 3 } }
every: { node-loss: 5d, crash: 1d }`;

test("the page's commands print what it shows", async () => {
  const [month, named] = codeBlocks(PAGE, 'yaml');
  const train = `${codeBlocks('docs/command.md', 'yaml')[0]}runs: 1d\n`;
  const { shell, read } = workspace({ 'month.yaml': month, 'train.yaml': train, 'named.yaml': named });
  const commands = [...codeBlocks(PAGE, 'sh'), 'dispatch-sim forecast named.yaml --runs 1'];
  const { status, stdout } = await shell(
    commands
      .join('\n')
      .replaceAll('npx ', '')
      .replaceAll(/(?<=sim forecast \S+) /g, ' --workers 1 '),
  );
  expect(status).toBe(0);
  for (const shown of codeBlocks(PAGE, 'text')) expect(stdout).toContain(shown);
  expect(read('plots.html')).toContain('<polyline');
  expect(await runExample(codeBlocks(PAGE, 'js')[0])).toMatch(/^0\.7\d* 3\n$/);
});

test('the result is the same on any number of workers, and the seed of a share replays', async () => {
  const { json, shell } = workspace({ 'plan.yaml': PLAN });
  const [one, two] = [
    await json('forecast plan.yaml --seed 7 --runs 400 --workers 1'),
    await json('forecast plan.yaml --seed 7 --runs 400 --workers 2'),
  ];
  expect({ ...two, seconds: 0 }).toEqual({ ...one, seconds: 0 });
  const share = {
    share: expect.any(Number),
    low: expect.any(Number),
    high: expect.any(Number),
    seed: expect.any(Number),
  };
  expect(one).toMatchObject({
    status: 0,
    runs: 400,
    states: { succeeded: share, failed: share },
    causes: { 'node-loss': share },
  });
  expect(Object.keys(one.duration)).toEqual(expect.arrayContaining(['mean', 'p50', 'p90', 'p99']));
  for (const [state, { seed }] of Object.entries(one.states))
    expect((await shell(`dispatch-sim replay ${seed} --forecast plan.yaml`)).stdout).toContain(`Final state: ${state}`);
});

test('a violation is a finding, with exit status 1 and a command that shows it', async () => {
  const { json, shell } = workspace({ 'my plan.yaml': PLAN });
  const found = await shell(
    "dispatch-sim forecast 'my plan.yaml' --seed 1 --runs 5 --set job.nodes=32 --mutant budget-off-by-one --json || echo $? >&2",
  );
  const { ok, failures } = JSON.parse(found.stdout);
  expect([ok, found.stderr]).toEqual([false, '1\n']);
  expect(await shell(failures[0].replay)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(failures[0].message),
  });
  expect(await json('forecast none.yaml')).toMatchObject({ status: 2, error: expect.stringContaining('none.yaml') });
});

test('fuzz lists its endings with their seeds and no shares, and points here', async () => {
  const { stdout } = await workspace().sim('fuzz --seed 1 --runs 20 --outcomes');
  expect(stdout).toMatch(/succeeded +seed \d+.*dispatch-sim forecast/s);
  expect(stdout).not.toContain('%');
});
