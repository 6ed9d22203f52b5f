import { type Duration, type Instant, SECOND } from '../../../src/core/time.js';
import type { ClusterStep } from '../../world/disturbance-types.js';
import type { Cluster } from '../stack/stack.js';
import type { Entry } from './entry.js';
import { siteOf } from './sites.js';
import { seconds } from './text.js';

const BOOT_TIME: Duration = 45 * SECOND;

class Node {
  jobs = 0;
  isCompleting = false;
  lostAt: Instant | undefined;
  isNoticed = false;
  isPoweredDown = false;
  upAt: Instant = 0;
  daemonStartedAt: Instant = 0;
  lastBusyAt: Instant = 0;
  /** Out of service. */
  reason: { readonly flag: 'DOWN' | 'DRAIN'; readonly words: string; readonly at: Instant } | undefined;
}

/** What the controller believes of each node. */
export class Nodes {
  /** With one that no job ever gets, so that a cluster is never without. */
  private readonly all = new Map<string, Node>([['spare', new Node()]]);

  constructor(private readonly cluster: Cluster) {}

  /** Call after each change of the truth. */
  follow(entries: readonly Entry[], step: ClusterStep | undefined): void {
    const { cluster } = this;
    const { now } = cluster;
    const executing = entries.filter(({ isExecuting }) => isExecuting);
    for (const { truth } of executing) for (const name of truth.nodes) this.take(name);
    const lost = cluster.jobs.flatMap((job) => cluster.schedulerOf(job).unreachable.map(({ node }) => node));
    for (const [name, node] of this.all) {
      const here = executing.filter(({ truth }) => truth.nodes.includes(name));
      const hasLeft = here.length < node.jobs;
      if (hasLeft && node.lostAt === undefined) node.lastBusyAt = now;
      node.jobs = here.length;
      node.isCompleting = here.some(({ truth }) => truth.state === 'stopping');
      if (lost.includes(name)) {
        node.lostAt ??= now;
        node.isNoticed ||= hasLeft || here.some(({ truth }) => truth.lossNoticed);
        // Only a node that is set down lets go of its job.
        if (hasLeft && node.reason?.flag !== 'DOWN') node.reason = { flag: 'DOWN', words: 'Not responding', at: now };
      } else if (node.lostAt !== undefined || (hasLeft && step?.kind === 'power-off-node')) {
        this.bringBack(node, step?.kind === 'power-off-node');
      }
    }
  }

  drain(name: string, words: string): void {
    this.take(name).reason = { flag: 'DRAIN', words, at: this.cluster.now };
  }

  isBooting(name: string): boolean {
    const node = this.all.get(name);
    return node !== undefined && node.jobs > 0 && !node.isNoticed && this.cluster.now < node.upAt;
  }

  /** As `scontrol --oneliner show node`. */
  get text(): string {
    let text = '';
    for (const [name, node] of this.all) {
      const { daemonStartedAt, lastBusyAt, reason } = node;
      const times = `BootTime=0 SlurmdStartTime=${seconds(daemonStartedAt)} LastBusyTime=${seconds(lastBusyAt)}`;
      const why = reason ? ` Reason=${reason.words} [root@${seconds(reason.at)}]` : '';
      text += `NodeName=${name} CPUTot=8 OS=Linux 6.1.0 #1 SMP State=${this.stateOf(name, node)} Partitions=main ${times}${why}\n`;
    }
    return text;
  }

  private stateOf(name: string, { jobs, isCompleting, isNoticed, isPoweredDown, reason }: Node): string {
    const isBooting = this.isBooting(name);
    return [
      reason?.flag === 'DOWN' ? 'DOWN' : jobs > Number(isCompleting) ? 'MIXED' : 'IDLE',
      isCompleting && 'COMPLETING',
      reason?.flag === 'DRAIN' && 'DRAIN',
      (isNoticed || isBooting || isPoweredDown) && 'NOT_RESPONDING',
      isPoweredDown && 'POWERED_DOWN',
      // Its processes run on until the site's program has switched it off.
      siteOf(this.cluster).cloud && reason?.flag === 'DOWN' && !isPoweredDown && 'POWERING_DOWN',
      isBooting && 'POWERING_UP',
    ]
      .filter(Boolean)
      .join('+');
  }

  private take(name: string): Node {
    const known = this.all.get(name);
    const node = known ?? new Node();
    if (siteOf(this.cluster).cloud && (!known || node.isPoweredDown)) {
      node.upAt = this.cluster.now + BOOT_TIME;
      node.daemonStartedAt = this.cluster.now;
    }
    node.isPoweredDown = false;
    this.all.set(name, node);
    return node;
  }

  private bringBack(node: Node, wasOff: boolean): void {
    const { now } = this.cluster;
    const site = siteOf(this.cluster);
    if (wasOff || node.reason?.flag === 'DOWN') node.lastBusyAt = now;
    if (wasOff && site.cloud && node.jobs === 0) node.isPoweredDown = true;
    else if (wasOff || site.loss === 'daemon') node.daemonStartedAt = now;
    if (node.reason?.flag === 'DOWN') node.reason = undefined;
    node.lostAt = undefined;
    node.isNoticed = false;
    node.upAt = 0;
  }
}
