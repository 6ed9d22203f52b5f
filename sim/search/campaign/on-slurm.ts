import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { createDispatch, type Dispatch } from '../../../src/adapters/dispatch.js';
import { SlurmBackend } from '../../../src/adapters/slurm/index.js';
import { checkWork, type SlurmWork } from '../../../src/adapters/slurm/work.js';
import { SqliteStore } from '../../../src/adapters/sqlite/index.js';
import type { JobId } from '../../../src/core/objects.js';
import type { RuleSpec } from '../../../src/core/record/header.js';
import { SECOND } from '../../../src/core/time.js';
import { accessing } from '../../../src/text/files.js';
import { shellWord } from '../../report/layout.js';
import { CampaignError } from './seeds.js';

export interface SlurmCampaignOptions {
  readonly shards: number;
  /** The command of the whole campaign or search, with any seed. Each job adds `--shard` and `--json`. */
  readonly command: readonly string[];
  readonly cpus: number;
  /** More arguments for sbatch. */
  readonly sbatch: readonly string[];
  /** A folder that the nodes share with this machine. The jobs' files go into a new folder within it. */
  readonly out: string;
  readonly signal: AbortSignal;
  readonly onMessage: (news: string) => void;
}

/** A shard is a function of its command, so running it again is always safe. */
const RULES: readonly RuleSpec[] = [
  { on: ['node-loss', 'preempted', 'lost'], do: 'resubmit', times: 5 },
  { on: 'failed', do: 'resubmit', times: 1 },
];
const POLL = 2 * SECOND;

/** Runs a campaign's shards on Slurm as supervised jobs, and merges their results. */
export async function runOnSlurm<Merged>(
  options: SlurmCampaignOptions,
  merge: (paths: readonly string[]) => Merged,
): Promise<Merged> {
  const { shards, out, onMessage } = options;
  // Bad options and a missing Slurm are refused before anything is written.
  checkWork(workOf(options, out, 1));
  await SlurmBackend.connect({ namespace: undefined });
  const folder = accessing(out, () => {
    mkdirSync(out, { recursive: true });
    // Hidden, so that the shards' JSON is never taken for saved failures.
    return mkdtempSync(join(out, '.campaign-'));
  });
  const jobs = Array.from({ length: shards }, (_, index) => `${basename(folder).slice(1)}-${index + 1}`);
  const store = await SqliteStore.open(join(folder, 'jobs.db'), { create: true });
  try {
    const dispatch = createDispatch({
      backend: await SlurmBackend.connect({ namespace: store.id, ownJobsOnly: true }),
      store,
      poll: POLL,
      onFailure: (job, request, failure) => onMessage(`${job}: ${request.kind} failed: ${failure.reason}`),
    });
    for (const [index, id] of jobs.entries()) {
      await dispatch.operator.submit({
        id,
        work: workOf(options, folder, index + 1),
        rules: RULES,
        checkpoint: 'private',
      });
    }
    onMessage(`${shards} shards are submitted. To see them: dispatch list --store ${shellWord(store.path)}`);
    await supervise(dispatch, jobs, options);
    const files = jobs.map((_, index) => resultPath(folder, index + 1));
    const missing = jobs.filter((_, index) => !existsSync(files[index] as string));
    if (missing.length > 0) {
      const why = options.signal.aborted ? 'were cancelled' : 'gave no result';
      throw new CampaignError(`${missing.join(', ')} ${why}; logs, records and other shards' results are in ${folder}`);
    }
    const merged = merge(files);
    await store.close();
    rmSync(folder, { recursive: true });
    return merged;
  } finally {
    await store.close();
  }
}

/** Returns once nothing of the campaign is left on the cluster. An interruption cancels the jobs. */
async function supervise(
  dispatch: Dispatch,
  jobs: readonly JobId[],
  { signal, onMessage }: SlurmCampaignOptions,
): Promise<void> {
  const cancel = () => {
    onMessage('Cancelling the shards that have not ended.');
    // If a cancel's own stop fails, the supervisor finishes it.
    void Promise.allSettled(jobs.map((job) => dispatch.operator.cancel(job)));
  };
  if (signal.aborted) cancel();
  signal.addEventListener('abort', cancel);
  try {
    await Promise.all(
      jobs.map(async (job) => {
        await dispatch.supervisor.serve(job);
        onMessage(`${job} has ended.`);
      }),
    );
  } finally {
    signal.removeEventListener('abort', cancel);
  }
}

function resultPath(folder: string, index: number): string {
  return resolve(folder, `shard-${index}.json`);
}

/** A shard that found a violation, or met its own limit, has done its job. Its result appears whole, or not at all. */
function workOf({ shards, command, cpus, sbatch }: SlurmCampaignOptions, folder: string, index: number): SlurmWork {
  const result = shellWord(resultPath(folder, index));
  const script = `#!/bin/bash
exec 2>>${shellWord(resolve(folder, `shard-${index}.log`))}
partial=${result}.$SLURM_JOB_ID
${command.map(shellWord).join(' ')} --shard ${index}/${shards} --json >"$partial"
[[ $? = [013] ]] && grep -Eq '"stopped":(null|"(runs|time|memory|failure)")' "$partial" && mv "$partial" ${result}
`;
  return { script, directory: process.cwd(), options: [`--cpus-per-task=${cpus}`, '--output=/dev/null', ...sbatch] };
}
