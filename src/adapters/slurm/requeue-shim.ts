import { access, constants, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BusyError, messageOf } from '../../core/errors.js';

/**
 * Sets the job's requeue bit for the length of its own requeue. It tries again if the supervisor, or another of the job's
 * tasks, clears the bit in between. `requeues=COUNT/TARGET` in the comment tells the supervisor that the job has asked
 * COUNT times, the last of them for restart number TARGET.
 */
const SHIM = `#!/bin/sh
# dispatch submits jobs with --no-requeue, and puts this first on their PATH so that a job can still requeue itself.
real=$(set -f; IFS=:; for folder in $PATH /usr/bin /usr/local/bin; do
  case $folder in */.dispatch/bin) ;; *) [ -x "$folder/scontrol" ] && echo "$folder/scontrol" && break;; esac
done)
[ "$real" ] || { echo 'scontrol: command not found' >&2; exit 127; }
id=\${SLURM_JOB_ID:-$SLURM_JOBID} requeues= itself=
for word; do
  case $word in [Rr]equeue*=*) ;; [Rr]equeue*) requeues=yes;; esac
  case ,\${word#*=}, in *,"$id",*) itself=$id;; esac
done
[ "$requeues" ] && [ "$itself" ] || exec "$real" "$@"
# The requeue itself sends SIGTERM.
trap '' TERM
for try in 1 2 3; do
  job=$("$real" show job "$id" 2>/dev/null)
  field() { printf '%s\\n' "$job" | sed -n "s/$1/\\\\1/p" | head -n 1; }
  state=$(field '^ *JobState=\\([A-Z_]*\\).*')
  if [ "$state" = RUNNING ]; then
    target=$(($(field '^ *Requeue=[0-9]* Restarts=\\([0-9]*\\).*') + 1))
    comment=$(field '^ *Comment=\\(.*[^ ]\\) *$')
    count=$(field '^ *Comment=.*,requeues=\\([0-9]*\\)\\/.*')
    [ "$(field '^ *Comment=.*,requeues=[0-9]*\\/\\([0-9]*\\).*')" = "$target" ] || count=$((count + 1))
    comment=$(printf '%s\\n' "$comment" | sed 's/,requeues=[0-9]*\\/[0-9]*//')
    "$real" update JobId="$id" Comment="$comment,requeues=$count/$target" Requeue=1 2>/dev/null
  fi
  said=$("$real" "$@" 2>&1)
  status=$?
  case $said in *'presently disabled'*) ;; *) break;; esac
  # Another task was first. Slurm's words would tell the supervisor of a requeue that never came.
  case $state in COMPLETING | PENDING) said="Job $id is no longer running"; break;; esac
done
"$real" update JobId="$id" Requeue=0 2>/dev/null
[ -z "$said" ] || echo "$said" >&2
exit $status
`;

/**
 * Puts a stand-in for `scontrol` where the job's nodes can reach it, and returns its folders for the PATH. Some sites
 * mount no home folders on their nodes, so a job on another file system has a copy in its own directory too.
 */
export async function installShim(home: string | undefined, directory: string, uniqueId: string): Promise<string> {
  const deviceOf = async (path = '') => (await stat(path).catch(() => undefined))?.dev;
  const folders: string[] = [];
  const failures: string[] = [];
  const install = (parent: string) =>
    installIn(parent, uniqueId).then(
      (folder) => folders.push(folder),
      (error) => failures.push(messageOf(error)),
    );
  if (home) await install(home);
  if (folders.length === 0 || (await deviceOf(home)) !== (await deviceOf(directory))) await install(directory);
  if (folders.length === 0) throw new BusyError(`the job's stand-in for scontrol has no place: ${failures.join('; ')}`);
  return folders.join(':');
}

async function installIn(parent: string, uniqueId: string): Promise<string> {
  const own = join(parent, '.dispatch');
  const folder = join(own, 'bin');
  const file = join(folder, 'scontrol');
  if (folder.includes(':')) throw new Error(`${folder} cannot be on a PATH`);
  await stat(parent);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // In a shared directory, another user could otherwise choose what the job runs.
  if ((await stat(own)).uid !== process.getuid?.()) throw new Error(`${own} belongs to another user`);
  if ((await readFile(file, 'utf8').catch(() => '')) !== SHIM) {
    const draft = `${file}.${uniqueId}`;
    await writeFile(join(folder, '.gitignore'), '*\n');
    await writeFile(draft, SHIM, { mode: 0o700 })
      .then(() => rename(draft, file))
      .finally(() => rm(draft, { force: true }));
  }
  await access(file, constants.X_OK);
  return folder;
}
