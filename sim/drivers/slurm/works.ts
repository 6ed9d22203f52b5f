import type { Environment } from '../../../src/adapters/slurm/environment.js';
import { limitVariables } from '../../../src/adapters/slurm/limits.js';
import type { SlurmWork } from '../../../src/adapters/slurm/work.js';
import type { Cluster } from '../stack/stack.js';
import type { SlurmSite } from './sites.js';
import { FORERUNNER, siteOf, USER } from './sites.js';

type Variables = Readonly<Record<string, string>>;

/** A job as somebody wrote it, and what must come of that. */
export interface Sample {
  readonly work: SlurmWork;
  /** The submitter's environment. */
  readonly secret: Variables | undefined;
  /** Words that sbatch must be given, in a row. */
  readonly options?: readonly string[];
  /** Variables that sbatch must be given in another form than the submitter's, or not at all. */
  readonly variables?: Environment;
  /** The number of the line whose start may be given our commands. Every other must stay as it is. */
  readonly prelude?: number;
  /** What the script knows its job as, if not by its id. */
  readonly name?: string;
  /** The submitter's choice of variables, if the job does not get all. */
  readonly exports?: readonly string[];
  /** What a submission may still wait for, once an earlier one has been given nodes. */
  readonly laterDependency?: string;
  /** Where its errors go. */
  log(id: number, node: string | undefined): string;
}

export const DIRECTORY = `${USER.home}/work`;
export const TOKEN = 'hush-of-the-submitter';
export const SHELL = {
  ...{ HOME: USER.home, PATH: '/opt/conda/bin:/usr/bin', TOKEN },
  ...{ SLURM_UMASK: '0027', SLURM_CONF: '/stale.conf' },
};
const UNLIMITED = '18446744073709551615';
/** Each limit's words in /proc, its name for Slurm, and the submitter's value. */
const LIMITS = [
  ['cpu time', 'CPU', UNLIMITED],
  ['file size', 'FSIZE', UNLIMITED],
  ['data size', 'DATA', UNLIMITED],
  ['stack size', 'STACK', '8192000'],
  ['core file size', 'CORE', '0'],
  ['resident set', 'RSS', UNLIMITED],
  ['processes', 'NPROC', '4096'],
  ['open files', 'NOFILE', '1024'],
  ['locked memory', 'MEMLOCK', '65536'],
  ['address space', 'AS', UNLIMITED],
  ['nice priority', undefined, '0'],
] as const;
const LIMITED = {
  ...SHELL,
  ...limitVariables(
    LIMITS.map(([words, , soft]) => `Max ${words}   ${soft === UNLIMITED ? 'unlimited' : soft}   unlimited  \n`).join(
      '',
    ),
  ),
};

function limitsAs(formOf: (name: string, value: string) => string | undefined): Environment {
  return Object.fromEntries(LIMITS.map(([, name, value]) => [`SLURM_RLIMIT_${name}`, name && formOf(name, value)]));
}

const lines = (...all: string[]) => `${all.join('\n')}\n`;
const usualLog = (id: number) => `slurm-${id}.out`;

