// sbatch's options from 22.05 on. A letter follows its option's name, after a colon.

/** These never take the next argument as their value. */
const FLAGS = `consolidate-segments contiguous exclusive external get-user-env help:h hold:H ignore-pbs nice no-kill:k
  no-requeue oom-kill-step overcommit:O oversubscribe:s parsable propagate quiet:Q reboot requeue resv-ports spread-job
  spread-segments stepmgr test-only usage use-min-nodes verbose:v version:V wait:W`;

const VALUED = `account:A acctg-freq array:a batch bb bbf begin:b chdir:D cluster-constraint clusters:M comment
  constraint:C container container-id context core-spec:S cores-per-socket cpu-freq cpus-per-gpu cpus-per-task:c
  deadline delay-boot dependency:d distribution:m error:e exclude:x export export-file extra extra-node-info:B gid
  gpu-bind gpu-freq gpus:G gpus-per-node gpus-per-socket gpus-per-task gres gres-flags hint input:i job-name:J
  kill-on-invalid-dep licenses:L mail-type mail-user mcs-label mem mem-bind mem-per-cpu mem-per-gpu mincpus network
  nodefile:F nodelist:w nodes:N ntasks:n ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket open-mode
  output:o partition:p power prefer priority profile qos:q reservation segment signal sockets-per-node switches
  tasks-per-node thread-spec threads-per-core time:t time-min tmp tres-bind tres-per-task uid wait-all-nodes wckey wrap`;

export interface KnownOption {
  readonly name: string;
  readonly letter: string | undefined;
  readonly takesValue: boolean;
}

const OPTIONS: readonly KnownOption[] = [...listed(FLAGS, false), ...listed(VALUED, true)];

function listed(list: string, takesValue: boolean): KnownOption[] {
  return list.split(/\s+/).map((entry) => {
    const [name = '', letter] = entry.split(':');
    return { name, letter, takesValue };
  });
}

/** The options that a long name, whole or abbreviated, can stand for. None, for one that a site's plugin adds. */
export function optionsNamed(written: string): KnownOption[] {
  const name = written === 'cluster' ? 'clusters' : written;
  const exact = OPTIONS.find((option) => option.name === name);
  return exact ? [exact] : OPTIONS.filter((option) => option.name.startsWith(name));
}

export function optionLettered(letter: string): KnownOption | undefined {
  return OPTIONS.find((option) => option.letter === letter);
}
