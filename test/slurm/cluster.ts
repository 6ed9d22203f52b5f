import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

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

/** A cluster for one test alone, which may kill its daemons and is its administrator. `settings` are slurm.conf lines. */
export async function ownCluster({ nodes = 2, settings = [] as string[], auth = 'cred_expire=5' } = {}) {
  const folder = scratchFolder();
  const environment = { ...process.env, SLURM_CONF: join(folder, 'slurm.conf') };
  const shape = { CLUSTER_NODES: `${nodes}`, CLUSTER_CONF: settings.join('\n'), CLUSTER_AUTH: auth };
  const script = async (verb: string) =>
    void (await run(SCRIPT, [verb, folder], { env: { ...environment, ...shape } }));
  const signal = (daemon: string, name: NodeJS.Signals) =>
    void process.kill(Number(readFileSync(join(folder, 'run', `${daemon}.pid`), 'utf8')), name);
  await script('up');
  return {
    environment,
    slurm: (program: string, words: string[]) => slurm(program, words, environment),
    freeze: () => signal('slurmctld', 'SIGSTOP'),
    thaw: () => signal('slurmctld', 'SIGCONT'),
    killNode: (node: string) => signal(`slurmd-${node}`, 'SIGKILL'),
    restoreNodes: () => script('up'),
    async stop() {
      signal('slurmctld', 'SIGCONT');
      // A job on a node whose daemon was killed can be stopped only once the daemon is back.
      await script('up');
      await script('down');
    },
  };
}
