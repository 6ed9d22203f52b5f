import { BusyError, DamagedStoreError, InvalidSpecError, messageOf, RefusedError } from '../../core/errors.js';
import type { StartOptions } from '../../core/ports.js';
import type { Header } from '../../core/record/header.js';
import type { Client } from './client.js';
import { NotSentError } from './commands.js';
import { type Environment, inheritedFrom } from './environment.js';
import type { TemporaryFile } from './host.js';
import { invocationOf } from './invocation.js';
import { commentFor, folderPrefixOf, type Mark } from './marks.js';
import { workingDirectory } from './output.js';
import { forgottenDependency } from './preflight.js';
import { idFrom, RETRYING } from './sbatch-answer.js';
import { Settings } from './settings.js';
import { startableWork } from './work.js';

/** Submits one gated object, and returns its id. `basics` are the variables of a job that has no submitter's. */
export async function submit(
  client: Client,
  header: Header,
  mark: Mark,
  basics: Environment,
  { signal, deadline, secret, known }: StartOptions,
): Promise<string> {
  const { host } = client;
  let file: TemporaryFile | undefined;
  try {
    const work = startableWork(header.work);
    const { directory, arguments: words = [] } = work;
    // Slurm would run the job in /tmp instead.
    if (!(await host.isDirectory(directory))) {
      throw new RefusedError(`the job's directory ${directory} is missing or out of reach`);
    }
    const submitter = (await secret?.().catch(notYet)) as Environment | undefined;
    const variables = submitter ? inheritedFrom(submitter, basics) : basics;
    const settings = new Settings(work);
    const hasRun = known?.objects.some(({ seen }) => seen && seen.nodes.length > 0);
    const forgotten = submitter && !hasRun && (await forgottenDependency(client, settings).catch(notYet));
    if (forgotten) throw new RefusedError(forgotten);
    const place = workingDirectory(directory, settings);
    const shimPath = await host.installShim(basics.HOME, place, client.runtime.uniqueId());
    const { options, environment, script } = invocationOf(work, { ...mark, header, hasRun, variables, shimPath });
    file = await host.writeTemporary(folderPrefixOf(mark), header.id, script).catch(notYet);
    const output = await client.queue({
      program: 'sbatch',
      arguments: [`--comment=${commentFor(header.id, mark)}`, ...options, '--', file.path, ...words],
      input: script,
      directory,
      environment,
      killOn: RETRYING,
      signal,
      deadline,
    });
    return idFrom(output, submitter);
  } catch (error) {
    if (error instanceof InvalidSpecError) throw new RefusedError(error.message);
    throw error instanceof NotSentError ? new BusyError(error.message) : error;
  } finally {
    await file?.remove();
  }
}

/** A locked store or a full disk is no reason to fail the job. */
function notYet(error: unknown): never {
  throw error instanceof DamagedStoreError ? error : new BusyError(messageOf(error));
}
