import { formatClock } from '../../world/clock.js';
import type { PageData, PageEvent, PageState } from '../page/data.js';
import { captionOf } from './captions.js';
import { html } from './dom.js';

/** How things stand just after an event. */
export function panelOf(data: PageData, index: number, title: string): HTMLElement[] {
  const { who, what, result } = captionOf(data, index);
  const event = data.events[index] as PageEvent;
  const { fold, objects } = data.states[event.state] as PageState;
  const turn = data.turns[event.turn];
  const heads = (data.knowsTruth ? ['The record believes', 'In truth'] : ['The record believes']).map((head) =>
    html('th', '', head),
  );
  const compared = objects.flatMap(([label, believed, truth]) => [
    html('tr', 'label', Object.assign(html('th', '', label), { colSpan: heads.length })),
    data.knowsTruth ? tableRow([believed, truth], believed !== truth) : tableRow([believed]),
  ]);
  return [
    html('time', '', `${title} · ${formatClock(event.at)}`),
    html('p', 'who', who),
    html('p', 'now', what),
    html('p', 'note', result),
    ...(data.entries[event.entry]?.quoted ?? []).map((line) => html('p', 'command', line)),
    ...(objects.length > 0 ? [html('table', 'objects', html('tr', '', ...heads), ...compared)] : []),
    html('h2', '', 'The job and its record'),
    html('table', '', ...fold.map((row) => tableRow(row))),
    ...(turn
      ? [
          html('h2', '', 'The last Find, and the steps of next'),
          html(
            'table',
            '',
            ...[['sent by', turn.title], ['found', turn.found], ...turn.steps].map((row) => tableRow(row)),
          ),
        ]
      : []),
  ];
}

function tableRow(cells: readonly string[], differs = false): HTMLElement {
  return html('tr', differs ? 'differs' : '', ...cells.map((cell) => html('td', '', cell)));
}
