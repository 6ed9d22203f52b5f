import type { Order } from '../../src/core/operate/operation.js';
import { draftHeader, type Header } from '../../src/core/record/header.js';
import { DEFAULT_HOLD } from '../../src/core/time.js';
import type { Actor } from './actor.js';
import { ENDINGS } from './causes.js';
import { EVERY_CHANGE } from './changes.js';
import type { Disturbance, DisturbanceKind, SubmittedSpec, SupervisorStep } from './disturbance-types.js';
import { loseNode, powerOffNode, restoreNode } from './nodes.js';
import type { Placement } from './scheduler.js';
import { setRequeueBit } from './scheduler-calls.js';
import type { Plan } from './stack-controls.js';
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

const NEEDS_A_STACK = 'only a stack has that; add stack: slurm to the world, or give --stack slurm';
/** The stack says what it does. */
const ON_A_STACK: Definition<unknown, never> = { target: () => undefined, lacking: NEEDS_A_STACK, apply() {} };

function byPerson<Step>(orderOf: (step: Step) => Order): Definition<Step, World> {
  return anyTime((world, step) => world.addPerson(orderOf(step)));
}

/** The first fitting object of the latest submission that has one. */
function fittingObject({ scheduler }: World, fits: (object: TrueObject) => boolean): TrueObject | undefined {
  let best: TrueObject | undefined;
  for (const object of scheduler.objects) {
    if (object.foreign || !fits(object)) continue;
    if (!best || object.submission > best.submission || object.gateOpen > best.gateOpen) best = object;
  }
  return best;
}

function onObject<Step>(
  lacking: string,
  fits: (object: TrueObject) => boolean,
  apply: Apply<Step, TrueObject>,
  breaks?: string,
): Definition<Step, TrueObject> {
  return { target: (world) => fittingObject(world, fits), lacking, apply, breaks };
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
  const header = draftHeader(store.job.header);
  header.submittedAt = now;
  if (spec === 'elsewhere') header.cluster = 'elsewhere';
  if (spec === 'changed' || spec === 'changed-successor') header.name = 'changed';
  return spec.endsWith('successor') ? Object.assign(header, { id: 'successor', supersedes: header.id }) : header;
}

const NOT_RUNNING = 'no execution is running';
const isRunning = (object: TrueObject) => object.state === 'running';
const isWaiting = (object: TrueObject) => object.state === 'gated' || object.state === 'queued';
const hasProcess = (object: TrueObject) => object.completesAt !== undefined;
const isOnHealthyNode = (object: TrueObject) => object.isExecuting && object.nodeLostAt === undefined;
const takesChanges = (object: TrueObject) => !object.isEnding;
const lostNode = ({ scheduler }: World) => scheduler.unreachable.at(-1);

function busyNode({ scheduler }: World): Placement | undefined {
  const object = scheduler.objects.find(isOnHealthyNode);
  return object && { ref: object.ref, node: object.nodes[0] as string };
}

