import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { idOf } from '../../adapters/slurm/marks.js';
import { outputPatterns, pathOf } from '../../adapters/slurm/output.js';
import { Settings } from '../../adapters/slurm/settings.js';
import { workOf } from '../../adapters/slurm/work.js';
import { NotFoundError } from '../../core/errors.js';
import type { StoredRecord } from '../../core/ports.js';
import { type Duration, SECOND } from '../../core/time.js';
import { SYSTEM_RUNTIME } from '../../runtime/environment.js';
import { exitWhenStdoutCloses, UsageError } from '../../text/program.js';
import { follow } from '../follow.js';
import { jobNamed } from '../job-names.js';
import { openStore } from '../open-store.js';
import { type CommonFlags, show } from '../render.js';

interface LogsFlags extends CommonFlags {
  readonly job: string;
  readonly follow: boolean;
  readonly poll?: Duration;
}

interface LogFile {
  readonly submission: number;
  readonly stream: 'stdout' | 'stderr';
  readonly path: string;
}

/** Prints what every submission wrote, as it is, each stream to ours of the same name. */
export async function logs(flags: LogsFlags): Promise<void> {
  if (flags.json && flags.follow) throw new UsageError('--json lists the files, and cannot be given with --follow');
  const store = await openStore(flags.store);
  const job = await jobNamed(store, flags.job);
  let files = filesOf(await store.read(job));
  if (flags.json) return show(flags, files, () => '');
  exitWhenStdoutCloses();
  const printed = new Map<string, number>();
  if (flags.follow) {
    for await (const _ of follow(store, job, flags.poll ?? SECOND, SYSTEM_RUNTIME)) {
      files = filesOf(await store.read(job));
      await printNew(files, printed);
    }
  } else await printNew(files, printed);
  if (printed.size > 0) return;
  const cause = files.length === 0 ? 'it has not reached Slurm' : `there is no file ${files.at(-1)?.path}`;
  throw new NotFoundError(`job ${job} has no output: ${cause}`);
}

function filesOf({ header, facts, labels }: StoredRecord): LogFile[] {
  const work = workOf(header.work);
  const settings = new Settings(work);
  const patterns = { ...outputPatterns(work.directory, settings, settings.value('job-name') ?? header.id), ...labels };
  const objects = facts.flatMap((fact) => (fact.kind === 'observe' ? [fact.object] : []));
  const files = facts.flatMap((fact): LogFile[] => {
    if (fact.kind !== 'canonical') return [];
    const { ref, submission } = fact;
    // A requeue can move the script to another node.
    const nodes = objects.flatMap((object) => (object.ref === ref ? object.nodes.slice(0, 1) : []));
    return [...new Set(nodes.length > 0 ? nodes : ['%N'])].flatMap((node) => {
      const fields = { id: idOf(ref), user: userInfo().username, node };
      return [
        { submission, stream: 'stdout', path: pathOf(patterns.output, fields) },
        { submission, stream: 'stderr', path: pathOf(patterns.error, fields) },
      ];
    });
  });
  return files.filter(({ path }, index) => files.findIndex((file) => file.path === path) === index);
}

/** `printed` has the bytes printed so far of each file that exists. */
async function printNew(files: readonly LogFile[], printed: Map<string, number>): Promise<void> {
  for (const { path, stream } of files) {
    const found = await stat(path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    if (!found?.isFile()) continue;
    const before = printed.get(path) ?? 0;
    // A script may empty its own log.
    const start = before > found.size ? 0 : before;
    printed.set(path, found.size);
    if (start === found.size) continue;
    for await (const bytes of createReadStream(path, { start, end: found.size - 1 })) {
      await new Promise((written) => process[stream].write(bytes, written));
    }
  }
}
