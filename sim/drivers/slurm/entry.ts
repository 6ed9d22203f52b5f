import type { EndCause, JobId } from '../../../src/core/objects.js';
import type { Instant } from '../../../src/core/time.js';
import type { TrueObject } from '../../world/true-object.js';

/** What sbatch was told of a job. */
export interface Submitted {
  readonly user: number;
  readonly name: string;
  readonly comment: string;
  /** The script's path, and its arguments. */
  readonly command: readonly string[];
  readonly line: string;
  readonly directory: string;
  readonly output: string | undefined;
  readonly error: string | undefined;
}

/** One execution, by sacct's fields. */
export type Account = Readonly<Record<string, string | number>>;

/** The part of an object's truth that Slurm's text shows. */
export type Truth = Pick<
  TrueObject,
  | 'state'
  | 'gateOpen'
  | 'holdInstance'
  | 'adminHold'
  | 'blocked'
  | 'restarts'
  | 'restartsAsked'
  | 'asksForRestart'
  | 'requeueBit'
  | 'fate'
  | 'exitCode'
  | 'unproven'
  | 'nodes'
  | 'nodeLostAt'
  | 'lostIndex'
  | 'lossNoticed'
  | 'isEnding'
>;

/** A job that is no object of the world's, and never changes. */
export const FINISHED: Readonly<Truth> = {
  ...{ state: 'ended', gateOpen: true, holdInstance: undefined, adminHold: false, blocked: false, restarts: 0 },
  ...{ restartsAsked: 0, asksForRestart: 0, requeueBit: false, fate: 'completed', exitCode: 0, unproven: false },
  ...{ nodes: [], nodeLostAt: undefined, lostIndex: 0, lossNoticed: false, isEnding: true },
};

/** A job as the controller keeps it: the world's truth, and what only Slurm has. */
export class Entry {
  name: string;
  comment: string;
  submitAt: Instant;
  eligibleAt: Instant | undefined;
  startAt: Instant | undefined;
  endAt: Instant | undefined;
  /** The script's node has said how its execution ended. */
  isExitReported = false;
  /** An end that Slurm shows as another. */
  disguise: 'prolog-failed' | 'requeue-refused' | undefined;
  /** It was cancelled while it stopped for a requeue, of which accounting is never told. */
  isUnaccounted = false;
  lacksSecret = false;
  /** The end of its error file. */
  log = '';
  /** The executions that were requeued, which only accounting keeps. */
  readonly earlier: { readonly nodes: readonly string[]; readonly startAt: Instant; readonly endAt: Instant }[] = [];
  /** The script's node is lost, or was when the job ended. */
  private isCutOff = false;
  private hasZombie = false;
  private before: Pick<Truth, 'state' | 'nodes' | 'restarts' | 'holdInstance'>;

  constructor(
    readonly id: number,
    /** Undefined for a job that is none of the world's. */
    readonly job: JobId | undefined,
    readonly ref: string,
    readonly submitted: Submitted,
    readonly truth: Readonly<Truth>,
    now: Instant,
  ) {
    this.name = submitted.name;
    this.comment = submitted.comment;
    this.submitAt = now;
    this.before = { state: 'gated', nodes: [], restarts: 0, holdInstance: undefined };
    this.follow(now);
  }

  get cause(): EndCause | undefined {
    return this.truth.state === 'ended' ? (this.truth.fate as EndCause) : undefined;
  }

  get isExecuting(): boolean {
    return this.truth.state === 'running' || this.truth.state === 'stopping';
  }

  /** Call after each change of the truth. */
  follow(now: Instant): void {
    const { before, truth } = this;
    const { state, nodes, restarts, holdInstance } = truth;
    const isWaiting = state === 'gated' || state === 'queued';
    if (restarts > before.restarts && this.startAt !== undefined) {
      this.earlier.push({ nodes: before.nodes, startAt: this.startAt, endAt: now });
      this.submitAt = now;
    }
    if (isWaiting) {
      this.startAt = this.endAt = this.disguise = undefined;
      this.isExitReported = false;
    }
    if (state === 'queued' || (isWaiting && (restarts > 0 || holdInstance !== before.holdInstance))) {
      this.eligibleAt ??= now;
    }
    if (!isWaiting) this.startAt ??= now;
    if (state === 'stopping' || state === 'ended') this.endAt ??= now;
    if (state === 'stopping' || (state === 'ended' && before.state === 'running')) this.logStop();
    if (state === 'ended' && before.state !== 'ended') {
      this.isExitReported = nodes.length > 0 && !this.isCutOff && this.disguise !== 'prolog-failed';
    }
    if (state !== 'ended') this.isCutOff = truth.nodeLostAt !== undefined && truth.lostIndex === 0;
    this.before = { state, nodes, restarts, holdInstance };
  }

  /** A node that is back may report the exit of what it had to kill. Call after each change of the truth. */
  followZombie(isAlive: boolean, isReported: boolean): void {
    if (this.hasZombie && !isAlive && isReported && this.cause !== undefined) this.isExitReported = true;
    this.hasZombie = isAlive;
  }

  /** A node that hears of a stop says so in the job's output. */
  private logStop(): void {
    const { fate, nodes, nodeLostAt, lostIndex, unproven } = this.truth;
    const hasHeard = !unproven && (nodeLostAt === undefined || lostIndex > 0);
    if (!hasHeard || (fate !== 'killed' && fate !== 'requeue')) return;
    const why = fate === 'requeue' ? 'DUE TO JOB REQUEUE ' : '';
    const line = `slurmstepd: error: *** JOB ${this.id} ON ${nodes[0]} CANCELLED AT 1970-01-01T00:00:00 ${why}***\n`;
    if (!this.log.endsWith(line)) this.log += line;
  }
}
