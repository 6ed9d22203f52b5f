import { spawn } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { DispatchError, UnavailableError } from '../../core/errors.js';
import { type Duration, SECOND } from '../../core/time.js';
import type { Environment } from './environment.js';

const REQUIRED = ['sbatch', 'squeue', 'scontrol', 'scancel'] as const;
export type Program = (typeof REQUIRED)[number] | 'sacct';

export interface CommandLine {
  readonly program: Program;
  readonly arguments: readonly string[];
  /** All of the command's variables. */
  readonly environment: Environment;
  readonly directory: string | undefined;
  readonly input: string | undefined;
  /** The command is killed after this long, even if its caller is paused or dead by then. */
  readonly timeLimit: Duration;
  /** The command is killed when this aborts. */
  readonly signal: AbortSignal;
  /** Hears the standard error so far, whenever it grows. */
  onStderr(text: string): void;
}

export interface CommandOutput {
  /** Undefined if the command was killed. */
  readonly status: number | undefined;
  readonly stdout: string;
  readonly stderr: string;
}

/** The backend's only way to Slurm. It throws `NotSentError` if the command was never started. */
export type RunCommand = (line: CommandLine) => Promise<CommandOutput>;

export class NotSentError extends UnavailableError {}

/** Runs the programs on that PATH, with no shell. Throws if one that every site needs is missing. */
export function processRunner(path: string): RunCommand {
  const files = new Map<Program, string>(REQUIRED.map((program) => [program, locate(program, path)]));
  const timeout = locate('timeout', path);
  return async (line) => runProcess(timeout, files.get(line.program) ?? locate(line.program, path), line);
}

function runProcess(timeout: string, file: string, line: CommandLine): Promise<CommandOutput> {
  const { program, signal } = line;
  // `timeout` keeps the deadline even if this process is paused or killed: a client left alone goes on retrying.
  const child = spawn(timeout, ['-s', 'KILL', String(line.timeLimit / SECOND), file, ...line.arguments], {
    cwd: line.directory,
    env: line.environment,
    detached: true,
  });
  const kill = () => killGroup(child.pid);
  return new Promise<CommandOutput>((resolve, reject) => {
    let stdout = '';
    let stderr = '';
    child.on('error', (error) => reject(new NotSentError(`${program} was not run: ${error.message}`)));
    if (child.pid === undefined) return;
    child.stdout.setEncoding('utf8').on('data', (text) => {
      stdout += text;
    });
    child.stderr.setEncoding('utf8').on('data', (text) => {
      stderr += text;
      line.onStderr(stderr);
    });
    // A client that exits without reading its input says why in its own words.
    child.stdin.on('error', () => {}).end(line.input);
    child.on('close', (status) => resolve({ status: status ?? undefined, stdout, stderr }));
    signal.addEventListener('abort', kill);
  }).finally(() => signal.removeEventListener('abort', kill));
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has exited already.
  }
}

function locate(program: Program | 'timeout', path: string): string {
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
