import { DisplacedError, NotFoundError } from '../core/errors.js';
import { type Next, next } from '../core/next/next.js';
import type { JobId } from '../core/objects.js';
import type { Lease, Store } from '../core/ports.js';
import { beginPass, type Pass, type PassExit, type PassSettings, resumePass } from '../core/supervise/pass.js';
import type { Duration } from '../core/time.js';
import { Alarm } from './alarm.js';
import { Driver, type DriverOptions } from './driver.js';
import { runtimeOf } from './environment.js';
import { timingOf } from './timing.js';

export interface SupervisorOptions extends DriverOptions {
  readonly store: Store;
  /** The lease's holder. No two supervisors that run at once may share one; by default it is random. */
  readonly name?: string;
  readonly poll?: Duration;
  readonly lease?: Duration;
  readonly next?: Next;
}

export interface RunOptions {
  readonly signal?: AbortSignal;
}

export class Supervisor {
  private readonly settings: Omit<PassSettings, 'job'>;

  constructor(private readonly options: SupervisorOptions) {
    const { backend, store } = options;
    const { poll, lease } = timingOf(options);
    this.settings = {
      name: options.name ?? runtimeOf(options).uniqueId(),
      poll,
      lease,
      owner: store.acquire !== undefined,
      holder: backend.hold !== undefined,
      requeuer: backend.requeue !== undefined,
      cessation: backend.ceased !== undefined,
      notifier: options.notifier !== undefined,
    };
  }

  /** Waits for the job's lease, then supervises the job until it settles. Throws `DisplacedError` if taken over. */
  async run(job: JobId, { signal }: RunOptions = {}): Promise<void> {
    const driver = new Driver(job, this.options, signal);
    const alarm = new Alarm(driver.runtime, this.options.backend, job, signal);
    let lease: Lease | undefined;
    try {
      // On the wrong cluster, and cut off from that, it would keep the job from a supervisor on the right one.
      while (this.options.backend.identify && !(await driver.identify())) await alarm.sleep(this.settings.poll);
      const exit = await driver.run<PassExit, Pass>(
        beginPass({ ...this.settings, job }),
        (before, result, now) => {
          const pass = resumePass(before, result, now, this.options.next ?? next);
          lease = pass.request.kind === 'exit' ? undefined : pass.lease;
          return pass;
        },
        (duration) => alarm.sleep(duration),
      );
      if (exit === 'displaced') throw new DisplacedError(`another supervisor has taken over job ${job}`);
      if (exit === 'not-found') throw new NotFoundError(`there is no job ${job}`);
    } finally {
      alarm.close();
      // A supervisor that is told to stop hands over at once.
      if (lease) await driver.perform({ kind: 'release-lease', lease }).catch(() => {});
    }
  }

  /** As `run`, but a displaced supervisor stands by for the lease again. */
  async serve(job: JobId, options: RunOptions = {}): Promise<void> {
    for (;;) {
      try {
        return await this.run(job, options);
      } catch (error) {
        if (!(error instanceof DisplacedError)) throw error;
      }
    }
  }
}
