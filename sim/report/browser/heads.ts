import { byId, html } from './dom.js';
import type { Lanes } from './lanes.js';
import { type LaneName, widthsOfName } from './names.js';

/** Names stand upright where all of them fit their lanes, and are slanted otherwise. */
export function fitHeads(lanes: Lanes): void {
  const widths = [...lanes.names.values()].map(widthsOfName);
  const isSlanted = lanes.maySqueeze || widths.flat().some((width) => width > lanes.width);
  const longest = widths.reduce((most, [kind, name]) => Math.max(most, kind + name), 0);
  byId('heads').classList.toggle('slanted', isSlanted);
  byId('heads').style.height = isSlanted ? `${Math.ceil(longest * Math.SQRT1_2) + 16}px` : '';
}

export function drawHeads(lanes: Lanes, scrolledBy: number): void {
  const cut = (text: string) => text !== '' && html('i', '', html('small', '', text));
  const heads = lanes.shown.map((lane) => {
    const { kind, before, name, after } = lanes.names.get(lane) as LaneName;
    const head = html('span', '', html('b', '', kind), ' ', html('b', '', cut(before), name, cut(after)));
    head.title = lane;
    head.style.left = `${(lanes.xOf(lane) as number) - scrolledBy}px`;
    return head;
  });
  byId('heads').replaceChildren(...heads);
}
