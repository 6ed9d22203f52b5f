import { idOf } from '../adapters/slurm/marks.js';
import { runId, splitRunId } from '../adapters/slurm/names.js';
import { DamagedStoreError, NotFoundError } from '../core/errors.js';
import type { JobId } from '../core/objects.js';
import type { Records } from '../core/ports.js';
import type { Fact } from '../core/record/facts.js';
import type { Header } from '../core/record/header.js';
import { SETTLED_LABEL } from '../core/supervise/agenda.js';

const SLURM_ID = /^\d+$/;

/**
 * The jobs that a person means. An id means its latest rerun, and `ID.run1` its first run. A number that is no job's id
 * is Slurm's id of one of its objects. A word that names nothing stays as it is, for the command to refuse.
 */
export async function jobsNamed(store: Records, words: readonly string[]): Promise<JobId[]> {
  const lookups = new Map<boolean, Promise<ReadonlyMap<string, JobId>>>();
  const lookUp = async (id: string, settledToo: boolean) => {
    if (!lookups.has(settledToo)) lookups.set(settledToo, jobsBySlurmId(store, settledToo));
    return (await lookups.get(settledToo))?.get(id);
  };
  const jobNamed = async (word: string) => {
    const isAlias = (SLURM_ID.test(word) || word.endsWith('.run1')) && !(await headerOf(store, word));
    if (!isAlias) return latestRun(store, word);
    if (!SLURM_ID.test(word)) return splitRunId(word).first;
    return (await lookUp(word, false)) ?? (await lookUp(word, true)) ?? word;
  };
  return [...new Set(await Promise.all(words.map(jobNamed)))];
}

export async function jobNamed(store: Records, word: string): Promise<JobId> {
  return (await jobsNamed(store, [word]))[0] as JobId;
}

/** As `jobNamed` with no store, from the jobs that Slurm still lists by their ids there. */
export function jobNamedInQueue(queue: ReadonlyMap<string, JobId>, word: string): JobId {
  const runs = [...queue.values()].filter((job) => job === word || splitRunId(job).first === word);
  return runs.sort((one, other) => splitRunId(one).run - splitRunId(other).run).at(-1) ?? queue.get(word) ?? word;
}

export async function latestRun(store: Records, first: JobId): Promise<JobId> {
  for (let run = 1; ; run++) {
    const successor = await headerOf(store, runId(first, run + 1));
    if (successor?.supersedes !== runId(first, run)) return runId(first, run);
  }
}

export async function headerOf(store: Records, job: JobId): Promise<Header | undefined> {
  try {
    return (await store.read(job, Number.MAX_SAFE_INTEGER)).header;
  } catch (error) {
    if (error instanceof NotFoundError) return undefined;
    throw error;
  }
}

/** Where Slurm has given an id out twice, the later job has it. */
export async function jobsBySlurmId(store: Records, settledToo: boolean): Promise<ReadonlyMap<string, JobId>> {
  const objectsOf = async (job: JobId) => {
    // One damaged record must not keep the others from being named.
    const { facts } = await store.read(job).catch((error: unknown) => {
      if (error instanceof DamagedStoreError) return { facts: [] };
      throw error;
    });
    return facts.flatMap(refsIn).map((ref) => [idOf(ref), job] as const);
  };
  const jobs = await store.list(settledToo ? {} : { withoutLabel: SETTLED_LABEL });
  return new Map((await Promise.all(jobs.map(objectsOf))).flat());
}

function refsIn(fact: Fact): string[] {
  if (fact.kind === 'observe') return fact.object.foreign ? [] : [fact.object.ref];
  return fact.kind === 'reply' && fact.to === 'start' && fact.answer.result === 'done' ? [fact.answer.ref] : [];
}
