import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, userOn } from './user.js';

// Each script runs once under plain sbatch and once under dispatch, and must leave the same files.

const SCRIPTS = {
  'a launcher that passes on its arguments': `#!/usr/bin/env bash
#SBATCH -N 2 --ntasks-per-node=1   # one launcher to a node
#SBATCH -o logs/%x-%j.out
#SBATCH --error logs/%x-%j.err
#SBATCH --mail-type=END,FAIL
set -euo pipefail
nodes=($(scontrol show hostnames "$SLURM_JOB_NODELIST"))
echo "\${#nodes[@]} nodes, $# arguments, submitted from $SLURM_SUBMIT_DIR as $SLURM_JOB_NAME"
srun -n1 -N1 printf '<%s>\\n' "$@"
echo warning >&2`,
  'a traced script that fails on a numbered line': `#!/bin/bash -e
#SBATCH --job-name="fine tune"
#SBATCH --output=%x_%A_%a.log

trap 'echo "status $? on line $LINENO: $BASH_COMMAND"' ERR
set -x
mkdir -p made && echo "$_"
PATH=/usr/bin:/bin
{ false | true; } 2>/dev/null; echo "\${PIPESTATUS[@]}"
(exit 4)`,
  'a login shell with a function from the submitter': `#!/bin/bash -l
#SBATCH --requeue
#SBATCH --open-mode append
#SBATCH --chdir=logs
#SBATCH -J login
#SBATCH --dependency=singleton
module load cuda
echo "$LOADED in $PWD, umask $(umask), restart \${SLURM_RESTART_COUNT:-0}"
srun sh -c 'echo "$LOADED $SLURM_JOB_NAME"'`,
  'a clean environment': `#!/bin/sh
#SBATCH --export=NONE
#SBATCH --output=clean.out
if [ -z "$DATA" ]; then echo 'no data'; fi
export MINE=mine
srun /bin/sh -c 'echo "[$MINE]"'
unset SLURM_EXPORT_ENV
srun /bin/sh -c 'echo "[$MINE]"'`,
  'a list of exports': `#! /bin/bash
#SBATCH --export=DATA,MODE=fast
#SBATCH --output=%u-%x.out
echo "$DATA $MODE [$OTHER]"`,
  'a background step that is sent a signal': `#!/bin/bash
#SBATCH --signal=B:USR1@60
#SBATCH -o signal.out
handler() { echo caught; kill -TERM "$child"; }
trap handler USR1
sleep 100 & child=$!
(until grep -q '^State:.S' /proc/$$/status; do sleep 0.1; done; sleep 1; kill -USR1 $$) &
wait $child; echo "woken with $?"
wait $child; echo "ended with $?"`,
  'a script that submits itself when it is run by hand': `#!/bin/bash
#SBATCH -o self.out
if [ -z "$SLURM_JOB_ID" ]; then exec sbatch "$0" "$@"; fi
cat <<END
#SBATCH --array=1,2
$1
END`,
  'a script that opens with a function, tees its log and cleans up on exit': `#!/bin/bash
#SBATCH -o tee.out
usage() {
  echo "usage: train --lr RATE" >&2
}
exec > >(tee copy.log) 2>&1
trap 'echo "leaving with $?"; until grep -qs leaving copy.log; do sleep 0.1; done' EXIT
while [[ $# -gt 0 ]]; do case $1 in --lr) rate=$2; shift 2;; *) shift;; esac; done
echo "rate \${rate:?}"; usage`,
  'a script that asks scontrol about itself from pipes and steps': `#!/bin/bash
#SBATCH --nodes=2
#SBATCH --time=0-00:05
#SBATCH -o asks.out
set -Eeuo pipefail
shopt -s inherit_errexit
head=$(scontrol show hostnames | head -n 1)
[[ $head =~ ^(n)[0-9]$ ]] && echo "\${BASH_REMATCH[1]}"
scontrol show job "$SLURM_JOB_ID" | grep -o 'TimeLimit=[^ ]*'
for step in 1 2; do srun -N1 -n1 --exclusive bash -c 'scontrol show hostnames | wc -l' & done
wait`,
  'another interpreter': `#!/usr/bin/perl
#SBATCH --job-name=perl --output=%x.out
printf "%s %s %o\\n", join('|', @ARGV), $ENV{DATA}, umask;`,
  'a script that is also a program in another language': `#!/bin/sh
#SBATCH -o both.out
'eval' 'exec perl -x "$0" "$@"'
#!perl
print "@ARGV\\n";`,
};
const LOGIN = `umask 007; export DATA='/data/a b' OTHER=other; module() { export LOADED=$2; }; export -f module`;
const ARGUMENTS = `--lr 1e-3 'two words' '' '$HOME' '"quoted"'`;

test.concurrent.for(Object.entries(SCRIPTS))('%s works as under sbatch', async ([, script], context) => {
  const { home, path, read, write, run, succeeds } = userOn(context);
  const filesIn = (folder, id) => {
    const plain = (text) =>
      text.replaceAll(`${home}/${folder}`, 'HERE').replace(new RegExp(`(?<=[-_])${id}\\b|(?<=_)${id}_`), 'ID');
    const names = readdirSync(path(folder), { recursive: true }).filter((name) => /\.(out|err|log)$/.test(name));
    return Object.fromEntries(names.map((name) => [plain(name), plain(read(`${folder}/${name}`))]));
  };
  for (const folder of ['plain', 'supervised']) write(`${folder}/train.sbatch`, `${script}\n`);
  await succeeds('mkdir plain/logs supervised/logs');
  const plainId = (await succeeds(`cd plain; ${LOGIN}; sbatch --parsable train.sbatch ${ARGUMENTS}`)).trim();
  const { job } = JSON.parse(
    await succeeds(`cd supervised; ${LOGIN}; dispatch submit --json train.sbatch -- ${ARGUMENTS}`),
  );
  const plainState = await eventually(async () => {
    const state = (await succeeds(`squeue -h -t all -j ${plainId} -o %T`)).trim();
    expect(state).toMatch(/COMPLETED|FAILED/);
    return state;
  });
  await succeeds('dispatch supervise --until-settled --poll 500ms');
  const { state, submissions } = JSON.parse((await run(`dispatch status ${job} --json`)).stdout);
  expect(state).toBe(plainState === 'COMPLETED' ? 'succeeded' : 'failed');
  const expected = filesIn('plain', plainId);
  expect(Object.values(expected).join('')).not.toBe('');
  expect(filesIn('supervised', submissions[0].canonical.split('/')[0])).toEqual(expected);
});
