import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { problemsOf } from '../../../src/cli/submit/checks.js';
import { readDraft } from '../../../src/cli/submit/draft.js';
import { InputError } from '../../../src/text/error.js';
import { codeBlocks } from '../../docs/examples.js';
import { scratchPath } from '../adapters/stores/scratch.js';

const SCRIPT = '#!/bin/sh\necho hello\n';

/** Reads `text` as the file `name`, beside `script` as train.sh. */
async function read(text, { script = SCRIPT, name = 'nightly.yaml', flags = {}, variables = {} } = {}) {
  const file = scratchPath(name);
  writeFileSync(file, text);
  writeFileSync(join(dirname(file), 'train.sh'), script);
  mkdirSync(join(dirname(file), 'runs'));
  const draft = await readDraft(file, { sbatch: [], afterDashes: [], ...flags }, variables);
  const problems = problemsOf(draft);
  if (problems.length > 0) throw new InputError(problems);
  return { folder: dirname(file), ...draft.spec, work: draft.work, followsSite: draft.followsSite };
}

const readScript = (lines, options = {}) => read(`#!/bin/sh\n${lines}\n`, { name: 'train.sbatch', ...options });

test("a script's path and the directory are relative to the file, and the id is the file's name", async () => {
  const { folder, id, work } = await read('script: train.sh\ndirectory: runs');
  expect(id).toBe('nightly');
  expect(work).toEqual({ script: SCRIPT, directory: join(folder, 'runs'), options: [], environment: {} });
});

test('a script is the same inline, by path, and as Windows saves it', async () => {
  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const inline = 'script: |\n  #!/bin/sh\n  echo hello\n';
  for (const { work } of [
    await read(inline),
    await read(windows(inline)),
    await read('script: train.sh', { script: windows(SCRIPT) }),
  ]) {
    expect(work.script).toBe(SCRIPT);
  }
});

test("a scenario's job words are read, and values stay as typed", async () => {
  const words = 'runs: 1h\nNode_Loss_Window: 10 min\nrules: [{ on: [preempted], do: resubmit, times: 2 }]';
  expect(await read(`id: 007\nscript: train.sh\nenvironment: { VERSION: 1.10, Debug: no }\n${words}`)).toMatchObject({
    id: '007',
    nodeLossWindow: 600_000,
    rules: [{ on: ['preempted'], do: 'resubmit', times: 2 }],
    work: { environment: { VERSION: '1.10', Debug: 'no' } },
  });
});

test.each([
  '[--time=1:00:00, -p, gpu, --cpus-per-task=4, --exclusive]',
  '[--time=1:00:00, -p gpu, --cpus-per-task=4, --exclusive]',
  '{ time: 1:00:00, p: gpu, cpus_per_task: 4, exclusive: true, contiguous: false }',
])('sbatch options may be written %s', async (options) => {
  const { work } = await read(`script: train.sh\nsbatch: ${options}`);
  expect(work.options).toEqual(['--time=1:00:00', '-p', 'gpu', '--cpus-per-task=4', '--exclusive']);
});

