import { existsSync } from 'node:fs';
import { SlurmBackend, submitterEnvironment } from '../../adapters/slurm/index.js';
import { knownId } from '../../adapters/slurm/names.js';
import { requeuesByDefault } from '../../adapters/slurm/preflight.js';
import { Settings } from '../../adapters/slurm/settings.js';
import { workOf } from '../../adapters/slurm/work.js';
import { messageOf } from '../../core/errors.js';
import { type Header, headerFor } from '../../core/record/header.js';
import { SETTING_NAMES } from '../../core/record/settings.js';
import { InputError, type Problem } from '../../text/error.js';
import { printable } from '../../text/printable.js';
import { UsageError } from '../../text/program.js';
import { jobsNamed } from '../job-names.js';
import { openStore } from '../open-store.js';
import { type CommonFlags, ruleText, show } from '../render.js';
import { problemsOf } from '../submit/checks.js';
import { type Draft, type DraftFlags, readDraft } from '../submit/draft.js';
import { rulesOfFlags, withRequeueRules } from '../submit/plan.js';
import { type Recorded, type Recording, recordAll } from '../submit/record.js';

type SubmitFlags = CommonFlags &
  DraftFlags &
  Pick<Recording, 'rerun' | 'force'> & { readonly files?: readonly string[] };

export async function submit(given: SubmitFlags): Promise<void> {
  // With no file before it, `--` only ends the flags.
  const flags = given.files?.length ? given : { ...given, files: given.afterDashes, afterDashes: [] };
  const { files = [] } = flags;
  if (files.length === 0) throw new UsageError('name a batch script or a job file\nSee: dispatch submit --help');
  if (files.length > 1 && (flags.id !== undefined || flags.afterDashes.length > 0)) {
    throw new UsageError(`--id and a script's arguments are for one file, and ${files.length} were named`);
  }
  const missing = files.slice(1).find((file) => !existsSync(file));
  if (missing !== undefined) throw new UsageError(`there is no file ${missing}; a script's arguments go after --`);
  // A wrong flag is told once, and not for each file.
  rulesOfFlags(flags);
  const variables = submitterEnvironment();
  const drafts = await ofEach(files, String, async (file) => checked(await readDraft(file, flags, variables), flags));
  // A submit takes the cluster's settings for the record, and starts nothing.
  const backend = await SlurmBackend.connect({ namespace: undefined });
  const siteRequeues = drafts.some(({ followsSite }) => followsSite) && (await requeuesByDefault(backend.client));
  const planned = await ofEach(
    drafts,
    ({ origin }) => origin,
    (draft) => {
      const { rules } = draft.spec;
      const spec = { ...draft.spec, rules: siteRequeues && draft.followsSite ? withRequeueRules(rules) : rules };
      headerFor(spec, backend, 0);
      return { ...draft, spec };
    },
  );
  const store = await openStore(flags.store, { create: true });
  await record(planned, { ...flags, store, backend, variables }, flags);
}

export async function rerun(flags: CommonFlags & { readonly jobs: readonly string[]; readonly force: boolean }) {
  const store = await openStore(flags.store);
  const variables = submitterEnvironment();
  const records = await Promise.all((await jobsNamed(store, flags.jobs)).map((job) => store.read(job)));
  const drafts = records.map(({ header }) => draftOf(header, variables));
  await ofEach(
    drafts,
    ({ origin }) => origin,
    (draft) => checked(draft, flags),
  );
  const backend = await SlurmBackend.connect({ namespace: undefined });
  await record(drafts, { store, backend, variables, rerun: true, force: flags.force }, flags);
  if (!flags.json) console.log('A rerun has the recorded script. For an edited one: dispatch submit --rerun FILE');
}

async function record(drafts: readonly Draft[], recording: Recording, flags: CommonFlags): Promise<void> {
  const jobs = await recordAll(drafts, recording);
  for (const recorded of jobs) {
    const { job, draft, isNew, state } = recorded;
    show(flags, { job, file: draft.origin, isNew, state }, () => recordedText(recorded, jobs.length === 1));
  }
  const { identityWeakened } = recording.backend;
  if (identityWeakened) console.error(printable(`One copy cannot be promised: ${identityWeakened}`));
  if (!flags.json && jobs.some(({ isNew, state }) => isNew && state === 'pending')) {
    console.log('Jobs start once a supervisor runs: dispatch supervise');
  }
}

function recordedText({ job, draft, isNew, state }: Recorded, withPlan: boolean): string {
  const name = draft.spec.id;
  if (state === 'succeeded')
    return `Job ${name} has succeeded already, and does not start again: dispatch rerun ${name}`;
  if (!isNew) return `Job ${name} was recorded before, and goes on as it was: dispatch status ${name}`;
  const held = state === 'held' ? `, and held until: dispatch release ${name}` : '.';
  const rules = withPlan ? headerFor(draft.spec, { callBound: 0 }, 0).plan.rules : [];
  const plan = rules.map((rule) => `\n  ${ruleText(rule)}, at most ${rule.times} time${rule.times === 1 ? '' : 's'}`);
  return `Job ${name} is recorded${job === name ? '' : ` again, as ${job}`}${held}${plan.join('')}`;
}

function draftOf(header: Header, variables: Record<string, string>): Draft {
  const work = workOf(header.work);
  const id = knownId(header);
  const rules = header.plan.rules.map((rule) => ({ ...rule, [rule.do === 'hold' ? 'after' : 'for']: undefined }));
  const policy = Object.fromEntries(SETTING_NAMES.map((name) => [name, header[name]]));
  return {
    origin: id,
    spec: { ...policy, id, name: header.name, rules },
    work,
    settings: new Settings(work, variables),
    followsSite: false,
    variables,
    locate: ({ line, cause }) => ({ file: id, cause: line ? `line ${line} of its script: ${cause}` : cause }),
  };
}

function checked(draft: Draft, { force }: { readonly force: boolean }): Draft {
  const problems = problemsOf(draft, force);
  if (problems.length > 0) throw new InputError(problems);
  return draft;
}

/** Reports the problems of all the items at once. */
async function ofEach<Item, Value>(
  items: readonly Item[],
  fileOf: (item: Item) => string,
  read: (item: Item) => Value | Promise<Value>,
): Promise<Value[]> {
  const problems: Problem[] = [];
  const values: Value[] = [];
  for (const item of items) {
    try {
      values.push(await read(item));
    } catch (error) {
      problems.push(
        ...(error instanceof InputError ? error.problems : [{ file: fileOf(item), cause: messageOf(error) }]),
      );
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return values;
}
