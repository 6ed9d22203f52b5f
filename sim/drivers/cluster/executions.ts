import { closeSync, constants, existsSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { SlurmWork } from '../../../src/adapters/slurm/index.js';

/** One run of the job's script, by its own account. */
export interface Execution {
  readonly id: string;
  readonly node: string;
  /** The pipe on which it waits for its exit status. */
  readonly pipe: string;
}

const OUTPUT = 'output';

/** The script outlasts a stop's SIGTERM, so that the story says how long a stop takes. */
const SCRIPT = `#!/bin/sh
trap '' TERM
mkfifo "pipe.$$" && exec 3<>"pipe.$$" || exit 1
echo "began $SLURM_JOB_ID $SLURMD_NODENAME pipe.$$"
read -r status <&3
exit "$status"
`;

/** The job's real processes, known from their output and their pipes and not from Slurm. */
export class Executions {
  constructor(private readonly directory: string) {}

  work(partition: string): SlurmWork {
    const options = [`--partition=${partition}`, `--output=${OUTPUT}`, '--error=errors'];
    return { script: SCRIPT, directory: this.directory, options };
  }

  get all(): Execution[] {
    const file = join(this.directory, OUTPUT);
    const lines = (existsSync(file) ? readFileSync(file, 'utf8') : '').matchAll(/^began (\S+) (\S+) (\S+)\n/gm);
    return [...lines].map(([, id = '', node = '', pipe = '']) => ({ id, node, pipe: join(this.directory, pipe) }));
  }

  get alive(): Execution[] {
    return this.all.filter((execution) => tell(execution, ''));
  }

  end(execution: Execution | undefined, status: number): void {
    if (execution) tell(execution, `${status}\n`);
  }
}

/** False if the process is gone: a pipe that nobody reads cannot be opened. */
function tell({ pipe }: Execution, text: string): boolean {
  try {
    const descriptor = openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK);
    try {
      writeSync(descriptor, text);
    } finally {
      closeSync(descriptor);
    }
    return true;
  } catch (error) {
    if (['ENXIO', 'EPIPE'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}