const DEFINITIONS: { readonly [Kind in DisturbanceKind]: Definition<StepOfKind<Kind>, unknown> } = {
  fault: {
    target: (world, { command }) => (command === undefined ? world : world.stack),
    lacking: NEEDS_A_STACK,
    apply(world, _, fault) {
      const until = fault.for === undefined ? undefined : world.now + fault.for;
      world.armed = [...world.armed, { fault, left: fault.times ?? 1, until }];
    },
  },

  cancel: byPerson(() => ({ kind: 'cancel' })),
  hold: byPerson((step) => ({ kind: 'hold', duration: step.for ?? DEFAULT_HOLD, reason: 'for a look' })),
  release: byPerson(() => ({ kind: 'release' })),
  requeue: byPerson((step) => ({ kind: 'requeue', force: step.force ?? false })),
  resubmit: byPerson(() => ({ kind: 'resubmit' })),
  abandon: byPerson(() => ({ kind: 'abandon' })),
  conclude: byPerson(({ outcome }) => ({ kind: 'conclude', outcome })),
  submit: anyTime((world, { spec }) => world.addPerson({ kind: 'submit', header: headerOf(world, spec) })),
  'emergency-stop': byPerson(() => ({ kind: 'emergency-stop' })),

  end: {
    // Only a kill can end an object that has no process.
    target: (world, { cause }) =>
      fittingObject(world, hasProcess) ?? (cause === 'killed' ? fittingObject(world, isWaiting) : undefined),
    lacking: NOT_RUNNING,
    apply({ scheduler, now }, object: TrueObject, { cause, exitCode, listed }) {
      const vanishes = cause === 'lost' && !listed;
      scheduler.endProcess(object, vanishes ? 'killed' : cause, exitCode ?? ENDINGS[cause].exitCode, now);
      if (vanishes) scheduler.remove((each) => each === object);
    },
  },
  'lose-node': {
    target: (world, { node = 1 }) =>
      node <= world.scheduler.nodesEach ? fittingObject(world, isOnHealthyNode) : undefined,
    lacking: 'no execution has that node, with all of its nodes healthy',
    apply: ({ scheduler, now }, object: TrueObject, { node = 1, dead = false }) =>
      loseNode(scheduler, object, node - 1, dead, now),
  },
  'restore-node': {
    target: lostNode,
    lacking: 'no node is lost',
    apply: ({ scheduler, now }, node: Placement, { lingers = false }) => restoreNode(scheduler, node, lingers, now),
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
  'set-requeue-bit': onObject('the job has no live object', takesChanges, (world, object) => {
    setRequeueBit(world.scheduler, object, true);
    world.onRequeueBitSetByAnother(object.ref);
  }),
  'scheduler-requeue': onObject(
    'no execution is running on a healthy node',
    (object) => isRunning(object) && isOnHealthyNode(object),
    ({ scheduler, now }, object) => {
      object.restarts++;
      scheduler.conclude(object, 'requeue', now);
    },
  ),
  'self-requeue': onObject(
    'no execution is running on a healthy node',
    (object) => isRunning(object) && isOnHealthyNode(object),
    (world, object, { stalls }) => {
      if (object.asksForRestart !== object.restarts + 1) object.restartsAsked++;
      object.asksForRestart = object.restarts + 1;
      object.requeueBit = true;
      world.onRequeueBitSetByAnother(object.ref);
      world.scheduler.touch(object);
      if (stalls) return;
      object.restarts++;
      world.scheduler.beginStopping(object, 'requeue', world.now);
    },
  ),
  'user-hold': onObject(
    'no object is queued',
    (object) => object.state === 'queued',
    ({ scheduler }, object) => {
      object.userHold = true;
      object.gateOpen = false;
      object.state = 'gated';
      object.changesAt = undefined;
      scheduler.touch(object);
    },
  ),
  'user-release': onObject(
    'no waiting object is held by its owner',
    (object) => object.userHold && isWaiting(object),
    ({ scheduler, now }, object) => scheduler.openGate(object, now),
  ),
  block: onObject('no object is waiting', isWaiting, ({ scheduler, now }, object) => {
    object.blocked = true;
    scheduler.reconsider(object, now);
  }),
  unblock: onObject(
    'no waiting object is blocked',
    (object) => object.blocked && isWaiting(object),
    ({ scheduler, now }, object) => {
      object.blocked = false;
      scheduler.reconsider(object, now);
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
  'foreign-object': anyTime(({ scheduler, store }, { state = 'running', meddled = false }) => {
    // It claims the current submission, so that a careless core would take it for ours.
    const object = scheduler.create(store.job.latest?.number ?? 1, 1, true);
    object.state = state;
    if (state === 'ended') object.fate = 'completed';
    object.adminHold = meddled;
    object.requeueBit = meddled;
    object.restarts = meddled ? 1 : 0;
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
  restart: onSupervisor(
    'that supervisor is not down',
    (actor) => actor.stage === 'down',
    (world, actor) => world.startSupervisor(actor),
  ),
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
      scheduler.openGate(object, now);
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

  ...{ 'turn-to': ON_A_STACK, look: ON_A_STACK, 'shut-down': ON_A_STACK, 'wrong-cluster': ON_A_STACK },
  ...{ signal: ON_A_STACK, mishap: ON_A_STACK },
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
  const usual =
    target === undefined ? definition.lacking : { target, apply: () => definition.apply(world, target, step) };
  const plan: Plan = world.stack ? world.stack.plan(world, step, usual) : usual;
  if (typeof plan === 'string') return plan;
  world.lastOn = undefined;
  world.factWritten = undefined;
  world.nextActor = undefined;
  world.hashEvent(DISTURBANCE_KINDS.indexOf(step.kind));
  world.noteChange(EVERY_CHANGE);
  plan.apply();
  world.brokenAssumption ??= definition.breaks;
  if (world.trace) world.record({ kind: 'disturbance', disturbance: step });
  world.onDisturbed();
  world.endEvent();
  plan.afterwards?.();
  return undefined;
}

/** Restarts the supervisors that are down with no restart to come. */
export function restartAll(world: World): void {
  for (let supervisor = 1; supervisor <= world.settings.supervisors; supervisor++) {
    const actor = world.supervisor(supervisor);
    const isDown = world.stack?.isDownForGood(supervisor) ?? (actor?.stage === 'down' && actor.due === undefined);
    if (isDown) disturb(world, { kind: 'restart', supervisor });
  }
}
