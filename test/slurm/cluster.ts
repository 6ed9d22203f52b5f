import { execFile, execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const ENDED = 'COMPLETED,FAILED,CANCELLED,NODE_FAIL,TIMEOUT,PREEMPTED';
const run = promisify(execFile);
const SCRIPT = fileURLToPath(new URL('slurm-cluster.sh', import.meta.url));

/** Such as 22.05. */
export const VERSION = Number(/\d+\.\d+/.exec(execFileSync('/usr/sbin/slurmd', ['-V'], { encoding: 'utf8' }))?.[0]);
/** run.sh says so where slurmdbd is installed and the network is loopback alone. */
export const HAS_ACCOUNTING = process.env.SLURM_TEST_ACCOUNTING === '1';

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

export interface Shape {
  nodes?: number;
  /** More words for each node's line of slurm.conf. */
  node?: string;
  /** Lines of slurm.conf, in which `@/` is the cluster's folder. */
  settings?: string[];
  /** Executable files for the cluster's folder, by name. */
  files?: Record<string, string>;
  auth?: string;
  /** Only where `HAS_ACCOUNTING`. */
  accounting?: boolean;
}

/** A cluster for one test alone, which may kill its daemons and is its administrator. */
export async function ownCluster(given: Shape = {}) {
  const { nodes = 2, node = '', settings = [], files, auth = 'cred_expire=5', accounting } = given;
  const folder = scratchFolder();
  const filesFolder = files ? scratchFolder() : '';
  for (const [name, text] of Object.entries(files ?? {})) {
    writeFileSync(join(filesFolder, name), text.replaceAll('@/', `${folder}/`), { mode: 0o755 });
  }
  const environment = { ...process.env, SLURM_CONF: join(folder, 'slurm.conf') };
  const shape = {
    CLUSTER_PORT: `${await claimPorts(dirname(folder))}`,
    CLUSTER_NODES: `${nodes}`,
    CLUSTER_CONF: settings.join('\n'),
    CLUSTER_AUTH: auth,
    CLUSTER_NODE: node,
    CLUSTER_FILES: filesFolder,
    CLUSTER_DBD: accounting ? '1' : '',
  };
  const script = async (verb: string, more = {}) =>
    void (await run(SCRIPT, [verb, folder], { env: { ...environment, ...shape, ...more } }));
  const signal = (daemon: string, name: NodeJS.Signals) =>
    void process.kill(Number(readFileSync(join(folder, 'run', `${daemon}.pid`), 'utf8')), name);
  const crash = (daemon: string) => void execFileSync(SCRIPT, ['crash', folder, daemon]);
  const reconfigure = (text: string) => {
    // A daemon may still be reading the file for the last reconfigure, and exits if it finds half of one.
    writeFileSync(join(folder, 'next.conf'), text);
    renameSync(join(folder, 'next.conf'), environment.SLURM_CONF);
    return slurm('scontrol', ['reconfigure'], environment);
  };
  await script('up').catch(async (error) => {
    await script('down');
    throw error;
  });
  return {
    folder,
    version: VERSION,
    environment,
    signal,
    crash,
    slurm: (program: string, words: string[]) => slurm(program, words, environment),
    freeze: () => signal('slurmctld', 'SIGSTOP'),
    thaw: () => signal('slurmctld', 'SIGCONT'),
    configure: (line: string) => reconfigure(`${readFileSync(environment.SLURM_CONF, 'utf8')}\n${line}\n`),
    killNode: (node: string) => crash(`slurmd-${node}`),
    restoreNodes: () => script('up'),
    bootNodes: () => script('up', { CLUSTER_BOOT: '1' }),
    /** Whether a client that is still there has a request waiting, unread, at the controller's port. */
    async hasRequestWaiting() {
      const { stdout } = await run('ss', ['-Htn', 'state', 'established', `sport = :${shape.CLUSTER_PORT}`]);
      return /^[1-9]/m.test(stdout);
    },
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
