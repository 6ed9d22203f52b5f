import type { Instant } from '../../core/time.js';
import { instantOf } from './rows.js';

export interface Node {
  /** The controller cannot vouch for what runs on it. */
  readonly unreachable: boolean;
  /** Since when it has taken no jobs. */
  readonly outOfServiceAt: Instant | undefined;
  readonly failedProlog: boolean;
  readonly daemonStartedAt: Instant | undefined;
  readonly isIdle: boolean;
  /** For an idle node, no earlier than its last job's end or its return to service. */
  readonly lastBusyAt: Instant | undefined;
}

export type Nodes = ReadonlyMap<string, Node>;

/** Reads `scontrol --oneliner show node`. */
export function parseNodes(text: string): Nodes {
  const nodes = new Map<string, Node>();
  for (const entry of text.split(/^NodeName=/m).slice(1)) {
    const flags = / State=(\S+)/.exec(entry)?.[1]?.split('+') ?? ['UNKNOWN'];
    // A node that was set down by hand may be dead and not yet known to be.
    const isSilent = flags.some((flag) => /^(DOWN|UNKNOWN|NOT_RESPONDING)$|\*$/.test(flag));
    // 24.11 can leave the old reason on a node that is back in service.
    const takesJobs = !flags.some((flag) => /^(DOWN|DRAIN|FAIL)/.test(flag));
    nodes.set(entry.slice(0, entry.indexOf(' ')), {
      // Nothing survives on a node that is off, or was until now.
      unreachable: isSilent && !flags.includes('POWERED_DOWN') && !flags.includes('POWERING_UP'),
      failedProlog: / Reason=(Prolog error|Job env setup error)/.test(entry),
      isIdle: flags.includes('IDLE') && !flags.includes('COMPLETING'),
      lastBusyAt: instantOf(/ LastBusyTime=(\S+)/.exec(entry)?.[1]),
      outOfServiceAt: takesJobs ? undefined : instantOf(/ Reason=.*?\[[^\s@\]]+@(\d+)\]/.exec(entry)?.[1]),
      daemonStartedAt: instantOf(/ SlurmdStartTime=(\S+)/.exec(entry)?.[1]),
    });
  }
  return nodes;
}

/** `a[08-10,12],b` is a08, a09, a10, a12 and b. */
export function expandHosts(list: string): string[] {
  if (list === '(null)') return [];
  return (list.match(/(?:[^,[]|\[[^\]]*\])+/g) ?? []).flatMap(expandHost);
}

function expandHost(pattern: string): string[] {
  const [, prefix, ranges, rest = ''] = /^([^[]*)\[([^\]]*)\](.*)$/.exec(pattern) ?? [];
  if (ranges === undefined) return [pattern];
  const endings = expandHost(rest);
  return ranges
    .split(',')
    .flatMap(expandRange)
    .flatMap((number) => endings.map((ending) => `${prefix}${number}${ending}`));
}

function expandRange(range: string): string[] {
  const [first = '', last = first] = range.split('-');
  const length = Number(last) - Number(first) + 1;
  return Array.from({ length }, (_, index) => String(Number(first) + index).padStart(first.length, '0'));
}
