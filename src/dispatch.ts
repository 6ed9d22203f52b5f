import { Operator, Stopper } from './operate/operator.js';
import type { Store } from './ports.js';
import { Observer } from './status/observer.js';
import { MemoryStore } from './stores/memory.js';
import { Supervisor, type SupervisorOptions } from './supervise/supervisor.js';

export interface Dispatch {
  readonly store: Store;
  readonly operator: Operator;
  readonly supervisor: Supervisor;
  readonly observer: Observer;
  readonly stopper: Stopper;
}

/** Every role on one backend and one store, which is in memory unless another is given. */
export function createDispatch(given: Omit<SupervisorOptions, 'store'> & { readonly store?: Store }): Dispatch {
  const options = { ...given, store: given.store ?? new MemoryStore({ now: given.now }) };
  return {
    store: options.store,
    operator: new Operator(options),
    supervisor: new Supervisor(options),
    observer: new Observer(options),
    stopper: new Stopper(options),
  };
}
