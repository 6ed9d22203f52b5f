import type { Importance } from '../importance.js';
import { byId } from './dom.js';
import type { Numbers } from './numbers.js';
import type { Viewer } from './viewer.js';

/** Keeps the address on the chosen event, and the chosen event on the address. The view is kept beside it. */
export class Address {
  /** The event that the address stands for. */
  private event = -1;

  constructor(
    private readonly viewer: Viewer,
    private readonly numbers: Numbers,
  ) {}

  follow(): void {
    const { viewer } = this;
    const named = location.hash === '' ? undefined : this.numbers.eventAt(location.hash);
    const isUnknown = typeof named === 'string';
    byId('notice').textContent = isUnknown ? named : '';
    if (!isUnknown || this.event < 0)
      viewer.open(isUnknown ? undefined : named, (history.state as Importance | null) ?? undefined);
    this.event = viewer.event;
  }

  /** Each event that the reader goes to is a step that Back retraces. */
  update(): void {
    const { event, view } = this.viewer;
    if (event !== this.event) {
      this.event = event;
      byId('notice').textContent = '';
      history.pushState(view, '', this.numbers.addressOf(event));
    } else if (history.state !== view) history.replaceState(view, '');
  }
}
