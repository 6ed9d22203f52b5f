import type { Lane, PageData, PageEntry, Span } from '../page/data.js';

const OBJECT_COLUMNS = 3;
/** Objects that nothing in view touches get a lane only while there are fewer than this. */
const MOST_QUIET_LANES = 5;

/** Where the lanes are. Objects take turns in a fixed number of columns, so a job may have any number. */
export class Lanes {
  readonly width: number;
  /** Where the words of a row begin. */
  readonly wordsAt: number;
  private readonly columns: number;
  private readonly order: ReadonlyMap<Lane, number>;
  private inView: readonly Lane[] = [];
  private squeeze = 1;

  constructor(
    private readonly data: PageData,
    private readonly left: number,
    pageWidth: number,
  ) {
    const named = [...data.spans.map(({ lane }) => lane), ...data.entries.map(({ from, to }) => to ?? from)];
    const objects = [...new Set(named)].filter((lane) => !data.lanes.includes(lane));
    this.order = new Map(objects.map((lane, index) => [lane, index]));
    this.columns = Math.min(objects.length, OBJECT_COLUMNS);
    const all = data.lanes.length + this.columns;
    this.width = Math.min(100, (pageWidth * 0.57 - left) / all);
    this.wordsAt = left + all * this.width + 12;
  }

  get shown(): readonly Lane[] {
    return [...this.data.lanes, ...this.inView];
  }

  /** Gives a lane to each object that these entries touch, and then to the newest that have a span here. */
  show(entries: readonly PageEntry[], spans: readonly Span[]): void {
    const { order, columns } = this;
    const lanes = new Set(order.size <= MOST_QUIET_LANES ? order.keys() : []);
    for (const { from, to } of entries) if (order.has(to ?? from)) lanes.add(to ?? from);
    for (const { lane } of spans.toReversed()) if (order.has(lane) && lanes.size < MOST_QUIET_LANES) lanes.add(lane);
    this.inView = [...lanes].sort((one, other) => (order.get(one) as number) - (order.get(other) as number));
    this.squeeze = Math.min(1, columns / lanes.size);
  }

  widthOf(lane: Lane): number {
    return this.order.has(lane) ? this.width * this.squeeze : this.width;
  }

  /** Undefined for an object that has no lane just now. */
  xOf(lane: Lane): number | undefined {
    const { lanes } = this.data;
    if (lanes.includes(lane)) return this.left + (lanes.indexOf(lane) + 0.5) * this.width;
    const place = this.inView.indexOf(lane);
    return place < 0 ? undefined : this.left + (lanes.length + (place + 0.5) * this.squeeze) * this.width;
  }
}
