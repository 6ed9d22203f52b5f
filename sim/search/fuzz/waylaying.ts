import { deadlineOf, type PortRequest } from '../../../src/core/requests.js';
import { type Duration, HOUR, MINUTE, SECOND } from '../../../src/core/time.js';
import { REPLY_TIMEOUT } from '../../../src/runtime/timing.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { faultOn, mostLateness } from '../../world/aim-fault.js';
import type { Disturbance, Fault, FaultKind } from '../../world/disturbance-types.js';
import type { Dice } from './dice.js';

// What the fuzzer may do to a request that is about to be sent.

/** A call that may still land finds the most bugs, so late requests come up most. */
const FAULTS: readonly FaultKind[] = [
  'request-late',
  'request-late',
  'request-late',
  'request-lost',
  'reply-lost',
  'reply-late',
  'refused',
];

/** How much more a fault on this request is worth than one on a routine read. */
export function faultPriorityOf(request: PortRequest): number {
  const { kind } = request;
  if (kind === 'acquire' || kind === 'read' || kind === 'find') return 1;
  if (kind === 'commit') return 2;
  // Between its first and last parts a requeue leaves the bit set.
  if (kind === 'requeue' && request.part === 2) return 70;
  if (kind === 'start') return 22;
  return deadlineOf(request) === undefined && kind !== 'ceased' ? 12 : 30;
}

/** For the supervisor that is about to send a request: the reply waits while the others move on. */
export function drawPauseOfSender(dice: Dice, world: MachineWorld): Disturbance {
  return { kind: 'pause', supervisor: world.numberOf(world.nextActor?.name), for: dice.span(30 * SECOND, 2 * HOUR) };
}

export function drawFault(dice: Dice, world: MachineWorld, request: PortRequest): Fault {
  const is = request.kind === 'start' && dice.chance(0.12) ? 'busy' : dice.pick(FAULTS);
  if (is !== 'request-late' && dice.chance(0.12)) {
    const by = is === 'reply-late' ? dice.between(SECOND, REPLY_TIMEOUT) : undefined;
    return faultOn(request, is, by, undefined, dice.span(20 * SECOND, 40 * MINUTE));
  }
  const times = dice.chance(is === 'busy' ? 0.7 : 0.2) ? dice.between(2, is === 'busy' ? 8 : 4) : undefined;
  if (is === 'reply-late') return faultOn(request, is, dice.between(SECOND, REPLY_TIMEOUT + 2 * SECOND), times);
  if (is !== 'request-late') return faultOn(request, is, undefined, times);
  const most: Duration | undefined = mostLateness(world, request);
  if (most === undefined) return faultOn(request, is, dice.span(SECOND, 15 * MINUTE), times);
  // The limit is this request's alone, so the fault takes no other.
  return faultOn(request, is, dice.between(dice.chance(0.3) ? Math.max(0, most - world.settings.poll) : 0, most));
}
