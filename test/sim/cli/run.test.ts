import { expect, test, vi } from 'vitest';
import { workspace } from './workspace.js';

const PASSES = 'expect: { state: succeeded }\n';
const FAILS = 'name: <a> & "b"\nsteps:\n  - cancel\nexpect: { state: succeeded }\n';

test('run judges each file of a folder, and writes JUnit', async () => {
  const { json, read } = workspace({ 'all/a.yaml': PASSES, 'all/b.yaml': FAILS });
  expect(await json('run all --junit reports/run.xml')).toMatchObject({
    ...{ status: 1, passed: 1, failed: 1 },
    results: [
      { file: 'all/a.yaml', ok: true, failures: [] },
      { file: 'all/b.yaml', ok: false, failures: [{ line: 4, message: 'state: expected succeeded, got cancelled' }] },
    ],
  });
  expect(read('reports/run.xml')).toMatch(/tests="2" failures="1".*name="all\/b.yaml: &lt;a> &amp; &quot;b&quot;"/s);
});

test('run names the problems of all its files at once, and runs none', async () => {
  const { sim } = workspace({ 'a.yaml': 'stpes: []', 'b.yaml': 'steps:\n  - wait: 5', 'c.yaml': PASSES });
  expect(await sim('run a.yaml absent b.yaml c.yaml')).toMatchObject({
    ...{ status: 2, stdout: '' },
    stderr: expect.stringMatching(/^absent: no such file.*\na\.yaml:1:1: .*"steps".*\nb\.yaml:2:11: .*no unit/),
  });
});

test("with no path, run plays the shipped tour until init has written the user's own", async () => {
  const { sim, json } = workspace();
  expect(await sim('run')).toMatchObject({ status: 0, stderr: expect.stringContaining('the shipped tour') });
  await sim('init');
  expect(await json('run')).toMatchObject({ status: 0, results: [{ file: 'scenarios/starter.yaml' }] });
});

test('run --watch plays a file again when it is saved, and outlives a mistake in it', async () => {
  const { launch, write } = workspace({ 'a.yaml': 'stpes: []' });
  const { child, output, ended } = launch('run a.yaml --watch');
  await vi.waitFor(() => expect(output.stderr).toMatch(/did you mean.*Watching/s), 20_000);
  write('a.yaml', PASSES);
  await vi.waitFor(() => expect(output.stdout).toContain('1 passed'), 20_000);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ status: 0 });
});

test('long output reaches a slow reader whole, and a reader that leaves is no error', async () => {
  const { shell } = workspace({
    'a.yaml': `steps:\n${'  - crash\n  - restart\n  - wait: 1m\n'.repeat(100)}job: { runs: 1d }`,
  });
  const [slow, gone] = await Promise.all([
    shell('dispatch-sim replay a.yaml --verbose --json | (sleep 0.5; cat)'),
    shell('dispatch-sim replay a.yaml --verbose | head -n 1'),
  ]);
  expect(JSON.parse(slow.stdout).log.length).toBeGreaterThan(2 ** 16);
  expect(gone).toMatchObject({ status: 0, stderr: '' });
});
