import type { JobId, Ref, SchedulerObject } from '../../../src/core/objects.js';
import type { Adapter, CallOptions, Store } from '../../../src/core/ports.js';
import type { Json } from '../../../src/core/record/header.js';
import type { Result } from '../../../src/core/requests.js';
import type { Duration, Instant } from '../../../src/core/time.js';
import type { RuntimeEnvironment } from '../../../src/runtime/environment.js';
import type { SchedulerTruth } from '../../judge/truth.js';
import type { ClusterStep, DisturbanceKind } from '../../world/disturbance-types.js';
import type { Site, WorldSettings } from '../../world/settings.js';

// The whole interface between the harness and an adapter under test. The Slurm stack uses nothing else.

/** Makes the ports of one process. It is called for each, and takes no simulated time and meets no fault. */
export type Stack = ((runtime: RuntimeEnvironment, cluster: ClusterHandle) => Ports | Promise<Ports>) & StackTraits;

export interface Ports {
  readonly backend: Adapter;
  /** By default, the SQLite store on a simulated disk. */
  readonly store?: Store;
  /** Called when the process ends, which must then have no timer and no watch left. */
  close?(): unknown;
}

export interface StackTraits {
  /** The ways in which installations differ, each with its values. The first is the default, and a fuzz run draws them. */
  sites?: Readonly<Record<string, readonly Site[string][]>>;
  /** The first words of its messages, at which the fuzzer aims faults. */
  commands?: readonly string[];
  /** What can go wrong with this scheduler alone. Each makes it happen to the job, or returns why it cannot now. */
  mishaps?: Readonly<Record<string, (cluster: Cluster, job: JobId) => string | undefined>>;
  /** What else a Find may say of an object, where this scheduler cannot know the truth. Undefined is to leave it out. */
  alsoTrue?: (
    cluster: Cluster,
    job: JobId,
    truth: SchedulerObject,
    options: CallOptions,
  ) => readonly (SchedulerObject | undefined)[];
  /** The steps that this scheduler has no counterpart for. */
  lacks?: readonly DisturbanceKind[];
  /** What the job runs, in the backend's terms. */
  work?: (cluster: Cluster, job: JobId) => Json;
  /** What the submitter leaves in the default store for the backend's `start` alone. */
  secret?: (cluster: Cluster, job: JobId) => Json | undefined;
  /** The checkpoint that a spec which names none must get. `private` by default. */
  defaultCheckpoint?: 'private' | 'shared';
}

/** The truth of one run, which all of its processes share. */
export interface Cluster {
  /** By the true clock, which starts at 0. */
  readonly now: Instant;
  readonly settings: WorldSettings;
  /** With a value for each of the stack's `sites`. */
  readonly site: Site;
  readonly jobs: readonly JobId[];
  /** That job's objects, zombies and lost nodes. Nodes have the same names for all jobs. */
  schedulerOf(job: JobId): SchedulerTruth;
  /** What `make` gave the first time that this run asked. It is where a scheduler keeps state of its own. */
  once<State>(make: (cluster: Cluster) => State): State;
  /** Calls back at the end of each event that changed the job's scheduler, or of a step, which it is then given. */
  onChange(listener: (job: JobId, step: ClusterStep | undefined) => void): void;
  /** For a mishap. Returns why the step is not possible, if it is not. */
  disturb(job: JobId, step: ClusterStep): string | undefined;
  /** Says that calls may fail for this long from now, through no fault of the adapter. */
  trouble(duration: Duration): void;
  /** Says that the state of nodes is kept from the adapter. It may then miss a loss, and doubt any end for ever. */
  hideNodes(): void;
  /** Fails the run as `scheduler-respected`: the adapter sent what the scheduler does not know, or must not get. */
  complain(message: string): void;
}

/** One process's way to the cluster. */
export interface ClusterHandle extends Cluster {
  /** Only a submitter needs the backend's `callBound`, and a stopper has no store. */
  readonly role: 'supervisor' | 'submitter' | 'operator' | 'observer' | 'stopper';
  /** It was started under `wrong-cluster`, so its messages reach another cluster, which has none of these jobs. */
  readonly isElsewhere: boolean;
  /**
   * Sends a message over the network. `serve` plays the scheduler when it lands, and its value is the reply. If either
   * is lost, the promise never settles.
   */
  send<Reply>(message: Message<Reply>, serve: (landing: Landing) => Reply): Promise<Reply>;
  /** The job's objects after each change, by messages named `watch`, which can be lost, late or spurious. */
  watch(job: JobId, signal: AbortSignal): AsyncIterable<readonly SchedulerObject[]>;
}

export interface Message<Reply> {
  /** For the report. A `fault` names the first as its `command`. */
  readonly words: readonly string[];
  /** The jobs whose objects it lists, or changes. A fault on a port's call takes that call's first such message. */
  readonly lists?: readonly JobId[];
  readonly changes?: readonly JobId[];
  /** For how long its sender would go on trying. That must not outlast the deadline of the call. */
  readonly triesFor?: Duration;
  /** For how long it waits for a scheduler that is out, to land when that is back. By default it is lost. */
  readonly keepsFor?: Duration;
  /** The reply in a few words, for the report. */
  readonly show?: (reply: Reply) => string;
}

export interface Landing {
  /** A fault has the scheduler turn the message down. `apply` then changes nothing, and gives this as its result. */
  readonly refusal: 'refused' | 'busy' | undefined;
  /** The result is `started`, `done`, `refused` or `busy`. */
  apply(job: JobId, change: Change): Result;
}

export type Change = Readonly<
  /** `ref` is what the adapter will call the object. */
  | { kind: 'start'; submission: number; attempt: number; ref: Ref }
  | { kind: 'hold'; ref: Ref; instance: number }
  | { kind: 'open' | 'stop' | 'release' | 'set-requeue-bit' | 'requeue' | 'clear-requeue-bit'; ref: Ref }
>;
