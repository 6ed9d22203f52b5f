import type { Mark } from '../world/event-names.js';
import type { Anchor } from './scenario.js';

export function isAt(anchor: Anchor, { lastOn, lastRequest, lastHappening, factWritten }: Mark): boolean {
  if (anchor.on === 'commit') return factWritten === anchor.name;
  if (anchor.on !== lastOn) return false;
  if (anchor.on === 'event') return lastHappening === anchor.name;
  return (
    lastRequest?.kind === anchor.name &&
    (!anchor.part || (lastRequest.kind === 'requeue' && lastRequest.part === anchor.part))
  );
}

export function describeAnchor(anchor: Anchor): string {
  return `${anchor.on}: ${anchor.name}${'part' in anchor && anchor.part ? `, part: ${anchor.part}` : ''}`;
}

/** The requests that an idle poll can make. How many of them a run has depends on what was skipped. */
export const ROUTINE: readonly string[] = ['acquire', 'read', 'find', 'stop', 'commit', 'supervisor-wakes'];
