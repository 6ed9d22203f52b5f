import assert from 'node:assert/strict';
import { type JobId, type Ref, type SchedulerObject, shown } from '../../core/objects.js';
import type { Backend, DeadlineOptions } from '../../core/ports.js';
import { headerFor, type Json } from '../../core/record/header.js';
import { CALL_DEADLINE, DAY, type Duration, formatDuration, type Instant, MINUTE, SECOND } from '../../core/time.js';
import { SYSTEM_RUNTIME } from '../../runtime/environment.js';

/** Each case needs one of its own. */
export interface BackendFixture<Port extends Backend = Backend> {
  readonly backend: Port;
  /** An id that no object has had. A case may leave objects of it alive. */
  readonly job: JobId;
  /** Work that completes within seconds; that runs until it is stopped; and that exits with status 3. */
  readonly work: Readonly<Record<WorkKind, Json>>;
  /** Lets this much time pass for the scheduler. A real sleep will do. */
  elapse(duration: Duration): void | Promise<void>;
  /** The backend's clock. The system's by default. */
  now?(): Instant;
  /** Long enough for an object that is free to run to start. */
  readonly startsWithin: Duration;
}

/** What only the cluster's owner can do. */
export interface ClusterFixture {
  /** Submits a waiting object with the job's name, as someone else would. */
  addForeignObject(): void | Promise<void>;
  adminHold(ref: Ref): void | Promise<void>;
  /** Cuts off the running object's node, with its process alive. */
  loseNode(object: SchedulerObject): void | Promise<void>;
  restoreNode(): void | Promise<void>;
  /** Returns once every ended object has been purged. */
  purge(): void | Promise<void>;
}

export interface BackendCase<Fixture = BackendFixture> {
  readonly name: string;
  /** Rejects if the backend breaks the port's contract. */
  run(fixture: Fixture): Promise<void>;
}

type WorkKind = 'short' | 'long' | 'failing';
type Sight = Partial<SchedulerObject>;

const LOOK_EVERY: Duration = SECOND / 4;
const PATIENCE: Duration = 3 * MINUTE;

export function backendCasesOf<Fixture extends BackendFixture>(
  bodies: Record<string, (probe: Probe<Fixture>) => Promise<void>>,
): readonly BackendCase<Fixture>[] {
  return Object.entries(bodies).map(([name, body]) => ({ name, run: (fixture) => body(new Probe(fixture)) }));
}

/** The moves that the cases share. */
export class Probe<Fixture extends BackendFixture> {
  readonly backend: Fixture['backend'];
  readonly job: JobId;

  constructor(readonly fixture: Fixture) {
    this.backend = fixture.backend;
    this.job = fixture.job;
  }

  /** For a call made now. */
  get options(): DeadlineOptions {
    return { signal: new AbortController().signal, deadline: this.now() + CALL_DEADLINE };
  }

  get tooLate(): DeadlineOptions {
    return { ...this.options, deadline: this.now() - SECOND };
  }

  start(kind: WorkKind = 'long', submission = 1, attempt = 1, options = this.options): Promise<Ref> {
    const spec = { id: this.job, work: this.fixture.work[kind], unresolvedAge: DAY };
    return this.backend.start(headerFor(spec, this.backend, this.now()), submission, attempt, options);
  }

  async opened(kind: WorkKind = 'long'): Promise<Ref> {
    const ref = await this.start(kind);
    await this.backend.open(this.job, ref, this.options);
    return ref;
  }

  async running(): Promise<Ref> {
    const ref = await this.opened();
    await this.until(ref, { state: 'running' });
    return ref;
  }

  async stop(ref: Ref): Promise<SchedulerObject> {
    await this.backend.stop(this.job, ref, this.options);
    return this.until(ref, { state: 'ended' });
  }

  find(): Promise<readonly SchedulerObject[]> {
    return this.backend.find(this.job, this.options);
  }

  async shows(ref: Ref, sight: Sight): Promise<void> {
    assert.deepEqual(partOf(shown(await this.find(), ref), sight), sight);
  }

  /** It still shows this after it has had the time to start. */
  async stays(ref: Ref, sight: Sight): Promise<void> {
    await this.fixture.elapse(this.fixture.startsWithin);
    await this.shows(ref, sight);
  }

  until(ref: Ref, sight: Sight): Promise<SchedulerObject> {
    return this.eventually(async () => {
      const object = shown(await this.find(), ref);
      assert.deepEqual(partOf(object, sight), sight);
      assert(object);
      return object;
    });
  }

  async eventually<Value>(check: () => Promise<Value>): Promise<Value> {
    for (const limit = this.now() + PATIENCE; ; await this.fixture.elapse(LOOK_EVERY)) {
      try {
        return await check();
      } catch (error) {
        if (!(error instanceof assert.AssertionError)) throw error;
        if (this.now() >= limit) assert.fail(`still not so after ${formatDuration(PATIENCE)}: ${error.message}`);
      }
    }
  }

  private now(): Instant {
    return this.fixture.now?.() ?? SYSTEM_RUNTIME.now();
  }
}

function partOf(object: SchedulerObject | undefined, sight: Sight): Sight | undefined {
  return object && Object.fromEntries(Object.keys(sight).map((key) => [key, object[key as keyof Sight]]));
}
