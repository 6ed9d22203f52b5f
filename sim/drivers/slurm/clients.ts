import type { CommandLine, CommandOutput } from '../../../src/adapters/slurm/index.js';
import type { JobId } from '../../../src/core/objects.js';
import { CALL_DEADLINE, type Duration, SECOND } from '../../../src/core/time.js';
import type { RuntimeEnvironment } from '../../../src/runtime/environment.js';
import type { ClusterHandle, Landing } from '../stack/stack.js';
import { type Controller, controllerOf } from './controller.js';
import { SimulatedHost } from './host.js';
import type { Submit } from './inspection.js';
import { inspectSubmit } from './inspection.js';
import { requestFor, type SlurmRequest } from './requests.js';
import { QUEUE_FULL } from './sbatch.js';
import { credentialLifetime, limitsRate, type SlurmSite } from './sites.js';
import { failed, Objection } from './text.js';
import { sampleOf, supervisorsEnvironment } from './works.js';

/** Slurm's `MessageTimeout`. */
const PATIENCE = { usual: 10 * SECOND, short: 3 * SECOND };
const KILLED: CommandOutput = { status: undefined, stdout: '', stderr: '' };
/** The load that the backend promises to keep within. */
const BURST = 8;

export function concurrencyAt({ backend }: SlurmSite): number {
  return backend === 'serial' ? 1 : 8;
}

/** Slurm's commands as one process runs them: each sends its request, waits for the reply, and can be killed. */
export class Clients {
  readonly host: SimulatedHost;
  /** How many of its calls of sacct have had no listing for an answer. */
  unaccounted = 0;
  /** Until then its ports are being made, which can take no time, so no rate limit holds it up. */
  hasBegun = false;
  /** The jobs whose records said, at their latest start, that an earlier submission was given nodes. */
  readonly haveRun = new Set<JobId>();
  private readonly controller: Controller;
  private listing = 0;
  private changing = 0;
  /** When its listings so far would have ended, at one to an interval. */
  private paidUntil = Number.NEGATIVE_INFINITY;
  private knowsSite = false;
  private lastListedAt: Duration = 0;

  constructor(
    private readonly runtime: RuntimeEnvironment,
    private readonly cluster: ClusterHandle,
  ) {
    this.controller = controllerOf(cluster);
    this.host = new SimulatedHost(this.controller);
  }

  readonly run = async (line: CommandLine): Promise<CommandOutput> => {
    const request = this.heeding(() => this.read(line));
    if ('status' in request) return request;
    const [isListing, isChange] = [line.environment.SQUEUE_FORMAT2 !== undefined, request.changes !== undefined];
    this.listing += Number(isListing);
    this.changing += Number(isChange);
    if (isListing) this.lastListedAt = this.runtime.elapsed();
    this.heeding(() => this.inspectPace(line));
    const output = await this.exchange(line, request);
    this.listing -= Number(isListing);
    this.changing -= Number(isChange);
    if (line.program === 'sacct' && output.status !== 0) this.unaccounted++;
    this.knowsSite ||= output.status === 0 && line.arguments[1] === 'config';
    return output;
  };

  private read(line: CommandLine): SlurmRequest {
    const { controller, cluster } = this;
    const request = requestFor(line, { controller, files: this.host.temporary, isElsewhere: cluster.isElsewhere });
    if (request.submit) this.inspect(request.submit);
    return request;
  }

  private inspect(submit: Submit): void {
    const { cluster, controller } = this;
    inspectSubmit(submit, sampleOf(cluster), supervisorsEnvironment(controller.site), this.haveRun.has(submit.job));
  }

  private inspectPace({ arguments: words, timeLimit }: CommandLine): void {
    const { site } = this.controller;
    // A hold that was made since the listing would be lifted.
    if (words[0] === 'release' && this.runtime.elapsed() + timeLimit > this.lastListedAt + CALL_DEADLINE)
      throw new Objection('a gate could be opened over 30 s after the listing that showed it');
    if (this.listing > 1) throw new Objection('a process had two listings under way');
    if (this.changing > concurrencyAt(site)) throw new Objection('a process ran more commands at once than it may');
    if (!words.some((word) => word.startsWith('--name='))) return;
    const [now, interval] = [this.runtime.elapsed(), limitsRate(site) && this.knowsSite ? 4 * SECOND : SECOND];
    this.paidUntil = Math.max(this.paidUntil, now) + interval;
    if (this.paidUntil > now + (BURST + 2) * interval)
      throw new Objection('a process listed jobs more often than it may');
  }

  private exchange(line: CommandLine, request: SlurmRequest): Promise<CommandOutput> {
    const { runtime, cluster, controller } = this;
    const { site } = controller;
    const isLimited = limitsRate(site) && line.program !== 'sacct' && this.hasBegun;
    const killAt = runtime.elapsed() + line.timeLimit;
    return new Promise((resolve) => {
      let isOver = false;
      let stopWaiting = () => {};
      const end = (output: CommandOutput) => {
        isOver = true;
        stopWaiting();
        line.signal.removeEventListener('abort', kill);
        resolve(output);
      };
      let stderr = '';
      const kill = () => end({ ...KILLED, stderr });
      const wait = (duration: Duration, then: () => void) => {
        const left = killAt - runtime.elapsed();
        stopWaiting = runtime.after(Math.min(duration, left), duration < left ? then : kill);
      };
      const hear = (output: CommandOutput) => {
        if (isOver) return;
        if (!output.stderr.startsWith(QUEUE_FULL)) return end(output);
        stderr = output.stderr;
        line.onStderr(stderr);
        if (!isOver) cluster.complain('sbatch was left to try again by itself');
      };
      const send = () => {
        // Its time limit holds while its caller is paused.
        if (runtime.elapsed() >= killAt) return kill();
        // A client that is over the limit sleeps without a word.
        if (isLimited && !controller.admits(2)) {
          cluster.trouble(line.timeLimit);
          return wait(SECOND, send);
        }
        wait(PATIENCE[site.patience], () => end(request.onTimeout));
        const { lists, changes } = request;
        const keepsFor = site.outage === 'frozen' ? credentialLifetime(cluster.settings) : undefined;
        const words = [line.program, ...line.arguments];
        const message = { words, lists, changes, keepsFor, triesFor: killAt - runtime.elapsed(), show };
        void cluster.send(message, (landing) => this.serve(line, request, landing)).then(hear);
      };
      line.signal.addEventListener('abort', kill);
      send();
    });
  }

  private serve(line: CommandLine, request: SlurmRequest, landing: Landing): CommandOutput {
    const { accountingDownUntil, backlog } = this.controller;
    const outageLeft = Math.max(accountingDownUntil, backlog.until) - this.cluster.now;
    if (line.program === 'sacct' && outageLeft > 0) this.cluster.trouble(outageLeft);
    if (line.program === 'sacct' && landing.refusal) this.unaccounted++;
    return this.heeding(() => request.serve(landing));
  }

  private heeding<Value>(work: () => Value): Value | CommandOutput {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Objection)) throw error;
      this.cluster.complain(error.message);
      return failed(error.message);
    }
  }
}

function show({ status, stdout, stderr }: CommandOutput): string {
  const lines = (status === 0 ? stdout : stderr).split('\n').filter(Boolean);
  if (status !== 0) return lines.at(-1) ?? stdout.trim();
  return lines.length === 1 && stdout.length < 40
    ? stdout.trim()
    : `${lines.length} line${lines.length === 1 ? '' : 's'}`;
}
