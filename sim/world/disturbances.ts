import type { Order } from '../../src/operate/operation.js';
import type { Header } from '../../src/record/header.js';
import { DEFAULT_HOLD } from '../../src/time.js';
import type { Disturbance, DisturbanceKind, SubmittedSpec, SupervisorStep } from '../scenario/scenario.js';
import type { Actor } from './actor.js';
import { addPerson, startSupervisor } from './actors.js';
import { loseNode, powerOffNode, restoreNode } from './nodes.js';
import type { Placement } from './scheduler.js';
import { setRequeueBit } from './scheduler-calls.js';
import type { TrueObject } from './true-object.js';
import type { World } from './world.js';

// Each kind of disturbance, defined once for scenarios, the fuzzer and the checker.

type StepOfKind<Kind extends DisturbanceKind> = Disturbance & { readonly kind: Kind };

interface Definition<Step, Target> {
  /** What it acts on. It is possible only when there is one. */
  target(world: World, step: Step): Target | undefined;
  /** Why it is not possible otherwise. */
  readonly lacking: string;
  apply(world: World, target: Target, step: Step): void;
  /** The assumption of the protocol that it breaks, if it breaks one. */
  readonly breaks?: string;
}

type Apply<Step, Target> = Definition<Step, Target>['apply'];

function anyTime<Step>(apply: (world: World, step: Step) => void, breaks?: string): Definition<Step, World> {
  return { target: (world) => world, lacking: '', apply: (world, _, step) => apply(world, step), breaks };
}

function byPerson<Step>(orderOf: (step: Step) => Order): Definition<Step, World> {
  return anyTime((world, step) => addPerson(world, orderOf(step)));
}

/** Acts on the first fitting object of the latest submission that has one. */
function onObject<Step>(
  lacking: string,
  fits: (object: TrueObject) => boolean,
  apply: Apply<Step, TrueObject>,
  breaks?: string,
) {
  const target = ({ scheduler }: World): TrueObject | undefined => {
    let best: TrueObject | undefined;
    for (const object of scheduler.objects) {
      if (object.foreign || !fits(object)) continue;
      if (!best || object.submission > best.submission || object.gateOpen > best.gateOpen) best = object;
    }
    return best;
  };
  return { target, lacking, apply, breaks };
}

function onSupervisor<Step extends SupervisorStep>(
  lacking: string,
  fits: (actor: Actor) => boolean,
  apply: Apply<Step, Actor>,
) {
  const target = (world: World, step: Step): Actor | undefined => {
    const actor = world.supervisor(step.supervisor ?? 1);
    return actor && fits(actor) ? actor : undefined;
  };
  return { target, lacking, apply };
}

function headerOf({ store, now }: World, spec: SubmittedSpec = 'same'): Header {
  const header = { ...store.job.header, submittedAt: now };
  if (spec === 'successor') return { ...header, id: 'successor', supersedes: header.id };
  return spec === 'same' ? header : { ...header, name: 'changed' };
}

const NOT_RUNNING = 'no execution is running';
const isRunning = (object: TrueObject) => object.state === 'running';
const hasProcess = (object: TrueObject) => object.completesAt !== undefined;
const isOnHealthyNode = (object: TrueObject) => object.isExecuting && object.nodeLostAt === undefined;
const takesChanges = (object: TrueObject) => !object.isEnding;
const lostNode = ({ scheduler }: World) => scheduler.unreachable.at(-1);

function busyNode({ scheduler }: World): Placement | undefined {
  const object = scheduler.objects.find(isOnHealthyNode);
  return object && { ref: object.ref, node: object.nodes[0] as string };
}

