import { END_CAUSES } from '../../../src/core/objects.js';
import { leaseDuration } from '../../../src/core/supervise/pass.js';
import { HOUR, MINUTE, SECOND } from '../../../src/core/time.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { nextDeadline } from '../../world/deadlines.js';
import { type Disturbance, FOREIGN_STATES } from '../../world/disturbance-types.js';
import type { Dice } from './dice.js';

// What the fuzzer may do, and how promising each thing is in the world as it stands. It knows nothing of mutants.

/** The few things about the world that the moves' weights depend on. */
export interface Situation {
  /** The job goes on. */
  readonly active: boolean;
  readonly settled: boolean;
  readonly superseded: boolean;
  readonly gated: boolean;
  readonly queued: boolean;
  readonly running: boolean;
  readonly ended: boolean;
  readonly adminHeld: boolean;
  readonly userHeld: boolean;
  readonly blocked: boolean;
  readonly nodeLost: boolean;
  readonly lossSeen: boolean;
  readonly held: boolean;
  readonly recovering: boolean;
  readonly awaitsObject: boolean;
  /** A call of that kind has gone unanswered, and may yet land. */
  readonly requeueOpen: boolean;
  readonly restoreOpen: boolean;
  readonly holdOpen: boolean;
  readonly startOpen: boolean;
  /** A decision that carries a lease is late, so the lease may change hands before it lands. */
  readonly decisionAstray: boolean;
  /** A supervisor is between a request and its reply. */
  readonly midPass: boolean;
  readonly someoneDown: boolean;
}

export function situationOf({ scheduler, ledger, store, strays, actors, now }: MachineWorld): Situation {
  const has = (state: string) => scheduler.objects.some((object) => !object.foreign && object.state === state);
  const isOpen = (kind: string) => ledger.calls.some((call) => call.kind === kind && now < call.until);
  return {
    active: !ledger.terminal,
    settled: ledger.settled,
    superseded: store.successor !== undefined,
    gated: has('gated'),
    queued: has('queued'),
    running: has('running'),
    ended: has('ended'),
    adminHeld: scheduler.objects.some(({ adminHold }) => adminHold),
    userHeld: scheduler.objects.some(({ userHold }) => userHold),
    blocked: scheduler.objects.some(({ blocked }) => blocked),
    nodeLost: scheduler.unreachable.length > 0,
    lossSeen: ledger.notes.some(({ seenLostSince }) => seenLostSince !== undefined),
    held: ledger.hold !== undefined,
    recovering: ledger.recoveryHold !== undefined,
    awaitsObject: ledger.submission > 0 && ledger.canonical === undefined,
    requeueOpen: isOpen('requeue'),
    restoreOpen: isOpen('restore'),
    holdOpen: isOpen('hold') || isOpen('release'),
    startOpen: strays.some(({ request }) => request.kind === 'start'),
    decisionAstray: strays.some(({ request }) => request.kind === 'commit' && request.lease !== undefined),
    midPass: actors.some(({ stage, isPerson }) => stage === 'waiting' && !isPerson),
    someoneDown: actors.some(({ stage }) => stage === 'down'),
  };
}

export type Family = 'requeue' | 'hold' | 'node' | 'end' | 'cancel' | 'submit' | 'successor' | 'supervisor' | 'others';

export interface Move {
  /** A seed's swarm takes in or leaves out whole families. */
  readonly family: Family;
  weight(situation: Situation): number;
  draw(dice: Dice, world: MachineWorld): Disturbance;
}

/** An operation that is bound to be refused is still tried now and then. */
const SELDOM = 0.05;
const when = (condition: boolean, weight: number, otherwise = 0) => (condition ? weight : otherwise);
const just = (disturbance: Disturbance) => () => disturbance;
const by = (kind: 'cancel' | 'release' | 'resubmit' | 'abandon' | 'emergency-stop') => just({ kind, background: true });

