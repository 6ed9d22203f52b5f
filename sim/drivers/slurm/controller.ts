import type { JobId } from '../../../src/core/objects.js';
import { type Instant, SECOND } from '../../../src/core/time.js';
import type { ClusterStep } from '../../world/disturbance-types.js';
import type { Cluster } from '../stack/stack.js';
import type { Account } from './entry.js';
import { Entry, FINISHED, type Submitted, type Truth } from './entry.js';
import { Nodes } from './nodes.js';
import { FORERUNNER, type SlurmSite, STRANGER, siteOf, USER } from './sites.js';

/** Slurm's defaults under `rl_enable`: a user's bucket of requests, and how many come back in a second. */
const BUCKET = 30;
const REFILL = 2;
const FORGERY = `x|\n1|${USER.id}|RUNNING|None|0|0|1|n1|\x1f\x1e`;

/** What Slurm knows beyond the world's truth, which it follows. One run has one. */
export class Controller {
  readonly site: SlurmSite;
  readonly nodes: Nodes;
  /** In order of submission. */
  entries: Entry[] = [];
  /** All that accounting has, which outlasts the purge. */
  accounts: Entry[] = [];
  accountingDownUntil: Instant = 0;
  /** Until then, accounting has only what it had when it fell behind, but for the jobs that had ended by that time. */
  backlog: { readonly until: Instant; readonly accounts: ReadonlyMap<Entry, readonly Account[] | 'ended'> } = {
    until: 0,
    accounts: new Map(),
  };
  /** The commands that it has turned down. */
  refusals = 0;
  private lastId = 100;
  private bucket = { tokens: BUCKET, second: 0 };

  constructor(readonly cluster: Cluster) {
    this.site = siteOf(cluster);
    this.nodes = new Nodes(cluster);
    if (this.site.strangers) this.addBystander(this.nextId(), STRANGER, 'bystander', FORGERY);
    if (this.site.script === 'depends') this.addBystander(FORERUNNER, USER.id, 'prepare');
    cluster.onChange((_, step) => this.follow(step));
    this.follow(undefined);
  }

  nextId(): number {
    return ++this.lastId;
  }

  withId(id: string): Entry | undefined {
    return this.entries.find((entry) => `${entry.id}` === id);
  }

  add(id: number, job: JobId | undefined, ref: string, submitted: Submitted, truth: Readonly<Truth>): Entry {
    const entry = new Entry(id, job, ref, submitted, truth, this.cluster.now);
    this.entries.push(entry);
    this.accounts.push(entry);
    return entry;
  }

  /** Whether the user's rate limit lets these requests through now. */
  admits(requests: number): boolean {
    const second = Math.floor(this.cluster.now / SECOND);
    const tokens = Math.min(BUCKET, this.bucket.tokens + REFILL * (second - this.bucket.second));
    this.bucket = { tokens: tokens >= requests ? tokens - requests : tokens, second };
    return tokens >= requests;
  }

  /** Call after each change of the truth. */
  follow(step: ClusterStep | undefined): void {
    const { cluster } = this;
    for (const entry of this.entries) {
      if (entry.job === undefined) continue;
      const { objects, zombies, unreachable } = cluster.schedulerOf(entry.job);
      if (!objects.some((object) => object === entry.truth)) {
        this.forget(entry, step);
        continue;
      }
      const isIts = ({ ref }: { ref: string }) => ref === entry.ref;
      entry.follow(cluster.now);
      const isReported = this.site.loss === 'daemon' && !unreachable.some(isIts) && step?.kind !== 'power-off-node';
      entry.followZombie(zombies.some(isIts), isReported);
    }
    for (const job of cluster.jobs) {
      for (const object of cluster.schedulerOf(job).objects) {
        if (!object.foreign || this.entries.some(({ truth }) => truth === object)) continue;
        // Half are the user's own, by hand. The rest are another's, with a comment copied from one of ours,
        // unless the backend has been told not to look at other users' jobs.
        const isAnothers = object.serial % 2 === 0 && this.site.backend !== 'own-jobs';
        const copied = isAnothers ? this.entries.find((entry) => entry.job === job)?.comment : undefined;
        this.add(this.nextId(), job, object.ref, byHand(copied ? STRANGER : USER.id, job, copied), object);
      }
    }
    this.nodes.follow(this.entries, step);
  }

  private forget(entry: Entry, step: ClusterStep | undefined): void {
    this.entries = this.entries.filter((each) => each !== entry);
    // A job that the controller lost never reached accounting.
    if (entry.endAt === undefined || step?.kind === 'end' || entry.cause === undefined) {
      this.accounts = this.accounts.filter((each) => each !== entry);
    }
    if (!this.site.reusesIds) return;
    // Every other one goes to an object of another job in the same store.
    const isOfStore = entry.id % 2 === 0 && entry.submitted.command.length > 0;
    if (isOfStore) this.add(entry.id, undefined, '', ofAnotherJob(entry.submitted), FINISHED);
    else this.addBystander(entry.id, USER.id, 'wrap');
  }

  private addBystander(id: number, user: number, name: string, comment?: string): void {
    this.add(id, undefined, '', byHand(user, name, comment), FINISHED);
  }
}

export function controllerOf(cluster: Cluster): Controller {
  return cluster.once(makeController);
}

function makeController(cluster: Cluster): Controller {
  return new Controller(cluster);
}

function ofAnotherJob({ comment }: Submitted): Submitted {
  const mark = `${/^dispatch:[0-9a-f]+/.exec(comment)}:99:1:0`;
  return { ...byHand(USER.id, 'other', `${mark},job=other;`), command: [`/tmp/${mark}.xxxxxx/other`] };
}

function byHand(user: number, name: string, comment = ''): Submitted {
  const line = `sbatch --no-requeue --job-name=${name} --wrap=true`;
  return { user, name, comment, command: [], line, directory: '/tmp', output: undefined, error: undefined };
}
