import { execFile } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const ENDED = 'COMPLETED,FAILED,CANCELLED,NODE_FAIL,TIMEOUT';
const run = promisify(execFile);
const SCRIPT = fileURLToPath(new URL('slurm-cluster.sh', import.meta.url));

/** A new folder that jobs can write to. It is removed when the run ends. */
export function scratchFolder() {
  const root = process.env.SLURM_TEST_SCRATCH;
  if (!root) throw new Error('these tests need a cluster: run them with `npm run test:slurm`');
  return mkdtempSync(join(root, 't'));
}

/** Runs one of Slurm's commands, by default on the cluster that all test files share (4 nodes of 8 CPUs). */
export async function slurm(program: string, words: string[], environment = process.env) {
  return (await run(program, words, { env: environment })).stdout.trim();
}

/** Ten ports for the whole run: clusters that start together, or one whose daemon is down, must not share any. */
async function claimPorts(root: string) {
  for (;;) {
    const first = 10 * randomInt(1000, 2000);
    const { stdout: inUse } = await run('ss', ['-Htan', `sport >= :${first} and sport < :${first + 10}`]);
    // This returns nothing if the folder was there already.
    if (!inUse && mkdirSync(join(root, `ports-${first}`), { recursive: true })) return first;
  }
}

/** A cluster for one test alone, which may kill its daemons and is its administrator. `settings` are slurm.conf lines. */
export async function ownCluster({ nodes = 2, settings = [] as string[], auth = 'cred_expire=5' } = {}) {
  const folder = scratchFolder();
  const environment = { ...process.env, SLURM_CONF: join(folder, 'slurm.conf') };
  const shape = {
    CLUSTER_PORT: `${await claimPorts(dirname(folder))}`,
    CLUSTER_NODES: `${nodes}`,
    CLUSTER_CONF: settings.join('\n'),
    CLUSTER_AUTH: auth,
  };
  const script = async (verb: string) =>
    void (await run(SCRIPT, [verb, folder], { env: { ...environment, ...shape } }));
  const signal = (daemon: string, name: NodeJS.Signals) =>
    void process.kill(Number(readFileSync(join(folder, 'run', `${daemon}.pid`), 'utf8')), name);
  const reconfigure = (text: string) => {
    writeFileSync(environment.SLURM_CONF, text);
    return slurm('scontrol', ['reconfigure'], environment);
  };
  await script('up');
  return {
    environment,
    slurm: (program: string, words: string[]) => slurm(program, words, environment),
    freeze: () => signal('slurmctld', 'SIGSTOP'),
    thaw: () => signal('slurmctld', 'SIGCONT'),
    killNode: (node: string) => signal(`slurmd-${node}`, 'SIGKILL'),
    restoreNodes: () => script('up'),
    /** Slurm cannot be told to purge, so this shortens `MinJobAge` until no ended job is left. */
    async purge() {
      const before = readFileSync(environment.SLURM_CONF, 'utf8');
      await reconfigure(`${before}\nMinJobAge=2\n`);
      while (await slurm('squeue', ['--noheader', `--states=${ENDED}`], environment)) await sleep(500);
      await reconfigure(before);
    },
    async stop() {
      signal('slurmctld', 'SIGCONT');
      // A job on a node whose daemon was killed can be stopped only once the daemon is back.
      await script('up');
      await script('down');
    },
  };
}
