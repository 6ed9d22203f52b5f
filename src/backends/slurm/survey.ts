import { randomBytes } from 'node:crypto';
import type { JobId, SchedulerObject } from '../../objects.js';
import { classify, type Identity } from './classify.js';
import { type Client, stdoutOf } from './client.js';
import { type Nodes, parseNodes } from './nodes.js';
import { formatFor, parseRows, type Row } from './rows.js';

/** Linux takes 128 KiB in one argument. Past this, squeue lists every name. */
const LONGEST_FILTER = 64 * 1024;

/** The objects of some jobs, from one listing and at most one look at the nodes. */
export async function survey(
  client: Client,
  jobs: ReadonlySet<JobId>,
  identity: Identity,
  ownJobsOnly: boolean,
): Promise<ReadonlyMap<JobId, readonly SchedulerObject[]>> {
  const filters = [...nameFilter(jobs), ...(ownJobsOnly ? [`--user=${identity.user}`] : [])];
  // squeue's own filter ignores case.
  const rows = (await listRows(client, filters)).filter((row) => jobs.has(row.Name));
  const nodes = rows.some((row) => row.NodeList !== '') ? await listNodes(client) : new Map();
  const found = new Map<JobId, SchedulerObject[]>();
  for (const row of rows.sort((one, other) => Number(one.JobID) - Number(other.JobID))) {
    const objects = found.get(row.Name) ?? [];
    objects.push(classify(row, nodes, identity));
    found.set(row.Name, objects);
  }
  return found;
}

/** Empty where the site keeps its nodes private. */
export async function listNodes(client: Client): Promise<Nodes> {
  const output = await client.run({ program: 'scontrol', arguments: ['--all', '--oneliner', 'show', 'node'] });
  return parseNodes(output.stderr.includes('Access/permission denied') ? '' : stdoutOf('scontrol', output));
}

async function listRows(client: Client, filters: readonly string[]): Promise<Row[]> {
  const separator = `|${randomBytes(8).toString('hex')}|`;
  const output = await client.run({
    program: 'squeue',
    arguments: ['--noheader', '--all', '--states=all', ...filters],
    // Other users can read a process's arguments, but not its environment.
    environment: { ...client.environment, SQUEUE_FORMAT2: formatFor(separator) },
  });
  return parseRows(stdoutOf('squeue', output), separator);
}

function nameFilter(jobs: ReadonlySet<JobId>): string[] {
  const names = [...jobs].join(',');
  return names.length <= LONGEST_FILTER && /^[\w.,-]+$/.test(names) ? [`--name=${names}`] : [];
}
