import type { PageData } from '../page/data.js';
import { byId, html } from './dom.js';
import { VIEWS, Viewer } from './viewer.js';

// The page's script. It and its imports run in the browser, so they import nothing of Node's.

async function unpack(base64: string): Promise<PageData> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

function keysOf(viewer: Viewer, { events, marked }: PageData): ReadonlyMap<string, () => void> {
  const actions: [keys: string[], act: () => void][] = [
    [['ArrowDown', 'ArrowRight', 'j'], () => viewer.step(1)],
    [['ArrowUp', 'ArrowLeft', 'k'], () => viewer.step(-1)],
    [['PageDown'], () => viewer.step(viewer.pageRows)],
    [['PageUp'], () => viewer.step(-viewer.pageRows)],
    [['Home'], () => viewer.step(-events.length * 2)],
    [['End'], () => viewer.step(events.length * 2)],
    [['n'], () => viewer.stepToDisturbance(1)],
    [['p'], () => viewer.stepToDisturbance(-1)],
    [['v'], () => marked !== undefined && viewer.jump(marked)],
    ...VIEWS.map((view, index): [string[], () => void] => [[`${index + 1}`], () => viewer.setView(view)]),
  ];
  return new Map(actions.flatMap(([keys, act]) => keys.map((key) => [key, act])));
}

function start(data: PageData): void {
  const viewer = new Viewer(data);
  const keys = keysOf(viewer, data);
  const followAddress = () => {
    const event = /^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) - data.firstNumber : -1;
    if (data.events[event]) viewer.reveal(event);
  };
  addEventListener('keydown', (press) => {
    const act = keys.get(press.key);
    if (!act || press.ctrlKey || press.metaKey || press.altKey) return;
    press.preventDefault();
    act();
  });
  addEventListener('resize', () => viewer.resize());
  addEventListener('hashchange', followAddress);
  byId('scroller').addEventListener('scroll', () => viewer.draw());
  byId('rows').addEventListener('click', ({ target }) => {
    const event = (target as Element).closest<HTMLElement>('.row')?.dataset.event;
    if (event !== undefined) viewer.choose(Number(event), 0);
  });
  byId('overview').addEventListener('click', ({ clientX }) => {
    const { left, width } = byId('overview').getBoundingClientRect();
    viewer.jump(Math.floor(((clientX - left) / width) * data.events.length));
  });
  document.querySelector('.verdict.bad')?.addEventListener('click', () => keys.get('v')?.());
  for (const [index, view] of VIEWS.entries())
    byId('views').children[index]?.addEventListener('click', () => viewer.setView(view));
  viewer.jump(data.marked ?? 0);
  followAddress();
}

const pageData = await unpack(byId('data').textContent ?? '');
if (pageData.events.length > 0) start(pageData);
else byId('panel').append(html('p', 'note', 'No events.'));
