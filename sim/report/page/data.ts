import type { ObjectState } from '../../../src/core/objects.js';
import type { Instant } from '../../../src/core/time.js';
import type { Importance } from '../importance.js';
import type { Shown } from '../shown.js';
import type { Wording } from '../words/events.js';
import type { Comparison, Field } from '../words/state.js';

// What the page carries, already in words. Events, entries, states and turns refer to each other by index.
// Interludes are among the events, so an event's index is not its number.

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
  /** The number of the first event. A run's count from 0, and a record's facts from 1. */
  readonly firstNumber: number;
  /** The event of each failure, in the order of their banners; -1 for one that lies outside the page. */
  readonly marks: readonly number[];
  /** The event of the failure on which the page opens. */
  readonly marked: number | undefined;
  /** A record alone does not show the truth. */
  readonly knowsTruth: boolean;
}

export interface PageEvent {
  readonly at: Instant;
  readonly kind: Shown['kind'];
  readonly entry: number;
  /** Absent where it is the entry's. */
  readonly what: string | undefined;
  readonly result: string;
  /** The request went nowhere, or no reply came. */
  readonly failed: true | undefined;
  readonly marked: true | undefined;
  readonly state: number;
  /** The latest call of `next`, by this event's supervisor if that has made any, or -1. */
  readonly turn: number;
}

export interface PageEntry extends Omit<Wording, 'result'> {
  readonly events: readonly number[];
  /** What the adapter sent, on a stack, or the lines of the story that a failure is about. */
  readonly quoted: readonly string[] | undefined;
  readonly importance: Importance;
  readonly needed: true | undefined;
  /** An interlude has no lane. */
  readonly from: Lane | undefined;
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
