import type { SlurmBackend } from '../../adapters/slurm/index.js';
import { runId, splitRunId } from '../../adapters/slurm/names.js';
import type { SqliteStore } from '../../adapters/sqlite/index.js';
import { ConflictError, messageOf, RefusedError } from '../../core/errors.js';
import type { JobId } from '../../core/objects.js';
import type { State } from '../../core/record/job.js';
import { Operator } from '../../runtime/operator.js';
import { RecordReader } from '../../runtime/reader.js';
import { printable } from '../../text/printable.js';
import { authorOf } from '../author.js';
import { headerOf, latestRun } from '../job-names.js';
import { Batch } from './batch.js';
import { outputOf } from './checks.js';
import { checkOnCluster } from './cluster-checks.js';
import type { Draft } from './draft.js';

export interface Recording {
  readonly store: SqliteStore;
  readonly backend: SlurmBackend;
  /** The submitter's environment. */
  readonly variables: Record<string, string>;
  readonly rerun: boolean;
  readonly force: boolean;
}

export interface Recorded {
  readonly draft: Draft;
  readonly job: JobId;
  /** False if the same spec had been recorded before. */
  readonly isNew: boolean;
  readonly state: State;
}

/** Records every job, or none. */
export async function recordAll(drafts: readonly Draft[], recording: Recording): Promise<Recorded[]> {
  const batch = new Batch(recording.store);
  const results = await Promise.allSettled(drafts.map((draft) => stage(draft, batch, recording)));
  const refusals = results.flatMap((result, index) =>
    result.status === 'rejected' ? [printable(`${drafts[index]?.origin}: ${messageOf(result.reason)}`)] : [],
  );
  if (refusals.length > 0) throw new RefusedError([...refusals, 'Nothing was recorded.'].join('\n'));
  const jobs = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  const fresh = jobs.filter(({ isNew }) => isNew);
  await checkOnCluster(
    await Promise.all(fresh.map(async ({ draft, job }) => ({ draft, header: (await batch.read(job)).header }))),
    recording,
  );
  try {
    await batch.save(recording.variables);
    return jobs;
  } catch (error) {
    if (error instanceof ConflictError) return recordAll(drafts, recording);
    throw error;
  }
}

async function stage(draft: Draft, batch: Batch, { store, backend, rerun }: Recording): Promise<Recorded> {
  const name = draft.spec.id;
  const latest = await headerOf(store, await latestRun(store, name));
  const names = latest && rerun ? successorOf(name, latest.id) : latest && latest.id !== name ? latest : draft.spec;
  const { id: job, supersedes } = names;
  const operator = new Operator({ backend, store: batch });
  await operator.submit({ ...draft.spec, id: job, supersedes, work: draft.work }).catch((error: unknown) => {
    throw error instanceof RefusedError ? new RefusedError(withWayOut(error.message, rerun)) : error;
  });
  const isNew = batch.created.has(job);
  const stateNow = async () => (await new RecordReader(batch).read(job)).state;
  if (isNew) {
    // Not in the spec, since SBATCH_OUTPUT can decide them.
    await batch.setLabels(job, { ...outputOf(draft) });
    const terms = { by: authorOf({}), reason: 'submitted with --hold', operationId: 'submit' };
    if (draft.settings.last('hold')) await operator.hold(job, terms);
  }
  const state = await stateNow();
  if (state === 'failed' || state === 'cancelled') {
    const end = state === 'failed' ? 'has failed' : 'was cancelled';
    throw new RefusedError(`job ${job} ${end}, and would not start again; \`dispatch rerun ${name}\` runs it again`);
  }
  return { draft, job, isNew, state };
}

function successorOf(name: JobId, latest: JobId) {
  return { id: runId(name, latest === name ? 2 : splitRunId(latest).run + 1), supersedes: latest };
}

/** The core's refusals, with what a person can do about them at this command. */
function withWayOut(refusal: string, isRerun: boolean): string {
  if (refusal.includes('another spec')) {
    return `${refusal}; give this one an id of its own, or add --rerun to run it in the place of a settled job`;
  }
  if (refusal.includes('has not settled')) {
    return `${refusal}; once it has ended or been cancelled, \`dispatch supervise JOB\` returns when it has settled`;
  }
  return isRerun ? refusal.replace('leave out supersedes', 'submit it under another id') : refusal;
}
