import { formatDuration, SECOND } from '../../../src/core/time.js';
import type { PageData, PageEntry, PageEvent } from '../page/data.js';
import type { Wording } from '../words/events.js';
import { clockOf } from './clock.js';
import { html } from './dom.js';
import { type Frame, toneOf } from './drawing.js';
import type { Numbers } from './numbers.js';
import type { Row } from './rows.js';

export function captionOf({ events, entries }: PageData, index: number): Wording {
  const { entry, what, result } = events[index] as PageEvent;
  const { who, what: usual } = entries[entry] as PageEntry;
  return { who, what: what ?? usual, result };
}

/** The chosen row speaks of the chosen event, whichever of its own that is. */
export function rowElement(frame: Frame, numbers: Numbers, row: Row): HTMLElement {
  if (row.kind === 'fold') {
    const hidden = row.hidden > 1 ? `, ${row.hidden.toLocaleString('en-US')} events folded` : '';
    const lasts = formatDuration(Math.round(row.lasts / SECOND) * SECOND);
    return html('div', 'row fold', html('span', 'words', `${lasts} later${hidden}`));
  }
  const { data } = frame.sheet;
  const { entry, events, lead } = row;
  const isChosen = events.includes(frame.chosen);
  const event = isChosen ? frame.chosen : lead;
  const { at, marked } = data.events[event] as PageEvent;
  const { who, what, result } = captionOf(data, event);
  const parts = [
    html('span', 'number', numbers.labelOf(event)),
    html('time', '', clockOf(at)),
    html('span', 'who', who),
    html('span', 'what', what),
    html('span', 'result', result),
  ];
  return html(
    'div',
    `row ${toneOf(frame, entry, [event])} ${isChosen ? 'chosen' : ''}`,
    html('span', 'words', ...parts.flatMap((part) => [part, ' '])),
    entry.needed && events.includes(disturbedEventOf(data, entry)) && html('span', 'tag', 'needed'),
    marked && html('span', 'tag here', 'here'),
  );
}

/** The event that names a disturbance: the sending of a request that is lost or delayed, or else its landing. */
export function disturbedEventOf(data: PageData, { events }: PageEntry): number {
  const [first] = events as [number];
  const landing = events.find((event) => data.events[event]?.kind === 'lands');
  return data.events[first]?.result === 'sent' ? (landing ?? first) : first;
}
