import { deadlineOf, type PortRequest } from '../../src/core/requests.js';
import type { Duration } from '../../src/core/time.js';
import type { Fault, FaultKind } from './disturbance-types.js';
import { takes } from './network.js';
import type { World } from './world.js';

// For drivers that aim a fault at the request which is about to be sent.

/** Call after `world.select()`. Undefined, too, if a fault that is already armed will take the request. */
export function requestToBeSent({ nextActor, armed, now }: World): PortRequest | undefined {
  if (nextActor?.stage !== 'ready') return undefined;
  const request = nextActor.machine.request as PortRequest;
  return armed.length > 0 && armed.some((each) => takes(each, request, now)) ? undefined : request;
}

/** The most that a request sent now can be late without breaking the protocol's assumptions, if there is a limit. */
export function mostLateness({ now, settings, mostSkew }: World, request: PortRequest): Duration | undefined {
  const deadline = deadlineOf(request);
  return deadline === undefined ? undefined : deadline + settings.callBound - mostSkew - settings.latency - now - 1;
}

export function faultOn(request: PortRequest, is: FaultKind, by?: Duration, times?: number, lasts?: Duration): Fault {
  if (request.kind === 'commit') return { kind: 'fault', commit: request.fact.kind, is, by, times, for: lasts };
  const part = request.kind === 'requeue' ? request.part : undefined;
  return { kind: 'fault', call: request.kind, part, is, by, times, for: lasts };
}
