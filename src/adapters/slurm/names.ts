import type { JobId } from '../../core/objects.js';
import type { Header } from '../../core/record/header.js';

// A record is never reused, so each rerun of `train` has an id of its own: `train.run2`, `train.run3` and so on.

export function runId(first: JobId, run: number): JobId {
  return run === 1 ? first : `${first}.run${run}`;
}

/** The first run's id and the run's number, by the form of the id alone. */
export function splitRunId(id: JobId): { readonly first: JobId; readonly run: number } {
  const [, first = id, run = 1] = /^(.+)\.run([1-9]\d{0,8})$/.exec(id) ?? [];
  return { first, run: Number(run) };
}

/** The id by which the job's owner and its script know it, which a rerun keeps. */
export function knownId({ id, supersedes }: Pick<Header, 'id' | 'supersedes'>): JobId {
  const { first, run } = splitRunId(id);
  return supersedes === runId(first, run - 1) ? first : id;
}
