import type { ObjectState } from '../../../src/objects.js';
import type { Instant } from '../../../src/time.js';
import type { TraceEvent } from '../../world/trace.js';
import type { Weight } from '../weight.js';
import type { Wording } from '../words/events.js';
import type { Comparison, Field } from '../words/state.js';

// What the page carries, already in words. Events, entries, states and turns refer to each other by index.

/** An actor's name, `store`, `scheduler`, or `object` and a ref. */
export type Lane = string;

export interface PageData {
  /** The lanes that are always in view. */
  readonly lanes: readonly Lane[];
  readonly events: readonly PageEvent[];
  readonly entries: readonly PageEntry[];
  readonly spans: readonly Span[];
  readonly states: readonly PageState[];
  readonly turns: readonly Turn[];
  /** The number of the first event, which is 0 unless the run was too long for one page. */
  readonly firstNumber: number;
  /** The event at which it went wrong. */
  readonly marked: number | undefined;
  /** A record alone does not show the truth. */
  readonly knowsTruth: boolean;
}

export interface PageEvent {
  readonly at: Instant;
  readonly kind: TraceEvent['kind'];
  readonly entry: number;
  /** Absent where it is the entry's. */
  readonly what: string | undefined;
  readonly result: string;
  /** The request went nowhere, or no reply came. */
  readonly failed: true | undefined;
  readonly state: number;
  /** The latest call of `next`, or -1. */
  readonly turn: number;
}

export interface PageEntry extends Wording {
  readonly events: readonly number[];
  readonly weight: Weight;
  readonly needed: true | undefined;
  readonly from: Lane;
  /** Where a request is sent. */
  readonly to: Lane | undefined;
}

/** A stretch of a lane, from one event up to another, which may be past the last. */
export interface Span {
  readonly lane: Lane;
  /** A call's `window` becomes `answered` once the record has its reply. */
  readonly look: ObjectState | 'held' | 'zombie' | 'down' | 'window' | 'answered';
  readonly label: string;
  readonly from: number;
  to: number;
}

export interface PageState {
  readonly fold: readonly Field[];
  readonly objects: readonly Comparison[];
}

export interface Turn {
  readonly title: string;
  readonly found: string;
  readonly steps: readonly Field[];
}
