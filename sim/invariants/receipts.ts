import type { Operation, OperationExit } from '../../src/operate/operation.js';
import type { Fact } from '../../src/record/facts.js';
import type { State } from '../../src/record/job.js';
import type { Actor } from '../world/actor.js';
import type { Invariant } from '../world/hooks.js';
import { summaryOf } from '../world/look.js';
import type { World } from '../world/world.js';

export const receiptsTrue: Invariant = {
  returns: (world, exit, person) => appliedOnce(exit, person) ?? receiptHolds(world, exit, person),
  cluster: (world) => (world.ledger.cleanedUpTo > 0 ? cleanupHolds(world, world.ledger.cleanedUpTo) : undefined),
  lull: statusHolds,
  commit: {
    'verified-stopped': ({ scheduler }, { ref }) =>
      scheduler.find(ref)?.foreign === false && `Object ${ref} was recorded as gone, but the scheduler has it.`,
    authorize: (world, fact) => fact.submission > 1 && historyShows(world, fact, 'recovering'),
    outcome: (world, fact) => !world.ledger.terminal && historyShows(world, fact, fact.outcome),
    cancel: (world, fact) => !world.ledger.terminal && historyShows(world, fact, 'cancelled'),
    'hold-placed': (world, fact) =>
      world.ledger.hold === undefined && !world.ledger.recoveryHold && historyShows(world, fact, 'held'),
  },
};

function appliedOnce({ kind }: OperationExit, { machine, applied }: Actor): string | undefined {
  const isRight = kind === 'done' ? applied === 1 : applied <= (kind === 'refused' ? 0 : 1);
  return isRight
    ? undefined
    : `The ${(machine as Operation).order.kind} returned as ${kind}, and was committed ${applied} times.`;
}

function receiptHolds(world: World, exit: OperationExit, person: Actor): string | undefined {
  const { ledger } = world;
  if (exit.kind === 'stopped') {
    const alive = exit.receipt.report.stopped.find(({ ref }) => world.scheduler.find(ref)?.endedBy === 0);
    return alive && `An emergency stop reported object ${alive.ref} stopped, but it has never ended.`;
  }
  if (exit.kind !== 'cancelled' && exit.kind !== 'stop-failed') return undefined;
  const { committed, already, cleanupComplete } = exit.receipt;
  if (committed !== ledger.cancelled)
    return `A cancel's receipt says committed: ${committed}, and the record says otherwise.`;
  if (!committed && !ledger.settled) return 'A cancel returned without being committed, on a job that has not settled.';
  if (exit.kind === 'cancelled' && already !== (ledger.outcome ?? 'pending')) {
    return `A cancel's receipt says already: ${already}, but the job's outcome is ${ledger.outcome ?? 'not decided'}.`;
  }
  if (!cleanupComplete) return undefined;
  const requeue = person.callsThen.find(({ kind, until }) => kind === 'requeue' && person.findSentAt < until);
  if (!requeue) return cleanupHolds(world, person.objectsThen);
  return `A cancel's receipt says that the clean-up is complete, but a requeue of object ${requeue.ref} could land after the stop was sent.`;
}

function cleanupHolds({ scheduler }: World, upTo: number): string | undefined {
  const object = scheduler.objects.find(({ isOursAndLive, serial }) => isOursAndLive && serial <= upTo);
  return (
    object && `A cancel's receipt says that the clean-up is complete, but object ${object.ref} is ${object.state}.`
  );
}

function statusHolds(world: World): string | undefined {
  const { ledger, scheduler, store, settings, now } = world;
  const { state, unattended, cleanup } = summaryOf(world);
  const known = ledger.terminal ?? (ledger.hold !== undefined || ledger.recoveryHold ? 'held' : undefined);
  const waits = state === 'pending' || state === 'recovering';
  const isStateTrue = known
    ? state === known
    : waits || (state === 'running' && scheduler.find(ledger.canonical)?.isExecuting);
  if (!isStateTrue) return `Status says that the job is ${state}, but it is ${known ?? 'not'}.`;
  if ((cleanup === 'pending') !== (ledger.cancelled && !ledger.settled))
    return `Status wrongly says that the clean-up is ${cleanup}.`;
  const needsAttention = settings.leases && !ledger.terminal && store.job.header.plan.rules.length > 0;
  if (unattended === (needsAttention && now >= store.ownership.expires)) return undefined;
  return `Status wrongly says unattended: ${unattended}.`;
}

function historyShows({ store }: World, { kind, at }: Fact, to: State): string | false {
  const event = store.job.history?.first;
  return (
    (event?.to !== to || event.at !== at) && `The history shows no transition into ${to} for the ${kind} decision.`
  );
}
