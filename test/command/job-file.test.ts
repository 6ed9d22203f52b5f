import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readJobFile } from '../../src/cli/job-file.js';
import { codeBlocks } from '../docs/examples.js';
import { scratchPath } from '../stores/scratch.js';

const SCRIPT = '#!/bin/sh\necho hello\n';

function read(text, script = SCRIPT) {
  const file = scratchPath('nightly.yaml');
  writeFileSync(file, text);
  writeFileSync(join(dirname(file), 'train.sh'), script);
  mkdirSync(join(dirname(file), 'runs'));
  return { folder: dirname(file), ...readJobFile(file) };
}

test("a script's path and the directory are relative to the file, and the id is the file's name", () => {
  const { folder, id, work } = read('script: train.sh\ndirectory: runs');
  expect(id).toBe('nightly');
  expect(work).toEqual({ script: SCRIPT, directory: join(folder, 'runs'), options: [], environment: {} });
});

test('a script is the same inline, by path, and as Windows saves it', () => {
  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const inline = 'script: |\n  #!/bin/sh\n  echo hello\n';
  for (const { work } of [read(inline), read(windows(inline)), read('script: train.sh', windows(SCRIPT))]) {
    expect(work.script).toBe(SCRIPT);
  }
});

test("a scenario's job words are read, and values stay as typed", () => {
  const words = 'runs: 1h\nNode_Loss_Window: 10 min\nrules: [{ on: [preempted], do: resubmit, times: 2 }]';
  expect(read(`id: 007\nscript: train.sh\nenvironment: { VERSION: 1.10, Debug: no }\n${words}`)).toMatchObject({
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
])('sbatch options may be written %s', (options) => {
  const { work } = read(`script: train.sh\nsbatch: ${options}`);
  expect(work.options).toEqual(['--time=1:00:00', '-p', 'gpu', '--cpus-per-task=4', '--exclusive']);
});

test.each([
  ['name: no script', /:1:1: script: is missing/],
  ['script: python train.py', /:1:1: script: there is no file .*python train.py/],
  ['script: >\n  #!/bin/sh\n  echo hello\n', /:1:1: script: is all on one line/],
  ['script: |\n  cd data\n  echo hello\n', /:1:1: script: .*must name its interpreter/],
  ['script: |\n  #!/bin/sh\n  #SBATCH --array=1-9\n', /:1:1: script: line 2 .*"--array=1-9" is not allowed/],
  ['script: train.sh\nsbatch: --requeue', /:2:1: sbatch: .*"--requeue" is not allowed/],
  ['script: train.sh\nsbatch: --output=log --mem=1G', /:2:9: sbatch: has several options in one item/],
  ['script: train.sh\nsbatch: [--mail-type=END,FAIL]', /:2:1: sbatch: .*"FAIL" is not allowed/],
  ['script: train.sh\nid: my job', /:2:1: id: a job id is/],
  ['script: train.sh\ndirectory: train.sh', /:2:1: directory: .* is not a directory/],
  ['script: train.sh\nrule: []', /:2:1: unknown key "rule"; did you mean "rules"/],
])('%j is refused with its place and cause', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test("the manual's job files are valid", () => {
  for (const block of codeBlocks('docs/command.md', 'yaml')) expect(read(block).work.script).toMatch(/^#!/);
});
