import { createHash } from 'node:crypto';
import type { Ref } from '../../objects.js';
import { type Instant, SECOND } from '../../time.js';

/** What an object's comment says of it. */
export interface Mark {
  /** A digest of the namespace. */
  readonly space: string;
  readonly submission: number;
  readonly attempt: number;
  /** In whole seconds. Slurm's own submit time moves with each requeue. */
  readonly created: number;
}

export function spaceOf(namespace: string): string {
  return createHash('sha256').update(namespace).digest('hex').slice(0, 16);
}

export function commentOf({ space, submission, attempt, created }: Mark): string {
  return `dispatch:${space}:${submission}:${attempt}:${created}`;
}

export function markOf(comment: string): Mark | undefined {
  const [, space, ...numbers] = /^dispatch:([0-9a-f]{16}):(\d{1,9}):(\d{1,9}):(\d{1,12})$/.exec(comment) ?? [];
  const [submission = 0, attempt = 0, created = 0] = numbers.map(Number);
  return space === undefined ? undefined : { space, submission, attempt, created };
}

/** An attempt makes one object at most, so a reused id never gives the same ref. */
export function refOf(id: string, { submission, attempt, created }: Mark): Ref {
  return `${id}/${submission}.${attempt}@${created}`;
}

export function foreignRefOf(id: string, user: number): Ref {
  return `${id}/uid${user}`;
}

export function idOf(ref: Ref): string {
  return ref.slice(0, ref.indexOf('/'));
}

export function createdAt(ref: Ref): Instant | undefined {
  const seconds = /@(\d+)$/.exec(ref)?.[1];
  return seconds === undefined ? undefined : Number(seconds) * SECOND;
}

/** A hold is a begin time this far off, plus its instance in seconds. No requeue delay comes near it. */
const HOLD_ORIGIN: Instant = Date.UTC(2090, 0, 1);

/** In UTC, as the clients are run. */
export function beginTimeOf(instance: number): string {
  return new Date(HOLD_ORIGIN + instance * SECOND).toISOString().slice(0, 19);
}

export function holdInstanceOf(begin: Instant | undefined): number | undefined {
  return begin !== undefined && begin >= HOLD_ORIGIN ? (begin - HOLD_ORIGIN) / SECOND : undefined;
}
