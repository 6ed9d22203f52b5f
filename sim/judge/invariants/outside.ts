import type { Invariant } from '../hooks.js';
import { MOST_SILENT_OPENINGS } from '../rules.js';

// What the job itself, its owner and the scheduler do to an object, past the record.

export const ownRequeueRespected: Invariant = {
  next(_, { steps }) {
    for (const step of steps) {
      if (step.kind !== 'observe' || (step.obs.restartsAsked ?? 0) <= step.obs.restarts) continue;
      if (steps.some((other) => other.kind === 'restore-requeue' && other.ref === step.obs.ref)) {
        return `The requeue bit of object ${step.obs.ref} is to be cleared just as the job is seen to be requeuing itself.`;
      }
    }
    return undefined;
  },
  commit: {
    escalate({ scheduler }, { escalation: { kind, subject } }) {
      if (kind !== 'unexpected-restart') return undefined;
      const object = scheduler.objects.find(({ ref }) => subject.startsWith(`object ${ref} `));
      if (!object) return undefined;
      const granted = object.restartsAsked - (object.asksForRestart > object.restarts ? 1 : 0);
      return (
        granted >= object.restarts &&
        `A restart of object ${object.ref} was called unexpected, though the job asked for every one.`
      );
    },
  },
};

export const userHoldRespected: Invariant = {
  commit: {
    opening: ({ ledger, scheduler }, { ref }) =>
      ledger.latest.seenPastGate &&
      scheduler.find(ref)?.userHold &&
      `Object ${ref} was opened again, though it had been seen past its gate and its owner has held it since.`,
  },
};

export const noSilentWait: Invariant = {
  next({ ledger, store }, { job, discovery, steps }) {
    if (ledger.latest.openings < MOST_SILENT_OPENINGS || job !== store.job) return undefined;
    return (
      !ledger.hasToldOfBlock(ledger.canonical as string) &&
      steps.some(({ kind }) => kind === 'open') &&
      // That has an escalation of its own.
      !discovery.objects.some(({ ref, adminHold }) => ref === ledger.canonical && adminHold) &&
      !steps.some((step) => step.kind === 'escalate' && step.escalation === 'blocked') &&
      `The gate of object ${ledger.canonical} has been tried ${MOST_SILENT_OPENINGS} times in vain, and nobody is told.`
    );
  },
  rest({ ledger, scheduler }) {
    const object = scheduler.find(ledger.canonical);
    if (ledger.terminal || !object?.isOursAndLive || ledger.hasToldOfBlock(object.ref)) return undefined;
    if (scheduler.listing.some(({ ref, blocked }) => blocked && ref === object.ref))
      return `The scheduler will never start object ${object.ref}, and nobody was told.`;
    return object.userHold && !object.adminHold && `Object ${object.ref} is held by hand, and nobody was told.`;
  },
};
