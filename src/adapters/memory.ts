import { ConflictError, NotFoundError } from '../core/errors.js';
import { acquired, admitCommit, type Ownership, ownerAt, released, UNOWNED } from '../core/lease.js';
import type { JobId } from '../core/objects.js';
import type { Labels, Lease, Owner, Records, StoredRecord } from '../core/ports.js';
import type { Fact } from '../core/record/facts.js';
import type { Header } from '../core/record/header.js';
import type { Duration } from '../core/time.js';
import { type RuntimeEnvironment, type RuntimeOptions, runtimeOf } from '../runtime/environment.js';

interface Entry {
  readonly header: Header;
  readonly facts: Fact[];
  labels: Labels;
  ownership: Ownership;
}

/** The embedded store. Its records last as long as the process. */
export class MemoryStore implements Records, Owner {
  private readonly entries = new Map<JobId, Entry>();
  private readonly runtime: RuntimeEnvironment;

  constructor(options: RuntimeOptions = {}) {
    this.runtime = runtimeOf(options);
  }

  async create(header: Header): Promise<void> {
    if (this.entries.has(header.id)) throw new ConflictError(`job ${header.id} exists`);
    // The header holds the caller's own `work`, which the caller may go on to change.
    this.entries.set(header.id, { header: structuredClone(header), facts: [], labels: {}, ownership: UNOWNED });
  }

  async read(job: JobId, afterRevision = 0): Promise<StoredRecord> {
    const { header, facts, labels } = this.entry(job);
    return { header, facts: facts.slice(afterRevision), labels };
  }

  async commit(job: JobId, expectedRevision: number, fact: Fact, lease?: Lease): Promise<void> {
    const { facts, ownership } = this.entry(job);
    admitCommit(ownership, lease, facts.length, expectedRevision);
    facts.push(fact);
  }

  async list({ withoutLabel }: { readonly withoutLabel?: string } = {}): Promise<JobId[]> {
    return [...this.entries]
      .filter(([, { labels }]) => withoutLabel === undefined || !Object.hasOwn(labels, withoutLabel))
      .map(([id]) => id);
  }

  async setLabels(job: JobId, labels: Labels): Promise<void> {
    const entry = this.entry(job);
    entry.labels = { ...entry.labels, ...labels };
  }

  async acquire(job: JobId, holder: string, duration: Duration): Promise<Lease | undefined> {
    const entry = this.entry(job);
    const ownership = acquired(entry.ownership, holder, duration, this.runtime.now());
    if (!ownership) return undefined;
    entry.ownership = ownership;
    return { holder, epoch: ownership.epoch };
  }

  async release(job: JobId, lease: Lease): Promise<void> {
    const entry = this.entry(job);
    entry.ownership = released(entry.ownership, lease);
  }

  async owner(job: JobId): Promise<string | undefined> {
    return ownerAt(this.entry(job).ownership, this.runtime.now());
  }

  private entry(job: JobId): Entry {
    const entry = this.entries.get(job);
    if (!entry) throw new NotFoundError(`there is no job ${job}`);
    return entry;
  }
}
