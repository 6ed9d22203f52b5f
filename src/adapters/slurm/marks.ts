import { createHash } from 'node:crypto';
import type { JobId, Ref } from '../../core/objects.js';
import { type Instant, SECOND } from '../../core/time.js';
import type { Row } from './rows.js';

/** What an object's comment and the path of its script say of it. */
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

/** Site plugins, people and the job itself may add to the comment, on either side. */
export function markOf(comment: string): Mark | undefined {
  const [, space, ...numbers] = /\bdispatch:([0-9a-f]{16}):(\d{1,9}):(\d{1,9}):(\d{1,12})\b/.exec(comment) ?? [];
  const [submission = 0, attempt = 0, created = 0] = numbers.map(Number);
  return space === undefined ? undefined : { space, submission, attempt, created };
}

/** The job's id goes in the comment too, for a site whose sbatch copies the script elsewhere. */
export function commentFor(job: JobId, mark: Mark): string {
  return `${commentOf(mark)},job=${job};`;
}

/** Begins the name of the folder from which the script is submitted, in a file that is named after the job. */
export function folderPrefixOf(mark: Mark): string {
  return `${commentOf(mark)}.`;
}

/** Slurm keeps that path. Unlike a name or a comment, nobody can change it. In 22.05 the arguments follow it. */
function scriptPathOf({ Command }: Row): { readonly mark: string; readonly job: JobId } | undefined {
  const [, mark, job] = /^.*?\/(dispatch:[0-9a-f:]+)\.\w{6}\/([^\s/]+)/.exec(Command) ?? [];
  return mark === undefined || job === undefined ? undefined : { mark, job };
}

export function markOfRow(row: Row): Mark | undefined {
  return markOf(scriptPathOf(row)?.mark ?? row.Comment);
}

/** The job that an object was made for, or else its name. */
export function jobOf(row: Row): JobId {
  return scriptPathOf(row)?.job ?? /\bdispatch:[0-9a-f:]+,job=([^;]+);/.exec(row.Comment)?.[1] ?? row.Name;
}

/** An attempt makes one object at most, so a reused id never gives the same ref. */
export function refOf(id: string, { submission, attempt, created }: Mark): Ref {
  return `${id}/${submission}.${attempt}@${created}`;
}

export function markOfRef(ref: Ref, space: string): Mark | undefined {
  const [submission, attempt, created] = /\/(\d+)\.(\d+)@(\d+)$/.exec(ref)?.slice(1).map(Number) ?? [];
  if (submission === undefined || attempt === undefined || created === undefined) return undefined;
  return { space, submission, attempt, created };
}

/** The count that the job's stand-in for scontrol keeps. */
export function restartsAskedIn(comment: string): number | undefined {
  const count = /,requeues=(\d{1,9})\//.exec(comment)?.[1];
  return count === undefined ? undefined : Number(count);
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
