import { DRIFT, type Model } from './model.js';
import { initialState, remake } from './replay.js';
import type { Store } from './store.js';

/**
 * Rebuilds states from their parent links. It keeps the ancestors of the last state, which the next one nearly
 * always shares. A drift takes its parent's place among them, so it needs no copy.
 */
export class StateRebuilder<State> {
  private readonly ids: number[] = [];
  private readonly states: State[] = [];
  private length = 0;
  private readonly missing: number[] = [];

  constructor(
    private readonly model: Model<State>,
    private readonly store: Store,
  ) {}

  forget(): void {
    this.length = 0;
  }

  /** The state is only lent, until the next call. */
  stateOf(id: number): State {
    const { ids, states, missing, model } = this;
    const { parents, moves } = this.store;
    let top = this.length - 1;
    let count = 0;
    let at = id;
    for (; ; at = parents[at] ?? 0) {
      while (top >= 0 && (ids[top] ?? 0) > at) top--;
      if (at < 0 || (top >= 0 && ids[top] === at)) break;
      missing[count++] = at;
    }
    if (at < 0) {
      top = 0;
      ids[0] = missing[--count] ?? 0;
      states[0] = initialState(model, ~at);
    }
    let state = states[top] as State;
    while (count > 0) {
      const child = missing[--count] ?? 0;
      const move = moves[child] ?? 0;
      state = remake(model, state, move);
      if (move !== DRIFT) top++;
      ids[top] = child;
      states[top] = state;
    }
    this.length = top + 1;
    return state;
  }
}
