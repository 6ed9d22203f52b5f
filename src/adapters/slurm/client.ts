import pLimit, { type LimitFunction } from 'p-limit';
import { UnavailableError } from '../../core/errors.js';
import { type Duration, type Instant, SECOND } from '../../core/time.js';
import type { RuntimeEnvironment } from '../../runtime/environment.js';
import { type CommandOutput, NotSentError, type Program, type RunCommand } from './commands.js';
import { clientEnvironment, type Environment } from './environment.js';
import type { Host } from './host.js';

export { NotSentError };

/** For a call with no deadline. Slurm's clients give up sooner by default. */
const LONGEST_CALL: Duration = 30 * SECOND;
/** Half of the reply timeout, so that the caller hears that nothing was sent. */
const LONGEST_QUEUEING: Duration = 5 * SECOND;

export interface Command {
  readonly program: Program;
  readonly arguments: readonly string[];
  readonly signal?: AbortSignal;
  readonly deadline?: Instant;
  readonly input?: string;
  readonly directory?: string;
  readonly environment?: Environment;
  /** The client is killed as soon as its standard error matches. */
  readonly killOn?: RegExp;
}

export interface Output extends CommandOutput {
  readonly took: Duration;
}

/** Queues Slurm's commands, and keeps their deadlines. */
export class Client {
  readonly environment: Environment;
  private readonly limit: LimitFunction;

  constructor(
    private readonly runCommand: RunCommand,
    readonly host: Host,
    readonly runtime: RuntimeEnvironment,
    environment: Environment,
    concurrency: number,
  ) {
    this.environment = clientEnvironment(environment);
    this.limit = pLimit(concurrency);
  }

  /** As `run`, once fewer than the allowed number of such commands are under way. */
  queue(command: Command): Promise<Output> {
    return new Promise((resolve, reject) => {
      let late = false;
      const cancel = this.runtime.after(LONGEST_QUEUEING, () => {
        late = true;
        reject(new NotSentError(`${command.program} was not run: too many calls to Slurm are waiting`));
      });
      void this.limit(async () => {
        cancel();
        if (!late) await this.run(command).then(resolve, reject);
      });
    });
  }

  async run(command: Command): Promise<Output> {
    const { program, signal, deadline, killOn, directory, input, environment = this.environment } = command;
    const began = this.runtime.elapsed();
    const timeLimit = deadline === undefined ? LONGEST_CALL : deadline - this.runtime.now();
    if (timeLimit <= 0 || signal?.aborted) throw new NotSentError(`${program} was not run: its time was up`);
    const killer = new AbortController();
    const kill = () => killer.abort();
    signal?.addEventListener('abort', kill);
    try {
      const output = await this.runCommand({
        program,
        arguments: command.arguments,
        environment,
        directory,
        input,
        timeLimit,
        signal: killer.signal,
        onStderr: (text) => killOn?.test(text) && kill(),
      });
      return { ...output, took: this.runtime.elapsed() - began };
    } finally {
      signal?.removeEventListener('abort', kill);
    }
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
