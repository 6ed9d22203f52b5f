import type { Run } from '../../../../sim/story/simulate.js';
import type { Fact } from '../../../../src/core/record/facts.js';
import type { Header } from '../../../../src/core/record/header.js';

const EPOCH = Date.UTC(2026, 2, 1, 12);
const INSTANTS = new Set(['at', 'findAt', 'deadline', 'expires', 'since', 'until', 'submittedAt']);

/** A run's record as a real store would give it back: through JSON, with dates, and with refs like Slurm's. */
export function realRecord(run: Run): { header: Header; facts: Fact[] } {
  return JSON.parse(JSON.stringify({ header: run.world.store.job.header, facts: run.facts }), (key, value) =>
    INSTANTS.has(key) ? value + EPOCH : key === 'ref' ? `${4800 + Number(value)}@1772366400` : value,
  );
}
