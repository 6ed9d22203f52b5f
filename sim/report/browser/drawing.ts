import { DISTURBED, ROUTINE } from '../importance.js';
import type { PageEntry, Span } from '../page/data.js';
import { withoutDate } from './clock.js';
import { svg } from './dom.js';
import type { Lanes } from './lanes.js';
import type { Sheet } from './rows.js';

/** The part of the sheet that is drawn. Coordinates count from `top`, as large ones lose precision in SVG. */
export interface Frame {
  readonly sheet: Sheet;
  readonly lanes: Lanes;
  readonly top: number;
  readonly height: number;
  /** The chosen event. */
  readonly chosen: number;
}

/** What is still going on when the run ends reaches this far below its last row. */
const OVERHANG = 20;

type Point = readonly [x: number, y: number];

function yAt({ lanes, top }: Frame, depth: number): number {
  return depth * lanes.rowHeight - top;
}

export function toneOf({ sheet }: Frame, entry: PageEntry, events: readonly number[]): string {
  const tone = entry.importance === DISTURBED ? 'disturbed' : entry.importance === ROUTINE ? 'routine' : '';
  return events.some((event) => sheet.data.events[event]?.marked) ? `${tone} marked` : tone;
}

export function drawLanes({ lanes, height }: Frame): SVGElement[] {
  return lanes.shown.map((lane) => {
    const x = lanes.xOf(lane) as number;
    return svg('line', 'lane', { x1: x, x2: x, y1: 0, y2: height });
  });
}

/** Windows lie behind the states of their lanes, and their labels in front. */
export function drawSpans(frame: Frame, spans: readonly Span[]): SVGElement[] {
  const placed = spans.filter(({ lane }) => frame.lanes.xOf(lane) !== undefined);
  const windows = placed.filter(isWindow);
  const bars = [...windows, ...placed.filter((span) => !isWindow(span))].map((span) => drawBar(frame, span));
  return [...bars, ...drawExpiries(frame, windows)];
}

function isWindow({ look }: Span): boolean {
  return look === 'window' || look === 'answered';
}

function endOf(frame: Frame, span: Span): number {
  const { sheet } = frame;
  if (span.to === sheet.data.events.length) return yAt(frame, sheet.depthOf(span.to)) + OVERHANG;
  const endsByTheClock = span.look === 'down' || (isWindow(span) && span.label !== '');
  return yAt(frame, endsByTheClock ? sheet.depthBefore(span.to) : sheet.depthOf(span.to));
}

/** The widest bar, with a gap beside it. In a narrower lane, bars are scaled down. */
const BARS_WIDTH = 26;

function drawBar(frame: Frame, span: Span): SVGElement {
  const { sheet, lanes, height } = frame;
  const y = Math.max(-8, yAt(frame, sheet.depthOf(span.from)));
  const [offset, width] = isWindow(span) ? [-12, 24] : span.look === 'zombie' ? [7, 5] : [-5, 10];
  const scale = Math.min(1, lanes.widthOf(span.lane) / BARS_WIDTH);
  const x = (lanes.xOf(span.lane) as number) + offset * scale;
  const box = { x, y, width: width * scale, height: Math.max(0, Math.min(endOf(frame, span), height + 8) - y) };
  return svg('rect', `span ${span.look}`, { ...box, 'data-begins': span.from }, svg('title', '', {}, span.label));
}

/** Generous for the type of the labels. */
const EXPIRY_LETTER_WIDTH = 6;

/** Labels that would collide go one under another, and the answered calls' give way first. */
function drawExpiries(frame: Frame, windows: readonly Span[]): SVGElement[] {
  const taken = new Map<number, number>();
  const isAnswered = ({ look }: Span) => Number(look === 'answered');
  return windows
    .toSorted((one, other) => isAnswered(one) - isAnswered(other))
    .flatMap((span) => {
      const end = endOf(frame, span);
      const row = Math.floor(end / frame.lanes.rowHeight);
      const line = taken.get(row) ?? 0;
      const room = span.to === frame.sheet.data.events.length ? 3 : 2;
      if (span.label === '' || end > frame.height || line >= room) return [];
      taken.set(row, line + 1);
      const label = withoutDate(span.label);
      const x = Math.max((frame.lanes.xOf(span.lane) as number) - 16, label.length * EXPIRY_LETTER_WIDTH);
      return [svg('text', `expiry ${span.look}`, { x, y: end + line * 12, 'text-anchor': 'end' }, label)];
    });
}

export function drawEntry(frame: Frame, entry: PageEntry): SVGElement {
  const className = `entry ${toneOf(frame, entry, entry.events)} ${entry.events.includes(frame.chosen) ? 'chosen' : ''}`;
  return svg('g', className, {}, ...shapesOf(frame, entry));
}

function shapesOf(frame: Frame, entry: PageEntry): (SVGElement | false | undefined)[] {
  const { sheet, lanes } = frame;
  const { events } = sheet.data;
  const first = entry.events[0] as number;
  const yOf = (event: number) => yAt(frame, sheet.depthOf(event));
  if (entry.from === undefined) {
    const x1 = (lanes.xOf(sheet.data.lanes[0] ?? '') ?? 0) - 8;
    return [svg('line', 'interlude', { x1, x2: lanes.wordsAt - 8, y1: yOf(first), y2: yOf(first) })];
  }
  const [sender, target] = [lanes.xOf(entry.from) ?? 0, entry.to === undefined ? undefined : lanes.xOf(entry.to)];
  if (target === undefined) return [svg('circle', '', { cx: sender, cy: yOf(first), r: 5 })];
  const [landing, reply] = ['lands', 'reply'].map((kind) => entry.events.find((each) => events[each]?.kind === kind));
  const start: Point = [sender, yOf(first)];
  const edge = target - 6;
  const gaveUp = reply !== undefined && events[reply]?.failed && cross([sender, yOf(reply)]);
  if (landing === undefined) {
    const halfway: Point = [(sender + edge) / 2, start[1] + 4];
    if (events[first]?.failed) return [arrow('', start, halfway), cross([halfway[0] + 7, halfway[1]]), gaveUp];
    // It was still on its way when the run ended.
    return [arrow('pending', start, [edge - 12, yOf(events.length) + 8]), gaveUp];
  }
  const end: Point = [edge, yOf(landing)];
  const back = reply !== undefined && !gaveUp && arrow('reply', end, [sender + 2, yOf(reply)]);
  return [arrow('call', start, end), events[landing]?.failed && cross(end), back, gaveUp];
}

function arrow(className: string, [x1, y1]: Point, [x2, y2]: Point): SVGElement {
  const turn = `translate(${x2} ${y2}) rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`;
  const points = className === 'reply' ? '0,0 -6,-2.5 -6,2.5' : '1,0 -8,-3.8 -8,3.8';
  return svg('g', className, {}, svg('line', '', { x1, y1, x2, y2 }), svg('polygon', '', { points, transform: turn }));
}

function cross([x, y]: Point): SVGElement {
  return svg('path', 'cross', { d: `M${x - 4} ${y - 4}l8 8m0 -8l-8 8` });
}
