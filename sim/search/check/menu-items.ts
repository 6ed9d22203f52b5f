import type { PortRequest } from '../../../src/core/requests.js';
import type { Duration } from '../../../src/core/time.js';
import { REPLY_TIMEOUT } from '../../../src/runtime/timing.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { faultOn, mostLateness } from '../../world/aim-fault.js';
import {
  type Disturbance,
  type Fault,
  type FaultKind,
  ONLY_FOR,
  type PersonsStep,
} from '../../world/disturbance-types.js';
import { isForStore } from '../../world/network.js';
import { LASTING_FAULT_WORD } from '../bounds.js';
import { GRID, LAST_MULTIPLE, LASTING_FAULT, LATEST, type Lengths, OPEN } from './delays.js';

export interface Item {
  /** The words by which `only` picks it. */
  readonly words: readonly string[];
  /** It is tried only when named, for this reason. */
  readonly onlyNamed?: 'breaks an assumption' | 'enlarges the search' | undefined;
  /** It is made with its shortest length, and then left open. */
  readonly isOpen?: boolean;
  /** `request` is the one that is about to be sent, if any is. */
  make(world: MachineWorld, request: PortRequest | undefined): Disturbance | undefined;
  /** False if it would come to the same at a later point, or to nothing. No `request` means that the clock moves. */
  matters(world: MachineWorld, request: PortRequest | undefined): boolean;
}

type Matters = Item['matters'];

export const fixed = (step: Disturbance, matters: Matters, onlyNamed?: Item['onlyNamed']): Item => ({
  words: [step.kind],
  onlyNamed,
  make: () => step,
  matters,
});
export const beforeScheduler: Matters = (_, request) => !request || !(isForStore(request) || request.kind === 'notify');
export const beforeRecord: Matters = (_, request) => !request || request.kind === 'read' || request.kind === 'commit';
export const onlyReads = ({ kind }: PortRequest) => kind === 'read' || kind === 'find' || kind === 'ceased';

export function cluster(step: Disturbance, changesAnything: (world: MachineWorld) => boolean = () => true): Item {
  return fixed(
    step,
    (world, request) => beforeScheduler(world, request) && !world.ledger.settled && changesAnything(world),
  );
}

export function person(step: PersonsStep, isAccepted: (world: MachineWorld) => boolean): Item {
  return fixed(
    { ...step, background: true },
    (world, request) => beforeRecord(world, request) && !world.ledger.terminal && isAccepted(world),
  );
}

export function fault(
  is: FaultKind,
  delayOf?: (world: MachineWorld, request: PortRequest) => Duration | undefined,
): Item {
  const breaks = is === 'omits' || is === 'stale';
  return {
    words: breaks ? [is] : ['fault', is],
    onlyNamed: breaks ? 'breaks an assumption' : undefined,
    make(world, request) {
      if (!request || ONLY_FOR[is]?.includes(request.kind) === false) return undefined;
      const by = delayOf?.(world, request);
      return delayOf && by === undefined ? undefined : faultOn(request, is, by);
    },
    // A request with no effect is simply lost, whether it is late or its reply is.
    matters: (_, request) =>
      request !== undefined && !(onlyReads(request) && (is === 'request-late' || is === 'reply-lost')),
  };
}

/** It takes every request of the kind that is being sent. */
export function lastingFault(is: FaultKind): Item {
  const { make, matters } = fault(is);
  return {
    words: [LASTING_FAULT_WORD],
    onlyNamed: 'enlarges the search',
    make(world, request) {
      const single = make(world, request) as Fault | undefined;
      return single && { ...single, for: LASTING_FAULT };
    },
    matters,
  };
}

/** The longest delay on the grid that keeps the protocol's assumptions, if there is a limit. */
export function longestDelay(world: MachineWorld, request: PortRequest): Duration | undefined {
  const most = mostLateness(world, request);
  return most === undefined ? undefined : Math.max(0, most - (most % GRID));
}

export function lateRequest(length: Lengths['request'][number], isSample: boolean): Item {
  const wanted = length === OPEN ? REPLY_TIMEOUT : length;
  const item = fault('request-late', (world, request) => {
    const longest = longestDelay(world, request);
    if (wanted === LATEST) return longest ?? LAST_MULTIPLE;
    return longest === undefined || wanted <= longest ? wanted : isSample ? longest : undefined;
  });
  // The caller still waits for this one, so even a read is not simply lost.
  const isInTime = wanted !== LATEST && wanted < REPLY_TIMEOUT;
  return { ...item, isOpen: length === OPEN, matters: isInTime ? (_, request) => request !== undefined : item.matters };
}

export function ofEachLength(
  lengths: Lengths['pause'],
  stepOf: (length: Duration) => Disturbance,
  matters: Matters,
): Item[] {
  return lengths.map((length) => ({
    ...fixed(stepOf(length === OPEN ? GRID : length), matters),
    isOpen: length === OPEN,
  }));
}
