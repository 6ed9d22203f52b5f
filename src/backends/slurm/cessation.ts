import { setTimeout as sleep } from 'node:timers/promises';
import { isLive, type Ref, type SchedulerObject } from '../../objects.js';
import { type Duration, type Instant, SECOND } from '../../time.js';
import { createdAt } from './marks.js';
import type { Node, Nodes } from './nodes.js';

/** For a node that is back to be told what to kill, and for SIGKILL to work. */
const SLACK: Duration = 3 * SECOND;
/** A longer wait is left to the next asking, so that this one is answered in time. */
const LONGEST_WAIT: Duration = 6 * SECOND;

export interface CessationSources {
  nodes(signal: AbortSignal): Promise<Nodes>;
  killWait(signal: AbortSignal): Promise<Duration>;
  now(): Instant;
  /** How far the clocks of the supervisor and the controller may differ. */
  readonly skew: Duration;
}

/**
 * A node that comes back shows as idle at once, but gives what is left on it SIGTERM and all of `KillWait`: time
 * enough to write a checkpoint. So an object has ceased only when its nodes have been back for that long.
 */
export class Cessation {
  private readonly backSince = new Map<Ref, Instant>();

  constructor(private readonly sources: CessationSources) {}

  async hasCeased(ref: Ref, object: SchedulerObject | undefined, signal: AbortSignal): Promise<boolean> {
    const { sources, backSince } = this;
    const created = createdAt(ref);
    if (created === undefined || (object && isLive(object))) return false;
    if (object?.restarts === 0 && object.exitCode !== undefined && !object.unproven) return true;
    const hosts = possibleHosts(object, await sources.nodes(signal), created - sources.skew);
    if (!hosts || hosts.some(({ unreachable }) => unreachable)) {
      backSince.delete(ref);
      return false;
    }
    const since = hosts.reduce(
      (latest, { daemonStartedAt = 0 }) => Math.max(latest, daemonStartedAt),
      backSince.get(ref) ?? sources.now(),
    );
    backSince.set(ref, since);
    const left = since + (await sources.killWait(signal)) + SLACK - sources.now();
    if (left > LONGEST_WAIT) return false;
    await sleep(Math.max(0, left), undefined, { signal });
    backSince.delete(ref);
    return true;
  }
}

/** Undefined if some cannot be seen. */
function possibleHosts(object: SchedulerObject | undefined, nodes: Nodes, created: Instant): Node[] | undefined {
  if (nodes.size === 0) return undefined;
  // Slurm forgets where a purged object ran, and where a requeued one ran before: any node then in service may be it.
  if (object?.restarts !== 0) return [...nodes.values()].filter((node) => (node.outOfServiceAt ?? created) >= created);
  const hosts = object.nodes.flatMap((name) => nodes.get(name) ?? []);
  return hosts.length === object.nodes.length ? hosts : undefined;
}
