import { CancelStopError, messageOf, NotFoundError, RefusedError, UnavailableError } from '../../../src/core/errors.js';
import type { Operation, OperationExit, Order } from '../../../src/core/operate/operation.js';
import type { Store } from '../../../src/core/ports.js';
import type { PortRequest } from '../../../src/core/requests.js';
import { DEFAULT_HOLD } from '../../../src/core/time.js';
import type { DriverOptions } from '../../../src/runtime/driver.js';
import type { OperationOptions } from '../../../src/runtime/operator.js';
import { Operator, Stopper } from '../../../src/runtime/operator.js';
import { brief, isSameData } from './data.js';
import { Member } from './member.js';
import type { Outcome } from './port-call.js';
import type { Shadow } from './shadow.js';
import type { StackWorld } from './stack-world.js';
import { specOf } from './submitting.js';
import { tapped } from './taps.js';

const CHANGES: readonly PortRequest['kind'][] = ['create', 'commit', 'stop-job'];

/** Runs a person's operation as a process of its own, with the real Operator or Stopper. */
export function operate(shadow: Shadow, order: Order): void {
  const { world, actor } = shadow;
  const { deployment, settings } = world;
  const role = order.kind === 'submit' ? 'submitter' : order.kind === 'emergency-stop' ? 'stopper' : 'operator';
  const member = new Member(deployment, actor.name, role, actor.skew);
  const { runtime } = member.process;
  const { backend, store } = tapped(member, settings, (call) => shadow.queue(call));
  const onFailure: DriverOptions['onFailure'] = (_, __, failure) => shadow.noteReported(failure);
  const options = { backend, store, runtime, onFailure };
  const { author } = actor.machine as Operation;
  const attempt = attemptOf(world, order, options, { by: author.by, operationId: author.operation });
  let outcome: Outcome | undefined;
  let isInDoubt = false;
  const begin = () =>
    attempt().then(
      (value) => {
        outcome = { value };
      },
      (error) => {
        outcome = { error };
        // A person who gets no answer from the store tries again, under the same id.
        if (error instanceof UnavailableError && role !== 'stopper') runtime.after(settings.poll, begin);
      },
    );
  member.afterTurn = () => shadow.noteTimeOut();
  member.onKilled = () => {
    shadow.die();
    actor.stage = 'gone';
    world.actors = world.actors.filter((each) => each !== actor);
    world.shadows = world.shadows.filter((each) => each !== shadow);
  };
  shadow.onReplied = ({ kind }, result) => {
    isInDoubt ||= result.kind === 'unknown' && CHANGES.includes(kind);
    const { request } = actor.machine as Operation;
    const isOver = request.kind === 'exit' || actor.stage === 'sleeping';
    const problem =
      isOver === (outcome !== undefined)
        ? outcome && untruthIn(outcome, request, isInDoubt)
        : 'did not return with its machine';
    if (problem) shadow.fail(problem);
    outcome = undefined;
    isInDoubt &&= !isOver;
    if (actor.stage === 'gone') member.end(world);
  };
  member.process.turn(begin);
}

function attemptOf(
  { id, job, deployment }: StackWorld,
  order: Order,
  ports: DriverOptions & { store: Store },
  options: OperationOptions,
): () => Promise<unknown> {
  const operator = new Operator(ports);
  switch (order.kind) {
    case 'submit': {
      const { header } = order;
      const spec = {
        ...specOf(deployment.stack, job, header.work),
        id: header.id,
        name: header.name,
        supersedes: header.supersedes,
      };
      // A spec that is submitted again is the same to the millisecond.
      return () => new Operator({ ...ports, now: () => header.submittedAt }).submit(spec, options);
    }
    case 'emergency-stop':
      return () => new Stopper({ ...ports, store: undefined }).emergencyStop(id);
    case 'hold':
      return () =>
        operator.hold(id, {
          ...options,
          reason: order.reason,
          for: order.duration === DEFAULT_HOLD ? undefined : order.duration,
        });
    case 'requeue':
      return () => operator.requeue(id, { ...options, force: order.force || undefined });
    case 'conclude':
      return () => operator.conclude(id, { ...options, outcome: order.outcome });
    default:
      return () => operator[order.kind](id, options);
  }
}

const ERRORS = {
  refused: RefusedError,
  'not-found': NotFoundError,
  unavailable: UnavailableError,
  'stop-failed': CancelStopError,
};

/** A machine that is to try again has lost its exit, which was `unavailable`. */
function untruthIn(outcome: Outcome, request: Operation['request'], isInDoubt: boolean): string | undefined {
  const exit: OperationExit = request.kind === 'exit' ? request.value : { kind: 'unavailable', reason: '' };
  const told = 'error' in outcome ? `threw "${messageOf(outcome.error)}"` : `returned ${brief(outcome.value)}`;
  const receipt = 'error' in outcome ? (outcome.error as CancelStopError).receipt : outcome.value;
  if (isInDoubt && told.includes('did not take effect')) return `${told}, though a change of its had no answer`;
  const isRight =
    isSameData(receipt, 'receipt' in exit ? exit.receipt : undefined) &&
    ('reason' in exit
      ? 'error' in outcome &&
        outcome.error instanceof ERRORS[exit.kind] &&
        (exit.kind !== 'refused' || told.includes(exit.reason))
      : 'value' in outcome);
  return isRight ? undefined : `${told}, and its machine ended as ${brief(exit)}`;
}
