import { readAccounts } from '../../../src/adapters/slurm/accounting.js';
import { Client } from '../../../src/adapters/slurm/client.js';
import { jobEnvironment } from '../../../src/adapters/slurm/environment.js';
import { beginTimeOf, idOf, markOfRow, refOf, spaceOf } from '../../../src/adapters/slurm/marks.js';
import { parseSite } from '../../../src/adapters/slurm/site.js';
import { submit } from '../../../src/adapters/slurm/submit.js';
import { listRows } from '../../../src/adapters/slurm/survey.js';
import { headerFor } from '../../../src/core/record/header.js';
import { SYSTEM_RUNTIME } from '../../../src/runtime/environment.js';

/** The backend's lines that change a job, without the listing by which it would first check the job's state. */
export const COMMANDS = {
  open: (id) => ['scontrol', 'release', id],
  hold: (id) => ['scontrol', 'update', `JobId=${id}`, `StartTime=${beginTimeOf(7)}`],
  release: (id, restarts) => ['scontrol', 'update', `JobId=${id}`, restarts ? 'StartTime=now+5' : 'StartTime=now'],
  'set-bit': (id) => ['scontrol', 'update', `JobId=${id}`, 'Requeue=1'],
  'clear-bit': (id) => ['scontrol', 'update', `JobId=${id}`, 'Requeue=0'],
  requeue: (id) => ['scontrol', 'requeue', 'Incomplete', id],
  stop: (id) => ['scancel', id],
  sweep: (id, _, user) => ['scancel', `--user=${user}`, id],
  'ask-after': (id) => ['squeue', '--noheader', `--jobs=${id}`],
};

/** The backend's way to one of the two Slurms, for one job. What it returns is free of ids, paths and times. */
export class Side {
  readonly client: Client;
  readonly refs: string[] = [];

  constructor(
    runCommand,
    host,
    private readonly environment,
    private readonly work,
  ) {
    this.client = new Client(runCommand, host, SYSTEM_RUNTIME, environment, 1);
  }

  /** Of the latest object. */
  get id() {
    return idOf(this.refs.at(-1));
  }

  async start() {
    const mark = { space: spaceOf('differential'), submission: this.refs.length + 1, attempt: 1, created: 1000 };
    const header = headerFor({ id: 'job', work: this.work }, { callBound: 0 }, 0);
    const options = { signal: new AbortController().signal, deadline: Date.now() + 60_000 };
    this.refs.push(refOf(await submit(this.client, header, mark, jobEnvironment(this.environment), options), mark));
  }

  async command(name: string, restarts: number) {
    const [program, ...words] = COMMANDS[name](this.id, restarts, this.client.host.userId);
    const { status, stdout, stderr } = await this.client.run({ program, arguments: words });
    // The backend reads only the standard error of that squeue.
    return { status, stdout: program === 'squeue' ? '' : stdout, stderr: stderr.replaceAll(this.id, 'ID') };
  }

  async rows() {
    const rows = await listRows(this.client, [`--user=${this.client.host.userId}`]);
    // After a purge, 22.05 may give an id out again.
    return this.refs.map((ref) => this.plain(rows.find((row) => refOf(row.JobID, markOfRow(row) ?? {}) === ref)));
  }

  async accounts() {
    const rows = await readAccounts(this.client, this.refs, this.client.host.userId);
    return this.refs.map((ref) => this.plain(rows.get(ref)));
  }

  async node(name: string) {
    const { stdout } = await this.client.run({
      program: 'scontrol',
      arguments: ['--all', '--oneliner', 'show', 'node'],
    });
    const line = stdout.split('\n').find((each) => each.startsWith(`NodeName=${name} `));
    const words = line.match(/ (State=\S+|(SlurmdStartTime|LastBusyTime)=\d+|Reason=.*)/g).join('');
    return words
      .replace(/=\d+/g, '=TIME')
      .replace(/\[\S+@\d+\]/, '[USER@TIME]')
      .trim();
  }

  async site() {
    const { stdout } = await this.client.run({ program: 'scontrol', arguments: ['show', 'config'] });
    const { cluster, readAt, ...rest } = parseSite(stdout);
    return { ...rest, cluster: /^\w+@\w+:\d+$/.test(cluster), readAt: typeof readAt };
  }

  private plain(row) {
    if (!row) return undefined;
    const text = (value: string) =>
      value
        .replaceAll(this.work.directory, 'DIRECTORY')
        .replace(/\S*\/(dispatch:[^.]*)\.\w{6}\//, 'TMP/$1/')
        .replace(/^\S*sbatch /, '');
    const time = (value: string) => (/^\d+$/.test(value) && Number(value) < Date.UTC(2090, 0) / 1000 ? 'TIME' : value);
    const fields = Object.entries(row).map(([name, value]) => [name, (name.endsWith('Time') ? time : text)(value)]);
    return {
      ...Object.fromEntries(fields),
      ...{ JobID: 'ID', UserID: Number(row.UserID) === this.client.host.userId, Partition: row.Partition !== '' },
      PriorityLong: row.PriorityLong.replace(/^[1-9]\d*$/, 'ABOVE 0'),
      NodeList: row.NodeList.replace(/^n\d+$/, 'NODE'),
      TimeUsed: row.TimeUsed.replace(/^\d+:\d\d$/, 'M:SS'),
    };
  }
}
