#!/usr/bin/env bash
# Runs a command beside Slurm 24.11, in a Debian 13 system that is built in ROOT on first use (about 400 MB).
#
#   test/slurm/newer-slurm.sh ROOT test/slurm/run.sh     from a built checkout, as root; needs debootstrap
#
# The command sees the checkout at /checkout, this machine's Node, and a network of loopback alone. Every daemon and
# mount ends with it.
set -euo pipefail
if [[ $# -lt 2 ]]; then
  echo "usage: $0 ROOT COMMAND..." >&2
  exit 2
fi
root=$(realpath -m "$1")
shift

if [[ ! -e $root/.complete ]]; then
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  if [[ ! -x $root/usr/bin/apt-get ]]; then
    unshare --mount --pid --fork --mount-proc debootstrap --variant=minbase trixie "$root" "$mirror" >&2
  fi
  # Installing a package must start no daemon.
  install -m 755 <(printf '#!/bin/sh\nexit 101\n') "$root/usr/sbin/policy-rc.d"
  cp /etc/hosts /etc/resolv.conf "$root/etc/"
  DEBIAN_FRONTEND=noninteractive unshare --mount --pid --fork sh -ec '
    mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
    chroot "$0" apt-get install -y -qq --no-install-recommends \
      slurmctld slurmd slurm-client slurm-wlm-jwt-plugin munge iproute2 procps libstdc++6
  ' "$root" >&2
  touch "$root/.complete"
fi

exec unshare --mount --pid --fork --kill-child --uts --net bash -ec '
  root=$0
  hostname localhost; ip link set lo up; ip address add 127.0.0.2/8 dev lo
  # A chroot would forbid the user namespaces of an unprivileged cluster, so this pivots.
  mount --bind "$root" "$root"
  mkdir -p "$root/checkout" "$root/.old"; touch "$root/usr/local/bin/node"
  mount -t proc proc "$root/proc"; mount --rbind /dev "$root/dev"; mount -t sysfs -o ro sysfs "$root/sys"
  mount --bind "$PWD" "$root/checkout"
  mount --bind "$(node -p process.execPath)" "$root/usr/local/bin/node"
  cd "$root"; pivot_root . .old; hash -r; cd /checkout; umount -l /.old
  # This shell stays as process 1, which reaps the daemons that the tests kill.
  env -i PATH=/usr/local/bin:/usr/bin:/usr/sbin HOME=/root LANG=C.UTF-8 NO_COLOR=1 SLURM_CONF=/nonexistent "$@"
  exit $?
' "$root" "$@"
