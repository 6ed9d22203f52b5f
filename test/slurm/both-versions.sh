#!/usr/bin/env bash
# Runs the Slurm tests on this machine's Slurm, with accounting, and on 24.11. Needs root and a built checkout.
# The tests mostly wait, so the two run at once. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=$PATH:/usr/sbin:/sbin

# Without these, run.sh would skip tests.
[[ $EUID == 0 ]] || { echo "$0: run this as root" >&2; exit 2; }
hash slurmdbd mariadbd
ls /usr/lib/*/slurm-wlm/auth_jwt.so >/dev/null

logs=$(mktemp -d)
trap 'rm -r "$logs"' EXIT
test/slurm/newer-slurm.sh "${NEWER_SLURM_ROOT:-/var/tmp/dispatch-slurm-24.11}" test/slurm/run.sh "$@" >"$logs/24.11" 2>&1 &
newer=$!
own=$(slurmd -V | tr -dc 0-9.)
status=0
echo "== Slurm $own"
test/slurm/run.sh "$@" 2>&1 | tee "$logs/own" || status=$?
newer_status=0
wait "$newer" || newer_status=$?
echo "== Slurm 24.11"
cat "$logs/24.11"
# CI may keep only the end of the output.
if ((status)); then
  echo "== Slurm $own failed with status $status"
  tail -n 100 "$logs/own"
fi
exit $((status ? status : newer_status))
