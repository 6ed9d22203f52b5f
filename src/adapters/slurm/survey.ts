import type { JobId } from '../../core/objects.js';
import { type Client, stdoutOf } from './client.js';
import { jobOf } from './marks.js';
import { type Nodes, parseNodes } from './nodes.js';
import { formatFor, parseRows, type Row } from './rows.js';

/** Linux takes 128 KiB in one argument. Past this, squeue lists every name. */
const LONGEST_FILTER = 64 * 1024;

export interface Query {
  readonly job: JobId;
  /** Slurm's ids of objects that should be there, under whatever name. */
  readonly ids: readonly string[];
  /** No record gives the ids, so renamed objects are looked for among all of the user's. */
  readonly hasNoRecord: boolean;
}

export interface Survey {
  /** In order of id. */
  rowsFor(query: Query): Row[];
  readonly nodes: Nodes;
}

/** Answers many queries from one listing, a second if some id is not in it, and at most one look at the nodes. */
export async function survey(client: Client, queries: Query[], user: number, ownJobsOnly: boolean): Promise<Survey> {
  const jobs = new Set(queries.map(({ job }) => job));
  const ids = new Set(queries.flatMap((query) => query.ids));
  const ownFilter = `--user=${user}`;
  let listed = await listRows(client, [...nameFilter(jobs), ...(ownJobsOnly ? [ownFilter] : [])]);
  const listedIds = new Set(listed.map((row) => row.JobID));
  if (queries.some(({ hasNoRecord }) => hasNoRecord) || [...ids].some((id) => !listedIds.has(id))) {
    // All of the user's rows come from the second listing, so that they are of one moment.
    listed = [...listed.filter((row) => Number(row.UserID) !== user), ...(await listRows(client, [ownFilter]))];
  }
  // squeue's own filter ignores case.
  const rows = listed.filter((row) => jobs.has(row.Name) || jobs.has(jobOf(row)) || ids.has(row.JobID));
  const byId = new Map(rows.map((row) => [row.JobID, row]));
  const byName = new Map<string, Row[]>();
  for (const row of rows) {
    for (const name of new Set([row.Name, jobOf(row)])) byName.set(name, [...(byName.get(name) ?? []), row]);
  }
  return {
    nodes: rows.some((row) => row.NodeList !== '') ? await listNodes(client) : new Map(),
    rowsFor: (query) =>
      [...new Set([...(byName.get(query.job) ?? []), ...query.ids.flatMap((id) => byId.get(id) ?? [])])].sort(
        (one, other) => Number(one.JobID) - Number(other.JobID),
      ),
  };
}

/** Empty where the site keeps its nodes private. */
export async function listNodes(client: Client): Promise<Nodes> {
  const output = await client.run({ program: 'scontrol', arguments: ['--all', '--oneliner', 'show', 'node'] });
  return parseNodes(output.stderr.includes('Access/permission denied') ? '' : stdoutOf('scontrol', output));
}

export async function listRows(client: Client, filters: readonly string[]): Promise<Row[]> {
  const separator = separatorFor(client);
  const output = await client.run({
    program: 'squeue',
    arguments: ['--noheader', '--all', '--states=all', ...filters],
    // Other users can read a process's arguments, but not its environment.
    environment: { ...client.environment, SQUEUE_FORMAT2: formatFor(separator) },
  });
  return parseRows(stdoutOf('squeue', output), separator);
}

export function separatorFor({ runtime }: Client): string {
  return `|${runtime.uniqueId().replaceAll('-', '').slice(-16)}|`;
}

function nameFilter(jobs: ReadonlySet<JobId>): string[] {
  const names = [...jobs].join(',');
  return names.length <= LONGEST_FILTER && /^[\w.,-]+$/.test(names) ? [`--name=${names}`] : [];
}
