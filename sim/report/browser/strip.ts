import type { PageData } from '../page/data.js';
import { byId, svg } from './dom.js';

const STRIP_MARGIN = 4;
/** Ticks are moved this far apart where there is room, so that each can be clicked. */
const TICK_GAP = 6;

/** The whole run on one line, with a tick for each disturbance and each failure. */
export class Strip {
  /** Where each event is, in pixels. */
  private readonly places: Float32Array;
  /** Failures first. */
  private readonly ticks: readonly number[];
  private readonly past = svg('rect', '', { height: '100%' });
  private readonly cursor = svg('line', 'cursor', { y2: '100%' });

  constructor({ events, marks }: PageData, disturbances: readonly number[]) {
    const failures = marks.filter((event) => event >= 0);
    this.ticks = [...new Set([...failures, ...disturbances])];
    const width = byId('overview').getBoundingClientRect().width - 2 * STRIP_MARGIN;
    this.places = placesAlong(width, events.length, new Set(this.ticks));
    const lines = (className: string, ticks: readonly number[], y1: string) =>
      [...new Set(ticks.map((event) => Math.round(this.xOf(event) / 2) * 2))].map((x) =>
        svg('line', className, { x1: x, x2: x, y1, y2: '100%' }),
      );
    const shapes = [...lines('', disturbances, '45%'), ...lines('marked', failures, '0')];
    byId('overview').replaceChildren(this.past, ...shapes, this.cursor);
  }

  point(event: number): void {
    const x = String(this.xOf(event));
    this.past.setAttribute('width', x);
    for (const end of ['x1', 'x2']) this.cursor.setAttribute(end, x);
  }

  /** The event of the tick at this place, or else the nearest of the others. */
  eventAt(x: number, others: readonly number[]): number {
    const distance = (event: number) => Math.abs(this.xOf(event) - x);
    const nearest = (events: readonly number[]) =>
      events.reduce((best, event) => (distance(event) < distance(best) ? event : best));
    const hit = this.ticks.filter((event) => distance(event) <= TICK_GAP);
    return nearest(hit.length > 0 ? hit : others);
  }

  private xOf(event: number): number {
    return STRIP_MARGIN + (this.places[event] as number);
  }
}

/** Events evenly spaced, and then pushed aside no further than it takes to part the ticks. */
function placesAlong(width: number, count: number, ticks: ReadonlySet<number>): Float32Array {
  const places = Float32Array.from({ length: count }, (_, event) => (event / Math.max(1, count - 1)) * width);
  const gap = Math.min(TICK_GAP, Math.floor(width / ticks.size / 1.5));
  const sweep = (events: readonly number[], direction: 1 | -1, edge: number) => {
    const further = direction > 0 ? Math.max : Math.min;
    let [last, nextTick] = [edge, edge];
    for (const event of events) {
      last = further(places[event] as number, ticks.has(event) ? nextTick : last, last);
      places[event] = last;
      if (ticks.has(event)) nextTick = last + direction * gap;
    }
  };
  sweep([...places.keys()], 1, 0);
  sweep([...places.keys()].reverse(), -1, width);
  return places;
}
