import type { Operation, OperationExit, Order } from '../../src/operate/operation.js';
import { lookUp } from '../../src/record/collections.js';
import { isEvidence } from '../../src/record/facts.js';
import type { Pass } from '../../src/supervise/pass.js';
import { CALL_NAMES, FAULT_KINDS } from '../scenario/scenario.js';
import type { Flight } from '../world/actor.js';
import type { Probe } from '../world/hooks.js';
import { STEP_PROBES } from './steps.js';

/** Each fault on each call. A Find that omits is left out: it breaks an assumption, so no campaign makes one. */
const FAULT_PROBES = CALL_NAMES.flatMap((call) =>
  FAULT_KINDS.filter((is) => is !== 'omits' && (is !== 'busy' || call === 'start')).map((is): [string, Probe] => [
    `fault/${call}/${is}`,
    { faulted: { [call]: (_: unknown, { fault }: Flight) => fault?.is === is } },
  ]),
);

function returns(order: Order['kind'], isReached: (exit: OperationExit) => boolean): Probe {
  return { returns: (_, exit, { machine }) => (machine as Operation).order.kind === order && isReached(exit) };
}

const OPERATION_PROBES = (['hold', 'release', 'requeue', 'resubmit', 'abandon'] as const).flatMap((order) =>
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
