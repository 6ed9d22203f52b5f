import type { Invariant } from '../hooks.js';

export const noStarvation: Invariant = {
  next({ ledger: { waitingStep }, settings }) {
    // Each supervisor may spend a pass on each call ahead, and one more on a conflict.
    if (!waitingStep || waitingStep.passes <= settings.supervisors * (waitingStep.callsAhead + 2)) return undefined;
    return `The ${waitingStep.kind} step was due in ${waitingStep.passes} passes in a row, and the calls ahead of it used up each of them.`;
  },
};
