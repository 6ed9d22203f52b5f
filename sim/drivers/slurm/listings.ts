import type { CommandLine, CommandOutput } from '../../../src/adapters/slurm/index.js';
import type { Controller } from './controller.js';
import type { Account, Entry } from './entry.js';
import { exitOf, FIELDS, stateOf } from './rows.js';
import { USER } from './sites.js';
import { failed, hostList, Objection, printed, readWords, seconds } from './text.js';

const SQUEUE_OPTIONS = ['--noheader', '--all', '--states', '--name', '--user', '--jobs'];

export function squeue(line: CommandLine, entries: readonly Entry[], controller: Controller): CommandOutput {
  const { options, operands } = readWords('squeue', line.arguments, SQUEUE_OPTIONS);
  if (operands.length > 0 || !options.has('noheader') || (options.get('states') ?? 'all') !== 'all') {
    throw new Objection(`squeue ${line.arguments.join(' ')} is not simulated`);
  }
  const [names, user, id] = [options.get('name')?.toLowerCase().split(','), options.get('user'), options.get('jobs')];
  if (id !== undefined && !controller.withId(id)) return failed('slurm_load_jobs error: Invalid job id specified');
  if (controller.site.hidden === 'partition' && !options.has('all')) return printed();
  const format = (line.environment.SQUEUE_FORMAT2 ?? 'JobID: ').split(',').map((item) => {
    const at = item.indexOf(':');
    const field = FIELDS[item.slice(0, at)];
    if (!field) throw new Objection(`squeue was asked for ${item}, which is not simulated`);
    return { field, suffix: item.slice(at + 1) };
  });
  let text = '';
  // Slurm does not list jobs in order of id.
  for (const entry of entries.toReversed()) {
    if (names?.includes(entry.name.toLowerCase()) === false || (id ?? `${entry.id}`) !== `${entry.id}`) continue;
    if (user !== undefined && user !== `${entry.submitted.user}`) continue;
    if (entry.cause !== undefined && !options.has('states')) continue;
    for (const { field, suffix } of format) text += field(entry, controller) + suffix;
    text += '\n';
  }
  return printed(text);
}

const SACCT_FLAGS = ['--noheader', '--allocations', '--duplicates', '--parsable'];

export function sacct(line: CommandLine, controller: Controller): CommandOutput {
  const { options } = readWords('sacct', line.arguments, [
    ...SACCT_FLAGS,
    '--delimiter',
    '--user',
    '--jobs',
    '--format',
  ]);
  const missing = SACCT_FLAGS.find((flag) => !line.arguments.includes(flag));
  if (missing) throw new Objection(`sacct without ${missing} is not simulated`);
  if (!controller.site.accounting) return failed('Slurm accounting storage is disabled');
  if (controller.cluster.now < controller.accountingDownUntil) {
    return failed('sacct: error: Problem talking to the database: Connection refused');
  }
  const [ids, fields] = [options.get('jobs')?.split(','), options.get('format')?.split(',') ?? []];
  const lineOf = (account: Account) =>
    fields.map((field) => {
      if (!(field in account)) throw new Objection(`sacct was asked for ${field}, which is not simulated`);
      return `${account[field]}${options.get('delimiter') ?? '|'}`;
    });
  const accounts = controller.accounts
    .filter(({ id, submitted }) => (ids?.includes(`${id}`) ?? true) && options.get('user') === `${submitted.user}`)
    .flatMap((entry) => staleAccountsOf(entry, controller) ?? accountsOf(entry, controller));
  return printed(accounts.map((account) => `${lineOf(account).join('')}\n`).join(''));
}

/** Undefined unless accounting is behind, and has yet to hear of that job's end. */
export function staleAccountsOf(entry: Entry, { backlog, cluster }: Controller): readonly Account[] | undefined {
  const accounts = backlog.accounts.get(entry) ?? [];
  return cluster.now < backlog.until && accounts !== 'ended' ? accounts : undefined;
}

/** One for each execution. Accounting keeps no preempt time, no comment, and no signal of a job that Slurm ended. */
export function accountsOf(entry: Entry, controller: Controller): Account[] {
  const { id, name, submitted, truth } = entry;
  const state = stateOf(entry, controller);
  const account = (State: string, exit: readonly number[], { nodes, startAt, endAt }: Execution) => ({
    ...{ JobIDRaw: id, UID: submitted.user, JobName: name, SubmitLine: submitted.line, State },
    ExitCode: exit.join(':'),
    NodeList: hostList(nodes) || 'None assigned',
    Start: seconds(startAt, 'Unknown'),
    End: seconds(endAt, 'Unknown'),
  });
  const last = { nodes: truth.nodes, startAt: entry.startAt, endAt: entry.endAt };
  const earlier = entry.earlier.map((execution) => account('REQUEUED', [0, 0], execution));
  if (entry.isUnaccounted) return earlier;
  const exit = /^(COMPLETED|FAILED|OUT_OF_MEMORY)$/.test(state) ? exitOf(entry, controller) : [0, 0];
  return [...earlier, account(state === 'CANCELLED' ? `CANCELLED by ${USER.id}` : state, exit, last)];
}

type Execution = Pick<Entry, 'startAt' | 'endAt'> & { readonly nodes: readonly string[] };
