import { type Clock, createClock } from '@sinonjs/fake-timers';
import { portsOver } from '../sim/drivers/async/ports-over.js';
import { createWorld, JOB_ID } from '../sim/drivers/machines/create.js';
import { Harness, REAL_CORE } from '../sim/drivers/machines/harness.js';
import type { MachineWorld } from '../sim/drivers/machines/machine-world.js';
import type { Scenario } from '../sim/story/scenario.js';
import { simulate } from '../sim/story/simulate.js';
import type { Actor } from '../sim/world/actor.js';
import type { Disturbance } from '../sim/world/disturbance-types.js';
import { disturb } from '../sim/world/disturbances.js';
import { NO_REPLY } from '../sim/world/network.js';
import {
  CancelStopError,
  NotFoundError,
  RefusedError,
  UnavailableError,
  UnsupportedError,
} from '../src/core/errors.js';
import type { Operation } from '../src/core/operate/operation.js';
import type { Fact } from '../src/core/record/facts.js';
import type { Header, JobSpec } from '../src/core/record/header.js';
import type { PortRequest, Result } from '../src/core/requests.js';
import type { Pass } from '../src/core/supervise/pass.js';
import type { Instant } from '../src/core/time.js';
import { Operator, Stopper } from '../src/runtime/operator.js';
import { Supervisor } from '../src/runtime/supervisor.js';

// Plays a story with the async production driver in place of the simulator's own. The world keeps the network, the
// scheduler and the store; every request, sleep and time-out comes from a real Supervisor, Operator or Stopper.

/** A story with its anchors resolved: each disturbance comes at a time, and after so many events. */
export interface Timetable extends Pick<Scenario, 'job' | 'world'> {
  readonly entries: readonly { at: Instant; events: number; disturbance?: Disturbance }[];
}

export function timetableOf(scenario: Scenario): Timetable {
  const { trace, world } = simulate(scenario, { trace: true, skipIdlePolls: false });
  const entries = trace.flatMap((event, events) =>
    event.kind === 'disturbance' ? [{ at: event.at, events, disturbance: event.disturbance }] : [],
  );
  return { job: scenario.job, world: scenario.world, entries: [...entries, { at: world.now, events: world.events }] };
}

/** Calls `resume`, and settles once the promises that this sets off have run. */
export type Turn = (resume: () => void) => Promise<unknown>;

/** As the async ticks of fake timers do, it lets one task of the real event loop pass. */
export const byEventLoop: Turn = (resume) => {
  resume();
  return new Promise(setImmediate);
};

/** One process. It has fake timers of its own, so that it can be skewed, paused and killed. */
class Process {
  readonly clock: Clock;
  /** What it waits for. */
  request: Pass['request'] | Operation['request'] | undefined;
  answer: ((result: Result) => void) | undefined;
  error: unknown;

  constructor(now: Instant) {
    this.clock = createClock(now);
  }

  /** A timer is a sleep, unless a request follows it. */
  readonly setTimeout = (callback: () => void, delay: number) => {
    this.request = { kind: 'sleep', until: this.clock.now + delay };
    return this.clock.setTimeout(callback, delay);
  };

  start(world: MachineWorld, { machine }: Actor): void {
    const ports = portsOver(world.settings, {
      worldOf: () => world,
      request: (_, request: PortRequest) => {
        this.request = request;
        return new Promise((resolve) => {
          this.answer = resolve;
        });
      },
    });
    const options = { ...ports, store: { ...ports.store, list: unused }, now: () => this.clock.now };
    const work =
      'order' in machine
        ? operate(options, machine)
        : new Supervisor({ ...options, ...pick(machine.settings) }).serve(JOB_ID).then(() => 'settled' as const);
    work.then(
      (value) => {
        this.request = { kind: 'exit', value } as Process['request'];
      },
      (error) => {
        if (error instanceof NotFoundError) this.request = { kind: 'exit', value: 'not-found' };
        else this.error = error;
      },
    );
  }
}

const pick = ({ name, poll, lease }: Pass['settings']) => ({ name, poll, lease });
const unused = () => Promise.reject(new UnsupportedError('a story has one job'));

