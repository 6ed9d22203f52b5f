import type { PageData } from '../page/data.js';
import { Address } from './address.js';
import { byId, html } from './dom.js';
import { Numbers } from './numbers.js';
import { VIEWS, Viewer } from './viewer.js';

// The page's script. It and its imports run in the browser, so they import nothing of Node's.

async function unpack(base64: string): Promise<PageData> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

/** While the panel has the focus, these are left to scroll it. */
const SCROLLING_KEYS = ['ArrowDown', 'ArrowUp', 'PageDown', 'PageUp', 'Home', 'End'];

function keysOf(viewer: Viewer, { events }: PageData): ReadonlyMap<string, () => void> {
  const actions: [keys: string[], act: () => void][] = [
    [['ArrowDown', 'ArrowRight', 'j'], () => viewer.step(1)],
    [['ArrowUp', 'ArrowLeft', 'k'], () => viewer.step(-1)],
    [['PageDown'], () => viewer.step(viewer.pageRows)],
    [['PageUp'], () => viewer.step(-viewer.pageRows)],
    [['Home'], () => viewer.step(-events.length * 2)],
    [['End'], () => viewer.step(events.length * 2)],
    [['n'], () => viewer.stepToDisturbance(1)],
    [['p'], () => viewer.stepToDisturbance(-1)],
    [['v'], () => viewer.stepToFailure()],
    ...VIEWS.map((view, index): [string[], () => void] => [[`${index + 1}`], () => viewer.setView(view)]),
  ];
  return new Map(actions.flatMap(([keys, act]) => keys.map((key) => [key, act])));
}

function listenToKeys(keys: ReadonlyMap<string, () => void>, address: Address): void {
  addEventListener('keydown', (press) => {
    const isInPanel = press.target === byId('panel');
    if (isInPanel && press.key === 'Escape') byId('scroller').focus();
    const act = isInPanel && SCROLLING_KEYS.includes(press.key) ? undefined : keys.get(press.key);
    if (!act || press.ctrlKey || press.metaKey || press.altKey) return;
    press.preventDefault();
    act();
    // A key that is held down would flood the history, and browsers then stop changing the address.
    if (!press.repeat) address.update();
  });
  for (const name of ['keyup', 'blur', 'click']) addEventListener(name, () => address.update());
}

function listenToClicks(viewer: Viewer, { marks }: PageData): void {
  byId('sheet').addEventListener('click', ({ clientY, target }) => {
    const begins = (target as SVGElement).dataset.begins;
    viewer.chooseAt(clientY - byId('sheet').getBoundingClientRect().top, begins ? Number(begins) : undefined);
  });
  byId('overview').addEventListener('click', ({ clientX }) =>
    viewer.jumpAlong(clientX - byId('overview').getBoundingClientRect().left),
  );
  for (const [index, view] of VIEWS.entries())
    byId('views').children[index]?.addEventListener('click', () => viewer.setView(view));
  for (const [index, banner] of document.querySelectorAll('.verdict.bad').entries()) {
    const event = marks[index] as number;
    banner.addEventListener('click', () => {
      if (event >= 0) viewer.jump(event);
      else byId('notice').textContent = 'The run is too long for one page, and that failure lies outside it.';
    });
  }
}

function start(data: PageData): void {
  const numbers = new Numbers(data);
  const viewer = new Viewer(data, numbers);
  const address = new Address(viewer, numbers);
  listenToKeys(keysOf(viewer, data), address);
  listenToClicks(viewer, data);
  byId('scroller').addEventListener('scroll', () => viewer.draw());
  addEventListener('resize', () => viewer.resize());
  history.scrollRestoration = 'manual';
  addEventListener('popstate', () => address.follow());
  address.follow();
  byId('scroller').focus();
}

const pageData = await unpack(byId('data').textContent ?? '');
if (pageData.events.length > 0) start(pageData);
else byId('panel').append(html('p', 'note', 'No events.'));