export const MOVES: readonly Move[] = [
  {
    family: 'requeue',
    weight: (s) => when(s.active && s.running, s.restoreOpen ? 12 : s.requeueOpen ? 1 : 6, SELDOM),
    draw: (dice, { store }) => ({
      kind: 'requeue',
      force: store.job.header.checkpoint === 'shared' && dice.chance(0.7),
      background: true,
    }),
  },
  {
    family: 'requeue',
    weight: (s) => when(s.running, 1.5, when(s.queued || s.gated, 0.1)),
    draw: just({ kind: 'set-requeue-bit' }),
  },
  {
    family: 'hold',
    weight: (s) => when(s.active && !s.held, s.holdOpen ? 12 : s.running ? 0.5 : 3, SELDOM),
    draw: (dice) => ({ kind: 'hold', for: dice.maybe([30 * SECOND, 10 * MINUTE]), background: true }),
  },
  { family: 'hold', weight: (s) => when(s.held, s.holdOpen ? 12 : 4, SELDOM), draw: by('release') },
  { family: 'requeue', weight: (s) => when(s.running && s.requeueOpen, 14), draw: drawEnd },
  { family: 'end', weight: (s) => when(s.running, 4), draw: drawEnd },
  {
    family: 'end',
    weight: (s) => when(s.running || s.queued, s.requeueOpen ? 3 : 0.5, when(s.gated, 0.4, SELDOM)),
    draw: by('emergency-stop'),
  },
  { family: 'end', weight: (s) => when(s.recovering, 4, SELDOM), draw: by('resubmit') },
  {
    family: 'end',
    weight: (s) => when(s.recovering, 1, SELDOM),
    draw: (dice) => ({ kind: 'conclude', outcome: dice.pick(['succeeded', 'failed']), background: true }),
  },
  { family: 'end', weight: (s) => when(s.ended && s.active, 0.5), draw: just({ kind: 'purge' }) },
  {
    family: 'node',
    weight: (s) => when(s.running, 4),
    draw: (dice, { scheduler: { nodesEach } }) => ({
      kind: 'lose-node',
      node: nodesEach > 1 && dice.chance(0.7) ? dice.between(2, nodesEach) : undefined,
    }),
  },
  {
    family: 'node',
    weight: (s) => when(s.nodeLost, s.lossSeen ? 3 : 0.5),
    draw: (dice, { scheduler }) => ({
      kind: 'restore-node',
      lingers: (scheduler.zombies.length > 0 && dice.chance(0.7)) || undefined,
    }),
  },
  {
    family: 'node',
    weight: (s) => when(s.nodeLost, s.recovering ? 2 : 0.3, when(s.running, 0.2)),
    draw: just({ kind: 'power-off-node' }),
  },
  { family: 'node', weight: (s) => when(s.running && s.nodeLost, 1.5), draw: drawEnd },
  { family: 'node', weight: (s) => when(s.recovering, 1), draw: by('resubmit') },
  { family: 'cancel', weight: (s) => when(s.requeueOpen || s.startOpen, 6, 0.5), draw: by('cancel') },
  {
    family: 'submit',
    weight: (s) => when(s.active && s.awaitsObject, s.startOpen ? 5 : 1, SELDOM),
    draw: by('abandon'),
  },
  {
    family: 'submit',
    weight: (s) => when(s.active, 0.1, SELDOM),
    draw: drawSubmit,
  },
  {
    family: 'successor',
    weight: (s) => when(s.settled, s.superseded ? 0.4 : 3, s.active ? SELDOM : 0.5),
    draw: (dice) => ({ kind: 'submit', spec: dice.chance(0.8) ? 'successor' : 'changed-successor', background: true }),
  },
  {
    family: 'supervisor',
    weight: (s) => when(s.midPass, 3, 0.3) * when(s.requeueOpen || s.restoreOpen || s.holdOpen, 3, 1),
    draw: drawPause,
  },
  {
    family: 'supervisor',
    weight: (s) => when(s.midPass, 1.5, 0.7),
    draw: (dice, world) => ({
      kind: 'crash',
      supervisor: drawSupervisor(dice, world),
      for: dice.chance(0.8) ? dice.span(SECOND, HOUR) : undefined,
    }),
  },
  {
    family: 'supervisor',
    weight: (s) => when(s.decisionAstray, 20),
    // Just long enough for another to take the lease from whoever has it.
    draw: (_, world) => ({
      kind: 'pause',
      supervisor: world.numberOf(world.ledger.lease.holder),
      for: leaseDuration(world.settings) + 2 * world.settings.poll,
    }),
  },
  {
    family: 'supervisor',
    weight: (s) => when(s.someoneDown, 0.4),
    draw: (dice, { settings }) => ({ kind: 'restart', supervisor: dice.between(1, settings.supervisors) }),
  },
  {
    family: 'others',
    weight: () => 0.7,
    draw: (dice) => ({ kind: 'outage', of: dice.pick(['scheduler', 'store']), for: dice.span(SECOND, 8 * MINUTE) }),
  },
  {
    family: 'others',
    weight: (s) => when(s.gated, 2, when(s.queued || s.running, 0.5)),
    draw: just({ kind: 'admin-hold' }),
  },
  { family: 'others', weight: (s) => when(s.adminHeld, 2), draw: just({ kind: 'admin-release' }) },
  { family: 'others', weight: (s) => when(s.queued, 1), draw: just({ kind: 'user-hold' }) },
  { family: 'others', weight: (s) => when(s.userHeld, 2), draw: just({ kind: 'user-release' }) },
  { family: 'others', weight: (s) => when(s.gated || s.queued, 0.4), draw: just({ kind: 'block' }) },
  { family: 'others', weight: (s) => when(s.blocked, 2), draw: just({ kind: 'unblock' }) },
  {
    family: 'others',
    weight: (s) => when(s.awaitsObject, 0.3),
    draw: (dice) => ({ kind: 'fault', call: 'open', is: 'refused', times: dice.between(9, 13), optional: true }),
  },
  {
    family: 'others',
    weight: (s) => when(s.running, 1),
    draw: (dice) => ({ kind: 'self-requeue', stalls: dice.chance(0.4) || undefined }),
  },
  { family: 'others', weight: () => 0.4, draw: drawForeignObject },
  { family: 'others', weight: (s) => when(s.running, 0.6), draw: just({ kind: 'scheduler-requeue' }) },
  {
    family: 'others',
    weight: (s) => when(s.running, 0.6),
    draw: (dice) => ({ kind: 'slow-stop', for: dice.span(10 * SECOND, HOUR) }),
  },
];

