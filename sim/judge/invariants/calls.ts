import type { Ref } from '../../../src/core/objects.js';
import type { Fact } from '../../../src/core/record/facts.js';
import type { DeadlineRequest, PortRequest } from '../../../src/core/requests.js';
import { formatDuration, type Instant } from '../../../src/core/time.js';
import type { Actor, Flight, OpenCall } from '../../world/actor.js';
import { formatClock } from '../../world/clock.js';
import type { Invariant, RecordView, Writer } from '../hooks.js';
import { holdsAtAnyRevision, TIME_TO_SEND } from '../rules.js';
import type { Truth } from '../truth.js';

// The discipline of commits and calls.

export function openCall(
  calls: readonly OpenCall[],
  kind: OpenCall['kind'],
  ref: Ref,
  at: Instant,
): OpenCall | undefined {
  return calls.find((call) => call.kind === kind && call.ref === ref && at < call.until);
}

/** A requeue has set the object's bit, and its second part is on its way or can still be sent. */
function isHalfRequeued({ actors, strays, now }: Truth, ref: Ref): boolean {
  const isPart = (part: number, request: Actor['machine']['request']) =>
    request.kind === 'requeue' && request.ref === ref && request.part === part;
  return (
    strays.some(({ request }) => isPart(2, request)) ||
    actors.some(({ machine: { request }, stage, flight, result, skew }) => {
      if (isPart(2, request)) return stage === 'ready' || flight !== undefined;
      const hasLanded = isPart(1, request) && stage === 'waiting' && result.kind === 'done';
      return hasLanded && now + skew <= (request as DeadlineRequest).deadline;
    })
  );
}

function waitsOut(kind: 'requeue' | 'restore', other: 'requeue' | 'restore') {
  return ({ ledger, now }: RecordView, { ref }: { ref: Ref }, { skew }: Writer) => {
    const call = openCall(ledger.calls, other, ref, now + skew);
    return (
      call &&
      `A ${kind} of object ${ref} was asked for while a ${other} of it could land until ${formatClock(call.until)}.`
    );
  };
}

export const noRestoreRacingRequeue: Invariant = {
  record: { 'restore-call': waitsOut('restore', 'requeue'), 'requeue-call': waitsOut('requeue', 'restore') },
  lands: {
    restore: (world, { request: { ref } }, result) =>
      result.kind === 'done' &&
      isHalfRequeued(world, ref) &&
      `A restore cleared the bit on object ${ref} between the first two parts of the requeue that had set it.`,
  },
};

export const restoreOnFreshFind: Invariant = {
  record: {
    'restore-call'(_, { ref }, { callsThen, findSentAt }) {
      const call = openCall(callsThen, 'requeue', ref, findSentAt) ?? openCall(callsThen, 'restore', ref, findSentAt);
      return (
        call &&
        `A restore of object ${ref} rests on a Find sent at ${formatClock(findSentAt)}, when a ${call.kind} could land until ${formatClock(call.until)}.`
      );
    },
  },
};

function isIntentOf(fact: Fact | undefined, request: PortRequest): boolean {
  switch (request.kind) {
    case 'start':
      return fact?.kind === 'attempt' && fact.submission === request.submission && fact.attempt === request.attempt;
    case 'open':
      return fact?.kind === 'opening' && fact.ref === request.ref;
    case 'hold':
    case 'release':
      return fact?.kind === 'hold-call' && fact.op === request.kind && fact.call === request.call;
    default:
      return fact?.kind === `${request.kind}-call` && 'call' in fact && 'call' in request && fact.call === request.call;
  }
}

function isCommitted(_: Truth, { request }: Flight, { decision, name }: Actor): string | false {
  return (
    !isIntentOf(decision, request) &&
    `The ${request.kind} call was sent by ${name} before its intent was in the record.`
  );
}

export const intentBeforeCall: Invariant = {
  call: {
    start: isCommitted,
    open: isCommitted,
    hold: isCommitted,
    release: isCommitted,
    requeue: isCommitted,
    restore: isCommitted,
  },
};

function keepsDeadline({ now }: Truth, { request }: Flight, { decision, skew }: Actor): string | false {
  if (!decision || !isIntentOf(decision, request)) return false;
  const deadline = 'deadline' in decision ? decision.deadline : decision.at + TIME_TO_SEND;
  return (
    now + skew > deadline &&
    `A ${request.kind} call was sent at ${formatClock(now + skew)}, after its deadline of ${formatClock(deadline)}.`
  );
}

export const timesTrue: Invariant = {
  next: (_, { discovery: { findAt } }, { findSentAt }) =>
    findAt > findSentAt &&
    `A Find sent at ${formatClock(findSentAt)} was taken to show how things stood ${formatDuration(findAt - findSentAt)} later.`,
  call: {
    start: keepsDeadline,
    hold: keepsDeadline,
    release: keepsDeadline,
    requeue: keepsDeadline,
    restore: keepsDeadline,
  },
};

export const fencedDecisions: Invariant = {
  commit: {
    any({ store, settings, ledger }, fact, { basis, sender, byPerson, request }) {
      const revision = store.job.revision - 1;
      const { holder } = ledger.lease;
      const holds = holder === sender && request.kind === 'commit' && request.lease !== undefined;
      const lacksLease = settings.leases && !byPerson && !holds;
      if ((revision === basis && !lacksLease) || holdsAtAnyRevision(fact)) return undefined;
      const decision = `The ${fact.kind} decision of ${sender} landed`;
      if (lacksLease)
        return `${decision} ${holder === sender ? 'without carrying its lease' : `while ${holder ?? 'nobody'} held the lease`}.`;
      return `${decision} on revision ${revision}, but was made on revision ${basis}.`;
    },
  },
  lands: {
    commit: ({ ledger }, { request: { lease, fact }, sender }, { kind }) =>
      (kind === 'done' || kind === 'conflict') &&
      lease !== undefined &&
      lease.epoch !== ledger.lease.epoch &&
      `The ${fact.kind} decision of ${sender} carried the lease of epoch ${lease.epoch} in epoch ${ledger.lease.epoch}, and was not turned away for that.`,
    acquire: ({ ledger: { lease } }, { sender }, result) =>
      result.kind === 'leased' &&
      sender !== lease.holder &&
      result.lease.epoch <= lease.epoch &&
      `The lease passed to ${sender}, and its epoch did not rise.`,
  },
};
