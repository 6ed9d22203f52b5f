import { END_CAUSES } from '../../../src/core/objects.js';
import { MINUTE } from '../../../src/core/time.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import type { Stack } from '../../drivers/stack/stack.js';
import type { Disturbance } from '../../world/disturbance-types.js';
import type { Dice } from './dice.js';

// Coincidences that single moves seldom bring about, and at which adapters go wrong. Other moves go on in between.

/** A step, and what it waits for. One that is not possible by then is left out. */
export type Scene = readonly [isDue: (world: MachineWorld) => boolean, step: Disturbance | undefined];

const atOnce = () => true;
const runs = ({ scheduler }: MachineWorld) =>
  scheduler.objects.some(({ state, foreign }) => state === 'running' && !foreign);
const hasZombie = ({ scheduler }: MachineWorld) => scheduler.zombies.length > 0;

export function drawPlot(dice: Dice, world: MachineWorld, { mishaps = {} }: Stack): Scene[] {
  const mishap = (): Disturbance | undefined => {
    const name = dice.pick(Object.keys(mishaps));
    return name === undefined ? undefined : { kind: 'mishap', name };
  };
  const end = (): Disturbance => ({ kind: 'end', cause: dice.pick(END_CAUSES) });
  const cancel: Disturbance = { kind: 'cancel' };
  if (dice.chance(0.1)) {
    // A person's write lasts, and nothing can tell them so.
    return [
      [runs, { kind: 'fault', commit: 'cancel', is: 'reply-lost', optional: true }],
      [atOnce, { kind: 'cancel', background: true }],
      [({ ledger }) => ledger.cancelled, { kind: 'outage', of: 'store', for: MINUTE }],
    ];
  }
  if (dice.chance(0.5)) {
    // An end is purged before anybody has seen it.
    return [
      [runs, mishap()],
      [atOnce, mishap()],
      [atOnce, end()],
      [atOnce, { kind: 'purge' }],
    ];
  }
  // A node is cut off while its object ends, and is back with the process dying, perhaps before anybody has looked.
  return [
    [runs, { kind: 'lose-node', node: dice.between(1, world.scheduler.nodesEach) }],
    [atOnce, dice.pick([cancel, end(), end(), undefined])],
    [atOnce, dice.maybe([{ kind: 'outage', of: 'store', for: world.settings.nodeTimeout } as const])],
    [hasZombie, { kind: 'restore-node', lingers: true }],
    [atOnce, dice.maybe([cancel, { kind: 'purge' } as const, { kind: 'emergency-stop' } as const])],
  ];
}