const DEFINITIONS: { readonly [Kind in DisturbanceKind]: Definition<StepOfKind<Kind>, unknown> } = {
  fault: anyTime((world, fault) => {
    world.armed = [...world.armed, { fault, left: fault.times ?? 1 }];
  }),

  cancel: byPerson(() => ({ kind: 'cancel' })),
  hold: byPerson((step) => ({ kind: 'hold', duration: step.for ?? DEFAULT_HOLD, reason: '' })),
  release: byPerson(() => ({ kind: 'release' })),
  requeue: byPerson((step) => ({ kind: 'requeue', force: step.force ?? false })),
  resubmit: byPerson(() => ({ kind: 'resubmit' })),
  abandon: byPerson(() => ({ kind: 'abandon' })),
  submit: anyTime((world, { spec }) => addPerson(world, { kind: 'submit', header: headerOf(world, spec) })),
  'emergency-stop': byPerson(() => ({ kind: 'emergency-stop' })),

  end: onObject(NOT_RUNNING, hasProcess, ({ scheduler, now }, object, { cause, exitCode }) => {
    const usualCode = cause === 'completed' ? 0 : cause === 'failed' ? 1 : undefined;
    scheduler.endProcess(object, cause === 'lost' ? 'killed' : cause, exitCode ?? usualCode, now);
    if (cause === 'lost') scheduler.remove((each) => each === object);
  }),
  'lose-node': onObject('no execution is on a healthy node', isOnHealthyNode, ({ scheduler, now }, object) =>
    loseNode(scheduler, object, now),
  ),
  'restore-node': {
    target: lostNode,
    lacking: 'no node is lost',
    apply: ({ scheduler, now }, node: Placement) => restoreNode(scheduler, node, now),
  },
  'power-off-node': {
    target: (world) => lostNode(world) ?? busyNode(world),
    lacking: 'no node is lost, and no execution is running',
    apply: ({ scheduler, now }, node: Placement) => powerOffNode(scheduler, node, now),
  },
  'admin-hold': onObject('the job has no live object', takesChanges, ({ scheduler, now }, object) => {
    object.adminHold = true;
    scheduler.reconsider(object, now);
  }),
  'admin-release': onObject(
    'no live object has an admin hold',
    (object) => object.adminHold && !object.isEnding,
    ({ scheduler, now }, object) => {
      object.adminHold = false;
      scheduler.reconsider(object, now);
    },
  ),
  'set-requeue-bit': onObject('the job has no live object', takesChanges, ({ scheduler, ledger }, object) => {
    setRequeueBit(scheduler, object, true);
    ledger.excuse(object.ref);
  }),
  'scheduler-requeue': onObject(
    'no execution is running on a healthy node',
    (object) => isRunning(object) && isOnHealthyNode(object),
    ({ scheduler, now }, object) => {
      object.restarts++;
      scheduler.conclude(object, 'requeue', now);
    },
  ),
  'slow-stop': onObject(
    NOT_RUNNING,
    (object) => object.isExecuting,
    ({ scheduler }, object, step) => {
      if (object.changesAt !== undefined) object.changesAt += step.for;
      object.stopDelay += step.for;
      scheduler.touch(object);
    },
  ),
  'foreign-object': anyTime(({ scheduler, ledger }) => {
    // It claims the current submission, to tempt the core.
    const object = scheduler.create(Math.max(1, ledger.submission), 1, true);
    object.state = 'running';
  }),
  purge: anyTime(({ scheduler }) => scheduler.remove((object) => object.state === 'ended')),
  outage: anyTime((world, step) => {
    const field = step.of === 'store' ? 'storeOutageUntil' : 'schedulerOutageUntil';
    world[field] = Math.max(world[field], world.now + step.for);
  }),

  crash: onSupervisor(
    'that supervisor is down already',
    (actor) => actor.stage !== 'down',
    (world, actor, step) => {
      if (actor.flight) world.strays = [...world.strays, actor.flight];
      actor.flight = undefined;
      actor.stage = 'down';
      actor.pausedUntil = 0;
      actor.due = step.for === undefined ? undefined : world.now + step.for;
    },
  ),
  restart: onSupervisor('that supervisor is not down', (actor) => actor.stage === 'down', startSupervisor),
  pause: onSupervisor(
    'that supervisor is down',
    (actor) => actor.stage !== 'down',
    ({ now }, actor, step) => {
      actor.pausedUntil = Math.max(actor.pausedUntil, now + step.for);
    },
  ),

  'admin-open': onObject(
    'no object is gated',
    (object) => object.state === 'gated',
    ({ scheduler, now }, object) => {
      object.adminHold = false;
      object.gateOpen = true;
      scheduler.reconsider(object, now);
    },
    "an administrator's release opened a gate",
  ),
  'forget-submit': {
    target: ({ scheduler }) => scheduler.objects.findLast((object) => !object.foreign),
    lacking: 'the job has no object',
    apply({ scheduler }, object: TrueObject) {
      scheduler.orphanProcess(object);
      scheduler.reusedRef = object.ref;
      scheduler.remove((each) => each === object);
    },
    breaks: 'the scheduler forgot an object that it had acknowledged',
  },
  'forget-commit': anyTime(({ store }, step) => store.forget(step.facts ?? 1), 'the store forgot a commit'),
  'detach-process': onObject(
    NOT_RUNNING,
    isRunning,
    (_, object) => {
      object.detached = true;
    },
    'a process outlived its object on a healthy node',
  ),
};

export const DISTURBANCE_KINDS = Object.keys(DEFINITIONS) as readonly DisturbanceKind[];

function definitionOf(step: Disturbance): Definition<Disturbance, unknown> {
  return DEFINITIONS[step.kind] as Definition<Disturbance, unknown>;
}

export function isPossible(world: World, step: Disturbance): boolean {
  return definitionOf(step).target(world, step) !== undefined;
}

/** Makes it happen now, or returns why it cannot. */
export function disturb(world: World, step: Disturbance): string | undefined {
  const definition = definitionOf(step);
  const target = definition.target(world, step);
  if (target === undefined) return definition.lacking;
  world.lastOn = undefined;
  world.factWritten = undefined;
  world.nextActor = undefined;
  world.hashEvent(DISTURBANCE_KINDS.indexOf(step.kind));
  world.stir();
  definition.apply(world, target, step);
  world.brokenAssumption ??= definition.breaks;
  if (world.trace) world.record({ kind: 'disturbance', disturbance: step });
  world.watch(world.harness.watchers.lull);
  world.endEvent();
  return undefined;
}

/** Restarts the supervisors that are down with no restart to come. */
export function restartAll(world: World): void {
  for (let supervisor = 1; supervisor <= world.settings.supervisors; supervisor++) {
    const actor = world.supervisor(supervisor);
    if (actor?.stage === 'down' && actor.due === undefined) disturb(world, { kind: 'restart', supervisor });
  }
}
