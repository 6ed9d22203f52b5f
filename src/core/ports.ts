import type { JobId, Ref, SchedulerObject, StopReport } from './objects.js';
import type { Escalation, Fact } from './record/facts.js';
import type { Header, Json } from './record/header.js';
import type { Duration, Instant } from './time.js';

// A call is done when it returns and refused when it throws RefusedError. Any other error means unknown:
// it may have landed, or still may.

export interface CallOptions {
  /** Aborts when the caller gives up on the reply. */
  readonly signal: AbortSignal;
  /** Given wherever the caller has read the job's record. An adapter is free to ignore it. */
  readonly known?: Known;
}

/** What the record knows, for an adapter whose scheduler lets objects be renamed or keeps their ends elsewhere. */
export interface Known {
  readonly cluster: string | undefined;
  readonly work?: Json;
  readonly objects: readonly KnownObject[];
  /** A rule would run the job again if its object went missing, so a Find should rather fail than miss its end. */
  readonly rerunsIfLost: boolean;
  /** The job has an outcome or a cancel, so whatever is left of it is being stopped. */
  readonly isTerminal?: boolean;
  /** To act on the answer, only to show it, or to start a successor: `ceased` may then take minutes. */
  readonly purpose: 'act' | 'show' | 'supersede';
}

export interface KnownObject {
  readonly ref: Ref;
  /** The record's latest sight of it. */
  readonly seen: SchedulerObject | undefined;
  /** The record has not seen it end, and has not given up on it. */
  readonly awaitsEnd: boolean;
}

export interface DeadlineOptions extends CallOptions {
  /** Nothing may be sent after this, retries included. */
  readonly deadline: Instant;
}

export interface StartOptions extends DeadlineOptions {
  /** Reads the job's secret, where the store has `Secrets`. */
  readonly secret?: () => Promise<Json | undefined>;
}

export interface Backend {
  /** The longest that a request can take to land after its deadline, clock skew included. */
  readonly callBound: Duration;
  /** Why this backend cannot promise that only one copy runs. */
  readonly identityWeakened?: string;
  /** Names the cluster. It is recorded with each job, and comes back in `known`. */
  readonly cluster?: string;
  /** For a spec that names none. `private` by default. */
  readonly defaultCheckpoint?: Header['checkpoint'];
  /** Learns which cluster this is, unless that is known. A supervisor asks for no lease before it has. */
  identify?(options: CallOptions): Promise<void>;
  /** Creates at most one object, gated and with its requeue bit clear. May throw `BusyError`. */
  start(header: Header, submission: number, attempt: number, options: StartOptions): Promise<Ref>;
  /** Every object with the job's name, as of one moment between the call and its return. */
  find(job: JobId, options: CallOptions): Promise<readonly SchedulerObject[]>;
  open(job: JobId, ref: Ref, options: CallOptions): Promise<void>;
  /** Done, too, if the object has ended or is gone. */
  stop(job: JobId, ref: Ref, options: CallOptions): Promise<void>;
  stopJob(job: JobId, options: CallOptions): Promise<StopReport>;
  /** Yields whenever the job's objects may have changed. */
  watch?(job: JobId, options: CallOptions): AsyncIterable<unknown>;
}

export interface Holder {
  /** Holds an object that is not running, whatever its gate, and marks it with the instance. */
  hold(job: JobId, ref: Ref, instance: number, options: DeadlineOptions): Promise<void>;
  /** May lift whichever instance is there. */
  release(job: JobId, ref: Ref, instance: number, options: DeadlineOptions): Promise<void>;
}

/** Set the bit, requeue, clear the bit. */
export type RequeuePart = 1 | 2 | 3;

export interface Requeuer {
  requeue(job: JobId, ref: Ref, part: RequeuePart, options: DeadlineOptions): Promise<void>;
  restoreRequeueBit(job: JobId, ref: Ref, options: DeadlineOptions): Promise<void>;
}

export interface CessationSignal {
  /** True only if no process of the object can still run. The object may have been purged. */
  ceased(job: JobId, ref: Ref, options: CallOptions): Promise<boolean>;
}

/** A backend with whichever optional ports it has. */
export type Adapter = Backend & Partial<Holder & Requeuer & CessationSignal>;

export interface Notifier {
  /** Called at least once for each escalation. */
  notify(job: JobId, escalation: Escalation, options: CallOptions): Promise<void>;
}

export type Labels = Readonly<Record<string, string>>;

export interface StoredRecord {
  readonly header: Header;
  /** The facts after the revision asked for. A record's revision is its number of facts. */
  readonly facts: readonly Fact[];
  readonly labels: Labels;
}

export interface Lease {
  readonly holder: string;
  /** Rises whenever the job changes hands. */
  readonly epoch: number;
}

/** Linearizable. A call on a job with no record throws `NotFoundError`. */
export interface Records {
  /** Throws `ConflictError` if the id exists. */
  create(header: Header): Promise<void>;
  read(job: JobId, afterRevision?: number): Promise<StoredRecord>;
  /** Throws `NotOwnerError` if the lease's epoch has ended, else `ConflictError` if the revision has moved. */
  commit(job: JobId, expectedRevision: number, fact: Fact, lease?: Lease): Promise<void>;
  /** Ids in order of creation. */
  list(filter?: { readonly withoutLabel?: string }): Promise<readonly JobId[]>;
  /** Adds to the labels that the record has. */
  setLabels(job: JobId, labels: Labels): Promise<void>;
}

export interface Owner {
  /**
   * Takes or renews the lease, or returns undefined while another holder's has time left.
   * An epoch ends when another holder acquires, or on release; running out alone does not end it.
   */
  acquire(job: JobId, holder: string, duration: Duration): Promise<Lease | undefined>;
  /** Does nothing if the lease's epoch has ended. */
  release(job: JobId, lease: Lease): Promise<void>;
  /** The holder of a lease that has time left. */
  owner(job: JobId): Promise<string | undefined>;
}

/** What a job needs in order to start and nobody may see, such as its submitter's environment. It is no part of the record. */
export interface Secrets {
  /** Undefined for a job that was given none, and once the job is terminal. */
  secretOf(job: JobId): Promise<Json | undefined>;
}

export type Store = Records & Partial<Owner & Secrets>;
