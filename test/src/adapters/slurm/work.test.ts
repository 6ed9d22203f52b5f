import { describe, expect, test } from 'vitest';
import { checkWork } from '../../../../src/adapters/slurm/index.js';
import { startableWork } from '../../../../src/adapters/slurm/work.js';
import { InvalidSpecError } from '../../../../src/core/errors.js';

const WORK = { script: '#!/bin/sh\ntrue\n', directory: '/data' };
const withOptions = (text: string) => () => checkWork({ ...WORK, options: text.split(' ') });
const withHead = (head: string) => () => checkWork({ ...WORK, script: `#!/bin/sh\n${head}\ntrue\n` });

describe('an option that would undermine the protocol', () => {
  test.each([
    '--array=1-4',
    '--arr 1-4',
    '-a1-4',
    '-Ha 1-4',
    '-vOa1',
    '--begin=now',
    '-b now',
    '--cluster=other',
    '-M other',
    '--comment=x',
    '--hold',
    '-vH',
    '--time',
    '--no-kill',
    '--open-mode=truncate',
    '--priority=5',
    '--test-only',
    '--uid=0',
    '--wait',
    '-W',
    '--wrap=true',
    '-n1 : -n1',
    '-p : -n1',
    '-- other.sh',
    'other.sh',
    '--exclusive other.sh',
    '--time=5 other.sh',
    '-p main other.sh',
  ])('is refused as an option and as a directive: %s', (text) => {
    expect(withOptions(text)).toThrow(/^the sbatch options: .* is not allowed: /);
    expect(withHead(`#SBATCH ${text}`)).toThrow(/^line 2 of the script: .* is not allowed: /);
  });

  test.each([
    '#SBATCH--array=1-2',
    '#SLURM --array=1-2',
    '#SBATCH "--array"=1-2',
    "#SBATCH -'a'1",
    '#SBATCH --arr\\ay=1',
    '#SBATCH -o a\\ --array=1',
    '#SBATCH -o "a#b" --array=1',
    '#SBATCH -n1\t--array=1',
    '#SBATCH HetJob',
    '#SBATCH packjob',
    '\n  # a comment\n#SBATCH --array=1',
  ])('is refused however the directive is written: %j', (head) => {
    expect(withHead(head)).toThrow(InvalidSpecError);
  });
});

test.each([
  '--time=1:00:00 -p gpu -N2 --mem 4G',
  '--wait-all-nodes=1',
  '--cluster-constraint=fast',
  '--no-requeue --open-mode=append',
  '--open-mode append',
  '--job-name=x -J y --requeue',
  '-Aabc -pbatch -o a.out',
  '--nice=-5 --exclusive=user',
  '--a-plugin-of-the-site value',
])('ordinary options pass: %s', (text) => {
  expect(withOptions(text)().options).toEqual(text.split(' '));
  expect(withHead(`#SBATCH ${text}`)).not.toThrow();
});

test.each(['##SBATCH --array=1', ' #SBATCH --array=1', 'cat <<X\n#SBATCH --array=1\nX', '#SBATCH -n1 # or --array=1'])(
  'what sbatch does not read as a directive passes: %j',
  (head) => expect(withHead(head)).not.toThrow(),
);

test('a script saved with other line ends gives the same work as a clean one', () => {
  expect(checkWork({ ...WORK, script: '\uFEFF#!/bin/sh\r\ntrue\r\n' })).toEqual(checkWork(WORK));
  expect(checkWork({ ...WORK, script: '#!/bin/sh\rtrue\r' })).toEqual(checkWork(WORK));
});

test.each([
  [null, /needs a script and a directory/],
  [{ ...WORK, script: 'true' }, /first line must name its interpreter/],
  [{ ...WORK, script: '#!\0' }, /must be text/],
  [{ ...WORK, script: `#!${'x'.repeat(5 << 20)}` }, /larger than 4 MiB/],
  [{ ...WORK, directory: 'here' }, /absolute path/],
  [{ ...WORK, options: '-n1' }, /list of strings/],
  [{ ...WORK, option: [] }, /no "option"/],
  [{ ...WORK, environment: { SBATCH_ARRAY_INX: '1-2' } }, /would steer sbatch/],
  [{ ...WORK, environment: { 'A=B': '' } }, /cannot name/],
  [{ ...WORK, environment: { A: 1 } }, /must be a string/],
])('bad work is refused with its cause (%#)', (work, cause) => {
  expect(() => checkWork(work)).toThrow(cause);
});

test('every refused line is named at once, with its way out', () => {
  const script = '#!/bin/sh\n#SBATCH --array=1-2\n#SBATCH -n1\n#SBATCH --wait\n#PBS -l walltime=1\ntrue\n';
  expect(() => checkWork({ ...WORK, script, options: ['--begin=noon'] })).toThrow(
    /^line 2 .*each task.*\nline 4 .*dispatch wait.*\nthe sbatch options: "--begin=noon".*\nline 5 .*--ignore-pbs.*$/,
  );
});

test.each([
  ['#!/bin/sh\n#BSUB -n 4\ntrue', /write it as one/],
  ['#!/bin/sh\ntrap "/usr/bin/scontrol requeue $SLURM_JOB_ID" USR1', /call scontrol with no folder/],
  ["#!/bin/sh\nme=$(scontrol show job $SLURM_JOB_ID | awk -F= '/Command=/{print $2}')", /SLURM_SUBMIT_DIR/],
  ['#!/bin/sh\nme=$(squeue -h -j $SLURM_JOB_ID -o %o)', /SLURM_SUBMIT_DIR/],
  ['#!/usr/bin/python3\n#SBATCH --export=NONE\nos.system("scontrol requeue " + id)', /--export=ALL/],
])(
  'a line that would not do what it does under sbatch is refused, but never stops a recorded job: %j',
  (script, way) => {
    expect(() => checkWork({ ...WORK, script })).toThrow(way);
    expect(startableWork({ ...WORK, script }).script).toBe(script);
  },
);
