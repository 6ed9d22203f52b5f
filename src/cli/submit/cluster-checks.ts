import pMap from 'p-map';
import { jobsInQueue, testJob } from '../../adapters/slurm/preflight.js';
import type { Header } from '../../core/record/header.js';
import { InputError, type Problem } from '../../text/error.js';
import { printable } from '../../text/printable.js';
import { jobsBySlurmId } from '../job-names.js';
import { dependenciesOf, dependencyProblem } from './checks.js';
import type { Draft } from './draft.js';
import type { Recording } from './record.js';

interface NewJob {
  readonly draft: Draft;
  readonly header: Header;
}

const MOST_TESTS = 4;

/** Throws `InputError` for the jobs that could never run as they ask. */
export async function checkOnCluster(jobs: readonly NewJob[], recording: Recording): Promise<void> {
  const problems = [...(await dependencyProblems(jobs, recording)), ...(await testProblems(jobs, recording))];
  if (problems.length > 0) throw new InputError(problems);
}

async function dependencyProblems(jobs: readonly NewJob[], { store, backend }: Recording): Promise<Problem[]> {
  const named = jobs.flatMap(({ draft }) => dependenciesOf(draft).map((id) => ({ draft, id })));
  if (named.length === 0) return [];
  // The store knows the objects that Slurm has purged, and Slurm knows those of other stores.
  const ours = new Map([...(await jobsBySlurmId(store, false)), ...(await jobsInQueue(backend.client))]);
  return named.flatMap(({ draft, id }) => {
    const job = ours.get(id);
    return job === undefined ? [] : dependencyProblem(draft, id, job);
  });
}

async function testProblems(jobs: readonly NewJob[], { backend, variables, force }: Recording): Promise<Problem[]> {
  // The jobs of a sweep ask Slurm for the same, and one test serves them all.
  const tests = new Map<string, ReturnType<typeof testJob>>();
  const test = async ({ draft, header }: NewJob): Promise<Problem[]> => {
    const key = JSON.stringify([draft.work.script, draft.work.options, draft.work.directory]);
    if (!tests.has(key)) tests.set(key, testJob(backend.client, header, variables));
    const objection = await tests.get(key);
    if (!objection) return [];
    if (objection.isDoubt || force) {
      console.error(printable(`${draft.origin}: Slurm may not take the job yet: ${objection.words}`));
      return [];
    }
    const cause = `Slurm refuses the job: ${objection.words}. Change what it asks for, or add --force if that will pass`;
    return [{ file: draft.origin, cause }];
  };
  return (await pMap(jobs, test, { concurrency: MOST_TESTS })).flat();
}
