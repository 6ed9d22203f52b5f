import type { PageEntry, Span } from '../page/data.js';
import { DISTURBED, ROUTINE } from '../weight.js';
import { svg } from './dom.js';
import type { Lanes } from './lanes.js';
import { ROW_HEIGHT, type Sheet } from './rows.js';

/** The part of the sheet that is drawn. Coordinates count from `top`, as large ones lose precision in SVG. */
export interface Frame {
  readonly sheet: Sheet;
  readonly lanes: Lanes;
  readonly top: number;
  readonly height: number;
  readonly chosen: PageEntry | undefined;
}

type Point = readonly [x: number, y: number];

export function toneOf({ sheet }: Frame, entry: PageEntry, events: readonly number[]): string {
  const tone = entry.weight === DISTURBED ? 'disturbed' : entry.weight === ROUTINE ? 'routine' : '';
  return events.includes(sheet.data.marked ?? -1) ? `${tone} marked` : tone;
}

export function drawLanes({ lanes, height }: Frame): SVGElement[] {
  return lanes.shown.map((lane) => {
    const x = lanes.xOf(lane) as number;
    return svg('line', 'lane', { x1: x, x2: x, y1: 0, y2: height });
  });
}

export function drawSpans({ sheet, lanes, top, height }: Frame, spans: readonly Span[]): SVGElement[] {
  const bars: SVGElement[] = [];
  const labels: SVGElement[] = [];
  const taken = new Set<string>();
  for (const { lane, look, label, from, to } of spans) {
    const middle = lanes.xOf(lane);
    if (middle === undefined) continue;
    const isWindow = look === 'window';
    const y = Math.max(-8, sheet.yOf(from) - top);
    const end = (isWindow || look === 'down' ? sheet.yBefore(to) : sheet.yOf(to)) - top;
    const [offset, width] = isWindow ? [-13, 26] : look === 'zombie' ? [7, 4] : [-5, 10];
    const box = {
      x: middle + offset,
      y,
      width,
      height: Math.max(0, Math.min(end, height + 8) - y),
      rx: isWindow ? 4 : 1,
    };
    const bar = svg('rect', `span ${look}`, box, svg('title', '', {}, label));
    if (isWindow) bars.unshift(bar);
    else bars.push(bar);
    // Labels of windows that end together go one under another.
    let line = 0;
    while (taken.has(`${Math.round(end / ROW_HEIGHT)} ${line}`)) line++;
    if (!isWindow || end > height || line > 2) continue;
    taken.add(`${Math.round(end / ROW_HEIGHT)} ${line}`);
    const isOpen = to === sheet.data.events.length;
    const place = { x: middle - 17, y: end + (isOpen ? 12 : 3) + line * 12, 'text-anchor': 'end' };
    labels.push(svg('text', 'expiry window', place, label));
  }
  return [...bars, ...labels];
}

export function drawEntry(frame: Frame, entry: PageEntry): SVGElement {
  const className = `entry ${toneOf(frame, entry, entry.events)} ${entry === frame.chosen ? 'chosen' : ''}`;
  return svg('g', className, {}, ...shapesOf(frame, entry));
}

function shapesOf({ sheet, lanes, top }: Frame, entry: PageEntry): (SVGElement | false | undefined)[] {
  const { events } = sheet.data;
  const [sender, target] = [lanes.xOf(entry.from) ?? 0, entry.to === undefined ? undefined : lanes.xOf(entry.to)];
  const first = entry.events[0] as number;
  const yOf = (event: number) => sheet.yOf(event) - top;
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
