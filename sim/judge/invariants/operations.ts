import type { Change } from '../../../src/core/operate/decide.js';
import type { Operation, OperationExit, Order } from '../../../src/core/operate/operation.js';
import type { Fact } from '../../../src/core/record/facts.js';
import type { Actor, Flight } from '../../world/actor.js';
import { flawIn } from '../due/concerns.js';
import type { FlightOf, Invariant } from '../hooks.js';
import type { Ledger } from '../ledger.js';
import type { Truth } from '../truth.js';
import { wrongField } from './facts.js';

// An operation is refused when the manual says so, and only then. Otherwise it commits what the person asked for.

/** Why an operation is refused, and what its refusal has to mention. */
type Ground = readonly [because: string, ...mentions: string[]];

function groundAgainst({ ledger, store }: Truth, change: Change): Ground | undefined {
  const { terminal, personsHold, recoveryHold, canonical, submission } = ledger;
  if (terminal) return ['the job has ended', terminal];
  switch (change.kind) {
    case 'hold':
      return personsHold && ['a person holds the job already', personsHold.by];
    case 'release':
      return personsHold ? undefined : ['no person holds the job', recoveryHold ? 'resubmit' : 'no hold'];
    case 'requeue':
      if (canonical === undefined) return ['the job has no canonical object', 'canonical'];
      return store.job.header.checkpoint === 'shared' && !change.force ? ['it was not forced', 'force'] : undefined;
    case 'resubmit':
      return recoveryHold ? undefined : ['no recovery hold is in force', 'recovery hold'];
    case 'conclude':
      return recoveryHold && ledger.latest.lastHold?.cause === 'lost' ? undefined : ['it is not held as lost', 'lost'];
    case 'abandon':
      if (submission === 0 || ledger.abandoned) return ['no submission is open', 'no submission'];
      return canonical === undefined ? undefined : ['the submission has its object', `submission ${submission}`];
  }
}

function factOf(ledger: Readonly<Ledger>, change: Change, { at }: Fact, by: string): object {
  switch (change.kind) {
    case 'hold': {
      const { duration, reason } = change;
      const hold = { kind: 'backend', by, since: at, until: at + duration, reason, instance: ledger.holdsPlaced + 1 };
      return { kind: 'hold-placed', by, hold };
    }
    case 'release':
      return { kind: 'hold-released', by, instance: ledger.hold };
    case 'requeue':
      return { kind: 'requeue-intent', by, ref: ledger.canonical, force: change.force };
    case 'conclude':
      return { kind: 'conclude', by, outcome: change.outcome };
    default:
      return { kind: change.kind, by, submission: ledger.submission };
  }
}

function isChange(order: Order): order is Change {
  return order.kind !== 'submit' && order.kind !== 'cancel' && order.kind !== 'emergency-stop';
}

/** The record is as the person read it, so the ledger is what they went by. */
function hasReadItAll({ store }: Truth, { revisionRead }: Actor): boolean {
  return revisionRead === store.job.revision;
}

function commitsTheOrder(world: Truth, { request }: Flight, person: Actor): string | undefined {
  if (!person.isPerson || request.kind !== 'commit' || !hasReadItAll(world, person)) return undefined;
  const { ledger } = world;
  const { order, author } = person.machine as Operation;
  if (!isChange(order)) {
    if (ledger.cancelled) return 'A cancel is to be committed, though the record has one.';
    return wrongField('The fact of a cancel', request.fact as object, { kind: 'cancel', by: author.by });
  }
  const ground = groundAgainst(world, order);
  if (ground) return `The ${order.kind} is to be committed, although ${ground[0]}.`;
  return wrongField(`The fact of a ${order.kind}`, request.fact, factOf(ledger, order, request.fact, author.by));
}

function isRefusedRightly(world: Truth, exit: OperationExit, person: Actor): string | undefined {
  const { order } = person.machine as Operation;
  if (exit.kind !== 'refused' || !isChange(order) || !hasReadItAll(world, person)) return undefined;
  const [because, ...mentions] = groundAgainst(world, order) ?? [];
  if (because === undefined) return `The ${order.kind} was refused with no ground: "${exit.reason}".`;
  const flaw = flawIn(exit.reason, mentions);
  return flaw && `The ${order.kind} was refused because ${because}, and the refusal ${flaw}.`;
}

/** A submit is refused when the person was told of a ground, and only then. */
function submitsRightly(exit: OperationExit, { machine, ground }: Actor): string | undefined {
  if ((machine as Operation).order.kind !== 'submit') return undefined;
  if (exit.kind !== 'refused')
    return ground && `The submit returned as ${exit.kind}, though it was to be refused (${ground}).`;
  if (ground === undefined) return `The submit was refused with no ground: "${exit.reason}".`;
  const flaw = flawIn(exit.reason, [ground]);
  return flaw && `The refusal of a submit ${flaw}.`;
}

/** The objects whose processes a successor has to ask about. */
function mayStillWrite({ ledger, store }: Truth): string[] {
  return store.job.header.checkpoint === 'shared' ? ledger.objectsInDoubt().map(({ ref }) => ref) : [];
}

function supersedesRightly(world: Truth, { request }: FlightOf<'create'>, person: Actor): string | undefined {
  const { ledger, scheduler, settings } = world;
  if (request.header.supersedes === '') return undefined;
  if (!ledger.settled) return 'A successor is to be created, though the job has not settled.';
  if (person.ground !== undefined) return `A successor is to be created, though ${person.ground} has not ceased.`;
  // Nothing of a settled job comes back, so what has not ceased by now cannot have been said to.
  const isOnLostNode = (ref: string) => scheduler.unreachable.some((placement) => placement.ref === ref);
  const unproven = mayStillWrite(world).find((ref) => !settings.cessation || isOnLostNode(ref));
  return unproven && hasReadItAll(world, person)
    ? `A successor is to be created with no proof that object ${unproven} has ceased.`
    : undefined;
}

function asksForCause(world: Truth, { request: { ref, job } }: FlightOf<'ceased'>, person: Actor): string | undefined {
  if (!person.isPerson || !hasReadItAll(world, person)) return undefined;
  if (job !== world.store.job.header.id) return `A successor asks about object ${ref}, and does not say of which job.`;
  return mayStillWrite(world).includes(ref)
    ? undefined
    : `A successor asks about object ${ref}, which cannot write its checkpoint.`;
}

export const operationsTrue: Invariant = {
  call: { commit: commitsTheOrder, create: supersedesRightly, ceased: asksForCause },
  returns(world, exit, person) {
    const flaw = 'reason' in exit && exit.kind !== 'refused' ? flawIn(exit.reason, []) : undefined;
    return flaw
      ? `An operation failed, and its reason ${flaw}.`
      : (submitsRightly(exit, person) ?? isRefusedRightly(world, exit, person));
  },
};
