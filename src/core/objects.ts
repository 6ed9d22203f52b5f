import type { Instant } from './time.js';

export type JobId = string;
/** Names one scheduler object. It is more than the scheduler's id, since ids are reused. */
export type Ref = string;

export const END_CAUSES = [
  'completed',
  'failed',
  'timeout',
  'out-of-memory',
  'preempted',
  'node-loss',
  'killed',
  'lost',
] as const;
export type EndCause = (typeof END_CAUSES)[number];
export type Cause = EndCause | 'submit-refused' | 'cancelled';

export const OBJECT_STATES = ['gated', 'queued', 'running', 'stopping', 'ended'] as const;
export type ObjectState = (typeof OBJECT_STATES)[number];

export interface SchedulerObject {
  readonly ref: Ref;
  /** Both are 0 for a foreign object that claims none. */
  readonly submission: number;
  readonly attempt: number;
  readonly state: ObjectState;
  /** Why it ended. A live object shows `node-loss` while its node is unreachable. */
  readonly cause: EndCause | undefined;
  readonly holdInstance: number | undefined;
  readonly adminHold: boolean;
  readonly restarts: number;
  readonly requeueBit: boolean;
  /** It has the job's name and is not ours. */
  readonly foreign: boolean;
  readonly nodes: readonly string[];
  readonly exitCode: number | undefined;
  /** It ended while a node of its was unreachable, so its process may live on. */
  readonly unproven: boolean;
  /** The scheduler's words on why it waits, or on why it ended. */
  readonly reason?: string;
  /** It will not start until a person does something, and no administrator holds it. */
  readonly blocked?: boolean;
  /** How many restarts the job itself has asked for, counting one that has yet to happen. */
  readonly restartsAsked?: number;
  /** Of its latest execution, on the scheduler's clock. */
  readonly startedAt?: Instant;
  readonly endedAt?: Instant;
}

/** What one Find returned. */
export interface Discovery {
  readonly objects: readonly SchedulerObject[];
  /** When the Find was sent: it proves nothing about any later moment. */
  readonly findAt: Instant;
}

export interface StopReport {
  readonly stopped: readonly SchedulerObject[];
  readonly alive: readonly SchedulerObject[];
  /** An object still stopping on an unreachable node is here and in `alive`. */
  readonly unproven: readonly SchedulerObject[];
}

export function isLive(object: SchedulerObject): boolean {
  return object.state !== 'ended';
}

export function isOursAndLive(object: SchedulerObject): boolean {
  return !object.foreign && isLive(object);
}

export function isOnLostNode(object: SchedulerObject): boolean {
  return isLive(object) && object.cause === 'node-loss';
}

/** Where its process runs or ran: its nodes, or its ref if they are not known. */
export function placesOf({ ref, nodes }: Pick<SchedulerObject, 'ref' | 'nodes'>): readonly string[] {
  return nodes.length > 0 ? nodes : [ref];
}

/** Our object of that ref. A foreign one that took over the ref does not count. */
export function shown(objects: readonly SchedulerObject[], ref: Ref | undefined): SchedulerObject | undefined {
  for (const object of objects) if (object.ref === ref && !object.foreign) return object;
  return undefined;
}

/** Sorts a listing taken after a stop by name, for an adapter's `stopJob`. */
export function stopReportOf(objects: readonly SchedulerObject[]): StopReport {
  const ours = objects.filter((object) => !object.foreign);
  const unproven = ours.filter((object) => object.unproven || isOnLostNode(object));
  return {
    stopped: ours.filter((object) => !isLive(object) && !object.unproven),
    alive: ours.filter(isLive),
    unproven,
  };
}
