import type { SlurmOptions } from '../../../src/adapters/slurm/backend.js';
import { SlurmBackend } from '../../../src/adapters/slurm/backend.js';
import type { CommandOutput } from '../../../src/adapters/slurm/commands.js';
import { requeuesRoundStandIn } from '../../../src/adapters/slurm/habits.js';
import { jobsInQueue, requeuesByDefault, testJob } from '../../../src/adapters/slurm/preflight.js';
import { Settings } from '../../../src/adapters/slurm/settings.js';
import { checkWork, protocolFaults, startableWork, workOf } from '../../../src/adapters/slurm/work.js';
import { RefusedError } from '../../../src/core/errors.js';
import type { Ref } from '../../../src/core/objects.js';
import type { Header, Json } from '../../../src/core/record/header.js';
import { headerFor } from '../../../src/core/record/header.js';
import type { Duration } from '../../../src/core/time.js';
import { thrownBy, unrefused } from '../stack/refusals.js';
import type { Cluster } from '../stack/stack.js';
import { requeuesJobs, weakensIdentity } from './config.js';
import { controllerOf } from './controller.js';
import type { Draft } from './drafts.js';
import { CALLED_FILES, DRAFTS, PLAIN, STEERING } from './drafts.js';
import { SITES, siteOf, statedLifetime } from './sites.js';
import { TESTS } from './test-only.js';
import { SHELL, sampleOf, TOKEN } from './works.js';

// What a submitter asks of the adapter before any job is recorded. Each function returns what went wrong, if anything.

type Problem = string | undefined;

/** The backend has read the site's settings. */
export function misreadingOfSite(backend: SlurmBackend, cluster: Cluster, margin: Duration): Problem {
  const site = siteOf(cluster);
  const callBound = statedLifetime(site, cluster.settings) + margin;
  if (backend.callBound !== callBound)
    return `the backend has ${backend.callBound} ms as its callBound, and not ${callBound}`;
  if (backend.cluster !== 'cluster@head:6817') return `the backend takes the cluster for ${backend.cluster}`;
  return (backend.identityWeakened !== undefined) === weakensIdentity(site)
    ? undefined
    : `the backend is wrong on whether the site allows a second copy: ${backend.identityWeakened}`;
}

/** The job that is to be submitted passes the checks of `dispatch submit`. */
export async function needlessRefusal({ client }: SlurmBackend, cluster: Cluster): Promise<Problem> {
  const { work, secret = {} } = sampleOf(cluster);
  const checked = await thrownBy(() => checkWork(work));
  const [fault] = protocolFaults(workOf(work), new Settings(workOf(work), secret));
  const words = checked?.message ?? fault?.cause ?? (await testJob(client, headerOf(work), secret))?.words;
  return words === undefined ? undefined : `a sound job was refused: ${words}`;
}

/** A share of the drafts, which the site's `wording` picks. */
export async function missedRefusal(backend: SlurmBackend, cluster: Cluster, options: SlurmOptions): Promise<Problem> {
  const site = siteOf(cluster);
  const shareOf = <Item>(items: readonly Item[]) =>
    items.filter((_, at) => `${at % SITES.wording.length}` === site.wording);
  const problems: Problem[] = [];
  for (const draft of shareOf(DRAFTS)) problems.push(await tryDraft(backend, draft));
  for (const [option, test] of shareOf(Object.entries(TESTS)))
    problems.push(await tryOnCluster(backend, option, ...test));
  for (const [what, call, says] of shareOf(misusesOf(backend, options)))
    problems.push(await unrefused(what, call, says));
  problems.push(...shareOf(CALLED_FILES).map(tryCalledFile), ...shareOf(STEERING).map(tryVariable));
  if ((await requeuesByDefault(backend.client)) !== requeuesJobs(site)) problems.push('JobRequeue was misread');
  const ours = controllerOf(cluster).entries.filter(({ submitted }) => submitted.command.length > 0);
  const inQueue = await jobsInQueue(backend.client);
  const unknown = ours.find(({ id, submitted }) => inQueue.get(`${id}`) !== submitted.name);
  if (unknown) problems.push(`job ${unknown.id} was not known for one of ours`);
  return problems.find(Boolean);
}

