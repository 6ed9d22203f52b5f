import { deadlineOf, type PortRequest } from '../../../src/core/requests.js';
import { MINUTE, SECOND } from '../../../src/core/time.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { faultOn, mostLateness } from '../../world/aim-fault.js';
import type { Disturbance, Fault } from '../../world/disturbance-types.js';
import type { Breach } from '../../world/settings.js';
import type { Dice } from './dice.js';

// The disturbances that the fuzzer adds in a world that is `breaking` an assumption.

/** `request` is the one that is about to be sent. Returns undefined to leave it alone. */
type Draw = (dice: Dice, world: MachineWorld, request: PortRequest) => Disturbance | undefined;

/** A stale answer can make one pass follow another at once, so it lasts for a while only where requests take time. */
function lasting(dice: Dice, { settings }: MachineWorld, fault: Fault): Fault {
  return settings.latency >= 10 && dice.chance(0.3)
    ? { ...fault, for: dice.span(5 * SECOND, fault.is === 'stale' ? MINUTE : 20 * MINUTE) }
    : { ...fault, times: dice.maybe([2, 3, 5]) };
}

function onLook(kind: 'find' | 'read', is: 'stale' | 'omits'): Draw {
  return (dice, world, request) =>
    request.kind === kind && dice.chance(0.06) ? lasting(dice, world, faultOn(request, is)) : undefined;
}

function inCluster(step: Disturbance, odds: number): Draw {
  return (dice, _, { kind }) => ((kind === 'find' || kind === 'commit') && dice.chance(odds) ? step : undefined);
}

export const BREACH_DRAWS: Readonly<Record<Breach, Draw>> = {
  'stale-reads': onLook('read', 'stale'),
  'stale-listings': onLook('find', 'stale'),
  'empty-listings': onLook('find', 'omits'),
  'late-calls'(dice, world, request) {
    if (deadlineOf(request) === undefined || !dice.chance(0.25)) return undefined;
    return faultOn(request, 'request-late', (mostLateness(world, request) as number) + dice.span(SECOND, 30 * MINUTE));
  },
  'escaped-processes': inCluster({ kind: 'detach-process' }, 0.15),
  'opened-gates': inCluster({ kind: 'admin-open' }, 0.03),
};
