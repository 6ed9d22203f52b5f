import pMap from 'p-map';
import { Alarm } from '../drive/alarm.js';
import { REPLY_TIMEOUT } from '../drive/driver.js';
import { RecordReader } from '../drive/reader.js';
import { UnavailableError, UnsupportedError } from '../errors.js';
import type { JobId, SchedulerObject } from '../objects.js';
import type { Backend, Store } from '../ports.js';
import { isTerminal, type Job, type State, type Transition } from '../record/job.js';
import { SETTLED_LABEL } from '../supervise/agenda.js';
import { type RunOptions, SUPERVISOR_DEFAULTS } from '../supervise/supervisor.js';
import type { Duration, Instant } from '../time.js';
import { eventOf, project } from './project.js';
import type { Status, StatusEvent } from './status.js';

export interface ObserverOptions {
  readonly backend: Pick<Backend, 'find' | 'watch'>;
  readonly store?: Store;
  readonly now?: () => Instant;
  /** How often `watch` looks. */
  readonly poll?: Duration;
  readonly replyTimeout?: Duration;
}

export interface Filter {
  /** Empty keeps every state. */
  readonly states?: readonly State[];
  /** True adds settled records. */
  readonly settled?: boolean;
}

/** Finds under way at once in a list: many, so that a backend can answer them from one listing. */
const LIST_CONCURRENCY = 5000;

export class Observer {
  constructor(private readonly options: ObserverOptions) {}

  async get(id: JobId, { signal }: RunOptions = {}): Promise<Status> {
    const { store } = this.options;
    return this.statusOf(store ? await new RecordReader(store).read(id) : id, signal);
  }

  /** Each job costs a Find, and an error from any of them fails the whole list. */
  async list({ states = [], settled = false }: Filter = {}, { signal }: RunOptions = {}): Promise<Status[]> {
    const { store } = this.options;
    if (!store) throw new UnsupportedError('listing jobs needs a store');
    const statuses = await pMap(
      await store.list(settled ? {} : { withoutLabel: SETTLED_LABEL }),
      async (id) => {
        const job = await new RecordReader(store).read(id);
        // A crash can leave a settled record without its label.
        return job.settled && !settled ? [] : [await this.statusOf(job, signal)];
      },
      { concurrency: LIST_CONCURRENCY, signal },
    );
    return statuses.flat().filter(({ state }) => states.length === 0 || states.includes(state));
  }

  /** The job's history and then each new transition, up to the terminal one. With no store it has no end. */
  async *watch(id: JobId, { signal }: RunOptions = {}): AsyncGenerator<StatusEvent> {
    const { backend, store, poll = SUPERVISOR_DEFAULTS.poll } = this.options;
    const alarm = new Alarm(backend, id, signal);
    try {
      const sleep = () => alarm.sleep(poll);
      yield* store ? watchRecord(new RecordReader(store), id, sleep) : this.watchObjects(id, signal, sleep);
    } finally {
      alarm.close();
    }
  }

  private async *watchObjects(
    id: JobId,
    signal: AbortSignal | undefined,
    sleep: () => Promise<void>,
  ): AsyncGenerator<StatusEvent> {
    for (let from: State = 'pending'; ; await sleep()) {
      const { state: to } = await this.statusOf(id, signal);
      if (to !== from) yield { from, to, cause: undefined, submission: 0, level: 'object-only', at: this.now() };
      from = to;
    }
  }

  private async statusOf(job: Job | JobId, signal: AbortSignal | undefined): Promise<Status> {
    const { store } = this.options;
    const id = typeof job === 'string' ? job : job.header.id;
    const objects = await this.find(id, signal);
    const owned = store?.owner && (await store.owner(id)) !== undefined;
    return project(job, objects, { now: this.now(), owned });
  }

  private find(id: JobId, given: AbortSignal | undefined): Promise<readonly SchedulerObject[]> {
    const timeout = AbortSignal.timeout(this.options.replyTimeout ?? REPLY_TIMEOUT);
    const signal = given ? AbortSignal.any([given, timeout]) : timeout;
    return new Promise((resolve, reject) => {
      // An adapter may pay no heed to the signal.
      signal.addEventListener('abort', () =>
        reject(given?.aborted ? given.reason : new UnavailableError(`the scheduler did not answer about job ${id}`)),
      );
      this.options.backend.find(id, { signal }).then(resolve, reject);
    });
  }

  private now(): Instant {
    return (this.options.now ?? Date.now)();
  }
}

async function* watchRecord(reader: RecordReader, id: JobId, sleep: () => Promise<void>): AsyncGenerator<StatusEvent> {
  for (let told: Job['history']; ; await sleep()) {
    const job = await reader.read(id);
    const fresh: Transition[] = [];
    for (let link = job.history; link && link !== told; link = link.rest) fresh.push(link.first);
    told = job.history;
    yield* fresh.reverse().map(eventOf);
    if (isTerminal(job)) return;
  }
}
