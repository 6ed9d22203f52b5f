import { spawn } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { DispatchError, UnavailableError } from '../../errors.js';
import { type Duration, type Instant, SECOND } from '../../time.js';
import { clientEnvironment, type Environment } from './environment.js';

const PROGRAMS = ['sbatch', 'squeue', 'scontrol', 'scancel', 'timeout'] as const;
type Program = (typeof PROGRAMS)[number];

/** For a call with no deadline. Slurm's clients give up sooner by default. */
const LONGEST_CALL: Duration = 30 * SECOND;
/** Half of the reply timeout, so that the caller hears that nothing was sent. */
const LONGEST_QUEUEING: Duration = 5 * SECOND;

export interface Command {
  readonly program: Exclude<Program, 'timeout'>;
  readonly arguments: readonly string[];
  readonly signal?: AbortSignal;
  readonly deadline?: Instant;
  readonly input?: string;
  readonly directory?: string;
  readonly environment?: Environment;
  /** The client is killed as soon as its standard error matches. */
  readonly killOn?: RegExp;
}

export interface Output {
  /** Undefined if the client was killed. */
  readonly status: number | undefined;
  readonly stdout: string;
  readonly stderr: string;
  readonly took: Duration;
}

/** The client was never started. */
export class NotSentError extends UnavailableError {}

/** Runs Slurm's commands, with argument arrays and no shell. */
export class Client {
  readonly environment: Environment;
  private readonly paths: Readonly<Record<Program, string>>;
  private readonly limit: LimitFunction;

  constructor(
    environment: Environment,
    concurrency: number,
    private readonly now: () => Instant,
  ) {
    this.environment = clientEnvironment(environment);
    const paths = PROGRAMS.map((program) => [program, locate(program, environment.PATH ?? '')]);
    this.paths = Object.fromEntries(paths);
    this.limit = pLimit(concurrency);
  }

  /** As `run`, once fewer than the allowed number of such commands are under way. */
  queue(command: Command): Promise<Output> {
    return new Promise((resolve, reject) => {
      let late = false;
      const timer = setTimeout(() => {
        late = true;
        reject(new NotSentError(`${command.program} was not run: too many calls to Slurm are waiting`));
      }, LONGEST_QUEUEING);
      void this.limit(async () => {
        clearTimeout(timer);
        if (!late) await this.run(command).then(resolve, reject);
      });
    });
  }

  async run(command: Command): Promise<Output> {
    const { program, signal, deadline, killOn } = command;
    const began = performance.now();
    const left = deadline === undefined ? LONGEST_CALL : deadline - this.now();
    if (left <= 0 || signal?.aborted) throw new NotSentError(`${program} was not run: its time was up`);
    // `timeout` keeps the deadline even if this process is paused or killed: a client left alone goes on retrying.
    const limit = ['-s', 'KILL', String(left / SECOND), this.paths[program]];
    const child = spawn(this.paths.timeout, [...limit, ...command.arguments], {
      cwd: command.directory,
      env: command.environment ?? this.environment,
      detached: true,
    });
    const kill = () => killGroup(child.pid);
    return new Promise<Output>((resolve, reject) => {
      let stdout = '';
      let stderr = '';
      child.on('error', (error) => reject(new NotSentError(`${program} was not run: ${error.message}`)));
      if (child.pid === undefined) return;
      child.stdout.setEncoding('utf8').on('data', (text) => {
        stdout += text;
      });
      child.stderr.setEncoding('utf8').on('data', (text) => {
        stderr += text;
        if (killOn?.test(stderr)) kill();
      });
      // A client that exits without reading its input says why in its own words.
      child.stdin.on('error', () => {}).end(command.input);
      child.on('close', (status) => {
        resolve({ status: status ?? undefined, stdout, stderr, took: performance.now() - began });
      });
      signal?.addEventListener('abort', kill);
    }).finally(() => signal?.removeEventListener('abort', kill));
  }
}

/** What a failed client said, on one line. */
export function complaintOf(program: string, { status, stderr }: Output): string {
  const said = stderr.trim().split('\n').join('; ');
  if (status === undefined) return `${program} was killed before it had an answer${said && `: ${said}`}`;
  if (!said) return `${program} exited with status ${status}`;
  return `${program}: ${said.replace(new RegExp(`^(/\\S*/)?${program}: `), '')}`;
}

export function stdoutOf(program: string, output: Output): string {
  if (output.status !== 0) throw new UnavailableError(complaintOf(program, output));
  return output.stdout;
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has exited already.
  }
}

function locate(program: Program, path: string): string {
  const found = path
    .split(delimiter)
    .filter((folder) => folder !== '')
    .map((folder) => resolve(folder, program))
    .find(isExecutable);
  if (found) return found;
  const origin = program === 'timeout' ? 'coreutils' : "Slurm's client commands";
  throw new DispatchError(`${program} is not on the PATH: install ${origin}, or add their folder to the PATH`);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
