import { ConflictError, NotOwnerError } from './errors.js';
import type { Lease } from './ports.js';
import type { Duration, Instant } from './time.js';

// The rules of ownership, shared by every store.

/** What a store keeps of a job's ownership. */
export interface Ownership {
  readonly holder: string | undefined;
  readonly epoch: number;
  readonly expires: Instant;
}

export const UNOWNED: Ownership = { holder: undefined, epoch: 0, expires: 0 };

export function ownerAt({ holder, expires }: Ownership, now: Instant): string | undefined {
  return now < expires ? holder : undefined;
}

/** The ownership after `holder` has taken or renewed it, or undefined while it is another's. */
export function acquired(
  before: Ownership,
  holder: string,
  duration: Duration,
  now: Instant,
): (Ownership & Lease) | undefined {
  if (before.holder === holder) return { holder, epoch: before.epoch, expires: now + duration };
  return ownerAt(before, now) === undefined ? { holder, epoch: before.epoch + 1, expires: now + duration } : undefined;
}

export function released(before: Ownership, lease: Lease): Ownership {
  return isCurrent(before, lease) ? { holder: undefined, epoch: before.epoch, expires: 0 } : before;
}

export function isCurrent(ownership: Ownership, lease: Lease): boolean {
  return ownership.epoch === lease.epoch && ownership.holder === lease.holder;
}

/** Why a commit may not be written, if it may not. */
export function obstacleToCommit(
  ownership: Ownership,
  lease: Lease | undefined,
  revision: number,
  expected: number,
): 'not-owner' | 'conflict' | undefined {
  if (lease && !isCurrent(ownership, lease)) return 'not-owner';
  return revision === expected ? undefined : 'conflict';
}

/** Throws unless a commit may be written. */
export function admitCommit(ownership: Ownership, lease: Lease | undefined, revision: number, expected: number): void {
  const obstacle = obstacleToCommit(ownership, lease, revision, expected);
  if (obstacle === 'not-owner') throw new NotOwnerError(`the lease of epoch ${lease?.epoch} has ended`);
  if (obstacle === 'conflict') throw new ConflictError(`the record is at revision ${revision}, not ${expected}`);
}
