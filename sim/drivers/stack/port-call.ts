import type { JobId, SchedulerObject } from '../../../src/core/objects.js';
import type { Adapter, Backend, Notifier, Store } from '../../../src/core/ports.js';
import type { Header } from '../../../src/core/record/header.js';
import type { Result } from '../../../src/core/requests.js';
import type { Instant } from '../../../src/core/time.js';
import type { Flight } from '../../world/actor.js';
import type { Zombie } from '../../world/scheduler.js';
import type { CommandNote } from '../../world/trace.js';
import type { Member } from './member.js';

/** The methods of the ports that a process calls. */
export type Method =
  | Exclude<keyof (Required<Adapter> & Required<Store> & Notifier), keyof Facts | 'watch' | 'release'>
  | 'release'
  | 'releaseLease';
type Facts = Pick<Backend, 'callBound' | 'identityWeakened' | 'cluster' | 'defaultCheckpoint'>;

/** What a port returned, or threw. */
export type Outcome = { readonly value: unknown } | { readonly error: unknown };

/** One call from the runtime to a port, held at the tap until the world lets it through. */
export class PortCall {
  /** Given once the call is sent, if a machine asked for it. */
  flight: Flight | undefined;
  /** For a call to the backend: the job's truth so far, and what became of the call's messages. */
  readonly listings: (readonly SchedulerObject[])[] = [];
  zombies: readonly Zombie[] = [];
  /** Those that were lost when it was sent. */
  lostNodes: readonly string[] = [];
  hasMetItsFault = false;
  isWrongCluster = false;
  landed: Result | undefined;
  isAnswered = false;
  changesUnderWay = 0;
  commands: CommandNote[] = [];
  sentAt: Instant = 0;
  /** What a store gave to a call that no machine made. */
  returned: unknown;
  /** For a call that changes something: makes its sending an event, which it becomes only as its message leaves. */
  announce: (() => void) | undefined;
  /** Hears its result, in the words of the machines, in the turn in which the caller does. */
  onDelivered: ((result: Result) => void) | undefined;

  constructor(
    readonly member: Member,
    readonly isForStore: boolean,
    readonly method: Method,
    readonly given: readonly unknown[],
    readonly settle: { resolve(value: unknown): void; reject(error: unknown): void },
  ) {}

  get job(): JobId {
    const [first] = this.given;
    return (typeof first === 'object' ? (first as Header | null)?.id : first) as JobId;
  }

  /** Makes the call on the real port. */
  async perform({ backend, store }: Member['ports'] = this.member.ports): Promise<unknown> {
    const port = this.isForStore ? store : backend;
    return Reflect.apply(Reflect.get(port, this.method === 'releaseLease' ? 'release' : this.method), port, this.given);
  }
}

/** Makes its sending an event, if that is still to come. */
export function announce(call: PortCall): void {
  const { announce: makeEvent } = call;
  call.announce = undefined;
  makeEvent?.();
}
