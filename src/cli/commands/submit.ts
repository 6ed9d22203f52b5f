import { SlurmBackend } from '../../backends/slurm/index.js';
import { messageOf, RefusedError } from '../../errors.js';
import { InputError, type Problem } from '../../input/error.js';
import { Operator } from '../../operate/operator.js';
import { headerFor } from '../../record/header.js';
import { readJobFile } from '../job-file.js';
import { openStore } from '../open-store.js';
import { type CommonFlags, show } from '../render.js';
import { printable } from '../text.js';

export async function submit(flags: CommonFlags & { readonly files: readonly string[] }): Promise<void> {
  const jobs = ofEachFile(
    flags.files.map((file) => ({ file })),
    ({ file }) => ({ file, spec: readJobFile(file) }),
  );
  // A submit takes the cluster's settings for the record, and starts nothing.
  const backend = await SlurmBackend.connect({ namespace: undefined });
  ofEachFile(jobs, ({ spec }) => headerFor(spec, backend, 0));
  const operator = new Operator({ backend, store: await openStore(flags.store, { create: true }) });
  const results = await Promise.allSettled(jobs.map(({ spec }) => operator.submit(spec)));
  const failures: string[] = [];
  for (const [index, { file, spec }] of jobs.entries()) {
    const result = results[index];
    if (result?.status === 'rejected') failures.push(printable(`${file}: ${messageOf(result.reason)}`));
    else show(flags, { job: spec.id, file }, ({ job }) => `Job ${job} is recorded.`);
  }
  if (backend.identityWeakened) console.error(printable(`One copy cannot be promised: ${backend.identityWeakened}`));
  if (failures.length > 0) throw new RefusedError(failures.join('\n'));
  if (!flags.json) console.log('Jobs start once a supervisor runs: dispatch supervise');
}

/** Reports the problems of all the files at once. */
function ofEachFile<Item extends { readonly file: string }, Value>(
  items: readonly Item[],
  read: (item: Item) => Value,
): Value[] {
  const problems: (readonly Problem[])[] = [];
  const values = items.flatMap((item) => {
    try {
      return [read(item)];
    } catch (error) {
      problems.push(error instanceof InputError ? error.problems : [{ file: item.file, cause: messageOf(error) }]);
      return [];
    }
  });
  if (problems.length > 0) throw new InputError(problems.flat());
  return values;
}
