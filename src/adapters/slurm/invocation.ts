import type { Header } from '../../core/record/header.js';
import type { Environment } from './environment.js';
import { limitsToPropagate } from './limits.js';
import { knownId } from './names.js';
import { readOptions } from './options.js';
import { withName } from './output.js';
import { withPrelude } from './prelude.js';
import { Settings } from './settings.js';
import type { FullWork } from './work.js';

/** What sbatch is given for one submission, apart from the mark and the script's arguments. */
export interface Invocation {
  readonly options: readonly string[];
  readonly environment: Environment;
  readonly script: string;
}

interface Circumstances {
  readonly header: Pick<Header, 'id' | 'supersedes'>;
  readonly submission: number;
  /** Whether an earlier submission was given nodes. */
  readonly hasRun?: boolean;
  /** What the job inherits. */
  readonly variables: Environment;
  /** The folders of the stand-in for scontrol. */
  readonly shimPath?: string;
}

/** The command line overrides both directives and variables. */
const OURS = ['--hold', '--no-requeue', '--parsable', '--ignore-pbs', '--open-mode=append'];
const PLAIN_PATH = '/usr/local/bin:/usr/bin:/bin';

export function invocationOf(work: FullWork, circumstances: Circumstances): Invocation {
  const { header, submission, hasRun, variables, shimPath } = circumstances;
  const settings = new Settings(work, variables);
  const name = settings.value('job-name') ?? knownId(header);
  const identity = { DISPATCH_JOB: knownId(header), DISPATCH_SUBMISSION: `${submission}` };
  const environment: Record<string, string | undefined> = { ...variables, ...work.environment, ...identity };
  if (shimPath) environment.PATH = `${shimPath}:${environment.PATH || PLAIN_PATH}`;
  // Scripts look at it to choose between starting afresh and resuming.
  environment.SLURM_RESTART_COUNT = submission > 1 ? `${submission - 1}` : undefined;

  const overrides = new Map<string, string>();
  for (const stream of ['output', 'error']) {
    const { value, variable } = settings.last(stream) ?? {};
    // Slurm shows these paths to everyone anyway, and accounting keeps them only as a part of the command line.
    const path = value && name !== header.id ? withName(value, name) : value;
    if (path && (variable || path !== value)) overrides.set(stream, path);
  }
  overrides.set('job-name', header.id);
  const override = (option: string, change: (value: string) => string) => {
    const { value, variable } = settings.last(option) ?? {};
    if (value === undefined || change(value) === value) return;
    // Other users can read a process's arguments, so what came in a variable stays in one.
    if (variable) environment[variable] = change(value);
    else overrides.set(option, change(value));
  };
  // What the job waited for has happened, and newer versions of Slurm refuse to wait for a job that it has purged.
  if (hasRun) override('dependency', (list) => (/(^|,)singleton(,|$)/.test(list) ? 'singleton' : ''));
  if (settings.exportsByName) {
    const names = Object.keys({ ...work.environment, ...identity });
    override('export', (list) => [...names, ...list.split(',').filter((item) => !/^NONE$/i.test(item))].join(','));
  }

  const limits = limitsToPropagate(variables, settings);
  if (limits) overrides.set('propagate', 'NONE');
  Object.assign(environment, limits);

  const theirs = readOptions(work.options).filter((option) => option.name !== 'requeue' && !overrides.has(option.name));
  const { limitsExport } = settings;
  const prelude = { variables: { ...identity, SLURM_JOB_NAME: name }, limitsExport };
  return {
    // Ours come first, where nothing can take them for its value.
    options: [...OURS, ...[...overrides].map(([key, value]) => `--${key}=${value}`), ...theirs.flatMap((o) => o.words)],
    environment,
    script: shimPath ? withPrelude(work.script, { ...prelude, path: shimPath }) : work.script,
  };
}

/** The options for its output that `invocationOf` gave a job, from the command line as accounting keeps it. */
export function outputOptionsIn(submitLine: string): string[] {
  const [, ...options] =
    / --open-mode=append(?: (--output=.*?))?(?: (--error=.*?))? --job-name=/s.exec(submitLine) ?? [];
  return options.filter(Boolean);
}
