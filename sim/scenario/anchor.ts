import type { PortRequest } from '../../src/drive/requests.js';
import type { FactKind } from '../../src/record/facts.js';
import type { Anchor, Happening } from './scenario.js';

/** An event, as far as an anchor can tell it from another. */
export interface Mark {
  readonly lastOn: Anchor['on'] | undefined;
  readonly lastRequest: PortRequest | undefined;
  readonly lastHappening: Happening | undefined;
  readonly factWritten: FactKind | undefined;
}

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
