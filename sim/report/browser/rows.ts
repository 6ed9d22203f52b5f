import { type Duration, SECOND } from '../../../src/time.js';
import type { PageData, PageEntry, PageEvent } from '../page/data.js';
import { ROUTINE, type Weight } from '../weight.js';

export const ROW_HEIGHT = 32;
const SHORTEST_FOLD: Duration = 5 * SECOND;

/** Events of one entry that follow each other, or a stretch of time in which nothing is shown. */
export type Row =
  | { readonly kind: 'events'; readonly entry: PageEntry; readonly events: number[] }
  | { readonly kind: 'fold'; readonly lasts: Duration; readonly hidden: number };

/** The run laid out in rows of one height, showing the entries of at least some weight. */
export class Sheet {
  readonly rows: Row[] = [];
  /** The entries and events that are shown, in order. */
  readonly entries: readonly PageEntry[];
  /** For each event, and one past the last: how far down it is, in rows. A hidden event lies between rows. */
  private readonly depths: Float64Array;

  constructor(
    readonly data: PageData,
    readonly least: Weight,
  ) {
    const marked = this.entryAt(data.marked ?? -1);
    const isShown = (entry: PageEntry) => entry.weight >= least || entry === marked;
    this.entries = data.entries.filter(isShown);
    this.depths = new Float64Array(data.events.length + 1);
    let previous = -1;
    for (const index of data.events.keys()) {
      const entry = this.entryAt(index) as PageEntry;
      if (!isShown(entry)) continue;
      this.addGap(previous, index);
      this.addEvent(entry, index);
      previous = index;
    }
    this.depths.fill(this.rows.length, previous + 1);
  }

  entryAt(event: number): PageEntry | undefined {
    return this.data.entries[this.data.events[event]?.entry ?? -1];
  }

  yOf(event: number): number {
    return (this.depths[event] as number) * ROW_HEIGHT;
  }

  /** Halfway from the event before: where something ends that lasts until a time, not until an event. */
  yBefore(event: number): number {
    const row = Math.floor(this.depths[event] as number);
    const isAfterFold = this.rows[row - 1]?.kind === 'fold' && this.yOf(event - 1) < row * ROW_HEIGHT;
    return isAfterFold ? (row - 0.5) * ROW_HEIGHT : this.yOf(event);
  }

  /** The row that shows the event, or else the last before it that shows any. */
  rowOf(event: number): number {
    const found = this.rows.findLastIndex((row) => row.kind === 'events' && (row.events[0] as number) <= event);
    return found >= 0 ? found : this.rows.findIndex(({ kind }) => kind === 'events');
  }

  private addGap(previous: number, next: number): void {
    const { events } = this.data;
    const lasts = (events[next] as PageEvent).at - (events[Math.max(0, previous)] as PageEvent).at;
    const isFolded = lasts >= SHORTEST_FOLD;
    this.depths.fill(this.rows.length + (isFolded ? 0.5 : 0), previous + 1, next);
    if (isFolded) this.rows.push({ kind: 'fold', lasts, hidden: next - previous - 1 });
  }

  private addEvent(entry: PageEntry, event: number): void {
    let row = this.rows.at(-1);
    if (row?.kind !== 'events' || row.entry !== entry || this.least === ROUTINE) {
      row = { kind: 'events', entry, events: [] };
      this.rows.push(row);
    }
    const { length } = row.events;
    row.events.push(event);
    // Hidden events between those of one row must not lie below it.
    const top = this.rows.length - 1;
    for (const [place, each] of row.events.entries())
      this.depths.fill(top + 0.5 + (place - length / 2) * 0.28, each, event + 1);
  }
}
