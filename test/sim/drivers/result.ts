import { itemsOf, rowsOf } from '../../../src/core/record/collections.js';

/** More than any story expects: all that the drivers should agree on. */
export function resultOf({ job, summary, objects, executions, live, zombies }) {
  const { state, cause, cleanup, hold } = summary;
  return {
    status: { state, cause, cleanup, hold: hold?.kind },
    truth: { objects, executions, live, zombies },
    history: itemsOf(job.history).map(({ to }) => to),
    escalations: rowsOf(job.escalations)
      .map(({ escalation }) => escalation.kind)
      .sort(),
    submissions: job.latest?.number,
    settled: job.settled,
  };
}
