import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { sampleHeader } from '../../../src/adapters/conformance/store-sample.js';
import { notifierFor } from '../../../src/cli/notifier.js';
import { splitWords } from '../../../src/cli/submit/words.js';
import { table } from '../../../src/text/table.js';
import { openStore, runSql, scratchPath } from '../adapters/stores/scratch.js';
import { jsonLines, startDispatch } from './dispatch.js';

const STEERING = '\x1b]0;title\x07\x9b2J\u202e\nforged line';
const OBEYED = /[^\P{Cc}\n]|\u202e|^forged/mu;

/** A home folder that is also the whole PATH. Given `slurm`, it has stand-ins for a cluster with an empty queue. */
function home({ slurm = false } = {}) {
  const folder = dirname(scratchPath());
  const write = (name, text) => {
    writeFileSync(join(folder, name), text, { mode: 0o755 });
    return join(folder, name);
  };
  const programs = {
    timeout: 'shift 3; exec "$@"',
    scontrol: 'echo "AuthType = auth/munge"',
    squeue: '',
    sbatch: '',
    scancel: '',
  };
  if (slurm) for (const [name, body] of Object.entries(programs)) write(name, `#!/bin/sh\n${body}\n`);
  const store = join(folder, 'jobs.db');
  const dispatch = (words, env = { DISPATCH_STORE: store }) =>
    startDispatch(words, { HOME: folder, PATH: folder, USER: 'someone', ...env }).ended;
  const jobFile = (id, more = '') => write(`${id}.yaml`, `script: "#!/bin/sh\\ntrue"\n${more}`);
  return { folder, store, write, dispatch, jobFile };
}

function failure(status, cause) {
  return { status, stderr: expect.toSatisfy((text) => cause.test(text) && !/^\s+at /m.test(text)) };
}

test('a bad flag, or a store that is not one, ends with status 2 and makes nothing', async () => {
  const { store, write, dispatch } = home();
  const cases = [
    [['stauts', 'job'], /Did you mean status/],
    [['hold', 'job', '--for', '10'], /--for: "10" has no unit/],
    [['list', '--state', 'runing'], /runing.*running/],
    [['list', '--store', 'a', '--store', 'b'], /--store is given more than once/],
    [['submit', 'a.sh', '--resubmit-on', 'timeuot'], /did you mean "timeout"/],
    [['submit', 'a.sh', '--max-resubmits', '3'], /need --resubmit-on/],
    [['submit', 'a.sh', '10'], /arguments go after --/],
    [['status', 'job'], /there is no store at/],
    [['cancel', 'job', '--store', write('notes.txt', 'notes')], /is not a dispatch store/],
  ];
  const results = await Promise.all(cases.map(([words]) => dispatch(words)));
  expect(results).toMatchObject(cases.map(([, cause]) => failure(2, cause)));
  expect(existsSync(store)).toBe(false);
});

test('submit tells the problems of all its files, or that Slurm is missing, and records nothing', async () => {
  const { store, dispatch, jobFile } = home();
  const files = [jobFile('a', 'checkpoint: sharde'), jobFile('b'), jobFile('c', 'nmae: c')];
  expect(await Promise.all([dispatch(['submit', ...files]), dispatch(['submit', files[1]])])).toMatchObject([
    failure(2, /a.yaml:2:13: .*"shared".*\n.*c.yaml:2:1: .*"name"/),
    failure(1, /sbatch is not on the PATH/),
  ]);
  expect(existsSync(store)).toBe(false);
});

test('operations on the record need no Slurm, and a cancel stands though its stop fails', async () => {
  const { store: path, dispatch } = home();
  const store = await openStore(path);
  await store.create(sampleHeader('007'));
  expect(await dispatch(['hold', '007', '--for', '90 min', '--reason', 'disk'])).toMatchObject({ status: 0 });
  expect(await dispatch(['resubmit', '007'])).toMatchObject(failure(1, /no recovery hold is in force/));
  const cancel = await dispatch(['cancel', '007', '--json']);
  expect(cancel).toMatchObject(failure(1, /not on the PATH/));
  expect(jsonLines(cancel)).toMatchObject([{ committed: true, cleanupComplete: false }]);
  expect(jsonLines(await dispatch(['watch', '007', '--json'])).at(-1)).toMatchObject({ to: 'cancelled' });
  const [{ hold, at }] = (await store.read('007')).facts;
  expect(hold).toMatchObject({ by: 'someone', reason: 'disk', until: at + 90 * 60_000 });
});

