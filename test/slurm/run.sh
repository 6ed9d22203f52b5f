#!/usr/bin/env bash
# Starts a private Slurm cluster, runs test/slurm against it, and stops every cluster however the tests end.
# Arguments go to vitest.
#
# Started by root, the cluster is root's and the tests run as `nobody`, in a copy of the checkout that this user can
# read. Started by anyone else, that user owns both.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=$PATH:/usr/sbin:/sbin
script=$PWD/test/slurm/slurm-cluster.sh

# Slurm listens on the address of the host's name, and slurmdbd on every address. Root can give all clusters a name
# and a network in which both are loopback.
if [[ $EUID == 0 && -z ${SLURM_TEST_ISOLATED:-} ]]; then
  SLURM_TEST_ISOLATED=1 exec unshare --uts --net sh -ec \
    'hostname localhost; ip link set lo up; ip address add 127.0.0.2/8 dev lo; exec "$@"' sh "$PWD/test/slurm/run.sh" "$@"
fi
if [[ -n ${SLURM_TEST_ISOLATED:-} ]] && command -v slurmdbd >/dev/null && command -v mariadbd >/dev/null; then
  export SLURM_TEST_ACCOUNTING=1
fi

root=$(mktemp -d /tmp/slurm.XXXXXX)
chmod 755 "$root"
mkdir "$root/scratch"
as_owner=()
tests=

finish() {
  local left
  trap '' INT TERM
  if [[ -n $tests ]]; then kill -KILL -- "-$tests" 2>/dev/null || true; fi
  # A story's script ignores SIGTERM, and waits on a pipe for its exit status.
  for left in "$root"/scratch/*/pipe.*; do
    if [[ -p $left ]]; then "${as_owner[@]}" sh -c 'echo 1 1<>"$0"' "$left"; fi
  done
  # `up` first: a job on a node whose daemon was killed can be stopped only once the daemon is back.
  for left in "$root"/scratch/*/run/munged.pid; do
    [[ -e $left ]] || continue
    "${as_owner[@]}" bash -c 'timeout 20 "$0" up "$1" >/dev/null; "$0" down "$1"' "$script" "${left%/run/*}" &
  done
  "$script" down "$root/cluster" || true
  "$script" down "$root/strict" || true
  wait
  rm -rf "$root"
}
trap finish EXIT
trap 'exit 130' INT TERM

# Privacy and rate limits spare a cluster's administrator, so only root can stage them for the tests' user.
start_strict_cluster() {
  local settings=$'PrivateData=jobs,nodes,partitions\nSlurmctldParameters=rl_enable'
  if compgen -G '/usr/lib/*/slurm-wlm/auth_jwt.so' >/dev/null; then
    (umask 077 && head -c 32 /dev/urandom >"$root/jwt.key")
    settings+=$'\nAuthAltTypes=auth/jwt\nAuthAltParameters=jwt_key='$root/jwt.key
  fi
  CLUSTER_CONF=$settings "$script" up "$root/strict" >/dev/null
  export SLURM_TEST_STRICT_CONF=$root/strict/slurm.conf
  if [[ -e $root/jwt.key ]]; then
    SLURM_TEST_TOKEN=$(SLURM_CONF=$SLURM_TEST_STRICT_CONF scontrol token username=nobody lifespan=7200)
    export SLURM_TEST_TOKEN=${SLURM_TEST_TOKEN#*=}
  fi
}

exports=$(CLUSTER_NODES=4 "$script" up "$root/cluster")
eval "$exports"
export SLURM_TEST_SCRATCH=$root/scratch

if [[ $EUID == 0 ]]; then
  mkdir "$root/checkout" "$root/bin"
  cp -a package.json ./*.ts tsconfig.json dist docs node_modules scenarios sim src test "$root/checkout"
  cp "$(node -p process.execPath)" "$root/bin/node"
  chown -R nobody: "$root/checkout" "$root/bin" "$root/scratch"
  cd "$root/checkout"
  script=$PWD/test/slurm/slurm-cluster.sh
  as_owner=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups env USER=nobody LOGNAME=nobody
    HOME="$root/scratch" TMPDIR="$root/scratch" PATH="$root/bin:/usr/local/bin:/usr/bin:/bin")
  start_strict_cluster
  # Another user's job, for the tests of foreign objects. Its comment poses as the end of one row and the start of another.
  export SLURM_TEST_STRANGER=stranger
  sbatch --quiet --hold --job-name=$SLURM_TEST_STRANGER --comment=$'x\x1e\n1\x1f0\x1fRUNNING|' --output=/dev/null --wrap=true
fi

# In a process group of its own, so that nothing that the tests started outlives them.
set -m
"${as_owner[@]}" node node_modules/vitest/vitest.mjs run --config vitest.slurm.config.ts "$@" </dev/null &
tests=$!
set +m
wait "$tests"
