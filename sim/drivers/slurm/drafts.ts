import { DIRECTORY } from './works.js';

/** A work that must be refused, and words that the refusal must have. */
export interface Draft {
  readonly work: unknown;
  readonly says: RegExp;
  /** `checkWork` refuses it, but a job that was recorded with it must be able to go on. */
  readonly isStartable?: boolean;
}

export const PLAIN = { script: '#!/bin/sh\n./train\n', directory: DIRECTORY };

/** sbatch's spellings of each option that would undermine the protocol, and the way out. */
const FORBIDDEN: readonly (readonly [says: string, ...spellings: string[]])[] = [
  ['a job for each task', '--array=1-3', '--arr 1-3', '-a1-3', '-Oa 1-3'],
  ['dispatch release', '--begin=now+1hour', '-b noon'],
  ['SLURM_CONF', '--clusters=other', '--cluster other', '-Mother'],
  ['give the job a name', '--comment=mine', '--comm mine'],
  ['resubmit on node-loss', '--no-kill', '-k'],
  ['always appended', '--open-mode=truncate', '--open-mode'],
  ['--nice', '--priority=0', '--pri 5'],
  ['as that user', '--uid=0'],
  ['dispatch wait', '--wait', '-W'],
  ['put the command there', '--wrap=true'],
  ['would not run the script', '--external'],
  ['would not report a job', '--quiet', '--test-only', '--help', '--usage', '-V'],
  ['with sbatch itself', ':'],
  ['in quotes', 'stray', '-5'],
  ['needs a value', '--time', '-p'],
];

function withOption(says: string, spelling: string): Draft[] {
  const words = `is not allowed: .*${says}`;
  return [
    {
      work: { ...PLAIN, options: ['-N1', ...spelling.split(' ')] },
      says: new RegExp(`the sbatch options: ".+" ${words}`),
    },
    {
      work: { ...PLAIN, script: `#!/bin/sh\n\n#SBATCH -N1 ${spelling}\n` },
      says: new RegExp(`line 3 of the script: ".+" ${words}`),
    },
  ];
}

function habit(says: RegExp, script: string, more = {}): Draft {
  return { work: { ...PLAIN, script: `${script}\n`, ...more }, says, isStartable: true };
}

export const DRAFTS: readonly Draft[] = [
  ...FORBIDDEN.flatMap(([says, ...spellings]) => spellings.flatMap((spelling) => withOption(says, spelling))),
  ...(
    [
      [{ script: '#!/bin/sh\n#SBATCH hetjob\n' }, /line 2 .* with sbatch itself/],
      [{ script: '#!/bin/sh\n#SBATCH -N1 packjob\n' }, /line 2 .* with sbatch itself/],
      [{ script: './train\n' }, /line 1 .* its interpreter/],
      [{ script: '#!/bin/sh\n\0' }, /the script: .* must be text/],
      [{ script: 7 }, /must be text/],
      [{ directory: 'work' }, /an absolute path, not "work"/],
      [{ directory: '/\0' }, /an absolute path/],
      [{ options: '--time=5' }, /options must be a list/],
      [{ arguments: ['one', 2] }, /arguments must be a list/],
      [{ arguments: [':'] }, /the arguments: .* heterogeneous/],
      [{ environment: ['A=b'] }, /must map names/],
      [{ environment: { 'A B': 'c' } }, /the environment: "A B" cannot name/],
      [{ environment: { '1A': 'c', B: 7 } }, /"1A" cannot name.*\n.*B must be a string/],
      [{ environment: { SBATCH_WAIT: '1' } }, /SBATCH_WAIT would steer/],
      [{ scripts: '' }, /no "scripts"/],
    ] as const
  ).map(([change, says]) => ({ work: { ...PLAIN, ...change }, says })),
  { work: './train', says: /needs a script and a directory/ },
  habit(/line 2 .* the operator's `hold`/, '#!/bin/sh\n#SBATCH -H'),
  habit(/line 2 .* --ignore-pbs/, '#!/bin/sh\n#PBS -l nodes=1'),
  habit(/line 2 .* --ignore-pbs/, '#!/bin/sh\n#BSUB -n 1'),
  habit(/line 2 .* with no folder/, '#!/bin/sh\n  /opt/slurm/scontrol  requeue $SLURM_JOB_ID'),
  habit(/line 2 .* with no folder/, '#!/bin/sh\nctl=/usr/bin/scontrol\n$ctl requeuehold $SLURM_JOB_ID'),
  habit(/line 2 .*SLURM_SUBMIT_DIR/, '#!/bin/sh\nme=$(scontrol show job $SLURM_JOB_ID | grep Command)'),
  habit(/line 2 .*SLURM_SUBMIT_DIR/, '#!/bin/sh\nme=$(squeue -h -o %o)'),
  habit(/line 2 .*SLURM_SUBMIT_DIR/, '#!/bin/sh\nme=$(squeue -h --Format="command")'),
  habit(/line 2 .* --export=ALL/, '#!/usr/bin/perl\nsystem "scontrol -Q requeue 1"', { options: ['--export=NONE'] }),
  habit(/would drop the job's own/, '#!/bin/sh', { options: ['--export=nil'], environment: { A: 'b' } }),
  habit(/would drop the job's own/, '#!/bin/sh', { options: ['--export-file=list'], environment: { A: 'b' } }),
];

/** Files that a script may call, and the line at which each would miss the stand-in for scontrol. */
export const CALLED_FILES: readonly (readonly [text: string, line: number | undefined])[] = [
  ['import os\nos.system("/usr/bin/scontrol requeue 1")', 2],
  ['#!/bin/sh\n  export  PATH=/usr/bin\nscontrol requeue 1', 2],
  ['#!/bin/sh\nPATH=/usr/bin\nscontrol requeue 1', 2],
  ['#!/bin/sh\nthen env  -i A=b scontrol requeue 1', 2],
  ['#!/bin/sh\nPATH=/opt/bin:$PATH\nPATH=$PATH:/opt/bin\nscontrol requeue 1', undefined],
  ['#!/bin/bash\nPATH=/usr/bin\nscontrol requeue 1', undefined],
  ['#!/bin/sh\nPATH=/usr/bin\n# scontrol requeue 1', undefined],
  ['#!/bin/sh\nPATH=/usr/bin\necho requeue', undefined],
  ['/usr/bin/scontrol  show job 1 # or /usr/bin/scontrol requeue\nscontrol requeue 1', undefined],
];

/** A submitter's variables that must be refused by their names, with no word of their values. */
export const STEERING = [
  'SBATCH_ARRAY_INX',
  'SBATCH_CLUSTERS',
  'SLURM_CLUSTERS',
  'SBATCH_NO_KILL',
  'SBATCH_OPEN_MODE',
  'SBATCH_WAIT',
];
