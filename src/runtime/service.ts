import { messageOf } from '../core/errors.js';
import type { JobId } from '../core/objects.js';
import { SETTLED_LABEL } from '../core/supervise/agenda.js';
import { type RuntimeEnvironment, runtimeOf, sleep } from './environment.js';
import { tell } from './listener.js';
import type { Progress } from './progress.js';
import { awaitReply } from './reply.js';
import { type RunOptions, Supervisor, type SupervisorOptions } from './supervisor.js';
import { type Timing, timingOf } from './timing.js';

export type ServiceEvent = Readonly<
  | { kind: 'found' | 'settled'; job: JobId }
  | ({ job: JobId } & Progress)
  | { kind: 'set-aside'; job: JobId; reason: string }
  | { kind: 'list-failed'; reason: string }
>;

export interface ServiceOptions extends SupervisorOptions {
  readonly onEvent?: (event: ServiceEvent) => void;
}

export interface ServeOptions extends RunOptions {
  /** Only these jobs, until they have settled. By default, every unsettled job and each new one. */
  readonly jobs?: readonly JobId[];
  /** Return once no job is left. */
  readonly untilSettled?: boolean;
}

/** Supervises many jobs, each by itself, so that one's trouble never holds up another. One run at a time. */
export class Service {
  private readonly supervisor: Supervisor;
  private readonly runtime: RuntimeEnvironment;
  private readonly timing: Timing;
  private readonly running = new Map<JobId, { readonly controller: AbortController; readonly ended: Promise<void> }>();
  /** The jobs whose supervision last ended in an error, with its message. */
  private readonly setAside = new Map<JobId, string>();
  private readonly settledSinceList = new Set<JobId>();
  /** Cuts short the sleep between two lists. */
  private sleep = new AbortController();

  constructor(private readonly options: ServiceOptions) {
    this.supervisor = new Supervisor({
      ...options,
      onProgress: (job, progress) => {
        this.tell({ job, ...progress });
        return options.onProgress?.(job, progress);
      },
    });
    this.runtime = runtimeOf(options);
    this.timing = timingOf(options);
  }

  /**
   * Runs until it is done or its signal aborts, and returns the jobs that it had to set aside. A service with no
   * end tries those again at each poll.
   */
  async run({ jobs, untilSettled = false, signal }: ServeOptions = {}): Promise<JobId[]> {
    const stop = () => {
      this.sleep.abort();
      for (const { controller } of this.running.values()) controller.abort(STOPPED);
    };
    signal?.addEventListener('abort', stop);
    try {
      if (!jobs) await this.takeUpUnsettled(untilSettled, signal);
      else for (const job of jobs) this.takeUp(job, signal);
      await Promise.all([...this.running.values()].map(({ ended }) => ended));
      return [...this.setAside.keys()];
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  private async takeUpUnsettled(untilSettled: boolean, signal: AbortSignal | undefined): Promise<void> {
    for (;;) {
      this.sleep = new AbortController();
      const listed = await this.unsettled(signal);
      if (signal?.aborted) return;
      for (const job of listed ?? []) if (!(untilSettled && this.setAside.has(job))) this.takeUp(job, signal);
      if (untilSettled && listed && this.running.size === 0) return;
      await sleep(this.runtime, this.timing.poll, this.sleep.signal);
    }
  }

  private async unsettled(signal: AbortSignal | undefined): Promise<readonly JobId[] | undefined> {
    this.settledSinceList.clear();
    try {
      const patience = { runtime: this.runtime, replyTimeout: this.timing.replyTimeout, signal };
      const listed = await awaitReply('list', patience, () => this.options.store.list({ withoutLabel: SETTLED_LABEL }));
      return listed.filter((job) => !this.settledSinceList.has(job));
    } catch (error) {
      if (!signal?.aborted) this.tell({ kind: 'list-failed', reason: messageOf(error) });
      return undefined;
    }
  }

  private takeUp(job: JobId, signal: AbortSignal | undefined): void {
    if (this.running.has(job) || signal?.aborted) return;
    if (!this.setAside.has(job)) this.tell({ kind: 'found', job });
    // The listener may have aborted the run.
    if (signal?.aborted) return;
    const controller = new AbortController();
    const ended = this.serve(job, controller.signal).finally(() => {
      this.running.delete(job);
      if (this.running.size === 0 && !this.setAside.has(job)) this.sleep.abort();
    });
    this.running.set(job, { controller, ended });
  }

  private async serve(job: JobId, signal: AbortSignal): Promise<void> {
    try {
      await this.supervisor.serve(job, { signal });
      this.setAside.delete(job);
      this.settledSinceList.add(job);
      this.tell({ kind: 'settled', job });
    } catch (error) {
      const reason = messageOf(error);
      if (error === STOPPED || this.setAside.get(job) === reason) return;
      this.setAside.set(job, reason);
      this.tell({ kind: 'set-aside', job, reason });
    }
  }

  private tell(event: ServiceEvent): void {
    tell('onEvent', this.options.onEvent, event);
  }
}

const STOPPED = Symbol('stopped');