async function tryDraft(backend: SlurmBackend, { work, says, isStartable }: Draft): Promise<Problem> {
  const what = `the work ${JSON.stringify(work)}`;
  const unchecked = await unrefused(what, () => checkWork(work), says);
  if (!isStartable) return unchecked ?? unrefused(`a start of ${what}`, () => start(backend, work), says, RefusedError);
  return unchecked ?? ((await thrownBy(() => startableWork(work))) && `${what} could not go on if it were recorded`);
}

async function tryOnCluster({ client }: SlurmBackend, option: string, answer: CommandOutput, isDoubt: boolean) {
  const objection = await testJob(client, headerOf({ ...PLAIN, options: [option] }), SHELL);
  const words = answer.stderr.trim().replace('sbatch: ', '').replace(TOKEN, '$TOKEN');
  const isRight = objection?.isDoubt === isDoubt && objection.words.includes(words);
  return isRight ? undefined : `the test of ${option} gave ${JSON.stringify(objection)}`;
}

function tryCalledFile([text, line]: (typeof CALLED_FILES)[number]): Problem {
  const found = requeuesRoundStandIn(text).map((fault) => fault.cause && fault.line);
  return `${found}` === `${line ?? ''}` ? undefined : `lines [${found}] of ${JSON.stringify(text)} were refused`;
}

function tryVariable(name: string): Problem {
  const value = /KILL|WAIT/.test(name) ? '10' : TOKEN;
  const [fault] = protocolFaults(workOf(PLAIN), new Settings(workOf(PLAIN), { [name]: value }));
  const isRight = fault?.part === 'variables' && fault.cause.startsWith(name) && !fault.cause.includes(TOKEN);
  return isRight ? undefined : `${name} was refused as ${JSON.stringify(fault)}`;
}

function misusesOf(backend: SlurmBackend, options: SlurmOptions): [what: string, call: () => unknown, says: RegExp][] {
  const made = (change: Partial<SlurmOptions>) => new SlurmBackend({ ...options, ...change });
  const dependent = { ...PLAIN, options: ['--dependency=afterany:8,afterok:21:22'] };
  const testOf = async (work: unknown) => {
    const objection = await testJob(backend.client, headerOf(work), SHELL);
    if (objection?.isDoubt === false) throw new Error(objection.words);
  };
  return [
    ['a margin below 0', () => made({ margin: -1 }), /margin must be 0 or more/],
    ['an endless killWait', () => made({ killWait: Number.POSITIVE_INFINITY }), /killWait must be/],
    ['a concurrency of 0', () => made({ concurrency: 0 }), /concurrency must be a whole number/],
    ['a concurrency of 1.5', () => made({ concurrency: 1.5 }), /concurrency must be a whole number/],
    ['a callBound that was never read', () => made({}).callBound, /use SlurmBackend.connect/],
    ['a start with no namespace', () => start(made({ namespace: undefined }), PLAIN), /no namespace/],
    ['a start in a missing folder', () => start(backend, { ...PLAIN, directory: '/absent' }), /\/absent is missing/],
    ['a start that depends on a forgotten job', () => start(backend, dependent), /how job 21 ended/],
    ['a test of a dependency on a forgotten job', () => testOf(dependent), /how job 21 ended/],
    ['a script of 5 MiB', () => checkWork({ ...PLAIN, script: '#!/bin/sh\n:\n'.padEnd(5 << 20) }), /larger than 4 MiB/],
  ];
}

function headerOf(work: unknown): Header {
  return headerFor({ id: 'draft', work: work as Json }, { callBound: 0 }, 0);
}

function start(backend: SlurmBackend, work: unknown): Promise<Ref> {
  const options = {
    signal: new AbortController().signal,
    deadline: Number.MAX_SAFE_INTEGER,
    secret: async () => SHELL,
  };
  return backend.start(headerOf(work), 1, 1, options);
}
