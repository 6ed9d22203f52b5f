import { formatClock } from '../../world/trace.js';
import type { PageData } from '../page/data.js';
import { DETAIL, DISTURBED, ROUTINE, STORY, type Weight } from '../weight.js';
import { captionOf, lastOf, rowElement } from './captions.js';
import { byId, html, svg } from './dom.js';
import { drawEntry, drawLanes, drawSpans, type Frame, withoutDate } from './drawing.js';
import { Lanes } from './lanes.js';
import { panelOf } from './panel.js';
import { ROW_HEIGHT, Sheet } from './rows.js';

export const VIEWS: readonly Weight[] = [STORY, DETAIL, ROUTINE];
/** Rows drawn beyond each edge, and the room under the last row for the windows that are still open. */
const SPARE_ROWS = 2;
const OVERVIEW_WIDTH = 400;

/** Holds the chosen event and the view, and draws only the rows that can be seen. */
export class Viewer {
  private sheet: Sheet;
  private lanes: Lanes;
  private event = 0;
  private row = 0;
  private readonly scroller = byId('scroller');
  private readonly disturbances: readonly number[];

  constructor(private readonly data: PageData) {
    this.sheet = new Sheet(data, data.knowsTruth ? STORY : DETAIL);
    if (this.sheet.rows.length === 0) this.sheet = new Sheet(data, ROUTINE);
    this.lanes = this.fitLanes();
    this.disturbances = data.entries.filter(({ weight }) => weight === DISTURBED).map(({ events }) => events[0] ?? 0);
  }

  get pageRows(): number {
    return Math.floor(this.scroller.clientHeight / ROW_HEIGHT);
  }

  setView(least: Weight): void {
    const sheet = new Sheet(this.data, least);
    if (sheet.rows.length > 0) this.sheet = sheet;
    this.jump(this.event);
  }

  resize(): void {
    this.lanes = this.fitLanes();
    this.draw();
  }

  /** Goes to exactly this event, with every event shown. */
  reveal(event: number): void {
    this.sheet = new Sheet(this.data, ROUTINE);
    this.jump(event);
  }

  /** Chooses the row of an event, and brings it to the middle. */
  jump(event: number): void {
    this.choose(event, this.pageRows / 2);
  }

  step(rows: number): void {
    const all = this.sheet.rows;
    let index = Math.max(0, Math.min(all.length - 1, this.row + rows));
    if (all[index]?.kind === 'fold') index += rows > 0 || index === 0 ? 1 : -1;
    const row = all[index];
    if (row?.kind === 'events') this.choose(lastOf(this.data, row.events));
  }

  stepToDisturbance(direction: 1 | -1): void {
    const row = this.sheet.rows[this.row];
    const first = row?.kind === 'events' ? (row.events[0] ?? 0) : 0;
    const { disturbances } = this;
    const event =
      direction > 0 ? disturbances.find((each) => each > this.event) : disturbances.findLast((each) => each < first);
    if (event !== undefined) this.jump(event);
  }

  /** Scrolls no further than it takes to have `margin` rows on each side. */
  choose(event: number, margin = SPARE_ROWS): void {
    const { data, sheet, scroller } = this;
    this.row = sheet.rowOf(event);
    const row = sheet.rows[this.row];
    if (row?.kind !== 'events') return;
    this.event = lastOf(data, row.events);
    byId('sheet').style.height = `${(sheet.rows.length + SPARE_ROWS) * ROW_HEIGHT}px`;
    const lowest = (this.row + 1 + margin) * ROW_HEIGHT - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), (this.row - margin) * ROW_HEIGHT);
    byId('panel').replaceChildren(...panelOf(data, this.event, captionOf(data, row.entry, row.events)));
    for (const [index, button] of [...byId('views').children].entries())
      button.setAttribute('aria-pressed', String(VIEWS[index] === sheet.least));
    this.draw();
  }

  draw(): void {
    const { data, sheet, lanes } = this;
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = this.pageRows + 2 * SPARE_ROWS + 1;
    const [top, height] = [first * ROW_HEIGHT, count * ROW_HEIGHT];
    const crosses = (from: number, to: number) => sheet.yOf(from) <= top + height && sheet.yOf(to) >= top;
    const entries = sheet.entries.filter(({ events }) => crosses(events[0] ?? 0, events.at(-1) ?? 0));
    const spans = data.spans.filter(({ from, to }) => crosses(from, to));
    lanes.show(entries, spans);
    const frame: Frame = { sheet, lanes, top, height, chosen: sheet.entryAt(this.event) };
    const rows = sheet.rows.slice(first, first + count);
    byId('rows').replaceChildren(...rows.map((row, index) => rowElement(frame, row, first + index === this.row)));
    byId('drawing').replaceChildren(
      ...drawLanes(frame),
      ...drawSpans(frame, spans),
      ...entries.map((entry) => drawEntry(frame, entry)),
    );
    byId('rows').style.top = `${top}px`;
    byId('drawing').style.cssText = `top: ${top}px; height: ${height}px`;
    this.drawHeads();
    this.drawOverview();
  }

  private drawHeads(): void {
    const { lanes } = this;
    const heads = lanes.shown.map((lane) => {
      const width = lanes.widthOf(lane);
      const [kind = '', ...name] = lane.split(' ');
      const head = html('span', '', html('b', '', kind), html('b', '', name.join(' ')));
      head.title = lane;
      head.style.cssText = `left: ${lanes.xOf(lane)}px; width: ${width}px`;
      return head;
    });
    byId('heads').replaceChildren(...heads);
  }

  private drawOverview(): void {
    const { events, marked } = this.data;
    const xOf = (event: number) => Math.round((event / events.length) * OVERVIEW_WIDTH);
    const tick = (className: string, x: number, y1 = 0) => svg('line', className, { x1: x, x2: x, y1, y2: 1 });
    byId('overview').setAttribute('viewBox', `-2 0 ${OVERVIEW_WIDTH + 4} 1`);
    byId('overview').replaceChildren(
      svg('rect', '', { x: -2, width: xOf(this.event) + 2, height: 1 }),
      ...[...new Set(this.disturbances.map(xOf))].map((x) => tick('', x, 0.55)),
      ...(marked === undefined ? [] : [tick('marked', xOf(marked))]),
      ...(marked === this.event ? [] : [tick('cursor', xOf(this.event))]),
    );
  }

  private fitLanes(): Lanes {
    const clockWidth = 24 + withoutDate(formatClock(this.data.events.at(-1)?.at ?? 0)).length * 7.3;
    const lanes = new Lanes(this.data, clockWidth, this.scroller.clientWidth);
    byId('rows').style.setProperty('--words', `${lanes.wordsAt}px`);
    byId('rows').style.setProperty('--row', `${ROW_HEIGHT}px`);
    return lanes;
  }
}