test("the user's own store is private, and a job's name cannot steer the terminal", async () => {
  const { folder, dispatch, jobFile } = home({ slurm: true });
  const file = jobFile(
    'job',
    `name: "${STEERING.replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`,
  );
  expect(await dispatch(['submit', file], {})).toMatchObject({ status: 0 });
  expect(statSync(join(folder, '.dispatch', 'jobs.db')).mode & 0o777).toBe(0o600);
  const [again, ...views] = await Promise.all(
    [['submit', jobFile('job')], ['list'], ['status', 'job'], ['status', 'job', '--json']].map((words) =>
      dispatch(words, {}),
    ),
  );
  expect(again).toMatchObject(failure(1, /exists with another spec/));
  for (const { stdout } of views) expect(stdout).toSatisfy((text) => text.includes('forged') && !OBEYED.test(text));
  expect(jsonLines(views[2])[0].name).toBe(STEERING);
});

test('a submit of several files records all or none, and says what a second submit does', async () => {
  const { store: path, dispatch, jobFile } = home({ slurm: true });
  const [old, fresh] = [jobFile('old'), jobFile('fresh')];
  expect((await dispatch(['submit', '--', old])).stdout).toMatch(/old is recorded.\nJobs start once/);
  const store = await openStore(path);
  const orphan = jobFile('orphan', 'supersedes: nobody');
  expect(await dispatch(['submit', fresh, orphan, jobFile('twin', 'id: old\nname: another')])).toMatchObject(
    failure(1, /orphan.yaml: .*no job nobody\n.*twin.yaml: .*another spec.*--rerun.*\nNothing was recorded/),
  );
  const again = await dispatch(['submit', old], { DISPATCH_STORE: path, OTHER: 'environment' });
  expect(again).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Job old was recorded before.*\n$/) });
  expect(await store.secretOf('old')).not.toHaveProperty('OTHER');
  await store.commit('old', 0, { kind: 'outcome', outcome: 'failed', cause: 'failed', at: 1 });
  expect(await dispatch(['submit', fresh, old])).toMatchObject(failure(1, /old has failed.*dispatch rerun old/));
  expect(await store.list()).toEqual(['old']);
});

test('a job that Slurm does not list has no status without a store', async () => {
  const { dispatch } = home({ slurm: true });
  const result = await dispatch(['status', 'nosuch', '--object-only']);
  expect(result).toMatchObject({ ...failure(1, /Slurm lists no object of job nosuch/), stdout: '' });
});

test("sbatch's options and the script's arguments are taken as typed", () => {
  const line = ['--store', 's', 'submit', '-p', 'gpu', '-N2', '--id', 'x', '--time', '5', '--mem=1G', '--exclusive'];
  expect(splitWords([...line, 'a.sh', '--sbatch', '--plugin', '--', '--id', '"q"', '', '--'])).toEqual({
    words: ['--store', 's', 'submit', '--id', 'x', 'a.sh'],
    sbatch: ['-p', 'gpu', '-N2', '--time', '5', '--mem=1G', '--exclusive', '--plugin'],
    afterDashes: ['--id', '"q"', '', '--'],
  });
  expect(splitWords(['status', 'submit', '-p']).words).toEqual(['status', 'submit', '-p']);
});

test('supervise settles the sound records, and ends with status 1 for a damaged one', async () => {
  const { store: path, dispatch } = home({ slurm: true });
  const store = await openStore(path);
  const cancel = { kind: 'cancel', at: Date.now(), by: 'someone', operation: '1' };
  await Promise.all(
    ['damaged', 'sound'].flatMap((id) => [store.create(sampleHeader(id)), store.commit(id, 0, cancel)]),
  );
  runSql(path, 'UPDATE facts SET checksum = 0 WHERE job = 1');
  const result = await dispatch(['supervise', '--until-settled', '--poll', '50ms']);
  expect(result).toMatchObject(failure(1, /could not be supervised: damaged\n/));
  expect(result.stdout).toMatch(/damaged +set-aside .*fact 1 of job damaged fails its checksum/);
  expect(await store.list({ withoutLabel: 'settled' })).toEqual(['damaged']);
});

test("an escalation reaches the user's command as data, and is undelivered if that fails", async () => {
  const told = scratchPath('told');
  const escalation = { kind: 'admin-hold', subject: '7', detail: `$(touch ${told}.ran) '; touch ${told}.ran; "\`` };
  const notify = (command, signal = new AbortController().signal) =>
    notifierFor({ write: vi.fn() }, command).notify('job', escalation, { signal });
  await notify(`{ printf '%s\\n' "$DISPATCH_JOB $DISPATCH_ESCALATION $DISPATCH_DETAIL"; cat; } > '${told}'`);
  const [variables, input] = readFileSync(told, 'utf8').split('\n');
  expect(variables).toBe(`job admin-hold ${escalation.detail}`);
  expect(JSON.parse(input)).toEqual({ job: 'job', ...escalation });
  expect(existsSync(`${told}.ran`)).toBe(false);
  await expect(notify('exit 3')).rejects.toThrow(/ended with status 3/);
  await expect(notify('exec sleep 60', AbortSignal.timeout(20))).rejects.toThrow(/aborted/);
});

test('columns line up by their width on a screen', () => {
  expect(
    table([
      ['日本', 1],
      ['a', 22],
    ]),
  ).toBe('日本  1\na     22');
});
