import type { Store } from '../core/ports.js';
import { Observer } from '../runtime/observer.js';
import { Operator, Stopper } from '../runtime/operator.js';
import { Supervisor, type SupervisorOptions } from '../runtime/supervisor.js';
import { MemoryStore } from './memory.js';

export interface Dispatch {
  readonly store: Store;
  readonly operator: Operator;
  readonly supervisor: Supervisor;
  readonly observer: Observer;
  readonly stopper: Stopper;
}

/** Every role on one backend and one store, which is in memory unless another is given. */
export function createDispatch(given: Omit<SupervisorOptions, 'store'> & { readonly store?: Store }): Dispatch {
  const options = { ...given, store: given.store ?? new MemoryStore(given) };
  return {
    store: options.store,
    operator: new Operator(options),
    supervisor: new Supervisor(options),
    observer: new Observer(options),
    stopper: new Stopper(options),
  };
}
