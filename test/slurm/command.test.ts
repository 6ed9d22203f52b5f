import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { jsonLines, startDispatch } from '../src/cli/dispatch.js';
import { scratchFolder, slurm } from './cluster.js';

const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 400 });

/** A user with a folder and a store of their own, on the shared cluster. */
function user(id, script, words = '') {
  const folder = scratchFolder();
  const path = (name) => join(folder, name);
  const env = { ...process.env, DISPATCH_STORE: path('jobs.db'), FOLDER: folder };
  const start = (...given) => startDispatch(given, env);
  const dispatch = async (...given) => {
    const result = await start(...given).ended;
    expect(result).toMatchObject({ status: 0 });
    return given.includes('--json') ? jsonLines(result).at(-1) : result.stdout;
  };
  writeFileSync(path('run.sh'), `#!/bin/sh\n${script}\n`);
  writeFileSync(path('job.yaml'), `id: ${id}\nscript: run.sh\nsbatch: { output: out, time: 10 }\n${words}`);
  return {
    path,
    start,
    dispatch,
    output: () => readFileSync(path('out'), 'utf8'),
    supervise: (...flags) => start('supervise', '--poll', '300ms', ...flags),
    reaches: (status) => eventually(async () => expect(await dispatch('status', id, '--json')).toMatchObject(status)),
    queue: () => slurm('squeue', ['--noheader', `--name=${id}`]),
  };
}

test('a job that fails is resubmitted by its rule, from the script in its record', async () => {
  const script = 'echo "$GREETING $DISPATCH_SUBMISSION"; [ "$DISPATCH_SUBMISSION" = 2 ] || exit 3';
  const words = 'environment: { GREETING: hello }\nrules: [{ on: failed, exitCodes: 3, do: resubmit }]';
  const { path, start, dispatch, supervise, output, queue } = user('command-retry', script, words);
  await dispatch('submit', path('job.yaml'));
  rmSync(path('run.sh'));
  expect(await dispatch('list')).toMatch(/command-retry +pending +0 +unattended/);
  const watcher = start('watch', 'command-retry', '--poll', '300ms');
  expect(await supervise('command-retry').ended).toMatchObject({ status: 0, stderr: '' });
  expect(output()).toBe('hello 1\nhello 2\n');
  expect((await watcher.ended).stdout).toMatch(/pending -> recovering \(failed\)\n.*recovering -> succeeded/);
  expect(await dispatch('status', 'command-retry')).toMatch(/on failed with exit code 3, resubmit \(used 1 of 1\)/);
  expect(await dispatch('list', '--json')).toEqual([]);
  expect(await dispatch('list', '--settled', '--state', 'succeeded', '--json')).toHaveLength(1);
  expect(await queue()).toBe('');
});

test('a supervisor picks up a new job, which a person holds, releases, requeues and cancels', async () => {
  const id = 'command-people';
  const { path, dispatch, supervise, reaches, output, queue } = user(id, 'echo began; exec sleep 600');
  await dispatch('submit', path('job.yaml'));
  await dispatch('hold', id, '--for', '10 min', '--reason', 'maintenance');
  const supervisor = supervise();
  await reaches({
    state: 'held',
    hold: { reason: 'maintenance' },
    submissions: [{ executions: [{ holdInstance: 1 }] }],
  });
  expect(existsSync(path('out'))).toBe(false);
  await dispatch('release', id);
  await eventually(() => expect(output()).toBe('began\n'));
  expect(await dispatch('status', id, '--object-only', '--json')).toMatchObject({
    level: 'object-only',
    state: 'running',
  });
  await dispatch('requeue', id, '--force');
  await eventually(() => expect(output().match(/^began$/gm)).toHaveLength(2));
  expect(await dispatch('cancel', id, '--json')).toMatchObject({ committed: true, already: 'pending' });
  await eventually(async () => expect(await queue()).toBe(''));
  await reaches({ state: 'cancelled' });

  writeFileSync(path('new.yaml'), 'id: command-new\nscript: |\n  #!/bin/sh\n  true\n');
  await dispatch('submit', path('new.yaml'));
  await eventually(() => expect(supervisor.output.stdout).toMatch(/command-new +settled/));
  supervisor.child.kill('SIGINT');
  expect(await supervisor.ended).toMatchObject({ status: 0, stderr: '' });
});

test("an emergency stop needs no store, and the hold that follows reaches the user's command", async () => {
  const id = 'command-emergency';
  const script = 'echo began; [ "$DISPATCH_SUBMISSION" = 2 ] || exec sleep 600';
  const { path, dispatch, supervise, reaches, output } = user(id, script, 'rules: [{ on: killed, do: hold }]');
  await dispatch('submit', path('job.yaml'));
  const supervisor = supervise('--until-settled', '--on-escalation', 'cat >> "$FOLDER/told"');
  await eventually(() => expect(output()).toBe('began\n'));
  const { report } = await dispatch('emergency-stop', id, '--store', path('missing.db'), '--json');
  expect([...report.alive, ...report.stopped]).toHaveLength(1);
  await reaches({ state: 'held', cause: 'killed', hold: { kind: 'recovery' } });
  await eventually(() =>
    expect(JSON.parse(readFileSync(path('told'), 'utf8'))).toMatchObject({ job: id, kind: 'recovery-hold' }),
  );
  await dispatch('resubmit', id);
  expect(await supervisor.ended).toMatchObject({ status: 0 });
  await reaches({ state: 'succeeded' });
  expect(existsSync(path('missing.db'))).toBe(false);
});

test('a supervisor that is told to stop hands its job at once to one that stands by', async () => {
  const id = 'command-standby';
  const { path, dispatch, supervise, output } = user(id, 'echo began; until [ -e go ]; do sleep 0.3; done');
  await dispatch('submit', path('job.yaml'));
  const first = supervise('--lease', '1h');
  await eventually(() => expect(output()).toBe('began\n'));
  const second = supervise(id);
  await eventually(() => expect(second.output.stdout).toMatch(/found/));
  first.child.kill('SIGTERM');
  expect(await first.ended).toMatchObject({ status: 0 });
  writeFileSync(path('go'), '');
  expect(await second.ended).toMatchObject({ status: 0 });
  expect(output()).toBe('began\n');
});

test("a job that Slurm refuses after it was recorded fails, and the log has Slurm's reason", async () => {
  const id = 'command-refused';
  const { path, dispatch, supervise, reaches } = user(id, '#SBATCH --partition=nowhere\ntrue');
  await dispatch('submit', path('job.yaml'), '--force');
  expect((await supervise(id).ended).stdout).toMatch(/invalid partition specified: nowhere/);
  await reaches({ state: 'failed', cause: 'submit-refused' });
});
