import { UnavailableError } from '../../core/errors.js';
import type { Ref } from '../../core/objects.js';
import { type Client, stdoutOf } from './client.js';
import { idOf, markOf, refOf } from './marks.js';
import type { Row } from './rows.js';
import { separatorFor } from './survey.js';

/** The comment is kept only where the site asks for it, but sbatch's arguments always are, and our mark is one. */
const FIELDS = ['JobIDRaw', 'UID', 'State', 'ExitCode', 'NodeList', 'Start', 'End', 'JobName', 'SubmitLine'] as const;
type Entry = Readonly<Record<(typeof FIELDS)[number], string>>;

/** The latest execution of each of these objects that accounting knows, as squeue would have listed it. */
export async function readAccounts(client: Client, refs: readonly Ref[], user: number): Promise<Map<Ref, Row>> {
  const separator = separatorFor(client);
  const output = await client.run({
    program: 'sacct',
    arguments: [
      ...['--noheader', '--allocations', '--duplicates', '--parsable', `--delimiter=${separator}`],
      ...[`--user=${user}`, `--jobs=${[...new Set(refs.map(idOf))].join(',')}`, `--format=${FIELDS.join(',')}`],
    ],
  });
  const rows = new Map<Ref, Row>();
  for (const entry of parseEntries(stdoutOf('sacct', output), separator)) {
    const mark = markOf(entry.SubmitLine);
    if (!mark || Number(entry.UID) !== user) continue;
    const ref = refOf(entry.JobIDRaw, mark);
    // Each requeue adds an entry, in order.
    rows.set(ref, rowOf(entry, Number(rows.get(ref)?.RestartCnt ?? -1) + 1));
  }
  return rows;
}

function parseEntries(text: string, separator: string): Entry[] {
  const values = text.split(separator);
  if (values.pop()?.trim() !== '' || values.length % FIELDS.length !== 0) {
    throw new UnavailableError('sacct printed a listing that is not in the format asked for');
  }
  return Array.from({ length: values.length / FIELDS.length }, (_, row) => {
    const fields = FIELDS.map((field, index) => [field, values[row * FIELDS.length + index]?.trim()]);
    return Object.fromEntries(fields) as Entry;
  });
}

function rowOf(entry: Entry, restarts: number): Row {
  return {
    JobID: entry.JobIDRaw,
    UserID: entry.UID,
    // As in "CANCELLED by 1000".
    State: entry.State.split(' ')[0] ?? '',
    Reason: '',
    Requeue: '0',
    RestartCnt: `${restarts}`,
    PriorityLong: '',
    NodeList: entry.NodeList === 'None assigned' ? '' : entry.NodeList,
    exit_code: entry.ExitCode,
    EligibleTime: '',
    SubmitTime: '',
    StartTime: entry.Start,
    EndTime: entry.End,
    PreemptTime: '',
    TimeUsed: '',
    Partition: '',
    Name: entry.JobName,
    Comment: entry.SubmitLine,
    Command: '',
    WorkDir: '',
    STDOUT: '',
    STDERR: '',
  };
}