function specOf({ plan, callBound: _, submittedAt: __, cluster: ___, supersedes, ...spec }: Header): JobSpec {
  const rules = plan.rules.map((rule) => ({ ...rule, [rule.do === 'hold' ? 'after' : 'for']: undefined }));
  return { ...spec, rules, supersedes: supersedes || undefined };
}

/** All that the world needs of an operation's end is whether the person must try again. */
async function operate(options: ConstructorParameters<typeof Operator>[0], { order, author }: Operation) {
  const cluster = order.kind === 'submit' ? order.header.cluster : options.backend.cluster;
  const operator = new Operator({ ...options, backend: { ...options.backend, cluster } });
  const as = { by: author.by, operationId: author.operation };
  try {
    if (order.kind === 'emergency-stop') await new Stopper(options).emergencyStop(JOB_ID);
    else if (order.kind === 'hold') await operator.hold(JOB_ID, { ...as, for: order.duration, reason: order.reason });
    else if (order.kind === 'requeue') await operator.requeue(JOB_ID, { ...as, force: order.force });
    else if (order.kind === 'conclude') await operator.conclude(JOB_ID, { ...as, outcome: order.outcome });
    else if (order.kind === 'submit') await operator.submit(specOf(order.header), as);
    else await operator[order.kind](JOB_ID, as);
  } catch (error) {
    if (error instanceof UnavailableError) return { kind: 'unavailable', reason: error.message };
    if (!(error instanceof RefusedError || error instanceof CancelStopError || error instanceof NotFoundError))
      throw error;
  }
  return { kind: 'done' };
}

/** The facts that the production driver writes. It takes over the global timers, so only one may run at a time. */
export async function drive(timetable: Timetable, turn: Turn = byEventLoop): Promise<Fact[]> {
  // The world's machines are puppets, each of which asks for whatever its process has just asked for.
  const processes = new Map<object, Process>();
  const follow = <Machine extends Actor['machine']>(machine: Machine): Machine => {
    const process = processes.get(machine) as Process;
    const next = { ...machine, request: process.request };
    processes.delete(machine);
    processes.set(next, process);
    return next;
  };
  const harness = new Harness({ ...REAL_CORE, resumePass: follow, resumeOperation: follow }, {}, {});
  const world = createWorld(harness, timetable, { digest: false, skipIdlePolls: false });

  const within = async (process: Process, resume: () => void) => {
    Object.assign(globalThis, { setTimeout: process.setTimeout, clearTimeout: process.clock.clearTimeout });
    process.request = undefined;
    await turn(resume);
    if (!process.request) throw process.error ?? new Error(`the driver did nothing at event ${world.events}`);
  };

  /** Lets the process of the actor whose event is next take that event first. */
  const lead = async (actor: Actor, at: Instant) => {
    const { stage, result, skew, due = at } = actor;
    const process = processes.get(actor.machine);
    if (!process && stage === 'ready') {
      const fresh = new Process(at + skew);
      await within(fresh, () => fresh.start(world, actor));
      processes.set(actor.machine, fresh);
      actor.machine = follow(actor.machine);
    } else if (process && (stage === 'waiting' || stage === 'sleeping')) {
      await within(process, () => {
        process.clock.tick(due + skew - process.clock.now);
        if (at > due) process.clock.setSystemTime(at + skew);
        if (stage === 'waiting' && result !== NO_REPLY) process.answer?.(result);
      });
    }
  };

  const { setTimeout, clearTimeout } = globalThis;
  try {
    for (const { at, events, disturbance } of timetable.entries) {
      while (world.events < events && world.select() <= at && !world.halted) {
        const { nextActor } = world;
        if (nextActor && !nextActor.flight) await lead(nextActor, world.select());
        world.step(at);
      }
      if (world.events !== events)
        throw new Error(`the driver had taken ${world.events} events by ${at} ms, not ${events}`);
      world.now = at;
      if (disturbance) disturb(world, disturbance);
    }
  } finally {
    Object.assign(globalThis, { setTimeout, clearTimeout });
  }
  return world.store.facts;
}
