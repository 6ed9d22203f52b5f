import { DETAIL, DISTURBED, type Importance, ROUTINE, STORY } from '../importance.js';
import type { PageData } from '../page/data.js';
import { disturbedEventOf, rowElement } from './captions.js';
import { byId } from './dom.js';
import { drawEntry, drawLanes, drawSpans, type Frame } from './drawing.js';
import { drawHeads, fitHeads } from './heads.js';
import { Lanes } from './lanes.js';
import type { Numbers } from './numbers.js';
import { panelOf } from './panel.js';
import { type EventsRow, Sheet } from './rows.js';
import { Strip } from './strip.js';

export const VIEWS: readonly Importance[] = [STORY, DETAIL, ROUTINE];
/** Rows drawn beyond each edge, and the room under the last row for the windows that are still open. */
const SPARE_ROWS = 2;

/** Holds the chosen event and the view, and draws only the rows that can be seen. */
export class Viewer {
  event = 0;
  private sheet: Sheet;
  private lanes: Lanes;
  private strip: Strip;
  private readonly scroller = byId('scroller');
  private readonly banners = document.querySelectorAll('.verdict.bad');
  private readonly disturbances: readonly number[];
  private readonly firstView: Importance;

  constructor(
    private readonly data: PageData,
    private readonly numbers: Numbers,
  ) {
    const usual = data.knowsTruth ? STORY : DETAIL;
    this.firstView = data.entries.some(({ importance }) => importance >= usual) ? usual : ROUTINE;
    this.sheet = new Sheet(data, this.firstView);
    this.disturbances = data.entries
      .filter(({ importance }) => importance === DISTURBED)
      .map((entry) => disturbedEventOf(data, entry))
      .sort((one, other) => one - other);
    this.lanes = this.fitLanes();
    this.strip = new Strip(data, this.disturbances);
  }

  get view(): Importance {
    return this.sheet.least;
  }

  get pageRows(): number {
    return Math.max(1, Math.floor(this.scroller.clientHeight / this.lanes.rowHeight));
  }

  /** With no view, an event comes in the briefest that would show it. With no event, the page is as it first opens. */
  open(event: number | undefined, view: Importance | undefined): void {
    const { data, firstView } = this;
    const chosen = event ?? data.marked ?? (new Sheet(data, firstView).leads[0] as number);
    this.event = chosen;
    this.setView(view ?? (Math.min(firstView, this.sheet.entryAt(chosen).importance) as Importance));
  }

  /** The chosen event stays chosen, and keeps a row even in a view that would leave it out. */
  setView(least: Importance): void {
    const entry = this.sheet.entryAt(this.event);
    if (least !== this.view || !this.sheet.shows(entry)) this.sheet = new Sheet(this.data, least, entry);
    this.jump(this.event);
  }

  resize(): void {
    this.lanes = this.fitLanes();
    this.strip = new Strip(this.data, this.disturbances);
    this.choose(this.event);
  }

  /** Chooses an event, and brings it to the middle. */
  jump(event: number): void {
    this.choose(event, (this.pageRows - 1) / 2);
  }

  /** To a place on the strip. */
  jumpAlong(x: number): void {
    this.jump(this.strip.eventAt(x, this.sheet.leads));
  }

  /** The row at that height. A bar that is clicked where there is none gives the event that it `begins` at. */
  chooseAt(y: number, begins: number | undefined): void {
    const row = this.sheet.rows[Math.floor(y / this.lanes.rowHeight)];
    if (row?.kind === 'events') this.choose(row.lead, 0);
    else if (begins !== undefined) this.choose(begins);
  }

  step(rows: number): void {
    const all = this.sheet.rows;
    let index = Math.max(0, Math.min(all.length - 1, this.sheet.rowOf(this.event) + rows));
    if (all[index]?.kind === 'fold') index += rows > 0 || index === 0 ? 1 : -1;
    this.choose((all[index] as EventsRow).lead);
  }

  stepToDisturbance(direction: 1 | -1): void {
    const { sheet, disturbances } = this;
    const isBeyond = (each: number) => (sheet.rowOf(each) - sheet.rowOf(this.event)) * direction > 0;
    const event = direction > 0 ? disturbances.find(isBeyond) : disturbances.findLast(isBeyond);
    if (event !== undefined) this.jump(event);
  }

  /** The next one, and after the last the first. */
  stepToFailure(): void {
    const { marks } = this.data;
    const event = marks.find((each) => each > this.event) ?? marks.find((each) => each >= 0);
    if (event !== undefined) this.jump(event);
  }

  /** Scrolls no further than it takes to have `margin` rows on each side. */
  private choose(event: number, margin = Math.min(SPARE_ROWS, (this.pageRows - 1) / 2)): void {
    const { data, scroller } = this;
    const { rowHeight } = this.lanes;
    const entry = this.sheet.entryAt(event);
    if (!this.sheet.shows(entry)) this.sheet = new Sheet(data, this.view, entry);
    this.event = event;
    const row = this.sheet.rowOf(event);
    byId('sheet').style.height = `${(this.sheet.rows.length + SPARE_ROWS) * rowHeight}px`;
    const lowest = (row + 1 + margin) * rowHeight - scroller.clientHeight;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), (row - margin) * rowHeight);
    byId('panel').replaceChildren(...panelOf(data, event, this.numbers.titleOf(event)));
    for (const [index, button] of [...byId('views').children].entries())
      button.setAttribute('aria-pressed', String(VIEWS[index] === this.view));
    for (const [index, banner] of this.banners.entries())
      banner.classList.toggle('chosen', data.marks[index] === event);
    this.banners[data.marks.indexOf(event)]?.scrollIntoView({ block: 'nearest' });
    this.strip.point(event);
    this.draw();
  }

  draw(): void {
    const { data, sheet, lanes, scroller } = this;
    const first = Math.max(0, Math.floor(scroller.scrollTop / lanes.rowHeight) - SPARE_ROWS);
    const count = this.pageRows + 2 * SPARE_ROWS + 1;
    const crosses = (from: number, to: number) => sheet.depthOf(from) <= first + count && sheet.depthOf(to) >= first;
    const entries = sheet.entries.filter(({ events }) => crosses(events[0] ?? 0, events.at(-1) ?? 0));
    const spans = data.spans.filter(({ from, to }) => crosses(from, to));
    lanes.show(entries, spans);
    const [top, height] = [first * lanes.rowHeight, count * lanes.rowHeight];
    const frame: Frame = { sheet, lanes, top, height, chosen: this.event };
    const rows = sheet.rows.slice(first, first + count);
    byId('rows').replaceChildren(...rows.map((row) => rowElement(frame, this.numbers, row)));
    byId('drawing').replaceChildren(
      ...drawLanes(frame),
      ...drawSpans(frame, spans),
      ...entries.map((entry) => drawEntry(frame, entry)),
    );
    byId('sheet').style.setProperty('--words', `${lanes.wordsAt}px`);
    byId('rows').style.top = `${top}px`;
    byId('drawing').style.cssText = `top: ${top}px; height: ${height}px`;
    drawHeads(lanes, scroller.scrollLeft);
  }

  private fitLanes(): Lanes {
    const lanes = new Lanes(this.data, this.numbers.last, this.scroller.clientWidth);
    const sheet = byId('sheet');
    sheet.classList.toggle('narrow', lanes.isNarrow);
    sheet.style.setProperty('--row', `${lanes.rowHeight}px`);
    sheet.style.setProperty('--number', `${lanes.numberEnd}px`);
    fitHeads(lanes);
    return lanes;
  }
}
