import type { Lane, PageData, PageEntry, Span } from '../page/data.js';
import { clockOf } from './clock.js';
import { type LaneName, namesOf, widthsOfName } from './names.js';

const OBJECT_COLUMNS = 3;
/** An object that has ended, and that no row in view touches, gets a lane only while there are fewer than this. */
const MOST_QUIET_LANES = 5;
const LANE_WIDTH = { least: 17, usual: 74 };
/** Below this, a row's number and time go with its words, and the row is taller. */
const NARROW = 640;
/** Of the type in which numbers and times are set. */
const DIGIT_WIDTH = 7.3;

/** Where the lanes are. Objects take turns in a fixed number of columns, so a job may have any number. */
export class Lanes {
  readonly isNarrow: boolean;
  readonly rowHeight: number;
  /** Where a row's number ends. */
  readonly numberEnd: number;
  readonly width: number;
  readonly names: ReadonlyMap<Lane, LaneName>;
  private readonly left: number;
  private readonly columns: number;
  private readonly order: ReadonlyMap<Lane, number>;
  private inView: readonly Lane[] = [];
  private objectWidth = 0;

  constructor(
    private readonly data: PageData,
    lastNumber: number,
    pageWidth: number,
  ) {
    const named = [...data.spans.map(({ lane }) => lane), ...data.entries.map(({ from, to }) => to ?? from)];
    const objects = [...new Set(named)]
      .filter((lane) => lane !== undefined)
      .filter((lane) => !data.lanes.includes(lane));
    this.order = new Map(objects.map((lane, index) => [lane, index]));
    this.columns = Math.min(objects.length, OBJECT_COLUMNS);
    this.isNarrow = pageWidth < NARROW;
    this.rowHeight = this.isNarrow ? 50 : 34;
    this.numberEnd = 14 + `#${lastNumber}`.length * DIGIT_WIDTH;
    const clock = clockOf(data.events.at(-1)?.at ?? 0);
    this.left = this.isNarrow ? 6 : this.numberEnd + 16 + clock.length * DIGIT_WIDTH;
    const share = (pageWidth * (this.isNarrow ? 0.38 : 0.55) - this.left) / (data.lanes.length + this.columns);
    this.names = namesOf([...data.lanes, ...objects]);
    const wanted = [...this.names.values()]
      .flatMap(widthsOfName)
      .reduce((most, each) => Math.max(most, each), LANE_WIDTH.usual);
    this.width = Math.max(LANE_WIDTH.least, Math.min(wanted, share));
  }

  get shown(): readonly Lane[] {
    return [...this.data.lanes, ...this.inView];
  }

  /** Whether a lane may ever be narrower than `width`. */
  get maySqueeze(): boolean {
    return this.order.size > this.columns;
  }

  /** Where the words of a row begin. They give way to more objects than the columns can take. */
  get wordsAt(): number {
    const objects = Math.max(this.columns * this.width, this.inView.length * this.objectWidth);
    return this.left + this.data.lanes.length * this.width + objects + 8;
  }

  /** Gives a lane to each object that these entries touch or that is not over here, and then to the newest that are. */
  show(entries: readonly PageEntry[], spans: readonly Span[]): void {
    const { order } = this;
    const room = this.columns * this.width;
    const most = Math.min(MOST_QUIET_LANES, Math.floor(room / LANE_WIDTH.least));
    const needed = [
      ...(order.size <= most ? order.keys() : []),
      ...entries.map(({ from, to }) => to ?? from ?? ''),
      ...spans.filter(({ look }) => look !== 'ended' && look !== 'answered').map(({ lane }) => lane),
    ];
    const lanes = new Set(needed.filter((lane) => order.has(lane)));
    for (const { lane } of spans.toReversed()) if (order.has(lane) && lanes.size < most) lanes.add(lane);
    this.inView = [...lanes].sort((one, other) => (order.get(one) as number) - (order.get(other) as number));
    this.objectWidth = Math.max(LANE_WIDTH.least, room / Math.max(1, this.columns, lanes.size));
  }

  widthOf(lane: Lane): number {
    return this.order.has(lane) ? this.objectWidth : this.width;
  }

  /** Undefined for an object that has no lane just now. */
  xOf(lane: Lane): number | undefined {
    const { lanes } = this.data;
    if (lanes.includes(lane)) return this.left + (lanes.indexOf(lane) + 0.5) * this.width;
    const place = this.inView.indexOf(lane);
    return place < 0 ? undefined : this.left + lanes.length * this.width + (place + 0.5) * this.objectWidth;
  }
}
