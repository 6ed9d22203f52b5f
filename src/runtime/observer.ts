import { setMaxListeners } from 'node:events';
import pMap from 'p-map';
import { UnsupportedError, WrongClusterError } from '../core/errors.js';
import type { JobId } from '../core/objects.js';
import type { Backend, CallOptions, Store } from '../core/ports.js';
import { isTerminal, type Job, type State, type Transition } from '../core/record/job.js';
import { eventOf, project } from '../core/status/project.js';
import type { Status, StatusEvent } from '../core/status/status.js';
import { SETTLED_LABEL } from '../core/supervise/agenda.js';
import type { Duration } from '../core/time.js';
import { Alarm } from './alarm.js';
import { type RuntimeEnvironment, type RuntimeOptions, runtimeOf } from './environment.js';
import { knownOf } from './known.js';
import { RecordReader } from './reader.js';
import { awaitReply } from './reply.js';
import type { RunOptions } from './supervisor.js';
import { type Timing, timingOf } from './timing.js';

export interface ObserverOptions extends RuntimeOptions {
  readonly backend: Pick<Backend, 'find' | 'watch'>;
  readonly store?: Store;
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
  private readonly runtime: RuntimeEnvironment;
  private readonly timing: Timing;

  constructor(private readonly options: ObserverOptions) {
    this.runtime = runtimeOf(options);
    this.timing = timingOf(options);
  }

  async get(id: JobId, { signal }: RunOptions = {}): Promise<Status> {
    const { store } = this.options;
    return this.statusOf(store ? await this.read(new RecordReader(store), id, signal) : id, signal);
  }

  /** Each job costs a Find, and an error from any of them fails the whole list. */
  async list({ states = [], settled = false }: Filter = {}, options: RunOptions = {}): Promise<Status[]> {
    const { store } = this.options;
    if (!store) throw new UnsupportedError('listing jobs needs a store');
    // Every call under way listens, and Node warns of more than ten listeners on a signal.
    const signal = options.signal && AbortSignal.any([options.signal]);
    if (signal) setMaxListeners(0, signal);
    const statuses = await pMap(
      await this.ask('list', signal, () => store.list(settled ? {} : { withoutLabel: SETTLED_LABEL })),
      async (id) => {
        const job = await this.read(new RecordReader(store), id, signal);
        // A crash can leave a settled record without its label.
        return job.settled && !settled ? [] : [await this.statusOf(job, signal)];
      },
      { concurrency: LIST_CONCURRENCY, signal },
    );
    return statuses.flat().filter(({ state }) => states.length === 0 || states.includes(state));
  }

  /** The job's history and then each new transition, up to the terminal one. With no store it has no end. */
  async *watch(id: JobId, { signal }: RunOptions = {}): AsyncGenerator<StatusEvent> {
    const { backend, store } = this.options;
    const alarm = new Alarm(this.runtime, backend, id, signal);
    try {
      const sleep = () => alarm.sleep(this.timing.poll);
      const reader = store && new RecordReader(store);
      yield* reader ? watchRecord(() => this.read(reader, id, signal), sleep) : this.watchObjects(id, signal, sleep);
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
      if (to !== from)
        yield { from, to, cause: undefined, submission: 0, level: 'object-only', at: this.runtime.now() };
      from = to;
    }
  }

  private async statusOf(job: Job | JobId, signal: AbortSignal | undefined): Promise<Status> {
    const { backend, store } = this.options;
    const id = typeof job === 'string' ? job : job.header.id;
    const known = typeof job === 'string' ? undefined : knownOf(job, 'show');
    const found = await this.ask('find', signal, (options) =>
      backend.find(id, Object.assign(options, { known })),
    ).catch((error: unknown) => {
      if (error instanceof WrongClusterError) return error;
      throw error;
    });
    const owned = store?.owner && (await this.ask('owner', signal, () => store.owner?.(id))) !== undefined;
    const circumstances = { now: this.runtime.now(), owned };
    if (!(found instanceof WrongClusterError)) return project(job, found, circumstances);
    const status = project(job, known?.objects.flatMap(({ seen }) => seen ?? []) ?? [], circumstances);
    return {
      ...status,
      reason: [status.reason, `shown as last recorded: ${found.message}`].filter(Boolean).join('; '),
    };
  }

  private read(reader: RecordReader, id: JobId, signal: AbortSignal | undefined): Promise<Job> {
    return this.ask('read', signal, () => reader.read(id));
  }

  private ask<Value>(
    what: string,
    signal: AbortSignal | undefined,
    call: (options: CallOptions) => Value | Promise<Value>,
  ): Promise<Value> {
    return awaitReply(what, { runtime: this.runtime, replyTimeout: this.timing.replyTimeout, signal }, call);
  }
}

async function* watchRecord(read: () => Promise<Job>, sleep: () => Promise<void>): AsyncGenerator<StatusEvent> {
  for (let told: Job['history']; ; await sleep()) {
    const job = await read();
    const fresh: Transition[] = [];
    for (let link = job.history; link && link !== told; link = link.rest) fresh.push(link.first);
    told = job.history;
    yield* fresh.reverse().map(eventOf);
    if (isTerminal(job)) return;
  }
}
