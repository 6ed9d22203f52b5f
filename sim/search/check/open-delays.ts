import type { Instant } from '../../../src/core/time.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import type { Hasher } from '../../engine/hasher.js';
import type { Actor } from '../../world/actor.js';
import { NEVER, UNDECIDED } from '../../world/clock.js';
import type { Disturbance } from '../../world/disturbance-types.js';
import { GRID, LAST_MULTIPLE } from './delays.js';

// A delay that has begun with no length. The world holds it as one that ends at UNDECIDED, until a fork gives it a time.
// Nothing in the world reads an end before it comes, so the run is the same as if the length had been given at once.

const KINDS = ['pause', 'crash', 'store', 'scheduler', 'request'] as const;

export interface OpenDelay {
  /** `store` and `scheduler` are outages. */
  readonly kind: (typeof KINDS)[number];
  /** The supervisor's number, or the request's id. */
  readonly of: number;
  /** Which of the run's disturbances it is, from 0. */
  readonly disturbance: number;
  readonly since: Instant;
  readonly earliest: Instant;
  /** A call with a deadline lands by itself then. */
  readonly latest: Instant;
  /** The search ends it then, if it has not before. */
  readonly cap: Instant;
}

export const NO_DELAYS: readonly OpenDelay[] = [];

/** `step` has just been made with its shortest length, and a late request has been sent. */
export function opened(
  world: MachineWorld,
  before: readonly OpenDelay[],
  step: Disturbance,
  known: Pick<OpenDelay, 'disturbance' | 'latest' | 'cap'>,
): readonly OpenDelay[] {
  const kind =
    step.kind === 'outage' ? step.of : step.kind === 'pause' || step.kind === 'crash' ? step.kind : 'request';
  const of = kind === 'request' ? world.requests : 'supervisor' in step ? (step.supervisor ?? 1) : 0;
  const shortest = (step.kind === 'fault' ? step.by : 'for' in step ? step.for : undefined) ?? GRID;
  const { disturbance, latest, cap } = known;
  const delay: OpenDelay = { kind, of, disturbance, since: world.now, earliest: world.now + shortest, latest, cap };
  setEnd(world, delay, latest);
  // A second pause or outage takes the place of the first. The order is fixed, so that equal states hash alike.
  return [...before.filter((other) => other.kind !== kind || other.of !== of), delay].sort(
    (one, other) => KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind) || one.of - other.of,
  );
}

export function setEnd(world: MachineWorld, { kind, of }: OpenDelay, at: Instant): void {
  if (kind === 'store') world.storeOutageUntil = at;
  else if (kind === 'scheduler') world.schedulerOutageUntil = at;
  else if (kind === 'pause') (world.supervisor(of) as Actor).pausedUntil = at;
  else if (kind === 'crash') (world.supervisor(of) as Actor).due = at;
  else {
    const landsAt = at === UNDECIDED ? at : at + world.settings.latency;
    world.strays = world.strays.map((stray) => (stray.id === of ? { ...stray, landsAt } : stray));
  }
}

/** Leaves out a request that has landed, or was lost or forgotten, a pause that a crash has cut short, and a dismissed standby. */
export function stillOpen(world: MachineWorld, open: readonly OpenDelay[]): readonly OpenDelay[] {
  for (const delay of open) {
    const { kind, of } = delay;
    if (
      kind === 'request' ? placeOf(world, of) < 0 : !isOutage(delay) && !isHeldBack(world.supervisor(of) as Actor, kind)
    )
      return stillOpen(world, without(open, delay));
  }
  return open;
}

function isHeldBack({ due, pausedUntil }: Actor, kind: OpenDelay['kind']): boolean {
  return (kind === 'pause' ? pausedUntil : due) === UNDECIDED;
}

export function without(open: readonly OpenDelay[], delay: OpenDelay): readonly OpenDelay[] {
  return open.length === 1 ? NO_DELAYS : open.filter((other) => other !== delay);
}

export function isOutage({ kind }: OpenDelay): boolean {
  return kind === 'store' || kind === 'scheduler';
}

/** The first of its possible ends that is not before `at`. */
export function endFrom({ since, earliest }: OpenDelay, at: Instant): Instant {
  const from = Math.max(at, earliest);
  return from === NEVER ? from : from + ((GRID - ((from - since) % GRID)) % GRID);
}

/** Up to this time it may end at every multiple. */
export function lastMultipleOf({ since }: OpenDelay): Instant {
  return since + LAST_MULTIPLE;
}

export function hashOpenDelays(world: MachineWorld, open: readonly OpenDelay[], hasher: Hasher): void {
  const { now } = world;
  for (const delay of open) {
    const { kind, of, latest } = delay;
    hasher.word(KINDS.indexOf(kind) | ((kind === 'request' ? placeOf(world, of) : of) << 4));
    hasher.word(endFrom(delay, now + 1) - now);
    hasher.word(Math.max(0, Math.min(lastMultipleOf(delay), latest) - now));
    if (delay.cap !== NEVER) hasher.word(delay.cap - now);
  }
}

function placeOf({ strays }: MachineWorld, id: number): number {
  for (let place = 0; place < strays.length; place++) if (strays[place]?.id === id) return place;
  return -1;
}