const SAMPLES: Readonly<Record<SlurmSite['script'], Sample>> = {
  plain: {
    work: { script: lines('#!/bin/sh', './train'), directory: DIRECTORY },
    secret: SHELL,
    prelude: 2,
    log: usualLog,
  },
  directives: {
    work: {
      script: lines(
        '#!/usr/bin/env bash',
        `#SBATCH --job-name="ann's 5% tune" -N2   # --array=1-3`,
        "#SBATCH -o logs/%x-%j.out --err='logs/%u-%x-%6j.err'",
        '#SBATCH --requeue --open-mode append --mail-user=ann\\@lab\\#1\t--time 5',
        '  ',
        'module load cuda',
        '#SBATCH --wait',
        'srun python train.py "$@"',
      ),
      directory: DIRECTORY,
      options: ['--requeue', '-Op', 'gpu', '--time=1:00:00', '--propagate=RLIMIT_STACK, CORE', '-s'],
      arguments: ['--lr', '1e-3', 'two words', ''],
      environment: { RECIPE: 'a, "b"' },
    },
    secret: LIMITED,
    options: ['--propagate=NONE', '-O', '-p', 'gpu', '--time=1:00:00', '-s'],
    variables: limitsAs((name, value) => (name === 'STACK' || name === 'CORE' ? `U${value}` : undefined)),
    ...{ prelude: 6, name: "ann's 5% tune" },
    log: (id) => `logs/${USER.name}-ann's 5% tune-${`${id}`.padStart(6, '0')}.err`,
  },
  exports: {
    work: {
      script: lines('#!/bin/bash -l', '#SBATCH --chdir=runs', 'srun train', 'scontrol requeue $SLURM_JOB_ID'),
      directory: DIRECTORY,
      options: ['--mem', '4G', '--output=%j.log'],
      environment: { RECIPE: 'fast' },
    },
    secret: {
      ...LIMITED,
      SBATCH_EXPORT: 'TOKEN,SMALL',
      SBATCH_JOB_NAME: 'sweep',
      SBATCH_REQUEUE: '0',
      SBATCH_WAIT: 'no',
    },
    options: ['--propagate=NONE', '--mem', '4G', '--output=%j.log'],
    variables: limitsAs((_, value) => value),
    ...{ prelude: 3, name: 'sweep', exports: ['TOKEN', 'SMALL'] },
    log: (id) => `runs/${id}.log`,
  },
  perl: {
    work: {
      script: lines(
        '#!/usr/bin/perl',
        '#SBATCH --error=/scratch/%A.err --export=ALL,MORE',
        'system "scontrol requeue $id";',
      ),
      directory: DIRECTORY,
    },
    secret: SHELL,
    log: (id) => `/scratch/${id}.err`,
  },
  windows: {
    work: {
      script: '\uFEFF#!/bin/bash\r\n#SBATCH --export=NONE --propagate\r\ncd data\r\n./train\r\n',
      directory: DIRECTORY,
    },
    secret: LIMITED,
    options: ['--propagate=NONE'],
    variables: limitsAs((_, value) => `U${value}`),
    ...{ prelude: 3, exports: [] },
    log: usualLog,
  },
  'inherits-nothing': {
    work: { script: lines('#!/bin/sh', './train'), directory: DIRECTORY, options: ['--time=5'] },
    ...{ secret: undefined, options: ['--time=5'], prelude: 2, log: usualLog },
  },
  depends: {
    work: {
      script: lines(
        '#! /bin/env -S zsh -e',
        `#SBATCH -d afterok:${FORERUNNER} --site-option fast --site-flag --get-user-env -Z z`,
        '#SLURM -o none',
        '#SBATCH --error=%N.%3n.%t.%s.%a.%J.%%.err',
        './train',
      ),
      directory: DIRECTORY,
    },
    secret: LIMITED,
    variables: limitsAs(() => undefined),
    ...{ prelude: 5, laterDependency: '' },
    log: (id, node) => `${node}.000.0.batch.4294967294.${id}.%.err`,
  },
  singleton: {
    work: {
      script: '#!/bin/ksh\r#PBS -t 1-3\r#SBATCH --ignore-pbs --dependency=afterany:9,singleton\r\t./train\r',
      directory: DIRECTORY,
      options: ['--propagate=STACK,BOGUS'],
    },
    secret: LIMITED,
    options: ['--propagate=STACK,BOGUS'],
    ...{ prelude: 4, laterDependency: 'singleton', log: usualLog },
  },
  variables: {
    work: { script: lines('#!/bin/dash', '#SBATCH -J name', './train'), directory: DIRECTORY },
    secret: { TOKEN, SBATCH_OUTPUT: '%x.out', SBATCH_ERROR: '%x-%j.err', SBATCH_IGNORE_PBS: 'yes' },
    options: ['--output=name.out', '--error=name-%j.err'],
    ...{ prelude: 3, name: 'name' },
    log: (id) => `name-${id}.err`,
  },
  escapes: {
    work: { script: lines('#!/bin/sh', './train'), directory: DIRECTORY, options: ['-Jodd', '--output=\\%x-%j'] },
    ...{ secret: SHELL, options: ['--output=\\%x-%j'], prelude: 2, name: 'odd' },
    log: () => '%x-%j',
  },
  polyglot: {
    work: {
      script: lines('#!/bin/sh', '"exec" "python3" "$0"', 'print(1)'),
      directory: DIRECTORY,
      options: ['--export=NIL'],
    },
    ...{ secret: SHELL, options: ['--export=NIL'], log: usualLog },
  },
  'no-commands': {
    work: { script: '#!/bin/sh\n#SBATCH --export-file=list\n#SBATCH --output=%j.txt', directory: DIRECTORY },
    secret: SHELL,
    log: (id) => `${id}.txt`,
  },
};

/** A store in memory keeps no submitter's environment. */
export function sampleOf(cluster: Cluster): Sample {
  const { script, store } = siteOf(cluster);
  return SAMPLES[store === 'memory' ? 'inherits-nothing' : script];
}

/** A supervisor's own, with variables that would steer a client or that no job may see. */
export function supervisorsEnvironment({ auth }: SlurmSite): Variables {
  return {
    ...{ HOME: USER.home, PATH: '/usr/bin', TZ: 'Pacific/Kiritimati', SLURM_CONF: '/etc/slurm/slurm.conf' },
    ...{ USER: USER.name, LOGNAME: USER.name, SHELL: '/bin/sh', LANG: 'de_DE', LD_LIBRARY_PATH: '/opt/lib' },
    ...{ SLURM_CONF_SERVER: 'head', SLURM_SACK_SOCKET: '/run/sack' },
    ...{ SQUEUE_PARTITION: 'none', SCANCEL_STATE: 'SUSPENDED', SBATCH_ARRAY_INX: '1-3', SLURM_CLUSTERS: 'other' },
    SUPERVISORS_KEY: 'hush-of-the-supervisor',
    ...((auth === 'token' || auth === 'jwt') && { SLURM_JWT: 'a.token' }),
  };
}
