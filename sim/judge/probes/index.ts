import type { Operation, OperationExit, Order } from '../../../src/core/operate/operation.js';
import { lookUp } from '../../../src/core/record/collections.js';
import { isEvidence } from '../../../src/core/record/facts.js';
import type { Pass } from '../../../src/core/supervise/pass.js';
import type { Flight } from '../../world/actor.js';
import { FAULT_KINDS, ONLY_FOR } from '../../world/disturbance-types.js';
import { CALL_NAMES } from '../../world/event-names.js';
import type { Probe } from '../hooks.js';
import { STEP_PROBES } from './steps.js';

/** An ordinary campaign breaks no assumption, and only the command `sqlite` can kill. */
const UNPROBED: readonly string[] = ['omits', 'stale', 'kills'];

/** Each fault on each call. */
const FAULT_PROBES = CALL_NAMES.flatMap((call) =>
  FAULT_KINDS.filter((is) => !UNPROBED.includes(is) && (ONLY_FOR[is]?.includes(call) ?? true)).map(
    (is): [string, Probe] => [
      `fault/${call}/${is}`,
      { faulted: { [call]: (_: unknown, { fault }: Flight) => fault?.is === is } },
    ],
  ),
);

function returns(order: Order['kind'], isReached: (exit: OperationExit) => boolean): Probe {
  return { returns: (_, exit, { machine }) => (machine as Operation).order.kind === order && isReached(exit) };
}

const OPERATION_PROBES = (['hold', 'release', 'requeue', 'resubmit', 'abandon', 'conclude', 'submit'] as const).flatMap(
  (order) =>
    (['done', 'refused'] as const).map((how): [string, Probe] => [
      `person/${order}/${how}`,
      returns(order, ({ kind }) => kind === how),
    ]),
);

/** Named situations that a healthy campaign must reach. */
export const PROBES: Readonly<Record<string, Probe>> = {
  ...STEP_PROBES,
  ...Object.fromEntries(FAULT_PROBES),
  ...Object.fromEntries(OPERATION_PROBES),
  'person/cancel/complete': returns('cancel', (exit) => exit.kind === 'cancelled' && exit.receipt.cleanupComplete),
  'person/cancel/still-stopping': returns(
    'cancel',
    (exit) => exit.kind === 'cancelled' && exit.receipt.live.length > 0,
  ),
  'person/cancel/unproven': returns(
    'cancel',
    (exit) => exit.kind === 'cancelled' && exit.receipt.cessationUnproven.length > 0,
  ),
  'person/cancel/after-outcome': returns(
    'cancel',
    (exit) => exit.kind === 'cancelled' && exit.receipt.already !== 'pending',
  ),
  'person/cancel/stop-failed': returns('cancel', ({ kind }) => kind === 'stop-failed'),
  'person/successor/created': {
    lands: { create: (_, { request }, { kind }) => kind === 'done' && request.header.supersedes !== '' },
  },
  'person/successor/asks-for-proof': { call: { ceased: (_, { byPerson }) => byPerson } },
  'person/no-record': { returns: (_, { kind }) => kind === 'not-found' },
  'person/emergency-stop': returns('emergency-stop', ({ kind }) => kind === 'stopped'),
  'person/retry-finds-it-applied': {
    returns: (_, { kind }, { machine }) => kind === 'done' && (machine as Operation).failures > 0,
  },

  'store/decision-conflict': {
    lands: { commit: (_, { request }, { kind }) => kind === 'conflict' && !isEvidence(request.fact) },
  },
  'store/evidence-recommitted': {
    call: { commit: (_, __, { machine, isPerson }) => !isPerson && (machine as Pass).recommit !== undefined },
  },
  'store/not-owner': { lands: { commit: (_, __, { kind }) => kind === 'not-owner' } },
  'store/takeover': { commit: { observe: ({ store }) => store.ownership.epoch > 1 } },
  'store/stale-observation': {
    commit: { observe: ({ store }, { object }) => lookUp(store.job.objects, object.ref)?.seen !== object },
  },

  'cluster/revival': {
    lands: {
      requeue: ({ scheduler }, { request }, { kind }) =>
        request.part === 2 && kind === 'done' && (scheduler.find(request.ref)?.endedBy ?? 0) > 0,
    },
  },
  'cluster/duplicate-object': {
    lands: {
      start: ({ scheduler }, { request }) =>
        scheduler.objects.some(
          ({ submission, attempt }) => submission === request.submission && attempt !== request.attempt,
        ),
    },
  },
  'cluster/start-lands-after-cancel': {
    lands: { start: ({ ledger }, _, { kind }) => ledger.cancelled && kind === 'started' },
  },
  'cluster/zombie': { cluster: ({ scheduler }) => scheduler.zombies.length > 0 },
  'cluster/zombie-beside-an-exit-code': {
    cluster: ({ scheduler }) => scheduler.zombies.some(({ ref }) => scheduler.find(ref)?.exitCode !== undefined),
  },
  'cluster/asked-about-a-dying-zombie': {
    lands: {
      ceased: ({ scheduler }, { request }) =>
        scheduler.zombies.some(({ ref, isDying }) => isDying && ref === request.ref),
    },
  },
  'cluster/lost-but-listed': { commit: { observe: (_, { object }) => object.cause === 'lost' } },
  'cluster/second-process-beside-zombie': {
    cluster: ({ scheduler }) =>
      scheduler.zombies.length > 0 && scheduler.objects.some(({ isExecuting }) => isExecuting),
  },
  'cluster/completed-on-a-lost-node': {
    commit: { observe: (_, { object }) => object.unproven && object.cause === 'completed' },
  },
  'cluster/node-back-before-fence': {
    commit: {
      observe({ ledger }, { object }) {
        if (object.state !== 'running' || object.cause || object.foreign) return false;
        const { seenLostSince, fenced } = ledger.notesOn(object.ref);
        return seenLostSince !== undefined && !fenced;
      },
    },
  },
};
