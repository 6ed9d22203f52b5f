import type { PortRequest } from '../../../src/core/requests.js';
import type { Duration } from '../../../src/core/time.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { NEVER, UNDECIDED } from '../../world/clock.js';
import type { Disturbance } from '../../world/disturbance-types.js';
import { disturb } from '../../world/disturbances.js';
import { type End, type Ends, endsOf, NO_ENDS } from './ends.js';
import { type Item, longestDelay } from './menu-items.js';
import { endFrom, NO_DELAYS, type OpenDelay, opened, setEnd, stillOpen, without } from './open-delays.js';

/** A world, and the search's own few facts about it. */
export interface State {
  readonly world: MachineWorld;
  /** Its index among the initial states. */
  readonly origin: number;
  disturbances: number;
  open: readonly OpenDelay[];
  /** Worked out when first needed. */
  ends: Ends | undefined;
  /** It is stored only because a delay may end here, and no disturbance is tried. */
  onlyForks: boolean;
  /** Kept only to tell a story: the length of each delay that was left open, by the number of its disturbance. */
  readonly lengths: Duration[] | undefined;
}

export function firstState(world: MachineWorld, origin: number): State {
  return { world, origin, disturbances: 0, open: NO_DELAYS, ends: undefined, onlyForks: false, lengths: undefined };
}

export function copyState({ world, origin, disturbances, open, ends, onlyForks, lengths }: State): State {
  return { world: world.copy(), origin, disturbances, open, ends, onlyForks, lengths: lengths?.slice() };
}

export function endsIn(state: State): Ends {
  const { world, open } = state;
  state.ends ??= open.length === 0 ? NO_ENDS : endsOf(world, open, world.select());
  return state.ends;
}

/** `request` is the one that is about to be sent, if any is. `downtime` is the longest crash, pause or outage. */
export function disturbed(
  state: State,
  { isOpen }: Item,
  step: Disturbance,
  request: PortRequest | undefined,
  downtime?: Duration,
): State {
  const { world } = state;
  const longest = isOpen && request && step.kind === 'fault' ? longestDelay(world, request) : undefined;
  disturb(world, step);
  // The request that the fault is aimed at goes at once: anything else could as well have come before the fault.
  if (step.kind === 'fault') world.step();
  if (isOpen) {
    const latest = longest === undefined ? UNDECIDED : world.now + longest;
    const cap = step.kind === 'fault' || downtime === undefined ? NEVER : world.now + downtime;
    noteLengths(state);
    state.open = opened(world, state.open, step, { disturbance: state.disturbances, latest, cap });
  }
  state.disturbances++;
  forgetWhatIsOver(state);
  return state;
}

export function endDelay(state: State, { delay, at }: End): void {
  setEnd(state.world, delay, at);
  if (state.lengths) state.lengths[delay.disturbance] = at - delay.since;
  const others = without(state.open, delay);
  state.open =
    others.length === 0 ? others : others.map((each) => ({ ...each, earliest: Math.max(each.earliest, at) }));
  state.ends = undefined;
}

/** Call after each change to the world. */
export function forgetWhatIsOver(state: State): void {
  noteLengths(state);
  state.open = stillOpen(state.world, state.open);
  state.ends = undefined;
}

/** Each open delay has lasted until now, so it is told as if it ended at the next chance. */
export function noteLengths({ world, open, lengths }: State): void {
  if (!lengths) return;
  for (const delay of open)
    lengths[delay.disturbance] = Math.min(endFrom(delay, world.now + 1), delay.latest, delay.cap) - delay.since;
}