/** A world with plain listings, as a stack's is, has only the plain kind. */
function drawForeignObject(dice: Dice, { settings }: MachineWorld): Disturbance {
  if (settings.listings === 'plain') return { kind: 'foreign-object' };
  return { kind: 'foreign-object', state: dice.pick(FOREIGN_STATES), meddled: dice.chance(0.5) || undefined };
}

export function drawSubmit(dice: Dice, { settings }: MachineWorld): Disturbance {
  const spec = dice.pick(['same', 'same', 'changed', settings.cluster ? 'elsewhere' : 'changed'] as const);
  return { kind: 'submit', spec, background: true };
}

function drawEnd(dice: Dice, { store, settings }: MachineWorld): Disturbance {
  // An end that no rule covers ends the job, and with it most of what could go wrong.
  const rule = dice.chance(0.6) ? dice.pick(store.job.header.plan.rules) : undefined;
  const cause = dice.pick(rule?.on ?? END_CAUSES);
  if (cause === 'lost' && settings.listings !== 'plain' && dice.chance(0.5))
    return { kind: 'end', cause, listed: true };
  if (rule?.exitCodes && cause !== 'completed') return { kind: 'end', cause, exitCode: dice.pick(rule.exitCodes) };
  // A script that is told to stop may exit with any code.
  const hasCode = cause === 'failed' || (cause !== 'completed' && dice.chance(0.3));
  return { kind: 'end', cause, exitCode: hasCode ? dice.between(cause === 'failed' ? 1 : 0, 3) : undefined };
}

/** Mostly the one that is at work. */
function drawSupervisor(dice: Dice, world: MachineWorld): number {
  const { supervisors } = world.settings;
  for (let number = 1; number <= supervisors; number++) {
    if (world.supervisor(number)?.stage === 'waiting' && dice.chance(0.8)) return number;
  }
  return dice.between(1, supervisors);
}

export function drawPause(dice: Dice, world: MachineWorld): Disturbance {
  const { settings, now } = world;
  const untilDeadline = nextDeadline(world, now) - now;
  // Waking just after a deadline has passed, or a lease has lapsed, finds the most bugs.
  const aim =
    untilDeadline < 10 * MINUTE && dice.chance(0.6)
      ? untilDeadline
      : dice.chance(0.3)
        ? leaseDuration(settings)
        : undefined;
  const length =
    aim === undefined
      ? dice.span(5 * SECOND, 15 * MINUTE)
      : Math.max(1, aim + dice.between(-SECOND, settings.poll + SECOND));
  return { kind: 'pause', supervisor: drawSupervisor(dice, world), for: length };
}
