import { STATES } from '../../../src/core/record/job.js';
import { MINUTE, SECOND } from '../../../src/core/time.js';
import { REPLY_TIMEOUT } from '../../../src/runtime/timing.js';
import type { Configuration } from '../../drivers/machines/create.js';
import { mostSkewOf } from '../../drivers/machines/create.js';
import type { Stack } from '../../drivers/stack/stack.js';
import { TRIAL_NAMES } from '../../drivers/stack/trials.js';
import type { Disturbance, FaultKind } from '../../world/disturbance-types.js';
import { LOOKS } from '../../world/disturbance-types.js';
import type { StackName, WorldSettings } from '../../world/settings.js';
import { drawConfiguration } from './configuration.js';
import type { Dice } from './dice.js';

// What the fuzzer adds on a stack: a site, more jobs, and what only real processes can suffer.

const OTHER_IDS = ['b', 'c', 'd', 'e'];
const LATE_OR_LOST: readonly FaultKind[] = ['request-late', 'reply-late', 'request-lost', 'reply-lost', 'refused'];

export function drawOnStack(
  dice: Dice,
  { job, world }: Configuration,
  name: StackName,
  { sites = {} }: Stack,
): Configuration {
  // A plain site, and one with many oddities, are each as likely as any between.
  const odds = dice.pick([0.1, 0.3, 0.5]);
  const site = Object.entries(sites).flatMap(([key, [, ...unusual]]) =>
    unusual.length > 0 && dice.chance(unusual.length > 2 ? 0.3 + odds : odds) ? [[key, dice.pick(unusual)]] : [],
  );
  const others = OTHER_IDS.slice(0, dice.chance(0.75) ? 0 : dice.pick([1, 1, 1, 1, 1, 2, 2, 4])).map((id) => [
    id,
    drawConfiguration(dice).job,
  ]);
  const given = (entries: unknown[][]) => (entries.length > 0 ? Object.fromEntries(entries) : undefined);
  return { job, world: { ...world, stack: name, site: given(site), others: given(others) } };
}

export type StackMove = (dice: Dice, settings: WorldSettings, owner?: string) => Disturbance;

export function stackMovesOf({ commands = [], mishaps = {} }: Stack): StackMove[] {
  return [
    ...[...commands, 'list', 'secret', 'watch'].map((command) => commandFault.bind(null, command)),
    ...[...Object.keys(mishaps), ...TRIAL_NAMES].map(
      (name): StackMove =>
        () => ({ kind: 'mishap', name }),
    ),
    drawDiskFault,
    drawDiskFault,
    drawAbandonedCall,
    drawAbandonedCall,
    drawLook,
    drawLook,
    drawDisplacement,
    drawDisplacement,
    () => ({ kind: 'signal' }),
    (dice, { supervisors }) => ({
      kind: 'shut-down',
      supervisor: dice.between(1, supervisors),
      for: dice.chance(0.8) ? dice.span(SECOND, 20 * MINUTE) : undefined,
    }),
    (dice, { supervisors }) => ({
      kind: 'wrong-cluster',
      supervisor: dice.between(1, supervisors),
      for: dice.span(SECOND, 3 * MINUTE),
    }),
  ];
}

function commandFault(command: string, dice: Dice, settings: WorldSettings): Disturbance {
  const is = dice.pick(LATE_OR_LOST);
  // A command may be sent just at its call's deadline.
  const latest = Math.max(1, settings.callBound - mostSkewOf(settings) - settings.latency - 1);
  const by =
    is === 'request-late' ? dice.span(Math.min(100, latest), latest) : dice.span(100, REPLY_TIMEOUT + 5 * SECOND);
  return {
    kind: 'fault',
    command,
    is,
    by: is.endsWith('late') ? by : undefined,
    times: dice.maybe([2, 3]),
    optional: true,
  };
}

/** For when a call's first command has been answered: any other fault would nearly always take that one. */
export function drawFollowUpFault(dice: Dice, { commands = [] }: Stack): Disturbance {
  return { kind: 'fault', command: dice.pick(commands), is: 'refused', for: SECOND, optional: true };
}

function drawDiskFault(dice: Dice): Disturbance {
  const is = dice.pick<FaultKind>(['request-late', 'request-lost', 'reply-lost', 'refused', 'kills']);
  const by = is === 'request-late' ? dice.span(100, 12 * SECOND) : undefined;
  const statement = is === 'refused' || is === 'kills' ? dice.between(0, 6) : undefined;
  return { kind: 'fault', command: 'sqlite', is, by, statement, times: dice.maybe([2, 3, 5]), optional: true };
}

/** A machine forgets a call that has timed out, but async code goes on with it, in the middle of a later pass. */
function drawAbandonedCall(dice: Dice, { poll }: WorldSettings): Disturbance {
  const [call, is] = [dice.pick(['read', 'read', 'find'] as const), dice.pick(['request-late', 'reply-late'] as const)];
  return { kind: 'fault', call, is, by: REPLY_TIMEOUT + dice.between(poll, 2 * poll), optional: true };
}

/** The owner is paused until another has its lease. Only a process that lives on can be displaced again. */
function drawDisplacement(dice: Dice, { lease, poll }: WorldSettings, owner = ''): Disturbance {
  return { kind: 'pause', supervisor: Number(/\d+$/.exec(owner) ?? 1), for: lease + dice.span(SECOND, 2 * poll) };
}

function drawLook(dice: Dice): Disturbance {
  const how = dice.pick(LOOKS);
  const filter = how === 'list' ? { state: dice.maybe(STATES), settled: dice.maybe([true]) } : {};
  return {
    kind: 'look',
    with: how,
    ...filter,
    store: dice.chance(0.2) ? false : undefined,
    for: dice.maybe([10, 15 * SECOND]),
  };
}
