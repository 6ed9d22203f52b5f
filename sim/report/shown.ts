import type { Instant } from '../../src/core/time.js';
import type { Snapshot, TraceEvent } from '../world/trace.js';

/** A moment between two events at which something was found to be wrong. It has a line, but no number. */
export interface Interlude {
  readonly kind: 'interlude';
  readonly at: Instant;
  readonly snapshot: Snapshot;
  readonly who: string;
  readonly what: string;
  readonly result: string;
  readonly afterSkip?: undefined;
  readonly commands?: undefined;
}

export type Shown = TraceEvent | Interlude;
