import { formatDuration, SECOND } from '../../../src/time.js';
import { formatClock } from '../../world/trace.js';
import type { PageData, PageEntry, PageEvent } from '../page/data.js';
import type { Wording } from '../words/events.js';
import { html } from './dom.js';
import { type Frame, toneOf, withoutDate } from './drawing.js';
import type { Row } from './rows.js';

/** A whole request reads as its entry does, and a part of one as its most telling event. */
export function captionOf({ events: all }: PageData, entry: PageEntry, events: readonly number[]): Wording {
  const parts = events.map((index) => all[index] as PageEvent);
  const ending = parts.find(({ what }) => what !== undefined);
  if (parts.length === 1 && ending) return { who: entry.who, what: ending.what ?? '', result: '' };
  const landing = parts.find(({ kind }) => kind === 'lands');
  const result = landing && parts[0]?.kind === 'call' ? entry.result : ((landing ?? parts[0])?.result ?? '');
  return { who: entry.who, what: entry.what, result: [result, ending?.what].filter(Boolean).join('; ') };
}

export function rowElement(frame: Frame, row: Row, isChosen: boolean): HTMLElement {
  if (row.kind === 'fold') {
    const hidden = row.hidden > 1 ? `, ${row.hidden.toLocaleString('en-US')} events folded` : '';
    const lasts = formatDuration(Math.round(row.lasts / SECOND) * SECOND);
    return html('div', 'row fold', html('time', ''), `${lasts} later${hidden}`);
  }
  const { data } = frame.sheet;
  const { entry, events } = row;
  const { what, result } = captionOf(data, entry, events);
  const element = html(
    'div',
    `row ${toneOf(frame, entry, events)} ${isChosen ? 'chosen' : ''}`,
    html('time', '', withoutDate(formatClock((data.events[events[0] as number] as PageEvent).at))),
    html('span', 'words', html('span', 'what', what), ' ', html('span', 'result', result)),
    entry.needed && events[0] === entry.events[0] && html('span', 'tag', 'needed'),
    events.includes(data.marked ?? -1) && html('span', 'tag here', 'here'),
  );
  element.dataset.event = String(lastOf(data, events));
  return element;
}

/** The event that choosing a row goes to. */
export function lastOf({ marked = -1 }: PageData, events: readonly number[]): number {
  return events.includes(marked) ? marked : (events.at(-1) as number);
}