test.each([
  ['name: no script', /:1:1: script: is missing/],
  ['script: python train.py', /:1:1: script: there is no file .*python train.py/],
  ['script: >\n  #!/bin/sh\n  echo hello\n', /:1:1: script: is all on one line/],
  ['script: |\n  cd data\n  echo hello\n', /:1:1: script: .*must name its interpreter/],
  ['script: |\n  #!/bin/sh\n  #SBATCH --array=1-9\n', /:1:1: script: line 2: "--array=1-9" is not allowed/],
  ['script: train.sh\nsbatch: --wait', /:2:1: sbatch: .*"--wait" is not allowed/],
  ['script: train.sh\nsbatch: --output=log --mem=1G', /:2:9: sbatch: has several options in one item/],
  ['script: train.sh\nsbatch: [--mail-type=END,FAIL]', /:2:1: sbatch: .*"FAIL" is not allowed/],
  ['script: train.sh\nsbatch: { partition: gpu,debug }', /:2:26: sbatch.debug: has no value; .*in quotes/],
  ['script: train.sh\nsbatch: { time: }', /:2:11: sbatch.time: has no value/],
  ['script: train.sh\nsbatch: { gres: gpu:1,mps:2 }', /sbatch.mps:2: is not the name of an option/],
  ['script: train.sh\nsbatch: { output: ~/out }', /:2:19: sbatch.output: no shell reads this/],
  ['script: train.sh\nsbatch: [-o $SCRATCH/out]', /:2:10: sbatch: no shell reads this/],
  ['script: train.sh\nsbatch: { output: absent/out }', /:2:1: sbatch: .*absent does not exist.*make it first/],
  ['script: train.sh\nenvironment:\n  PATH: /opt/bin:$PATH', /:3:9: environment.PATH: no shell reads this.*literal/],
  ['script: train.sh\nenvironment: { DATA: ~/data }', /environment.DATA: no shell reads this/],
  ['script: train.sh\narguments: [--data=~/data]', /arguments: no shell reads this/],
  ['script: train.sh\narguments: [a, ":"]', /arguments: sbatch takes a lone ":"/],
  ['script: train.sh\nsbatch: --export=NIL\nenvironment: { A: b }', /would drop the job's own `environment`/],
  ['script: >\n  #!/bin/sh\n\n  cd data\n  make\n', /:1:1: script: YAML joins these lines/],
  ["script: '#!/bin/sh\n\n  cd data\n  make'", /:1:1: script: YAML joins these lines/],
  ['name: &text >-\n  #!/bin/sh\n\n  cd data\n  make\nscript: *text', /script: YAML joins these lines/],
  ['script: train.sh\nid: my job', /:2:1: id: a job id is/],
  ['script: train.sh\ndirectory: train.sh', /:2:1: directory: .* is not a directory/],
  ['script: train.sh\nrule: []', /:2:1: unknown key "rule"; did you mean "rules"/],
])('%j is refused with its place and cause', async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
});

test.each([
  ['{ partition: "gpu,debug", kill-on-invalid-dep: no }', ['--partition=gpu,debug', '--kill-on-invalid-dep=no']],
  ['{ kill-on-invalid-dep: true, wait-all-nodes: false }', ['--kill-on-invalid-dep=yes', '--wait-all-nodes=0']],
  ['{ mail-type: [END, FAIL], qos: no, A: yes }', ['--mail-type=END,FAIL', '--qos=no', '-A', 'yes']],
  ['{ exclusive, requeue: no, reboot: off, a-plugin: yes }', ['--exclusive', '--no-requeue', '--a-plugin']],
])('sbatch: %s gives just what it says', async (written, options) => {
  expect((await read(`script: train.sh\nsbatch: ${written}`)).work.options).toEqual(options);
});

test('a folded or quoted script is read where no commands are joined', async () => {
  const long = `echo ${'word '.repeat(16)}`;
  expect((await read('script: >\n  #!/bin/sh\n\n  echo hello\n')).work.script).toBe(SCRIPT);
  expect((await read(`script: '#!/bin/sh\n\n  ${long}\n  end\n\n  '`)).work.script).toBe(`#!/bin/sh\n${long}end\n`);
});

test('~ in a path is the home folder, and a value that is marked as literal keeps its $', async () => {
  const { work } = await read('script: train.sh\ndirectory: ~/\nenvironment: { A: { literal: $b~/ }, B: 5$ }');
  expect(work).toMatchObject({ directory: homedir(), environment: { A: '$b~/', B: '5$' } });
});

