import type { JobId, SchedulerObject } from '../../../src/core/objects.js';
import type { Deployment } from './deployment.js';
import type { Member } from './member.js';
import type { StackWorld } from './stack-world.js';

interface Subscription {
  readonly member: Member;
  readonly job: JobId;
  hear(listing: readonly SchedulerObject[]): void;
}

/** The scheduler's watch. Its signals cross the network like any message. */
export class Watches {
  private readonly subscriptions = new Set<Subscription>();

  constructor(private readonly deployment: Deployment) {}

  get isAnyOpen(): boolean {
    return [...this.subscriptions].some(({ member }) => !member.process.isDead);
  }

  async *open(member: Member, job: JobId, signal: AbortSignal): AsyncIterable<readonly SchedulerObject[]> {
    const heard: (readonly SchedulerObject[])[] = [];
    let wake = () => {};
    const subscription = {
      member,
      job,
      hear: (listing: (typeof heard)[number]) => {
        heard.push(listing);
        wake();
      },
    };
    const onAbort = () => wake();
    this.subscriptions.add(subscription);
    member.process.openWatches++;
    signal.addEventListener('abort', onAbort);
    try {
      while (!signal.aborted) {
        const listing = heard.shift();
        if (listing) yield listing;
        else await new Promise<void>((resolve) => (wake = resolve));
      }
    } finally {
      this.subscriptions.delete(subscription);
      member.process.openWatches--;
      signal.removeEventListener('abort', onAbort);
    }
  }

  /** Tells each watcher of the job how it stands. */
  signal({ id, scheduler: { listing } }: StackWorld): void {
    const { deployment } = this;
    for (const { member, job, hear } of this.subscriptions) {
      if (job !== id || member.process.isDead || member.isElsewhere || deployment.isSchedulerOut) continue;
      const fault = deployment.takeFault('watch');
      if (fault && fault.by === undefined) continue;
      const arrive = () => member.process.turn(() => hear(listing));
      deployment.schedule(deployment.settings.latency + (fault?.by ?? 0), arrive, member.process);
    }
  }
}
