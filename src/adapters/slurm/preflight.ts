import type { JobId } from '../../core/objects.js';
import type { Header } from '../../core/record/header.js';
import { type Client, stdoutOf } from './client.js';
import type { Environment } from './environment.js';
import { invocationOf } from './invocation.js';
import { jobOf, markOfRow } from './marks.js';
import { objectionFrom } from './sbatch-answer.js';
import { Settings } from './settings.js';
import { listRows } from './survey.js';
import { startableWork } from './work.js';

// Questions to the cluster that change nothing, for a submit and for a person's arguments.

/** What `sbatch --test-only` has against the job. A gated submit skips that test, and would wait for ever. */
export async function testJob(client: Client, header: Header, variables: Environment) {
  const work = startableWork(header.work);
  const forgotten = await forgottenDependency(client, new Settings(work));
  if (forgotten) return { isDoubt: false, words: forgotten };
  const { options, environment, script } = invocationOf(work, { header, submission: 1, variables });
  const command = { arguments: ['--test-only', ...options], input: script, directory: work.directory, environment };
  return objectionFrom(await client.run({ program: 'sbatch', ...command }), variables);
}

/** Why a dependency on how another job ended cannot be checked. 22.05 would take it for met, even if that job failed. */
export async function forgottenDependency(client: Client, settings: Settings): Promise<string | undefined> {
  const lists = [...(settings.value('dependency') ?? '').matchAll(/after(?:not)?ok([\d:_+]+)/gi)];
  for (const [id] of lists.flatMap(([, list = '']) => [...list.matchAll(/(?<=:)\d+/g)])) {
    const { stderr } = await client.run({ program: 'squeue', arguments: ['--noheader', `--jobs=${id}`] });
    if (stderr.includes('Invalid job id')) {
      return `it depends on how job ${id} ended, which Slurm no longer knows; check that, and take the dependency out`;
    }
  }
  return undefined;
}

/** Whether plain sbatch would have a job run again after a preemption or a node's failure. */
export async function requeuesByDefault(client: Client): Promise<boolean> {
  const config = stdoutOf('scontrol', await client.run({ program: 'scontrol', arguments: ['show', 'config'] }));
  return /^JobRequeue *= *(1|yes)/im.test(config);
}

/** The job of each object that dispatch made for this user, from any store, by Slurm's id. */
export async function jobsInQueue(client: Client): Promise<ReadonlyMap<string, JobId>> {
  const rows = await listRows(client, [`--user=${client.host.userId}`]);
  return new Map(rows.filter(markOfRow).map((row) => [row.JobID, jobOf(row)]));
}
