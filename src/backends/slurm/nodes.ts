import type { Instant } from '../../time.js';
import { instantOf } from './rows.js';

export interface Node {
  /** The controller cannot vouch for what runs on it. */
  readonly unreachable: boolean;
  /** Since when it has taken no jobs. */
  readonly outOfServiceAt: Instant | undefined;
  readonly daemonStartedAt: Instant | undefined;
}

export type Nodes = ReadonlyMap<string, Node>;

/** Reads `scontrol --oneliner show node`. */
export function parseNodes(text: string): Nodes {
  const nodes = new Map<string, Node>();
  for (const entry of text.split(/^NodeName=/m).slice(1)) {
    const flags = / State=(\S+)/.exec(entry)?.[1]?.split('+') ?? ['UNKNOWN'];
    // A node that was set down by hand may be dead and not yet known to be.
    const isSilent = flags.some((flag) => /^(DOWN|UNKNOWN|NOT_RESPONDING)$|\*$/.test(flag));
    nodes.set(entry.slice(0, entry.indexOf(' ')), {
      unreachable: isSilent && !flags.includes('POWERED_DOWN'),
      outOfServiceAt: instantOf(/ Reason=.*?\[[^\s@\]]+@(\d+)\]/.exec(entry)?.[1]),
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