test("every refused line is named at once, in the script's own file, and a variable by its name alone", async () => {
  const script = '#!/bin/sh\n#SBATCH --array=1-2\n#SBATCH -n1\n#SBATCH --comment x\n';
  const variables = { SBATCH_ARRAY_INX: '7-77', SBATCH_WAIT: '0' };
  const { message } = await read('script: train.sh\nsbatch: [--wait]', { script, variables }).catch((error) => error);
  expect(message.split('\n')).toEqual([
    expect.stringMatching(/nightly.yaml: SBATCH_ARRAY_INX sets --array/),
    expect.stringMatching(/nightly.yaml:2:1: sbatch: "--wait"/),
    expect.stringMatching(/train.sh:2:1: "--array=1-2"/),
    expect.stringMatching(/train.sh:4:1: "--comment x"/),
  ]);
  expect(message).not.toContain('7-77');
});

test("a script's id is its job name, or else its file's, and it runs where it was submitted", async () => {
  expect(await readScript('true')).toMatchObject({ id: 'train', work: { directory: process.cwd() } });
  expect(await readScript('#SBATCH -J "GPT 2 (small)"')).toMatchObject({ id: 'GPT-2-small' });
  expect(await readScript('#SBATCH -J gpt', { flags: { id: 'mine' } })).toMatchObject({ id: 'mine' });
  expect(await readScript('true', { name: 'train' })).toMatchObject({ id: 'train' });
  await expect(read('\n#!/bin/sh\n', { name: 'x.sh' })).rejects.toThrow(/x.sh:1:1: the first line must name/);
});

test('--requeue becomes rules for the causes that have none, and flags come first', async () => {
  const causes = ({ rules }) => rules.map(({ on, times }) => `${on} ${times}`);
  const flags = { resubmitOn: ['timeout', 'preempted', 'failed'], exitCodes: [75], maxResubmits: 3 };
  const flagged = await readScript('#SBATCH --requeue', { flags });
  expect(causes(flagged)).toEqual(['timeout,preempted 3', 'failed 3', 'node-loss 5']);
  expect(flagged.rules[1].exitCodes).toEqual([75]);
  expect(causes(await read('script: train.sh\nsbatch: --requeue'))).toEqual(['preempted 100', 'node-loss 5']);
  expect(await read('script: train.sh\nsbatch: --requeue\nrules: none')).toMatchObject({ rules: [] });
  const overridden = await readScript('#SBATCH --requeue', { variables: { SBATCH_NO_REQUEUE: '1' } });
  expect(overridden).toMatchObject({ rules: [], followsSite: false });
  expect(await readScript('true')).toMatchObject({ rules: [], followsSite: true });
});

test.each([
  ['#SBATCH -J chain -d singleton', { id: 'second' }, {}, /would not wait for others/],
  ["trap 'scontrol requeue $SLURM_JOB_ID' TERM", {}, { resubmitOn: ['timeout'] }, /--resubmit-on timeout/],
])('%j is refused with flags that break it, and has a way out', async (lines, bad, good, cause) => {
  await expect(readScript(lines, { flags: bad })).rejects.toThrow(cause);
  expect((await readScript(lines, { flags: good })).work.script).toContain(lines);
});

test('a script that would go on in a copy of itself is refused, and other uses of sbatch are not', async () => {
  for (const line of ['trap \'sbatch "$0" "$@"; exit 0\' USR1', 'sbatch -d afterany:$SLURM_JOB_ID jobs/train.sbatch']) {
    await expect(readScript(line)).rejects.toThrow(/:2:1: .*unsupervised.*scontrol requeue/);
  }
  const others = ['sbatch evaluate.sh', '# sbatch train.sbatch', 'echo "usage: sbatch $0 CONFIG"'];
  for (const line of [...others, '[ -n "$SLURM_JOB_ID" ] || exec sbatch "$0"']) {
    expect((await readScript(line)).work.script).toContain(line);
  }
});

test("the manual's job files are valid", async () => {
  for (const block of codeBlocks('docs/command.md', 'yaml')) expect((await read(block)).work.script).toMatch(/^#!/);
});
