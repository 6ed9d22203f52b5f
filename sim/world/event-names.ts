import type { FactKind } from '../../src/core/record/facts.js';
import type { PortRequest } from '../../src/core/requests.js';

/** `commit` is the commit of any fact. */
export const CALL_NAMES = [
  'start',
  'find',
  'open',
  'stop',
  'stop-job',
  'hold',
  'release',
  'requeue',
  'restore',
  'ceased',
  'notify',
  'read',
  'commit',
  'acquire',
  'set-labels',
  'release-lease',
  'create',
] as const;
export type CallName = (typeof CALL_NAMES)[number];

/** What happens without a request: in the cluster, and to a sleeping supervisor. */
export const HAPPENINGS = [
  'execution-begins',
  'execution-ends',
  'object-stops',
  'node-loss-noticed',
  'node-times-out',
  'object-purged',
  'supervisor-wakes',
] as const;
export type Happening = (typeof HAPPENINGS)[number];

/** An event, as far as a story can tell it from another. */
export interface Mark {
  readonly lastOn: 'call' | 'lands' | 'reply' | 'event' | undefined;
  readonly lastRequest: PortRequest | undefined;
  readonly lastHappening: Happening | undefined;
  readonly factWritten: FactKind | undefined;
}
