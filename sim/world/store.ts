import { acquired, type Ownership, obstacleToCommit, released, UNOWNED } from '../../src/core/lease.js';
import type { Labels } from '../../src/core/ports.js';
import { type Chain, chainOf } from '../../src/core/record/collections.js';
import type { Fact } from '../../src/core/record/facts.js';
import { fold, foldRecord } from '../../src/core/record/fold.js';
import type { Header } from '../../src/core/record/header.js';
import type { Job } from '../../src/core/record/job.js';
import { newJob } from '../../src/core/record/job.js';
import { DONE, HELD_BY_ANOTHER, type Result, type StoreRequest } from '../../src/core/requests.js';
import type { Instant } from '../../src/core/time.js';

const CONFLICT: Result = { kind: 'conflict', reason: 'the revision has moved' };
const EXISTS: Result = { kind: 'conflict', reason: 'the job exists' };
const NOT_OWNER: Result = { kind: 'not-owner', reason: "the lease's epoch has ended" };
const NOT_FOUND: Result = { kind: 'not-found', reason: 'there is no such job' };
const NO_LABELS: Labels = {};

/** One job's record. It keeps the fold, so that a read is a pointer and a copy is shallow. */
export class SimulatedStore {
  /** Newest first. */
  log: Chain<Fact> = undefined;
  ownership: Ownership = UNOWNED;
  labels = NO_LABELS;
  /** The job that supersedes this one. It is never run. */
  successor: Job | undefined = undefined;

  /** Until it has, `job` is only the spec that a story will submit. */
  hasRecord = true;

  constructor(public job: Job) {}

  static of(header: Header): SimulatedStore {
    return new SimulatedStore(newJob(header));
  }

  get facts(): Fact[] {
    return this.factsBetween(0, this.job.revision);
  }

  factsBetween(afterRevision: number, upToRevision: number): Fact[] {
    const facts: Fact[] = [];
    for (let link = this.log, revision = this.job.revision; link && revision > afterRevision; link = link.rest) {
      if (revision-- <= upToRevision) facts.push(link.first);
    }
    return facts.reverse();
  }

  land(request: StoreRequest, now: Instant): Result {
    if (!this.hasRecord) return request.kind === 'create' ? this.createFirst(request.header) : NOT_FOUND;
    switch (request.kind) {
      case 'read': {
        const job = request.job === this.job.header.id ? this.job : this.successor;
        return job ? { kind: 'record', job } : NOT_FOUND;
      }
      case 'commit': {
        const obstacle = obstacleToCommit(this.ownership, request.lease, this.job.revision, request.revision);
        if (obstacle) return obstacle === 'conflict' ? CONFLICT : NOT_OWNER;
        this.job = fold(this.job, request.fact);
        this.log = { first: request.fact, rest: this.log };
        return DONE;
      }
      case 'acquire': {
        const lease = acquired(this.ownership, request.holder, request.duration, now);
        if (!lease) return HELD_BY_ANOTHER;
        this.ownership = lease;
        return { kind: 'leased', lease };
      }
      case 'release-lease':
        this.ownership = released(this.ownership, request.lease);
        return DONE;
      case 'set-labels':
        this.labels = this.labels === NO_LABELS ? request.labels : { ...this.labels, ...request.labels };
        return DONE;
      case 'create':
        if (this.successor || request.header.id === this.job.header.id) return EXISTS;
        this.successor = newJob(request.header);
        return DONE;
    }
  }

  private createFirst(header: Header): Result {
    this.job = newJob(header);
    this.hasRecord = true;
    return DONE;
  }

  forget(count: number): void {
    const kept = this.factsBetween(0, this.job.revision - count);
    this.log = chainOf(kept.toReversed());
    this.job = foldRecord(this.job.header, kept);
  }

  copy(): SimulatedStore {
    const copy = new SimulatedStore(this.job);
    copy.log = this.log;
    copy.ownership = this.ownership;
    copy.labels = this.labels;
    copy.hasRecord = this.hasRecord;
    copy.successor = this.successor;
    return copy;
  }
}
