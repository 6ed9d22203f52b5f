import type { Adapter, Notifier, Store } from '../../../src/core/ports.js';
import type { WorldSettings } from '../../world/settings.js';
import type { Member } from './member.js';
import type { Method } from './port-call.js';
import { PortCall } from './port-call.js';

const STORE_METHODS = ['create', 'read', 'commit', 'list', 'setLabels', 'secretOf'] as const;
const OWNER_METHODS = ['acquire', 'owner'] as const;
const BACKEND_METHODS = ['identify', 'start', 'find', 'open', 'stop', 'stopJob'] as const;

/** The ports as the runtime gets them: those that the world has, with each call handed to `route`. */
export function tapped(member: Member, settings: WorldSettings, route: (call: PortCall) => void) {
  const { backend, store } = member.ports;
  const tap =
    (isForStore: boolean, method: Method) =>
    (...given: unknown[]) =>
      new Promise((resolve, reject) => route(new PortCall(member, isForStore, method, given, { resolve, reject })));
  const taps = (port: object, methods: readonly Method[]) =>
    Object.fromEntries(methods.filter((name) => name in port).map((name) => [name, tap(port === store, name)]));
  const { leases, holder, requeuer, cessation, notifier, callBound } = settings;
  const { identityWeakened, cluster, defaultCheckpoint } = backend;
  return {
    store: {
      ...taps(store, STORE_METHODS),
      ...(leases && { ...taps(store, OWNER_METHODS), release: tap(true, 'releaseLease') }),
    } as unknown as Store,
    backend: {
      ...{ callBound, identityWeakened, cluster, defaultCheckpoint },
      ...taps(backend, BACKEND_METHODS),
      ...taps(backend, holder ? ['hold', 'release'] : []),
      ...taps(backend, requeuer ? ['requeue', 'restoreRequeueBit'] : []),
      // A submit's machine asks whether or not there is such a port.
      ...((cessation || member.role === 'submitter') && { ceased: tap(false, 'ceased') }),
    } as Adapter,
    notifier: notifier ? ({ notify: tap(false, 'notify') } as Notifier) : undefined,
  };
}
