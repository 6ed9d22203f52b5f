import { isLive, type Ref, type SchedulerObject } from '../../core/objects.js';
import { type Duration, type Instant, SECOND } from '../../core/time.js';
import { type RuntimeEnvironment, sleep } from '../../runtime/environment.js';
import { createdAt } from './marks.js';
import type { Node, Nodes } from './nodes.js';
import { FirstSightings } from './sightings.js';
import type { SiteReader } from './site-reader.js';

/** For a node that is back to be told what to kill, and for SIGKILL to work. */
const SLACK: Duration = 3 * SECOND;
/** A longer wait is left to the next asking, so that this one is answered in time. */
const SHORT_WAIT: Duration = 6 * SECOND;

export interface CessationSources {
  nodes(signal: AbortSignal): Promise<Nodes>;
  readonly site: SiteReader;
  readonly runtime: RuntimeEnvironment;
  /** In place of the cluster's. */
  readonly killWait: Duration | undefined;
  /** How far the clocks of the supervisor and the controller may differ. */
  readonly skew: Duration;
}

/**
 * A node that comes back shows as idle at once, but gives what is left on it SIGTERM and all of `KillWait`: time
 * enough to write a checkpoint. So an object has ceased only when its nodes have been back for that long.
 */
export class Cessation {
  /** When all of an object's nodes were first seen to answer. */
  private readonly back: FirstSightings<Ref>;
  /** The ends after which nothing was left. Other jobs keep their nodes busy later, which must not bring the doubt back. */
  private readonly clean: FirstSightings<string>;

  constructor(private readonly sources: CessationSources) {
    this.back = new FirstSightings(sources.runtime);
    this.clean = new FirstSightings(sources.runtime);
  }

  /** `object` is undefined if neither Slurm nor the record knows where it ended. */
  async hasCeased(
    ref: Ref,
    object: SchedulerObject | undefined,
    mayWait: boolean,
    signal: AbortSignal,
  ): Promise<boolean> {
    const { sources } = this;
    const created = createdAt(ref);
    if (created === undefined || (object && isLive(object))) return false;
    if (object && ranOnlyOnItsNodes(object) && object.exitCode !== undefined && !object.unproven) return true;
    for (;;) {
      const hosts = possibleHosts(object, await sources.nodes(signal), created - sources.skew);
      if (!hosts || hosts.some(({ unreachable }) => unreachable)) {
        this.back.forget(ref);
        return false;
      }
      const left = await this.timeLeft(ref, hosts, signal);
      if (left > SHORT_WAIT && !mayWait) return false;
      if (left > 0) await sleep(sources.runtime, Math.min(left, SHORT_WAIT), signal);
      signal.throwIfAborted();
      if (left <= SHORT_WAIT) return true;
    }
  }

  /**
   * Whether an object that ended on nodes which now answer may still be dying there. Slurm ends a job on a node that is
   * cut off, and keeps no trace of that once the node is back, but for a missing exit status or a node that was busy later.
   */
  async lingers(object: SchedulerObject, exitReported: boolean, nodes: Nodes, signal?: AbortSignal): Promise<boolean> {
    const end = `${object.ref} ${object.restarts}`;
    if (!this.clean.has(end) && (await this.mayBeDying(object, exitReported, nodes, signal))) return true;
    this.clean.note(end);
    return false;
  }

  private async mayBeDying(object: SchedulerObject, exitReported: boolean, nodes: Nodes, signal?: AbortSignal) {
    const hosts = object.nodes.flatMap((name) => nodes.get(name) ?? []);
    const busyAfterEnd = Math.max(...hosts.map(({ lastBusyAt = 0 }) => lastBusyAt)) - (object.endedAt ?? 0);
    if (hosts.length === 0) return false;
    if (exitReported && busyAfterEnd <= SLACK) return false;
    // The script's exit says nothing of its other nodes, one of which may have been cut off for that long.
    if (exitReported && hosts.length === 1 && busyAfterEnd <= (await this.killTime(signal))) return false;
    return (await this.timeLeft(object.ref, hosts, signal)) > 0;
  }

  /** A node has been back for as long as this process has seen it answer, or as long as it has been idle. */
  private async timeLeft(ref: Ref, hosts: readonly Node[], signal: AbortSignal | undefined): Promise<Duration> {
    const watched = this.back.age(ref);
    const now = await this.sources.site.clusterTime(signal);
    const backFor = hosts.reduce((least, { daemonStartedAt = 0, lastBusyAt = now, isIdle }) => {
      const known = Math.max(watched, isIdle ? now - lastBusyAt - SECOND : 0);
      return Math.min(least, known, now - daemonStartedAt);
    }, Number.POSITIVE_INFINITY);
    return (await this.killTime(signal)) - Math.max(0, backFor);
  }

  private async killTime(signal: AbortSignal | undefined): Promise<Duration> {
    return (this.sources.killWait ?? (await this.sources.site.read(signal)).killWait) + SLACK;
  }
}

/** Slurm forgets where a requeued object ran before. One that requeued itself was heard from there. */
function ranOnlyOnItsNodes({ restarts, restartsAsked = 0 }: SchedulerObject): boolean {
  return restarts <= restartsAsked;
}

/** Undefined if some cannot be seen. */
function possibleHosts(object: SchedulerObject | undefined, nodes: Nodes, created: Instant): Node[] | undefined {
  if (nodes.size === 0) return undefined;
  if (!object || !ranOnlyOnItsNodes(object)) {
    // Any node that was in service in its lifetime may be the one.
    return [...nodes.values()].filter((node) => (node.outOfServiceAt ?? created) >= created);
  }
  const hosts = object.nodes.flatMap((name) => nodes.get(name) ?? []);
  return hosts.length === object.nodes.length ? hosts : undefined;
}
