import { type Duration, SECOND } from '../../../src/core/time.js';
import { type Importance, ROUTINE } from '../importance.js';
import type { PageData, PageEntry, PageEvent } from '../page/data.js';

const SHORTEST_FOLD: Duration = 5 * SECOND;

/** Events of one entry that follow each other. The row has the number and the words of its `lead`. */
export interface EventsRow {
  readonly kind: 'events';
  readonly entry: PageEntry;
  readonly events: number[];
  lead: number;
}

/** A fold is a stretch of time in which nothing is shown. */
export type Row = EventsRow | { readonly kind: 'fold'; readonly lasts: Duration; readonly hidden: number };

/** It says more than that a request was sent or that a reply came back, so it shares no row with another that does. */
function isTelling({ kind, what, failed, marked }: PageEvent): boolean {
  return kind === 'lands' || what !== undefined || failed === true || marked === true;
}

/** The run laid out in rows of one height, showing the entries of at least some importance, and one that is `kept`. */
export class Sheet {
  readonly rows: Row[] = [];
  /** The entries that are shown, in order. */
  readonly entries: readonly PageEntry[];
  /** For each event, and one past the last: how far down it is, in rows. A hidden event lies between rows. */
  private readonly depths: Float64Array;

  constructor(
    readonly data: PageData,
    readonly least: Importance,
    private readonly kept?: PageEntry,
  ) {
    this.entries = data.entries.filter((entry) => this.shows(entry));
    this.depths = new Float64Array(data.events.length + 1);
    let previous = -1;
    for (const index of data.events.keys()) {
      const entry = this.entryAt(index);
      if (!this.shows(entry)) continue;
      this.addGap(previous, index);
      this.addEvent(entry, index);
      previous = index;
    }
    this.depths.fill(this.rows.length, previous + 1);
  }

  shows(entry: PageEntry): boolean {
    return entry.importance >= this.least || entry === this.kept;
  }

  entryAt(event: number): PageEntry {
    return this.data.entries[(this.data.events[event] as PageEvent).entry] as PageEntry;
  }

  depthOf(event: number): number {
    return this.depths[event] as number;
  }

  /** Halfway from the event before: where something ends that lasts until a time, not until an event. */
  depthBefore(event: number): number {
    const row = this.rowOf(event);
    const isAfterFold = this.rows[row - 1]?.kind === 'fold' && this.depthOf(event - 1) < row;
    return isAfterFold ? row - 0.5 : this.depthOf(event);
  }

  /** The index of the row of an event that is shown. */
  rowOf(event: number): number {
    return Math.floor(this.depthOf(event));
  }

  /** The event of each row that is no fold. */
  get leads(): number[] {
    return this.rows.filter((row) => row.kind === 'events').map(({ lead }) => lead);
  }

  private addGap(previous: number, next: number): void {
    const { events } = this.data;
    const lasts = (events[next] as PageEvent).at - (events[Math.max(0, previous)] as PageEvent).at;
    const isFolded = lasts >= SHORTEST_FOLD;
    this.depths.fill(this.rows.length + (isFolded ? 0.5 : 0), previous + 1, next);
    if (isFolded) this.rows.push({ kind: 'fold', lasts, hidden: next - previous - 1 });
  }

  private addEvent(entry: PageEntry, event: number): void {
    const tells = (index: number) => isTelling(this.data.events[index] as PageEvent);
    let row = this.rows.at(-1);
    if (row?.kind !== 'events' || row.entry !== entry || this.least === ROUTINE || (tells(event) && tells(row.lead))) {
      row = { kind: 'events', entry, events: [], lead: event };
      this.rows.push(row);
    }
    if (tells(event)) row.lead = event;
    const { length } = row.events;
    row.events.push(event);
    // Hidden events between those of one row must not lie below it.
    const top = this.rows.length - 1;
    for (const [place, each] of row.events.entries())
      this.depths.fill(top + 0.5 + (place - length / 2) * 0.28, each, event + 1);
  }
}
