import { REPLY_TIMEOUT } from '../../src/drive/driver.js';
import { deadlineOf, type PortRequest } from '../../src/drive/requests.js';
import { END_CAUSES } from '../../src/objects.js';
import { leaseDuration } from '../../src/supervise/pass.js';
import { type Duration, HOUR, MINUTE, SECOND } from '../../src/time.js';
import type { Disturbance, Fault, FaultKind } from '../scenario/scenario.js';
import { nextDeadline } from '../world/idle.js';
import { faultOn, mostLateness } from '../world/window.js';
import type { World } from '../world/world.js';
import type { Dice } from './dice.js';

// What the fuzzer may do, and how promising each thing is in the world as it stands. It knows nothing of mutants.

/** The few things about the world that the moves' weights depend on. */
export interface Situation {
  /** The job goes on. */
  readonly active: boolean;
  readonly gated: boolean;
  readonly queued: boolean;
  readonly running: boolean;
  readonly ended: boolean;
  readonly adminHeld: boolean;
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
  /** A supervisor is between a request and its reply. */
  readonly midPass: boolean;
  readonly someoneDown: boolean;
}

export function situationOf({ scheduler, ledger, strays, actors, now }: World): Situation {
  const has = (state: string) => scheduler.objects.some((object) => !object.foreign && object.state === state);
  const isOpen = (kind: string) => ledger.calls.some((call) => call.kind === kind && now < call.until);
  return {
    active: !ledger.terminal,
    gated: has('gated'),
    queued: has('queued'),
    running: has('running'),
    ended: has('ended'),
    adminHeld: scheduler.objects.some(({ adminHold }) => adminHold),
    nodeLost: scheduler.unreachable.length > 0,
    lossSeen: ledger.notes.some(({ seenLostSince }) => seenLostSince !== undefined),
    held: ledger.hold !== undefined,
    recovering: ledger.recoveryHold !== undefined,
    awaitsObject: ledger.submission > 0 && ledger.canonical === undefined,
    requeueOpen: isOpen('requeue'),
    restoreOpen: isOpen('restore'),
    holdOpen: isOpen('hold') || isOpen('release'),
    startOpen: strays.some(({ request }) => request.kind === 'start'),
    midPass: actors.some(({ stage, isPerson }) => stage === 'waiting' && !isPerson),
    someoneDown: actors.some(({ stage }) => stage === 'down'),
  };
}

export type Family = 'requeue' | 'hold' | 'node' | 'end' | 'cancel' | 'submit' | 'supervisor' | 'others';

export interface Move {
  /** A seed's swarm takes in or leaves out whole families. */
  readonly family: Family;
  weight(situation: Situation): number;
  draw(dice: Dice, world: World): Disturbance;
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
  { family: 'end', weight: (s) => when(s.ended && s.active, 0.5), draw: just({ kind: 'purge' }) },
  { family: 'node', weight: (s) => when(s.running && !s.nodeLost, 4), draw: just({ kind: 'lose-node' }) },
  { family: 'node', weight: (s) => when(s.nodeLost, s.lossSeen ? 3 : 0.5), draw: just({ kind: 'restore-node' }) },
  {
    family: 'node',
    weight: (s) => when(s.nodeLost, s.recovering ? 2 : 0.3, when(s.running, 0.2)),
    draw: just({ kind: 'power-off-node' }),
  },
  { family: 'node', weight: (s) => when(s.recovering, 1), draw: by('resubmit') },
  { family: 'cancel', weight: (s) => when(s.requeueOpen || s.startOpen, 6, 0.5), draw: by('cancel') },
  {
    family: 'submit',
    weight: (s) => when(s.active && s.awaitsObject, s.startOpen ? 5 : 1, SELDOM),
    draw: by('abandon'),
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
  { family: 'others', weight: () => 0.4, draw: just({ kind: 'foreign-object' }) },
  { family: 'others', weight: (s) => when(s.running, 0.6), draw: just({ kind: 'scheduler-requeue' }) },
  {
    family: 'others',
    weight: (s) => when(s.running, 0.6),
    draw: (dice) => ({ kind: 'slow-stop', for: dice.span(10 * SECOND, HOUR) }),
  },
];

function drawEnd(dice: Dice): Disturbance {
  const cause = dice.pick(END_CAUSES);
  return { kind: 'end', cause, exitCode: cause === 'failed' ? dice.between(1, 3) : undefined };
}

/** Mostly the one that is at work. */
function drawSupervisor(dice: Dice, world: World): number {
  const { supervisors } = world.settings;
  for (let number = 1; number <= supervisors; number++) {
    if (world.supervisor(number)?.stage === 'waiting' && dice.chance(0.8)) return number;
  }
  return dice.between(1, supervisors);
}

export function drawPause(dice: Dice, world: World): Disturbance {
  const { settings, now } = world;
  const untilDeadline = nextDeadline(world, now) - now;
  // Waking just after a deadline has passed, or a lease has lapsed, is the most delicate.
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

/** Leaving a call in doubt tells most, so those faults come up most. */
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
export function delicacyOf(request: PortRequest): number {
  const { kind } = request;
  if (kind === 'acquire' || kind === 'read' || kind === 'find') return 1;
  if (kind === 'commit') return 2;
  // Between its first and last parts a requeue leaves the bit set.
  if (kind === 'requeue' && request.part === 2) return 70;
  if (kind === 'start') return 22;
  return deadlineOf(request) === undefined && kind !== 'ceased' ? 12 : 30;
}

export function drawFault(dice: Dice, world: World, request: PortRequest): Fault {
  const is = request.kind === 'start' && dice.chance(0.12) ? 'busy' : dice.pick(FAULTS);
  const times = dice.chance(is === 'busy' ? 0.7 : 0.2) ? dice.between(2, is === 'busy' ? 8 : 4) : undefined;
  if (is === 'reply-late') return faultOn(request, is, dice.between(SECOND, REPLY_TIMEOUT + 2 * SECOND), times);
  if (is !== 'request-late') return faultOn(request, is, undefined, times);
  const most: Duration | undefined = mostLateness(world, request);
  if (most === undefined) return faultOn(request, is, dice.span(SECOND, 15 * MINUTE), times);
  // The limit is this request's alone, so the fault takes no other.
  return faultOn(request, is, dice.between(dice.chance(0.3) ? Math.max(0, most - world.settings.poll) : 0, most));
}
