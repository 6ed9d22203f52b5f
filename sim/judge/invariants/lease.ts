import { formatClock } from '../../world/clock.js';
import type { Invariant } from '../hooks.js';

export const leaseTrue: Invariant = {
  lands: {
    acquire({ ledger: { lease, leaseUntil }, store: { ownership, hasRecord }, now }, { request, fault }, result) {
      if (!hasRecord && result.kind === 'not-found') return undefined;
      const { holder, duration } = request;
      const isAnothers = lease.holder !== undefined && lease.holder !== holder && now < leaseUntil;
      if (result.kind !== 'leased')
        return !isAnothers && fault?.is !== 'refused' && `The lease was free, and ${holder} did not get it.`;
      if (isAnothers)
        return `The lease passed to ${holder} while ${lease.holder} had it until ${formatClock(leaseUntil)}.`;
      if (lease.holder === holder && result.lease.epoch !== lease.epoch)
        return `A renewal by ${holder} changed the epoch.`;
      return (
        (ownership.holder !== holder || ownership.expires !== now + duration) &&
        `The store does not keep the lease for ${holder} until ${formatClock(now + duration)}.`
      );
    },
    'release-lease'({ ledger: { lease }, store: { ownership } }, { request }, { kind }) {
      const holder = kind === 'done' && request.lease.epoch === lease.epoch ? undefined : lease.holder;
      return (
        (ownership.holder !== holder || ownership.epoch !== lease.epoch) &&
        `After a release in epoch ${request.lease.epoch}, ${ownership.holder ?? 'nobody'} has the lease, in epoch ${ownership.epoch}.`
      );
    },
    commit: ({ ledger }, { request: { lease, fact }, sender }, { kind }) =>
      kind === 'not-owner' &&
      (lease === undefined || (lease.epoch === ledger.lease.epoch && lease.holder === ledger.lease.holder)) &&
      `The ${fact.kind} fact of ${sender} was turned away for its lease, which had not ended.`,
  },
};
